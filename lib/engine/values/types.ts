import type { DateOrder } from "../dates/types.ts";

export type ColumnType = "text" | "number" | "money" | "date" | "link" | "image";

/** Where a column's values stand in the markup: in text, in a link's `href`, or in an image's `src`. */
export type ValueSource = "text" | "link" | "image";

export interface Money {
  amount: number;
  /** An ISO 4217 code where the sign names one currency, else the sign as written, such as "$". */
  currency: string | null;
}

/** A date is `YYYY-MM-DD`, with `THH:MM` and the zone where the page gives them. A value that cannot be read as its column's type stays text. */
export type TypedValue = string | number | Money;

/** How a column writes what could be read two ways. */
export interface Notation {
  dateOrder?: DateOrder;
  decimalMark?: DecimalMark;
}

/** What a user states of how a site writes its values. */
export interface Locale extends Notation {
  /** A language tag such as "de-DE", in place of the page's own. It gives the decimal mark and the date order. */
  locale?: string;
  /** An ISO 4217 code, for amounts with no sign, or with one that this currency shares with others, such as "$". */
  currency?: string;
}

export type DecimalMark = "." | ",";

export interface TypedColumn {
  values: (TypedValue | TypedValue[] | null)[];
  /** For each reason why values were left as text, one such value and what would settle it. */
  doubts: string[];
}

/** Its notation is the column's own, as a wrapper learned it. */
export interface ValueContext extends Notation {
  /** How the other columns of the table are written. */
  nearby?: Notation | undefined;
  /** The well-known column that it is, such as "rating". */
  meaning?: string | undefined;
  /** The page's language tag, which settles what the column itself leaves open. */
  language?: string | undefined;
  /** See `Locale.currency`. */
  currency?: string | undefined;
  /** ISO time; anchors "yesterday". */
  fetchedAt?: string | undefined;
}

/** One record's cell: its text, the items of a list, or null. */
export type CellValue = string | readonly string[] | null;

/** What a column's values looked like: enough to notice other values in their place, and to find them again. */
export interface ValueProfile {
  /** How many records were seen. */
  records: number;
  /** How many of them had a value. */
  filled: number;
  /** The share of distinct values. */
  distinct: number;
  /** The median length in characters. */
  length: number;
  /** The mean shares of digits, capitals, other letters and spaces in a value. */
  mix: number[];
  /** The commonest patterns with their shares: `9 a` for "12 points", `/a/9.pdf` for a link. */
  patterns: Record<string, number>;
  /** Words that recur across values, with the share of values that hold them. */
  words: Record<string, number>;
  /** The first distinct values, shortened. */
  samples: string[];
  /** A fixed-width hash for each of the first records, to recognise them on another page. */
  seen: string;
}
