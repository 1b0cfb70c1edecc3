import { type PageInput, parsePage } from "../dom/page.ts";
import { type PlacedPair, readPairs } from "./pairs.ts";
import type { Grid, GridRow } from "./types.ts";

/** The paper's tpGrid: the pair sequence, and a row of pair numbers for each distinct tagSet. */
export function buildGrid(page: PageInput): Grid {
  return gridOf(readPairs(parsePage(page).document));
}

export function gridOf(pairs: PlacedPair[]): Grid {
  const rows = new Map<string, GridRow>();
  pairs.forEach(({ key }, item) => {
    const row = rows.get(key);
    if (row) row.items.push(item);
    else rows.set(key, { name: `T${item}`, items: [item] });
  });
  return { pairs: pairs.map(({ tags, text }) => ({ tagSet: tags.tagSet, text })), rows: [...rows.values()] };
}

/** The row that each pair is in: the line that joins consecutive items. */
export function trailOf({ pairs, rows }: Grid): string[] {
  const trail = new Array<string>(pairs.length).fill("");
  for (const { name, items } of rows) for (const item of items) trail[item] = name;
  return trail;
}

/**
 * The paper's figure 3. A row whose items serve several fields is split into one for each, so that every record
 * reads down a column. `fieldOf` gives the field of each item that is in a record.
 */
export function rearrange(rows: GridRow[], fieldOf: ReadonlyMap<number, string>): GridRow[] {
  const split = rows.flatMap(({ name, items }) => {
    const parts = new Map<string | undefined, GridRow>();
    for (const item of items) {
      const part = parts.get(fieldOf.get(item));
      if (part) part.items.push(item);
      else parts.set(fieldOf.get(item), { name, items: [item] });
    }
    return [...parts.values()];
  });
  return split.sort((a, b) => (a.items[0] ?? 0) - (b.items[0] ?? 0));
}
