import type { ParsedPage } from "../dom/page.ts";
import type { Element, Node } from "../dom/tree.ts";
import type { EmbeddedLocator } from "../sources/embedded/index.ts";
import type { ColumnType, Locale, Notation, TypedValue } from "../values/index.ts";
import type { Fingerprint } from "./baseline.ts";

export const WRAPPER_FORMAT = "tpgrid-wrapper";
export const WRAPPER_VERSION = 2;

/** The columns that a user wants: a ready-made set, their names, or the whole description. */
export type Schema = SchemaName | string[] | TableSchema;

export type SchemaName = "product" | "job" | "property" | "event" | "article";

export interface TableSchema {
  columns: ColumnRule[];
  /** The columns that tell one record from another. */
  key?: string[];
  /** Only rows that meet this condition are kept, such as `price < 100 and brand != "Acme"`. */
  where?: string;
}

/** What a column means. docs/columns.md has examples. */
export interface ColumnRule extends Notation {
  name: string;
  type?: ColumnType;
  /** Trouble here holds the page back. */
  required?: boolean;
  /** Other words that the page may use for it. */
  aliases?: string[];
  /** One of its values, as the page shows it. */
  example?: string;
  /** Read from here, within the record. */
  css?: string;
  attribute?: string;
  /** Other columns, joined with a space. */
  from?: string | string[];
  /** Keeps the first group of this regular expression, or with none its whole match. */
  pattern?: string;
  /** Gives every match of `css` or `pattern`, in place of the first. */
  list?: boolean;
  /** A constant. */
  value?: string;
  /** Takes tracking parameters off a link. */
  stripTracking?: boolean;
  /** Keeps it out of the table, for `from` and `where` to use. */
  hidden?: boolean;
}

/**
 * Plain JSON in three parts: a schema (`columns`, `key`, `where`), a locator (`fields`, `records`) and a baseline
 * (`fingerprint`). docs/wrapper-format.md describes every key.
 */
export interface Wrapper extends Pick<TableSchema, "key" | "where"> {
  format: typeof WRAPPER_FORMAT;
  version: 1 | typeof WRAPPER_VERSION;
  /** The first sample page's address. */
  url?: string;
  /** The table that comes out. This is the part for users to edit. */
  columns: Column[];
  /** Columns that `from` and `where` use, and that the table does not show. */
  hidden?: Column[];
  /** Set where the user named the columns, so that a repair adds none. */
  closed?: boolean;
  /** What is read from each record, in page order, whether or not a column shows it. */
  fields: Field[];
  records: MarkupLocator | DataLocator | ItemLocator;
  /** JSON written by hand may leave it out, so the engine reads it with `fingerprintOf`. The type stays as released. */
  fingerprint: Fingerprint;
}

/** The part of a wrapper that turns what was read into a table. */
export type TableRules = Pick<Wrapper, "columns" | "hidden" | "key" | "where" | "closed" | "fields">;

/** A wrapper for detail pages, each of which is one record. */
export interface ItemWrapper extends Wrapper {
  records: ItemLocator;
}

/** A rule, bound to the fields that fill it. Its `css` and `attribute` have become a field. */
export interface Column extends Omit<ColumnRule, "css" | "attribute" | "hidden"> {
  type: ColumnType;
  /** Ids of the fields shown, joined with a space. With none, and no `value`, the column is always null. */
  fields: string[];
  /** The well-known column that it is, such as "price", whatever it has been renamed to. */
  meaning?: string;
  /** Set where `pattern` was learned, to cut the value out of a larger field, and is not the user's. */
  part?: boolean;
}

export type FieldSource = "text" | "link" | "image";

export interface Field {
  id: string;
  /** The name that learning gave it. */
  name: string;
  source: FieldSource;
  type: ColumnType;
  /** The table header over it, or the label beside it. */
  label?: string;
  /** Set where it repeats inside a record: its cells are arrays. */
  list?: true;
  /** Set where it is a heading over groups of records. */
  heading?: true;
  /** Set where a user's rule says where it is, and the template does not. */
  css?: string;
  attribute?: string;
  /** The share of sample records that had it. */
  fill: number;
}

/** Finds records in a JSON answer, a feed, or a page's JSON-LD or embedded state. */
export interface DataLocator {
  kind: "embedded";
  locator: EmbeddedLocator;
  /** Each field's key in the data, by field id. */
  keys: Record<string, string>;
}

/** Finds the one record of a detail page. */
export interface ItemLocator {
  kind: "item";
  /** By field id. */
  places: Record<string, ItemPlace>;
  /** A notice that the item is gone which every sample had, and which is therefore only kept ready for a script to show. */
  ignored?: string;
}

export const ITEM_ROLES = [
  "title",
  "url",
  "price",
  "old_price",
  "sku",
  "availability",
  "image",
  "images",
  "description",
] as const;

export type ItemRole = (typeof ITEM_ROLES)[number];

export interface ItemPlace {
  /** Ways to find it, the best first, such as "label weight" or "css div.byline > a". docs/items.md lists their kinds. */
  at: string[];
  /** Set where it is known by what it is, and so is found where a sale or a variant has moved it. */
  role?: ItemRole;
  /** Which of several with one label, from 0. */
  nth?: number;
  /** Set where it takes every value at its place. */
  all?: true;
  /** Words to cut from the front of the text, and from its end. */
  prefix?: string;
  suffix?: string;
}

