import type { ValueSource } from "../../values/types.ts";
import type { EmbeddedLocator } from "./locator.ts";

export { isJsonObject as isObject, type Json, type JsonObject } from "../../json.ts";

/** By `EmbeddedField.key`. */
export type EmbeddedRecord = Record<string, string | string[] | null>;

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
