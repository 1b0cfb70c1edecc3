import { readDate } from "../dates/read.ts";
import type { DateOrder, DateValue } from "../dates/types.ts";
import type { ParsedPage } from "../dom/page.ts";
import { attribute } from "../dom/query.ts";
import { isAddress, isPlaceholder, itemsOf, spread } from "./cells.ts";
import { chooseDecimalMark, type Quantity, readQuantity, toMoney, toNumber } from "./numbers.ts";
import type { CellValue, ColumnType, TypedValue, ValueContext, ValueSource } from "./types.ts";

const JUDGED_VALUES = 24;
/** The share of values that must agree, which leaves room for "Sold out" among prices. */
const AGREEMENT = 0.7;
/** A date may have this many characters around it, such as a weekday and "Posted on". */
const DATE_TRIMMINGS = 22;
const LONGEST_DATE = 64;
/** "Yesterday" is a date whenever the page was fetched. */
const ANY_TIME = "2020-06-15T12:00:00Z";

const COUNT_PREFIX = /^(?:ca\.?|approx\.?|.*:)?$/i;
/** One word or symbol, or two words that are not a name. */
const UNIT = /^(?:[^\s\p{Lu}]*(?: \S+)?|\S{1,3}|\p{L}+)$/u;

type ValueReader = (text: string, machineValue?: string) => TypedValue | undefined;

export function valueContext(page: ParsedPage): ValueContext {
  const { root, head } = page.document;
  const meta = head.children.find(
    (node) => node.kind === "element" && attribute(node, "http-equiv")?.toLowerCase() === "content-language",
  );
  const declared =
    attribute(root, "lang") ||
    attribute(root, "xml:lang") ||
    (meta?.kind === "element" && attribute(meta, "content")) ||
    page.headers["content-language"];
  return { language: declared?.split(",")[0]?.trim().replace("_", "-"), fetchedAt: page.fetchedAt };
}

export function inferType(cells: readonly CellValue[], source: ValueSource, context: ValueContext = {}): ColumnType {
  if (source !== "text") return source;
  const values = judgedValues(cells);
  const isMost = (count: number): boolean => count > 0 && count >= AGREEMENT * values.length;
  const quantities = values.flatMap((value) => readQuantity(value) ?? []);
  const prices = quantities.filter(isPrice).length;
  if (isMost(prices) || (prices > values.length / 2 && prices === quantities.length)) return "money";
  if (isMost(quantities.filter(({ prefix, unit }) => !prefix && !unit).length)) return "number";
  if (holdsDates(values, context)) return "date";
  return isMost(countWithCommonUnit(quantities)) ? "number" : "text";
}

/** The share of a column's values that can be read as a type, or undefined where it has none to judge. */
export function shareOfType(type: ColumnType, cells: readonly CellValue[], context: ValueContext): number | undefined {
  const values = judgedValues(cells);
  if (values.length === 0) return undefined;
  if (type === "text" || isAddress(type)) return 1;
  const fits = (value: string): boolean =>
    type === "date" ? isDate(value, context) : readQuantity(value) !== undefined;
  return values.filter(fits).length / values.length;
}

/**
 * Parses a whole column, so that "25/03/2026" and "9,99" settle their neighbours "03/04/2026" and "1.234".
 * `machineValues` holds, by record, what a `datetime` attribute says.
 */
export function typeColumn(
  type: ColumnType,
  cells: readonly CellValue[],
  context: ValueContext = {},
  machineValues: readonly (string | undefined)[] = [],
): (TypedValue | TypedValue[] | null)[] {
  if (type === "text" || isAddress(type))
    return cells.map((cell) => (typeof cell === "object" && cell ? [...cell] : cell));
  const texts = new Set(cells.flatMap(itemsOf));
  const read = type === "date" ? dateReader(texts, context) : quantityReader(type, texts, context);
  return cells.map((cell, record) => {
    if (cell === null) return null;
    if (typeof cell !== "string") return cell.map((item) => read(item) ?? item);
    return read(cell, machineValues[record]) ?? (isPlaceholder(cell) ? null : cell);
  });
}

function quantityReader(type: ColumnType, texts: ReadonlySet<string>, { language }: ValueContext): ValueReader {
  const quantities = new Map([...texts].map((text) => [text, readQuantity(text)]));
  const found = [...quantities.values()].filter((quantity) => quantity !== undefined);
  const mark = chooseDecimalMark(found, language);
  return (text) => {
    const quantity = quantities.get(text);
    if (!quantity) return undefined;
    if (type !== "money") return toNumber(quantity, mark);
    // Among prices, "Ships in 3 days" is not one.
    return quantity.currency || !(quantity.prefix || quantity.unit) ? toMoney(quantity, mark) : undefined;
  };
}

function dateReader(texts: ReadonlySet<string>, context: ValueContext): ValueReader {
  const dates = new Map([...texts].map((text) => [text, readDate(text, context)]));
  const order = provenOrder([...dates.values()]);
  return (text, machineValue) => {
    const found = (machineValue && readDate(machineValue)) || dates.get(text);
    if (!found) return undefined;
    const day = (order && found.readings?.[order]) ?? found.date;
    return found.time ? `${day}T${found.time}${found.zone ?? ""}` : day;
  };
}

function provenOrder(dates: readonly (DateValue | undefined)[]): DateOrder | undefined {
  let lead = 0;
  for (const date of dates) if (date?.order) lead += date.order === "day-first" ? 1 : -1;
  if (lead === 0) return undefined;
  return lead > 0 ? "day-first" : "month-first";
}

function judgedValues(cells: readonly CellValue[]): readonly string[] {
  const firsts = cells.map((cell) => itemsOf(cell)[0] ?? "");
  return spread(
    firsts.filter((value) => !isPlaceholder(value)),
    JUDGED_VALUES,
  );
}

function holdsDates(values: readonly string[], context: ValueContext): boolean {
  let allowedMisses = (1 - AGREEMENT) * values.length;
  return values.length > 0 && values.every((value) => isDate(value, context) || --allowedMisses >= 0);
}

function isDate(text: string, { language }: ValueContext): boolean {
  const date = text.length <= LONGEST_DATE ? readDate(text, { language, fetchedAt: ANY_TIME }) : undefined;
  // "1,573 stars today" is a count.
  if (!date || (date.relative && /\d/.test(text.replace(date.raw, "")))) return false;
  return text.length - date.raw.length <= Math.min(DATE_TRIMMINGS, 6 + date.raw.length);
}

function isPrice({ currency, prefix, unit }: Quantity): boolean {
  return currency !== undefined && prefix.length <= 12 && unit.length <= 16;
}

/** Counts "12 points" and "1 point" together, but not "12 Oak Street" and "7 Elm Road", "Room 12" or "10115 Berlin". */
function countWithCommonUnit(quantities: readonly Quantity[]): number {
  const counts = new Map<string, number>();
  const arePostcodes = quantities.every(({ digits, unit }) => /^\d{4,5}$/.test(digits) && /^\p{Lu}\p{Ll}/u.test(unit));
  for (const { prefix, unit } of arePostcodes ? [] : quantities) {
    if (!COUNT_PREFIX.test(prefix) || !UNIT.test(unit)) continue;
    const stem = unit.toLowerCase().slice(0, 4);
    counts.set(stem, (counts.get(stem) ?? 0) + 1);
  }
  const bare = counts.get("") ?? 0;
  counts.delete("");
  return bare + Math.max(0, ...counts.values());
}
