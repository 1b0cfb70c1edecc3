import { languageOrder } from "./ambiguity.ts";
import { fullYear, isoDate } from "./calendar.ts";
import { LETTERS, monthOf } from "./months.ts";
import type { DateValue, ReadDateOptions } from "./types.ts";

export type Day = Pick<DateValue, "date" | "readings" | "order">;

type Parts = Record<string, string | undefined>;

/**
 * A way to write a day. Its pattern is tried only where a number starts; what comes before that number (a month's
 * name, an era) is caught by a lookbehind as `lead`. Every repeat is bounded, so a scan takes linear time.
 */
export interface Format {
  pattern: RegExp;
  read(parts: Parts, options: ReadDateOptions): Day | undefined;
}

const YEAR = "(?:1\\d|2[01])\\d\\d";
const MONTH = `(?<name>[${LETTERS}]{2,13})`;
const ORDINAL = "(?: ?(?:st|nd|rd|th|er)\\b|º|°|-?го)?";
/** Not the middle of a version, an address or a longer code. */
const ALONE_BEFORE = "(?<!\\d[./-]|[$€£#]|\\bv|version )";
const ALONE_AFTER = "(?!\\d|[./]\\d|%)";
const HAN_DIGITS = "〇一二三四五六七八九";
const NUMERAL = `[\\d${HAN_DIGITS}○零十元]`;
/** The year before each era's first. */
const ERAS: Readonly<Record<string, number>> = { 令和: 2018, 平成: 1988, 昭和: 1925, 民國: 1911, 民国: 1911 };

let formats: Format[] | undefined;

export function dateFormats(): readonly Format[] {
  formats ??= [
    // 2026-03-04, 2026/3/4, 2026. 3. 4., 2026-25-03
    format(
      `(?<!\\d\\.)(?<year>${YEAR})(?<gap>[-/]|\\. ?)(?<a>\\d\\d?)\\k<gap>(?<b>\\d\\d?)(?!\\d|\\.\\d)`,
      readYearFirst,
    ),
    // 03/04/2026, 3. 4. 2026
    format(
      `(?<!\\d\\.)(?<a>\\d\\d?)(?<gap> ?[-/.|] ?)(?<b>\\d\\d?)(?:\\k<gap>|\\. ?)(?<year>${YEAR})(?!\\d|(?<=-\\d{4})-\\d)`,
      readYearLast,
    ),
    // 03/04/26, 03.04.26
    format(
      `${ALONE_BEFORE}(?<a>\\d\\d?)(?<gap>[-/.])(?<b>\\d\\d?)\\k<gap>(?<year>\\d\\d)${ALONE_AFTER}(?!-\\d)`,
      readYearLast,
    ),
    // 4 March 2026, 4th of March, 2026, 4. März 2026, 4 de marzo de 2026, 04-Mar-2026
    format(
      `(?<!\\d:)(?<day>\\d\\d?)${ORDINAL}[ ./-]{0,3}(?:(?:of|de) |d['’]|[\\u0620-\\u064a ]{2,13} / )?${MONTH}[ .,،/-]{0,3}(?:del? )?(?<year>${YEAR})(?!\\d)`,
      readNamed,
    ),
    // March 4, 2026, Mar. 4th 2026, Mar-04-2026
    format(`(?<=(?<lead>${MONTH}[ .,/-]{1,3}))(?<day>\\d\\d?)${ORDINAL}[ .,/-]{1,3}(?<year>${YEAR})(?!\\d)`, readNamed),
    // 04-Mar-26, 4 Mar '26, 4 Mar 26
    format(
      `(?<!\\d:)(?<day>\\d\\d?)${ORDINAL}(?<gap>[ ./-])${MONTH}(?:\\k<gap>|,? ['’])(?<year>\\d\\d)(?![\\d:h%]|[.,-]\\d|(?<= \\d\\d) (?!at |um |by )[a-z])`,
      readNamed,
    ),
    // Mar-04-26, Mar 4 '26
    format(
      `(?<=(?<lead>${MONTH}[ ./-]))(?<day>\\d\\d?)(?:(?<! \\d+)[./-]|,? ['’])(?<year>\\d\\d)(?![\\d:])`,
      readNamed,
    ),
    // Wed Mar 4 10:00:00 UTC 2026
    format(
      `(?<=(?<lead>${MONTH} ))(?<day>\\d\\d?)(?= \\d\\d:\\d\\d:\\d\\d (?:[a-z]{3,4} |[+-]\\d{4} )?(?<year>${YEAR})(?!\\d))`,
      readNamed,
    ),
    // 2026. március 4., 2026-Mar-04
    format(`(?<year>${YEAR})[ .,/-]{1,2}${MONTH}[ ./-]{1,2}(?<day>\\d\\d?)(?![\\d:]|,? ${YEAR})`, readNamed),
    // 2026年3月4日, 2026년 3월 4일, 令和8年3月4日
    format(
      `(?<=(?<lead>(?:${Object.keys(ERAS).join("|")}) ?)?)(?<year>${NUMERAL}{1,4}) ?[年년] ?(?<a>${NUMERAL}{1,2}) ?[月월] ?(?<b>${NUMERAL}{1,3})(?!\\d)(?: ?[日일号])?`,
      readEastAsian,
    ),
    // 4 tháng 3 năm 2026
    format(`(?<b>\\d\\d?) tháng (?<a>\\d\\d?),? (?:năm )?(?<year>${YEAR})(?!\\d)`, readEastAsian),
  ];
  return formats;
}

