import { BadWrapperError } from "../errors.ts";
import { isObject } from "../json.ts";
import { isEmbeddedLocator } from "../sources/embedded/index.ts";
import { isFingerprint } from "./baseline.ts";
import { checkColumnNames } from "./column-names.ts";
import { WRAPPER_FORMAT, WRAPPER_VERSION, type Wrapper } from "./types.ts";

/** Throws unless a value, found at a place such as `columns[2].name`, is as it must be. */
type Check = (value: unknown, at: string) => void;

const DEEPEST_TEMPLATE = 100;
const LONGEST_PATTERN = 100_000;

/**
 * Checks that parsed JSON is a wrapper that this version can use.
 * @throws BadWrapperError naming the first fault.
 */
export function readWrapper(value: unknown): Wrapper {
  if (!isObject(value) || value.format !== WRAPPER_FORMAT) {
    throw new BadWrapperError(
      `This is not a tpgrid wrapper: it is not a JSON object with "format": "${WRAPPER_FORMAT}".`,
    );
  }
  if (value.version !== WRAPPER_VERSION) {
    const found = JSON.stringify(value.version)?.slice(0, 40) ?? "missing";
    const advice = typeof value.version === "number" ? "A later version needs a later tpgrid" : "It must be a number";
    throw new BadWrapperError(
      `The wrapper's version is ${found}, and this tpgrid reads version ${WRAPPER_VERSION}. ${advice}.`,
    );
  }
  const type = oneOf("text", "number", "money", "date", "link", "image");
  const ids = new Set<unknown>();
  const newId = is(
    (id) => typeof id === "string" && /^f\d+$/.test(id) && !ids.has(id) && ids.add(id),
    'an id of its own, such as "f1"',
  );
  const knownId = is((id) => ids.has(id), "the id of one of its fields");
  const fill = is((share) => typeof share === "number" && share >= 0 && share <= 1, "a number from 0 to 1");
  object({
    url: optional(text),
    fields: list(
      object({
        id: newId,
        name: text,
        source: oneOf("text", "link", "image"),
        type,
        label: optional(text),
        list: flag,
        heading: flag,
        fill,
      }),
      1,
    ),
    columns: list(object({ name: text, type, fields: list(knownId) })),
    records: locator(knownId),
    fingerprint: is(isFingerprint, "a fingerprint as `learn` writes it"),
  })(value, "");
  const wrapper = value as unknown as Wrapper;
  checkColumnNames(wrapper.columns.map(({ name }) => name));
  return wrapper;
}

function locator(fieldId: Check): Check {
  const id = optional(fieldId);
  const slots =
    (depth: number): Check =>
    (value, at) => {
      if (depth > DEEPEST_TEMPLATE)
        throw new BadWrapperError(`The wrapper's template nests more than ${DEEPEST_TEMPLATE} deep.`);
      const words = optional(text);
      const slot = object({
        match: pattern,
        optional: flag,
        repeats: flag,
        label: words,
        cues: optional(list(text)),
        column: optional(count),
        header: words,
        spanned: flag,
        text: id,
        link: id,
        image: id,
        prefix: words,
        hidden: words,
        children: optional(slots(depth + 1)),
      });
      list(slot, depth === 0 ? 1 : 0)(value, at);
    };
  const markup = object({
    kind: oneOf("markup", "embedded"),
    parents: list(pattern, 1),
    template: slots(0),
    breaks: optional(count),
    headings: optional(list(object({ field: fieldId, up: count, level: optional(count), path: pattern }))),
  });
  const keys = is(
    (value) => isObject(value) && Object.values(value).every((key) => typeof key === "string"),
    "an object of strings",
  );
  const data = object({ locator: is(isEmbeddedLocator, "the place of a list in embedded data"), keys });
  return (value, at) => (isObject(value) && value.kind === "embedded" ? data : markup)(value, at);
}

function is(test: (value: unknown) => unknown, expected: string): Check {
  return (value, at) => {
    if (!test(value))
      throw new BadWrapperError(
        `The wrapper's ${at} ${value === undefined ? "is missing: it " : ""}must be ${expected}.`,
      );
  };
}

const text = is((value) => typeof value === "string", "a string");
const pattern = is((value) => typeof value === "string" && value.length <= LONGEST_PATTERN, "a selector, as a string");
const count = is(
  (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 100_000,
  "a whole number from 0",
);
const flag = optional(is((value) => typeof value === "boolean", "true or false"));

function oneOf(...choices: string[]): Check {
  return is((value) => choices.some((choice) => choice === value), `one of ${choices.join(", ")}`);
}

function optional(check: Check): Check {
  return (value, at) => value === undefined || check(value, at);
}

function list(check: Check, least = 0): Check {
  const isList = is(
    (value) => Array.isArray(value) && value.length >= least,
    least > 0 ? "a list that is not empty" : "a list",
  );
  return (value, at) => {
    isList(value, at);
    for (const [n, item] of (value as unknown[]).entries()) check(item, `${at}[${n}]`);
  };
}

function object(shape: Record<string, Check>): Check {
  return (value, at) => {
    is(isObject, "an object")(value, at);
    for (const [key, check] of Object.entries(shape))
      check((value as Record<string, unknown>)[key], at ? `${at}.${key}` : key);
  };
}
