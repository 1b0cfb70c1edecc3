import type { ValueSource } from "../../values/types.ts";
import type { EmbeddedLocator } from "./locator.ts";

/** As a record's cell. A value reached through an array is a list. */
export interface EmbeddedValue {
  value: string | string[];
  /** JSON wrote it as a number, so its point is a decimal mark. */
  isNumber?: boolean;
}

/** By `EmbeddedField.key`. */
type EmbeddedRecord = Record<string, EmbeddedValue["value"] | null>;

export interface EmbeddedField {
  /** The path inside a record, such as `offers.price`. */
  key: string;
  /** A column name, unique in its collection. */
  name: string;
  source: ValueSource;
}

export interface EmbeddedCollection {
  locator: EmbeddedLocator;
  fields: EmbeddedField[];
  records: EmbeddedRecord[];
  /** From 0 to 1: menus and settings stay under 0.5. */
  confidence: number;
}
