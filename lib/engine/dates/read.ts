import { inOrder } from "./ambiguity.ts";
import { type Day, dateFormats } from "./formats.ts";
import { findRelative, readAnchor } from "./relative.ts";
import { timeAfter, timeBefore } from "./time.ts";
import type { DateValue, ReadDateOptions } from "./types.ts";

/** A date and its place in a text whose white space is collapsed. */
export interface DateMatch {
  start: number;
  end: number;
  value: DateValue;
}

/** Where each script's digits start: full-width, Arabic-Indic, Persian and Devanagari. */
const FOREIGN_DIGITS = /[０-９٠-٩۰-۹०-९]/g;
const ZEROS = [0xff10, 0x966, 0x6f0, 0x660];
/** Every absolute date has a year of two digits or more. */
const MAY_HOLD_DATE = /\d\d|[０-９٠-٩۰-۹०-९年]/;
const COMPACT = /^((?:19|20)\d\d)([01]\d)([0-3]\d)(?:T?(\d\d)(\d\d)(\d\d)?)?(?!\d)/;

/** The first date in a text. Its `raw` tells how much of the text that is. */
export function readDate(text: string, options: ReadDateOptions = {}): DateValue | undefined {
  return scanDates(text.replace(/\s+/g, " ").trim(), options, 1)[0]?.value;
}

/** As `readDate`, for a value written for machines, which may also be 20260304 or a Unix time. */
export function readStamp(text: string, options: ReadDateOptions): DateValue | undefined {
  const raw = text.trim();
  if (/^1\d{9}(?:\d{3})?$/.test(raw)) {
    const moment = new Date(Number(raw.slice(0, 10)) * 1000).toISOString();
    return { date: moment.slice(0, 10), time: moment.slice(11, 19), zone: "Z", raw };
  }
  const spelled = raw.replace(COMPACT, (_, year, month, day, hour, minute, second = "00") =>
    hour ? `${year}-${month}-${day}T${hour}:${minute}:${second}` : `${year}-${month}-${day}`,
  );
  const value = readDate(spelled, { ...options, fetchedAt: undefined });
  return value && spelled !== raw ? { ...value, raw } : value;
}

/** The dates in a text whose white space is collapsed, in order. */
export function scanDates(text: string, options: ReadDateOptions, limit = Number.POSITIVE_INFINITY): DateMatch[] {
  if (!options.fetchedAt && !MAY_HOLD_DATE.test(text)) return [];
  const plain = withPlainDigits(text);
  const matches: DateMatch[] = [];
  const add = (start: number, end: number, day: Omit<DateValue, "raw">): number => {
    const after = day.time ? undefined : timeAfter(plain, end);
    const before = day.time || after ? undefined : timeBefore(plain, matches.at(-1)?.end ?? 0, start);
    const span = { start: before?.start ?? start, end: after?.end ?? end };
    const { time, zone } = after ?? before ?? {};
    const value = { ...day, ...(time && { time }), ...(zone && { zone }), raw: text.slice(span.start, span.end) };
    matches.push({ ...span, value: inOrder(value, options.order) });
    return span.end;
  };

  const numbers = /\d+|[〇○零一二三四五六七八九元]{1,4}(?=年)/g;
  for (let number = numbers.exec(plain); number && matches.length < limit; number = numbers.exec(plain)) {
    const found = number[0].length <= 4 ? dayAt(plain, number.index, options) : undefined;
    if (found) numbers.lastIndex = add(found.start, found.end, found.day);
  }
  const anchor = matches.length === 0 ? readAnchor(options.fetchedAt) : undefined;
  const relative = anchor && findRelative(plain, anchor, options.language);
  if (relative) add(relative.start, relative.end, relative.value);
  return matches;
}

function dayAt(
  text: string,
  at: number,
  options: ReadDateOptions,
): { start: number; end: number; day: Day } | undefined {
  for (const { pattern, read } of dateFormats()) {
    pattern.lastIndex = at;
    const parts = pattern.exec(text)?.groups;
    const day = parts && read(parts, options);
    if (day) return { start: at - (parts.lead?.length ?? 0), end: pattern.lastIndex, day };
  }
  return undefined;
}

/** Rewrites other scripts' digits in ASCII, one for one, so that offsets hold for the original. */
export function withPlainDigits(text: string): string {
  return text.replace(FOREIGN_DIGITS, (digit) => {
    const code = digit.charCodeAt(0);
    return String(code - (ZEROS.find((zero) => code >= zero) ?? 0));
  });
}