/** Finds records in a page's markup. */
export interface MarkupLocator {
  kind: "markup";
  /** In a wrapper written by hand, a selector for the records, in place of `parents` and `template`. */
  css?: string;
  /** Paths from `<body>` to the records' parents, such as "div#main > ul.results". The nearest match counts. */
  parents: string[];
  /** The siblings that make up one record. A record starts at each match of the first. */
  template: Slot[];
  /** Other markups that some records have. Each is one element, with all the classes of its `match`. */
  variants?: Slot[];
  /** Set where records are instead parted by this many `<br>`s in a row. */
  breaks?: number;
  /** Outermost first. */
  headings?: HeadingLocator[];
}

/** One place in the record's markup. */
export interface Slot {
  /** A tag with the classes that held across records, such as "span.price", or "#text". */
  match: string;
  /** How many classes its elements have, which stays when the site renames them. */
  classes?: number;
  /** Set where some of the samples that had the parent lacked this. */
  optional?: true;
  repeats?: true;
  /** The label that tells this slot from its look-alikes, in lower case. */
  label?: string;
  /** What tells it from look-alikes that have no label: the form of its value, such as "(money)", or its icon. */
  sign?: string;
  /** Set where its text is cut at the labels in it. Each child takes the part after its `prefix`. */
  parted?: true;
  /** Words that its text usually starts or ends with, where "0" is any number. They break ties. */
  cues?: string[];
  /** For a table cell: its column, from 0, and the header over that. */
  column?: number;
  header?: string;
  /** Set where cells of the column span rows. */
  spanned?: true;
  /** Ids of the fields that take its whole text, its first link and its first image. */
  text?: string;
  link?: string;
  image?: string;
  /** A label to cut from the front of the text. */
  prefix?: string;
  /** The tag of a child that a class hid in the samples. */
  hidden?: string;
  children?: Slot[];
}

export interface HeadingLocator {
  field: string;
  /** The heading is in an earlier sibling of the record's ancestor this many levels up; 0 is the record itself. */
  up: number;
  /** Set for lists nested to uneven depths: it is then this one, from 0 and outermost first, of the headings within `up`. */
  level?: number;
  /** From that sibling down to the heading. */
  path: string;
}

export type Row = { [column: string]: string | string[] | Row[] | null };
export type TypedRow = { [column: string]: TypedValue | TypedValue[] | TypedRow[] | null };

export interface Extraction<R = Row> {
  columns: string[];
  records: R[];
  /** The address of the list's next page, where a GET fetches that. */
  next?: string;
  /** Set where the list goes on though no link leads there: what shows it. `findFurther` gives the request, if any. */
  more?: string;
  /** The columns that were asked for and not found. They are null. */
  missing?: string[];
  /** What the reader should be told, such as that some values are ambiguous and were left as text. */
  warnings?: string[];
}

/** Its locale settles the typed values that their own columns leave open. */
export interface ExtractOptions extends Locale {
  /** Gives numbers, money and dates parsed. */
  typed?: boolean;
  /** Nests records under their headings, in a `records` column. */
  tree?: boolean;
}

export interface LearnOptions {
  /** The columns to give, in place of all that the page has. */
  schema?: Schema;
  /** Each page is one record, as a product's own page is. */
  item?: boolean;
  /** Points at a collection other than the best, by its rank in `findCollections`, from 1. */
  collection?: number;
  /** Text that one of its records shows. */
  want?: string;
  /** A CSS selector for its records or an element around them. In JSON, their path, such as `data.items`. */
  within?: string;
}

export interface Collection {
  /** From 1: what `LearnOptions.collection` takes. */
  rank: number;
  /** From 0 to 1. */
  confidence: number;
  /** Whether `learn` would take it unasked. */
  confident: boolean;
  /** Where its records are, for people to read. */
  path: string;
  count: number;
  columns: string[];
  /** The first few records. */
  sample: Row[];
  /** What its score was made of. */
  signals: Record<string, number>;
  wrapper: Wrapper;
}

export interface WrapperEdits {
  /** From old name to new. */
  rename?: Record<string, string>;
  drop?: string[];
  /** These come first; the rest keep their order. Old or new names will do. */
  order?: string[];
  /** New columns. A rule that has the name of a column changes that column. */
  add?: ColumnRule[];
  /** From a column to the names of its parts, which take its place. */
  split?: Record<string, string[]>;
  /** An empty list takes the key away. */
  key?: string[];
  /** An empty text takes the condition away. */
  where?: string;
}

/** Elements are given by `Element.index`. */
export interface RecordLocation {
  /** The siblings that the record spans. */
  elements: number[];
  /** By column name. */
  cells: Record<string, number[]>;
}

export interface Selectors {
  /** Matches the first element of each record. Null where CSS cannot say it. */
  record: string | null;
  columns: ColumnSelector[];
}

export interface ColumnSelector {
  name: string;
  /** Relative to the record (`:scope`). Null where CSS cannot say it, and then `note` says why. */
  selector: string | null;
  /** What to read in place of the text. */
  attribute?: string;
  /** Whether to take every match. */
  list?: true;
  note?: string;
}

export interface Cell {
  value: string | string[];
  /** Where the value is, or the first of a list. */
  element?: Element;
  /** Where a list's later values are. */
  more?: Element[];
  /** For loose text, its nodes within `element`. */
  nodes?: Node[];
  /** JSON wrote it as a number, so its point is a decimal mark. */
  isNumber?: boolean;
}

export interface RecordReading {
  /** The siblings that the record spans; none for embedded data. */
  elements: Element[];
  /** By field id. A missing field has no entry. */
  cells: Record<string, Cell>;
}

/** A page's records by field, before the user's columns are applied. */
export interface Reading {
  page: ParsedPage;
  fields: Field[];
  records: RecordReading[];
  /** Set where the page is one record, and so has no next page. */
  isItem?: true;
  /** In a JSON answer or a feed, the keys down to the records. */
  path?: string[];
}
