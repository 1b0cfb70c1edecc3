import type { Row } from "../../engine/records/index.ts";
import { withoutTracking } from "../../engine/values/index.ts";

export type Cell = Row[string];

/** Undefined where the record has no such column, even one called "constructor". */
export function cellOf(record: Row, column: string): Cell | undefined {
  return Object.hasOwn(record, column) ? record[column] : undefined;
}

const LINK_WITH_PARAMETERS = /^(?:https?:\/)?\/[^\s?;]*[?;]\S*$/;

const untracked = (text: string): string => (LINK_WITH_PARAMETERS.test(text) ? withoutTracking(text) : text);

/** Equal cells give equal text, as do links that differ only in their tracking parameters. An empty one gives "". */
export function cellSignature(record: Row, column: string): string {
  const cell = cellOf(record, column) ?? "";
  if (typeof cell === "string") return untracked(cell);
  return JSON.stringify(cell, (_, inner: unknown) => (typeof inner === "string" ? untracked(inner) : inner));
}

/** Like `cellSignature`, for several columns at once. */
export function signatureOf(record: Row, columns: string[]): string {
  const cells = columns.map((column) => cellSignature(record, column));
  // No text from a page holds a NUL.
  return cells.some(Boolean) ? cells.join("\0") : "";
}

/** Across sites. Empty where a part of the key is missing: two jobs with one title and no company are not one job. */
export function identityOf(record: Row, key: string[]): string {
  return key.every((column) => cellSignature(record, column)) ? signatureOf(record, key) : "";
}

export function signaturesOf(records: Row[], columns: string[]): Set<string> {
  const signatures = new Set(records.map((record) => signatureOf(record, columns)));
  signatures.delete("");
  return signatures;
}

export function countShared(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const signature of a) if (b.has(signature)) shared++;
  return shared;
}

export function pick(record: Row, columns: string[]): Row {
  return Object.fromEntries(columns.map((column) => [column, cellOf(record, column) ?? null]));
}