function format(source: string, read: Format["read"]): Format {
  return { pattern: new RegExp(source, "iy"), read };
}

function onDay(date: string | undefined): Day | undefined {
  return date ? { date } : undefined;
}

/** Year, month, day, as ISO 8601 has it, unless the middle number cannot be a month. */
function readYearFirst({ year, a, b }: Parts): Day | undefined {
  return onDay(isoDate(Number(year), Number(a), Number(b)) ?? isoDate(Number(year), Number(b), Number(a)));
}

function readYearLast({ year = "", gap = "", a = "", b = "" }: Parts, { language }: ReadDateOptions): Day | undefined {
  // 1.2.10 is far more often a version than a day.
  if (year.length === 2 && gap === "." && a.length + b.length < 4 && !language?.startsWith("de")) return undefined;
  const dayFirst = isoDate(fullYear(year), Number(b), Number(a));
  const monthFirst = isoDate(fullYear(year), Number(a), Number(b));
  if (dayFirst === monthFirst) return onDay(dayFirst);
  if (!monthFirst) return dayFirst ? { date: dayFirst, order: "day-first" } : undefined;
  if (!dayFirst) return { date: monthFirst, order: "month-first" };
  // Where nothing names the language, dots suggest a European one.
  const fallback = !language && gap.includes(".") ? "day-first" : languageOrder(language);
  const readings = { "day-first": dayFirst, "month-first": monthFirst, fallback };
  return { date: readings[fallback], readings };
}

function readNamed({ year = "", name = "", day }: Parts, { language }: ReadDateOptions): Day | undefined {
  const month = monthOf(name, year.length === 2, language);
  return month ? onDay(isoDate(fullYear(year), month, Number(day))) : undefined;
}

function readEastAsian({ lead = "", year = "", a = "", b = "" }: Parts): Day | undefined {
  const era = ERAS[lead.trim()];
  const digits = fromHan(year);
  if (!era && digits.length % 2 === 1) return undefined;
  return onDay(isoDate(era ? era + Number(digits) : fullYear(digits), Number(fromHan(a)), Number(fromHan(b))));
}

/** 二〇二六 is 2026, 二十一 is 21, and an era's first year is 元. */
function fromHan(numeral: string): string {
  const spelled = numeral
    .replace(/^十|^元$/, (first) => (first === "十" ? "一十" : "一"))
    .replace(/十$/, "〇")
    .replace("十", "");
  return spelled.replace(/\D/g, (digit) => String(Math.max(0, HAN_DIGITS.indexOf(digit))));
}
