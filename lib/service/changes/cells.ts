import type { Row } from "../../engine/schema/types.ts";

export type Cell = Row[string];

/** Undefined where the record has no such column, even one called "constructor". */
export function cellOf(record: Row, column: string): Cell | undefined {
  return Object.hasOwn(record, column) ? record[column] : undefined;
}

/** Equal cells give equal text; an empty one gives "". */
export function cellPrint(record: Row, column: string): string {
  const cell = cellOf(record, column) ?? "";
  return typeof cell === "string" ? cell : JSON.stringify(cell);
}

/** Like `cellPrint`, for several columns at once. */
export function printOf(record: Row, columns: string[]): string {
  const cells = columns.map((column) => cellPrint(record, column));
  // No text from a page holds a NUL.
  return cells.some(Boolean) ? cells.join("\0") : "";
}

export function printsOf(records: Row[], columns: string[]): Set<string> {
  const prints = new Set(records.map((record) => printOf(record, columns)));
  prints.delete("");
  return prints;
}

export function countShared(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const print of a) if (b.has(print)) shared++;
  return shared;
}

export function pick(record: Row, columns: string[]): Row {
  return Object.fromEntries(columns.map((column) => [column, cellOf(record, column) ?? null]));
}
