import type { ColumnType } from "../values/index.ts";
import type { SchemaName } from "./types.ts";

export const READY_MADE: Readonly<Record<SchemaName, readonly string[]>> = {
  // biome-ignore format: a table
  product: ["title", "url", "image", "price", "old_price", "brand", "sku", "gtin", "availability", "rating", "reviews", "description"],
  job: ["title", "url", "company", "location", "salary", "date", "description"],
  property: ["title", "url", "image", "price", "location", "area", "rooms", "bedrooms", "bathrooms", "description"],
  event: ["title", "url", "image", "date", "venue", "location", "price", "description"],
  article: ["title", "url", "image", "author", "date", "category", "description"],
};

export function isSchemaName(name: unknown): name is SchemaName {
  return typeof name === "string" && Object.hasOwn(READY_MADE, name);
}

const NAMES_BY_TYPE: Readonly<Record<ColumnType, readonly string[]>> = {
  text: ["title", "brand", "sku", "gtin", "isbn", "availability", "company", "location", "author", "description"],
  number: ["rating", "reviews", "area", "rooms", "bedrooms", "bathrooms"],
  money: ["price", "old_price", "salary"],
  date: ["date"],
  link: ["url"],
  image: ["image"],
};

/** The type that a well-known column has on every site, whatever its values look like on one. */
export function usualType(name: string): ColumnType | undefined {
  return (Object.keys(NAMES_BY_TYPE) as ColumnType[]).find((type) => NAMES_BY_TYPE[type].includes(name));
}
