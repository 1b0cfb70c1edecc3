import type { core, ZodError } from "zod";
import { TpgridError } from "../engine/errors.ts";

export class NotFoundError extends TpgridError {
  constructor(message: string) {
    super("not-found", message);
    this.name = "NotFoundError";
  }
}

/** The request is well formed, but the present state forbids it. */
export class ConflictError extends TpgridError {
  constructor(message: string) {
    super("conflict", message);
    this.name = "ConflictError";
  }
}

export class InvalidFieldError extends TpgridError {
  readonly field: string;
  readonly reason: string;

  constructor(field: string, reason: string) {
    super("invalid-request", `${field}: ${reason}`);
    this.name = "InvalidFieldError";
    this.field = field;
    this.reason = reason;
  }
}

export class InvalidRequestError extends TpgridError {
  readonly errors: { field: string; message: string }[];

  /** @param whole What to call the request itself, where the fault is in no one field. */
  constructor(error: ZodError, whole = "body") {
    const errors = error.issues.slice(0, 20).flatMap((issue) => {
      if (issue.code !== "unrecognized_keys")
        return [{ field: issue.path.join(".") || whole, message: plainly(issue) }];
      return issue.keys.map((key) => ({ field: [...issue.path, key].join("."), message: "is not a known field" }));
    });
    super("invalid-request", errors.map(({ field, message }) => `${field}: ${message}`).join("; "));
    this.name = "InvalidRequestError";
    this.errors = errors;
  }
}

const UNITS: Record<string, string> = { string: "character", array: "item" };
const KINDS: Record<string, string> = {
  string: "a text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

/** Zod's own messages speak of types, and start with a capital. Ours go on from the field's name. */
function plainly(issue: core.$ZodIssue): string {
  if (!/^(?:Too|Invalid) /.test(issue.message)) return issue.message;
  switch (issue.code) {
    case "too_small":
      if (issue.origin in UNITS && issue.minimum === 1) return "must not be empty";
      return bound(issue.inclusive === false ? "more than" : "at least", issue.minimum, issue.origin);
    case "too_big":
      return bound(issue.inclusive === false ? "less than" : "at most", issue.maximum, issue.origin);
    case "invalid_type":
      return issue.message.endsWith("undefined") ? "is needed" : `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be ${new Intl.ListFormat("en", { type: "disjunction" }).format(issue.values.map(String))}`;
    default:
      return issue.message;
  }
}

function bound(words: string, limit: number | bigint, origin: string): string {
  const unit = UNITS[origin];
  return unit ? `must have ${words} ${limit} ${unit}${limit === 1 ? "" : "s"}` : `must be ${words} ${limit}`;
}
