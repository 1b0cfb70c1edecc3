import type * as z from "zod/mini";

/** Something wrong with a schema or a wrapper, worded to follow "The wrapper's". */
export interface Fault {
  message: string;
  /** Set where the only fault is keys that the format does not have. */
  unknown?: { path: PropertyKey[]; keys: string[] };
}

const KINDS: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  object: "an object",
  record: "an object",
};

export function findFaults(shape: z.ZodMiniType, value: unknown): Fault[] {
  const issues = shape.safeParse(value, { error: expectation, reportInput: true }).error?.issues ?? [];
  return issues.map((issue) => {
    const { path, message, input } = issue;
    if (issue.code !== "unrecognized_keys")
      return { message: `${placeOf(path)} ${input === undefined ? "is missing: it " : ""}must be ${message}` };
    const { keys } = issue;
    const places = keys.map((key) => quote(placeOf([...path, key]))).join(", ");
    return {
      message: keys.length > 1 ? `keys ${places} are unknown` : `key ${places} is unknown`,
      unknown: { path, keys },
    };
  });
}

export function quote(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);
}

/** Such as `columns[2].name`. */
function placeOf(path: readonly PropertyKey[]): string {
  return path.map((key, n) => (typeof key === "number" ? `[${key}]` : `${n > 0 ? "." : ""}${String(key)}`)).join("");
}

function expectation(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return KINDS[issue.expected] ?? `a ${issue.expected}`;
    case "invalid_value":
      return `one of ${issue.values.map((value) => JSON.stringify(value)).join(", ")}`;
    case "too_small":
      return issue.origin === "number" ? `at least ${issue.minimum}` : "filled in";
    case "too_big":
      return `at most ${issue.maximum}${issue.origin === "string" ? " characters long" : ""}`;
    default:
      return '"markup" or "embedded"';
  }
}
