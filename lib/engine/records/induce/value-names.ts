import { monthOf } from "../../dates/months.ts";
import { HEADING_TAG } from "../../dom/content.ts";
import { mean, mode, share, variety } from "../../model/statistics.ts";
import { toName } from "../../text/to-name.ts";
import { type Candidate, isStruck, type TypedCandidate, tagOf } from "./candidate.ts";

type Patterns = readonly [name: string, pattern: RegExp][];

const WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?[.,]?$/i;
const AGO = /^(?:\S+ )?\d{1,3} ?[a-z]{1,7} ago$|^\d{1,2}(?:d|h|w|mo)$/i;
const PERIOD =
  /^(?:sec|min|hour|day|week|month|year|stunde|tag|woche|monat|jahr|heure|jour|hora|día)(?:ond|ute)?(?:s|e|n|en)?(?: |$)/i;
/** Forms that say more than a type or a class does: a time of day is no date, and a price for a metre is not the price. */
const EXACT_FORMS: Patterns = [
  [
    "time",
    /^\d{1,2}(?::\d\d(?::\d\d)?\s?(?:[ap]\.?m\.?|uhr|h)?|(?:\.\d\d)?\s?(?:[ap]\.?m\.?|uhr))(?:\s?[-–]\s?\d.{0,9})?$/i,
  ],
  ["weekday", WEEKDAY],
  ["unit_price", /^\(?(?:\p{Sc} ?[\d.,]+|[\d., ]+(?:\p{Sc}|[A-Z]{3})) ?\/ ?(?:m²|m2|kg|g|l|oz|lb|sq)/u],
  ["shipping", /^(?:\S+ )?(?:shipping|delivery|versand|versandkosten|livraison|envío)$/i],
  ["rating", /^\d(?:[.,]\d\d?)? (?:out of \d|stars?\b|avg\b|average\b)/i],
];
/** Forms that name a field whose markup does not. */
const FORMS: Patterns = [
  ["author", /^(?:posted )?by \p{L}/iu],
  ["year", /^\(?(?:1[5-9]|20)\d\d\)?$/],
  ["date", AGO],
  ["email", /^[^\s@]+@[^\s@]+$/],
  ["site", /^\(?(?:https?:\/\/)?[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:[/ ›].*)?\)?$/i],
  ["area", /^[\d.,\s]+(?:m²|m2|qm|sq\.? ?ft|sqft)/i],
  ["price", /^(?:\p{L}+ )?\p{Sc} ?\d|^\d[\d.,\s]*\p{Sc}/u],
  ["photos", /^1 ?\/ ?\d+$/],
  ["percent", /^[-+−]?[\d.,]+\s?%$/],
  ["location", /(?:^|, )\d{4,5} \p{Lu}|^[\p{L} .]+, [A-Z]{2}(?: ?,? \d{5})?$/u],
];
/** Enough values to judge a column's form by. */
const JUDGED = 24;

export function exactName({ values }: Pick<Candidate, "values">): string | undefined {
  return formOf(values, EXACT_FORMS) ?? (holdsFor(values, isMonth) ? "month" : undefined);
}

export function formName({ values }: Candidate): string | undefined {
  return formOf(values, FORMS);
}

export function typeName(field: TypedCandidate): string | undefined {
  if (field.type === "money") return isStruck(field) ? "old_price" : "price";
  return field.type === "date" || tagOf(field.slot) === "time" ? "date" : undefined;
}

/** Whether texts that are not of the date type still tell a date: "6 March", "Posted 4d ago", "Yesterday". */
export function isDateLike(values: readonly string[]): boolean {
  return (
    share(values, (value) => /\p{N}.|.\p{N}|day$/iu.test(value) && value.length > 2 && !/^\d+$/.test(value)) >= 0.5
  );
}

/** Whether each text is a day of a month, with or without its weekday and year. */
export function isDayOfMonth(values: readonly string[]): boolean {
  return holdsFor(values, (value) => {
    const words = value.split(/[\s,]+/);
    return words.length <= 4 && words.some(isMonth) && words.some((word) => /^\d\d?(?:\D|$)/.test(word));
  });
}

/** The day or the year of a date that is set in pieces, as on a calendar's leaf. */
export function datePartName({ values }: Candidate): string | undefined {
  if (holdsFor(values, (value) => /^(?:[0-2]?\d|3[01])$/.test(value))) return "day";
  return holdsFor(values, (value) => /^(?:19|20)\d\d$/.test(value)) ? "year" : undefined;
}

/** The "points" of "869 points". The town after a postcode is no unit, nor is a word that only one record has. */
export function unitName({ values, type }: TypedCandidate): string | undefined {
  if (type === "money") return undefined;
  const unit = mode(values.map((value) => /^\(?[\d.,]+[km]?\s(\p{L}{3,}(?: \p{L}{3,})?)\)?$/iu.exec(value)?.[1]));
  if (!unit.value || unit.share < 0.5 || (values.length > 1 && unit.share * values.length < 2)) return undefined;
  const counts = values.filter((value) => value.endsWith(` ${unit.value}`));
  if (counts.length > 1 && counts.every((value) => /(?:^| )\d{4,5} \p{Lu}/u.test(value))) return undefined;
  if (/ ago$|^vor /i.test(unit.value) || (type === "date" && !/today$/.test(unit.value))) return undefined;
  if (/^min(?:ute)?s? read$/i.test(unit.value)) return "reading_time";
  return PERIOD.test(unit.value) ? "duration" : plural(toName(unit.value));
}

/** A column of counts is named in the plural, even where most records have "1 view". */
export function plural(name: string | undefined): string | undefined {
  return name && /^(?:view|comment|review|vote|like|point|star)$/.test(name) ? `${name}s` : name;
}

/** Whole numbers that count the records off: "1.", "#2", "[3]". */
export function isRank({ values, cells }: Candidate): boolean {
  if (values.length <= 2 || values.length !== cells.length) return false;
  const numbers = values.map((value) => Number(/^[#[]?\s?(\d+)[.\]]?$/.exec(value)?.[1]));
  const seen = new Set(numbers);
  return share(numbers.slice(1), (number) => number > 0 && seen.has(number - 1)) > 0.8 && variety(values) > 0.9;
}

export function isCode({ type, values }: TypedCandidate): boolean {
  return type === "text" && holdsFor(values, (value) => /^#?(?=.*\d)[A-Z\d][A-Z\d./-]{3,30}$/.test(value));
}

export function isProse({ values }: Candidate): boolean {
  return mean(values, ({ length }) => length) > 70;
}

/** Says only what sort of value it is. */
export function looseName({ type, list, values, trail }: TypedCandidate): string | undefined {
  if (type === "number") return "number";
  if (list) return "tags";
  if (trail.some((slot) => HEADING_TAG.test(tagOf(slot)))) return "subtitle";
  if (mean(values, ({ length }) => length) > 24) return "details";
  return variety(values) < 0.6 || values.length === 1 ? "label" : undefined;
}

/** Whether a price that only some records show is always somewhat above their own: the price before a sale. */
export function isFormerPrice(field: Candidate, price: Candidate): boolean {
  const amountOf = ({ cells }: Candidate, n: number): number =>
    Number(/\d[\d.,]{0,20}/.exec(String(cells[n]?.value))?.[0].replace(/[.,]\d\d$|\D/g, ""));
  const isAbove = (n: number): boolean =>
    amountOf(field, n) > amountOf(price, n) && amountOf(field, n) < 5 * amountOf(price, n);
  return field.values.length < price.values.length && field.cells.every((cell, n) => !cell || isAbove(n));
}

export function isMonth(word: string): boolean {
  return word.length < 12 && /^\D{3}/.test(word) && monthOf(word.replace(/\.$/, "")) !== undefined;
}

function formOf(values: readonly string[], forms: Patterns): string | undefined {
  return forms.find(([, pattern]) => holdsFor(values, (value) => pattern.test(value)))?.[0];
}

function holdsFor(values: readonly string[], test: (value: string) => boolean): boolean {
  const judged = values.slice(0, JUDGED);
  let misses = Math.floor(0.3 * judged.length);
  return judged.length > 0 && judged.every((value) => test(value.slice(0, 100)) || misses-- > 0);
}
