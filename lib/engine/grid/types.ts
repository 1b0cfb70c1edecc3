/** How often each tag occurs between two texts, such as `{ td: 2, "/td": 1 }`. */
export type TagSet = Record<string, number>;

export interface Pair {
  tagSet: TagSet;
  text: string;
}

/** A distinct tagSet, named after the first pair that has it, with the numbers of all the pairs that do. */
export interface GridRow {
  name: string;
  items: number[];
}

export interface Grid {
  pairs: Pair[];
  rows: GridRow[];
}

/** One text field of a block. */
export interface BlockField {
  column: string;
  /** The tagSets that come before it, in order of first use: the paper's Table 1. */
  tagSets: string[];
  /** For each record, the field's first pair, or null for a hole. */
  items: (number | null)[];
}

/** The part of the grid that the chosen collection fills. */
export interface Block {
  rank: number;
  path: string;
  confidence: number;
  confident: boolean;
  signals: Record<string, number>;
  /** Each record's first and last pair. */
  records: { first: number; last: number }[];
  fields: BlockField[];
  /** Links and pictures, which are in no pair: for each record the `Element.index` of one, or null for a hole. */
  addresses: { column: string; elements: (number | null)[] }[];
  /** Of the text fields. `record` counts from 0. */
  holes: { record: number; column: string }[];
}

export interface RunnerUp {
  rank: number;
  path: string;
  confidence: number;
  confident: boolean;
  signals: Record<string, number>;
  count: number;
  columns: string[];
}

export interface GridExplanation extends Grid {
  /** For each pair, the `Element.index` of the element around its text. */
  elements: number[];
  /** For each pair, the name of its row. */
  trail: string[];
  /** The paper's figure 3: a tagSet that serves several fields has a row for each. */
  rearranged: GridRow[];
  /** Absent where the markup shows no collection. */
  block?: Block;
  runnersUp: RunnerUp[];
}
