import type { ValueSource } from "../../values/types.ts";
import type { EmbeddedLocator } from "./locator.ts";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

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

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
