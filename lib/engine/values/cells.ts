import type { CellValue, ColumnType } from "./types.ts";

const PLACEHOLDER = /^(?:[-–—_.?*\s]*|n\/?a|n\.a\.|k\.\s?a\.|tb[ad]|none|null)$/i;

/** Whether a text only says that there is no value, as "–" and "n/a" do. */
export function isPlaceholder(text: string): boolean {
  return text.length <= 5 && PLACEHOLDER.test(text);
}

export function isAddress(type: ColumnType): boolean {
  return type === "link" || type === "image";
}

export function itemsOf(cell: CellValue): readonly string[] {
  return typeof cell === "string" ? [cell] : (cell ?? []);
}

export function firstOf(cell: CellValue): string | undefined {
  return typeof cell === "string" ? cell : cell?.[0];
}

/** At most `limit` items, evenly spread, so that judging a column costs the same however long it is. */
export function spread<T>(items: readonly T[], limit: number): readonly T[] {
  if (items.length <= limit) return items;
  // The offset keeps the picks out of step with columns that alternate.
  const step = items.length / limit;
  const picks: T[] = [];
  for (let n = 0; n < limit; n++) picks.push(items[Math.floor(n * step) + (n % Math.floor(step))] as T);
  return picks;
}
