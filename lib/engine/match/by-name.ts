import type { Reading } from "../schema/types.ts";
import type { Match } from "./match.ts";
import { likeness, meaningOf, type Wanted } from "./wanted.ts";

/** Finds columns among an item's fields, which were named with more evidence than one record can give. */
export function matchByName(columns: readonly Wanted[], { fields }: Reading): (Match | undefined)[] {
  return columns.map((column) => {
    const meaning = meaningOf(column);
    const field = [column.name, ...(column.aliases ?? []), ...(meaning ? [meaning] : [])]
      .map((name) => fields.find((one) => [one.name, one.label ?? ""].some((text) => likeness(name, text) === 1)))
      .find(Boolean);
    return (
      field && { fields: [field.id], probability: 1, margin: Number.POSITIVE_INFINITY, ...(meaning && { meaning }) }
    );
  });
}
