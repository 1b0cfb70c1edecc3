// The JSON of schemas and wrappers, in the small build of zod, because every command pays for loading it.
import * as z from "zod/mini";
import { type EmbeddedLocator, isEmbeddedLocator } from "../sources/embedded/index.ts";
import { type Fingerprint, isFingerprint } from "./baseline.ts";
import {
  type Column,
  type ColumnRule,
  type Field,
  type HeadingLocator,
  ITEM_ROLES,
  type ItemPlace,
  type MarkupLocator,
  type Slot,
  type WrapperEdits,
} from "./types.ts";

/** A key added to the type and not to its shape would be refused in files, so it fails to compile. */
type ShapeOf<T> = Record<keyof T, z.ZodMiniType>;

/** Matching takes time with the cube of their number. */
const MOST_ASKED = 600;
const LONGEST_SELECTOR = 100_000;

const text = z.string();
const words = z.optional(text);
const flag = z.optional(z.boolean());
const count = z.int().check(z.gte(0), z.lte(100_000));
const selector = text.check(z.maxLength(LONGEST_SELECTOR));
const code = z.optional(text.check(z.minLength(1), z.maxLength(2000)));
const type = z.enum(["text", "number", "money", "date", "link", "image"]);

const rule = {
  name: text,
  type: z.optional(type),
  required: flag,
  aliases: z.optional(z.array(text)),
  example: code,
  css: code,
  attribute: code,
  from: z.optional(z.union([text, z.array(text).check(z.minLength(1))], "a name or a list of names")),
  pattern: code,
  list: flag,
  value: words,
  stripTracking: flag,
  hidden: flag,
  dateOrder: z.optional(z.enum(["day-first", "month-first"])),
  decimalMark: z.optional(z.enum([".", ","])),
} satisfies ShapeOf<ColumnRule>;

const table = { key: z.optional(z.array(text)), where: code };

export const schemaShape = z.strictObject({
  columns: z.array(z.strictObject(rule)).check(z.maxLength(MOST_ASKED, `${MOST_ASKED} or fewer`)),
  ...table,
});

const names = z.optional(z.array(text));

export const editsShape = z.strictObject({
  rename: z.optional(z.record(text, text)),
  drop: names,
  order: names,
  add: z.optional(z.array(z.strictObject(rule))),
  split: z.optional(z.record(text, z.array(text))),
  key: names,
  where: words,
} satisfies ShapeOf<WrapperEdits>);

const slot: z.ZodMiniType = z.strictObject({
  match: selector,
  optional: flag,
  repeats: flag,
  label: words,
  classes: z.optional(count),
  sign: words,
  parted: flag,
  cues: z.optional(z.array(text)),
  column: z.optional(count),
  header: words,
  spanned: flag,
  text: words,
  link: words,
  image: words,
  prefix: words,
  hidden: words,
  children: z.optional(z.array(z.lazy(() => slot))),
} satisfies ShapeOf<Slot>);

const heading = { field: text, up: count, level: z.optional(count), path: selector } satisfies ShapeOf<HeadingLocator>;

const markup = {
  kind: z.literal("markup"),
  parents: z.array(selector),
  template: z.array(slot),
  variants: z.optional(z.array(slot)),
  breaks: z.optional(count),
  headings: z.optional(z.array(z.strictObject(heading))),
} satisfies ShapeOf<Omit<MarkupLocator, "css">>;

const data = z.strictObject({
  kind: z.literal("embedded"),
  locator: z.custom<EmbeddedLocator>(isEmbeddedLocator, "the place of a list in embedded data"),
  keys: z.record(text, text),
});

const place = {
  at: z.array(selector),
  role: z.optional(z.enum(ITEM_ROLES)),
  nth: z.optional(count),
  all: flag,
  prefix: words,
  suffix: words,
} satisfies ShapeOf<ItemPlace>;

const item = z.strictObject({ kind: z.literal("item"), places: z.record(text, z.strictObject(place)), ignored: words });

const field = {
  id: text.check(z.regex(/^f\d+$/, 'an id such as "f1"')),
  name: text,
  source: z.enum(["text", "link", "image"]),
  type,
  label: words,
  list: flag,
  heading: flag,
  fill: z.number().check(z.gte(0), z.lte(1)),
} satisfies ShapeOf<Omit<Field, "css" | "attribute">>;

const common = {
  format: text,
  version: count,
  url: words,
  fingerprint: z.optional(z.custom<Fingerprint>(isFingerprint, "a fingerprint as `learn` writes it")),
};

const column = { ...rule, fields: z.optional(z.array(text)), meaning: words, part: flag } satisfies ShapeOf<
  Column & ColumnRule
>;

/** By version. */
export const wrapperShapes = {
  1: z.strictObject({
    ...common,
    columns: z.array(z.strictObject({ name: text, type, fields: z.array(text) })),
    fields: z.array(z.strictObject(field)),
    records: z.discriminatedUnion("kind", [z.strictObject(markup), data]),
  }),
  2: z.strictObject({
    ...common,
    columns: z.array(z.strictObject(column)),
    hidden: z.optional(z.array(z.strictObject(column))),
    ...table,
    closed: flag,
    fields: z.array(z.strictObject({ ...field, css: code, attribute: code })),
    records: z.discriminatedUnion("kind", [z.strictObject({ ...markup, css: code }), data, item]),
  }),
};
