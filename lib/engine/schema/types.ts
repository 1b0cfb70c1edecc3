import type { ParsedPage } from "../dom/page.ts";
import type { Element, Node } from "../dom/tree.ts";
import type { EmbeddedLocator } from "../sources/embedded/index.ts";
import type { ColumnType, TypedValue } from "../values/index.ts";
import type { Fingerprint } from "./baseline.ts";

export const WRAPPER_FORMAT = "tpgrid-wrapper";
export const WRAPPER_VERSION = 1;

/** Plain JSON. docs/wrapper-format.md describes every key. */
export interface Wrapper {
  format: typeof WRAPPER_FORMAT;
  version: typeof WRAPPER_VERSION;
  /** The first sample page's address. */
  url?: string;
  /** The table that comes out. This is the part for users to edit. */
  columns: Column[];
  /** What is read from each record, in page order, whether or not a column shows it. */
  fields: Field[];
  records: MarkupLocator | DataLocator;
  fingerprint: Fingerprint;
}

export interface Column {
  name: string;
  type: ColumnType;
  /** Ids of the fields shown, joined with a space. With none, the column is always null. */
  fields: string[];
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
  /** The share of sample records that had it. */
  fill: number;
}

/** Finds records in a page's JSON-LD or embedded state. */
export interface DataLocator {
  kind: "embedded";
  locator: EmbeddedLocator;
  /** Each field's key in the data, by field id. */
  keys: Record<string, string>;
}

/** Finds records in a page's markup. */
export interface MarkupLocator {
  kind: "markup";
  /** Paths from `<body>` to the records' parents, such as "div#main > ul.results". The nearest match counts. */
  parents: string[];
  /** The siblings that make up one record. A record starts at each match of the first. */
  template: Slot[];
  /** Set where records are instead parted by this many `<br>`s in a row. */
  breaks?: number;
  /** Outermost first. */
  headings?: HeadingLocator[];
}

/** One place in the record's markup. */
export interface Slot {
  /** A tag with the classes that held across records, such as "span.price", or "#text". */
  match: string;
  /** Set where some of the samples that had the parent lacked this. */
  optional?: true;
  repeats?: true;
  /** The label that tells this slot from its look-alikes, in lower case. */
  label?: string;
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
  next?: string;
}

export interface ExtractOptions {
  /** Gives numbers, money and dates parsed. */
  typed?: boolean;
  /** Nests records under their headings, in a `records` column. */
  tree?: boolean;
}

/** Ways to point at a collection other than the best. */
export interface LearnOptions {
  /** Its rank in `findCollections`, from 1. */
  collection?: number;
  /** Text that one of its records shows. */
  want?: string;
  /** A CSS selector for its records or an element around them. */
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
}
