// Some lists answer for a further page with all their records so far. Such a page takes the place of the one before.
import { hash } from "node:crypto";
import { spread, withoutTracking } from "../engine/values/index.ts";

/** Enough of a page's records to know them again on the next. */
export interface Outline {
  count: number;
  /** Of a few of them, the last included. None where the records are too alike to tell. */
  marks: string[];
}

const SAMPLE = 7;
const LINK = /^https?:\/\//;

/** Links go first, as they outlast a change of price between two pages. */
const MARKINGS = [
  (record: object) => markOf(Object.values(record).filter(isLink).map(withoutTracking).slice(0, 1)),
  (record: object) => markOf(Object.values(record)),
];

export function outlineOf(records: readonly object[]): Outline {
  const count = records.length;
  for (const marking of MARKINGS) {
    const marks = records.map(marking);
    if (tellApart(marks)) return { count, marks: [...spread(marks.slice(0, -1), SAMPLE), ...marks.slice(-1)] };
  }
  return { count, marks: [] };
}

export function outgrows(records: readonly object[], before: Outline | undefined): boolean {
  if (!before?.marks.length || records.length <= before.count) return false;
  const present = new Set(MARKINGS.flatMap((marking) => records.map(marking)));
  return before.marks.every((mark) => present.has(mark));
}

function tellApart(marks: string[]): boolean {
  return new Set(marks).size > Math.max(1, marks.length * 0.9);
}

function isLink(cell: unknown): cell is string {
  return typeof cell === "string" && LINK.test(cell);
}

function markOf(cells: unknown[]): string {
  return hash("sha256", JSON.stringify(cells), "base64url").slice(0, 6);
}
