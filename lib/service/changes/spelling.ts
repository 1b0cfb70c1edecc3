// A list's first page may be markup and its further ones JSON, and records move from one to the other.
import type { Row } from "../../engine/records/index.ts";
import { type DayAndTime, isMoney, splitDate } from "../../format/values.ts";
import { annexOf } from "../typed/annex.ts";

const BARE_NUMBER = /^-?\d+(?:\.\d+)?$/;

/** Whether two cells hold one value, as data writes it and as a page shows it: 19.9 and "$19.90". */
export function isRespelled(before: Row, after: Row, column: string): boolean {
  const isData = (text: unknown): boolean => BARE_NUMBER.test(String(text)) || splitDate(text) !== undefined;
  if (isData(before[column]) === isData(after[column])) return false;
  const [a, b] = [annexOf(before)[column], annexOf(after)[column]];
  if (isMoney(a) && isMoney(b)) return a.amount === b.amount && agree(a.currency, b.currency);
  if (typeof a === "number") return a === b;
  return isDate(a) && isDate(b) && a.day === b.day && agree(a.time, b.time);
}

function agree(a: string | null, b: string | null): boolean {
  return a === null || b === null || a === b;
}

function isDate(parsed: unknown): parsed is DayAndTime {
  return typeof parsed === "object" && parsed !== null && "day" in parsed;
}
