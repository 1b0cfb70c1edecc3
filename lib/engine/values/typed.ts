import { type DateValue, readDate } from "../dates/index.ts";
import { isPlaceholder, itemsOf } from "./cells.ts";
import { ANY_TIME, spellAge } from "./dates.ts";
import { readAvailability, withoutScale } from "./meanings.ts";
import { chooseDateOrder, chooseDecimalMark, provenDecimalMark, provenOrder } from "./notation.ts";
import { type Quantity, readQuantity, toMoney, toNumber } from "./numbers.ts";
import type { CellValue, ColumnType, Notation, TypedColumn, TypedValue, ValueContext } from "./types.ts";

/** Why a text that has a value of its column's type is left as text. */
class Doubt {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

type ValueReader = (text: string, machineValue?: string) => TypedValue | Doubt | undefined;

const OPEN_MARK = new Doubt("could have thousands or decimals. Give the decimal mark");
const OPEN_ORDER = new Doubt("could have the day or the month first. Give the date order");
const NO_ANCHOR = new Doubt("counts back from when the page was fetched. Give that time");

/**
 * Parses a whole column, so that "25/03/2026" and "9,99" settle their neighbours "03/04/2026" and "1.234".
 * `machineValues` holds, by record, what a `datetime` attribute says.
 */
export function typeColumn(
  type: ColumnType,
  cells: readonly CellValue[],
  context: ValueContext = {},
  machineValues: readonly (string | undefined)[] = [],
): TypedColumn {
  const read = readerOf(type, cells, context);
  const doubts = new Map<Doubt, string>();
  const parse = (text: string, machineValue?: string): TypedValue | undefined => {
    const value = read ? read(text, machineValue) : text;
    if (!(value instanceof Doubt)) return value;
    if (!doubts.has(value)) doubts.set(value, `${JSON.stringify(text.slice(0, 60))} ${value.reason}.`);
    return undefined;
  };
  const values = cells.map((cell, record) => {
    if (cell === null) return null;
    if (typeof cell !== "string") return cell.map((item) => parse(item) ?? item);
    return parse(cell, machineValues[record]) ?? (isPlaceholder(cell) ? null : cell);
  });
  return { values, doubts: [...doubts.values()] };
}

/** What a column's values prove of how they are written. */
export function provenNotation(type: ColumnType, cells: readonly CellValue[]): Notation {
  if (type !== "date" && type !== "number" && type !== "money") return {};
  const texts = [...new Set(cells.flatMap(itemsOf))];
  if (type === "date") {
    const dateOrder = provenOrder(texts.flatMap((text) => readDate(text) ?? []));
    return dateOrder ? { dateOrder } : {};
  }
  const quantities = texts.flatMap((text) => readQuantity(text) ?? []);
  const decimalMark = provenDecimalMark(quantities, type === "money");
  return decimalMark ? { decimalMark } : {};
}

/** A text's one number, where its spelling leaves no doubt. */
export function readNumber(text: string): number | undefined {
  const [value] = typeColumn(readQuantity(text)?.currency ? "money" : "number", [text]).values;
  if (typeof value === "number") return value;
  return typeof value === "object" && value && "amount" in value ? value.amount : undefined;
}

function readerOf(type: ColumnType, cells: readonly CellValue[], context: ValueContext): ValueReader | undefined {
  if (type === "date") return dateReader(new Set(cells.flatMap(itemsOf)), context);
  if (type === "number" || type === "money") return quantityReader(type, new Set(cells.flatMap(itemsOf)), context);
  return type === "text" && context.meaning === "availability" ? readAvailability : undefined;
}

function quantityReader(type: ColumnType, texts: ReadonlySet<string>, context: ValueContext): ValueReader {
  const isMoney = type === "money";
  const plain = context.meaning === "rating" ? withoutScale : String;
  const quantities = new Map([...texts].map((text) => [text, readQuantity(plain(text), context.language, isMoney)]));
  const found = [...quantities.values()].filter((quantity) => quantity !== undefined);
  const mark = chooseDecimalMark(found, isMoney, context);
  return (text) => {
    const quantity = quantities.get(text);
    if (!quantity || (isMoney && !isAmount(quantity))) return undefined;
    return (isMoney ? toMoney(quantity, mark, context.currency) : toNumber(quantity, mark)) ?? OPEN_MARK;
  };
}

/** Among prices, "from 14.50" is one and "Ships in 3 days" is not. */
function isAmount({ currency, digits, prefix, unit }: Quantity): boolean {
  return !unit.startsWith("%") && (currency !== undefined || !(prefix || unit) || /[.,]\d\d$/.test(digits));
}

function dateReader(texts: ReadonlySet<string>, context: ValueContext): ValueReader {
  const { language, fetchedAt = ANY_TIME } = context;
  const dates = new Map([...texts].map((text) => [text, readDate(spellAge(text), { language, fetchedAt })]));
  const order = chooseDateOrder(
    [...dates.values()].filter((date) => date !== undefined),
    context,
  );
  return (text, machineValue) => {
    const found: DateValue | undefined = (machineValue && readDate(machineValue)) || dates.get(text);
    if (!found) return undefined;
    if (found.relative && !context.fetchedAt) return NO_ANCHOR;
    const day = found.readings ? order && found.readings[order] : found.date;
    if (!day) return OPEN_ORDER;
    return found.time ? `${day}T${found.time}${found.zone ?? ""}` : day;
  };
}
