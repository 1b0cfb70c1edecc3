import type { ParsedPage } from "../dom/page.ts";
import { attribute } from "../dom/query.ts";
import { firstOf, isAddress, isPlaceholder, spread } from "./cells.ts";
import { holdsAges, isDate, mayHoldAges, spellAge } from "./dates.ts";
import { type Quantity, readQuantity } from "./numbers.ts";
import type { CellValue, ColumnType, ValueContext, ValueSource } from "./types.ts";

const JUDGED_VALUES = 24;
/** The share of values that must agree, which leaves room for "Sold out" among prices. */
const AGREEMENT = 0.7;

const COUNT_PREFIX = /^(?:ca\.?|approx\.?|.*:)?$/i;
/** One word or symbol, or two words that are not a name. */
const UNIT = /^(?:[^\s\p{Lu}]*(?: \S+)?|\S{1,3}|\p{L}+)$/u;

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
  const quantities = values.flatMap((value) => readQuantity(value, context.language) ?? []);
  const prices = quantities.filter(isPrice).length;
  // "Lamp - $4" and "Stool - $7" say more than their prices, where "from $4" and "only $7" do not.
  const wordings = new Set(
    quantities.map(({ prefix }) => prefix.toLowerCase()).filter((prefix) => /\p{L}{3}/u.test(prefix)),
  );
  if (prices > 0 && wordings.size > Math.max(2, values.length / 2)) return "text";
  if (isMost(prices) || (prices > values.length / 2 && prices === quantities.length)) return "money";
  if (isMost(quantities.filter(({ prefix, unit }) => !prefix && !unit).length)) return "number";
  if (holdsDates(holdsAges(values) ? values.map(spellAge) : values, context)) return "date";
  return isMost(countWithCommonUnit(quantities)) && !mayHoldAges(values) ? "number" : "text";
}

/** The share of a column's values that can be read as a type, or undefined where it has none to judge. */
export function shareOfType(type: ColumnType, cells: readonly CellValue[], context: ValueContext): number | undefined {
  const values = judgedValues(cells);
  if (values.length === 0) return undefined;
  if (type === "text" || isAddress(type)) return 1;
  const fits = (value: string): boolean =>
    type === "date" ? isDate(spellAge(value), context) : readQuantity(value) !== undefined;
  return values.filter(fits).length / values.length;
}

function judgedValues(cells: readonly CellValue[]): readonly string[] {
  const firsts = cells.map((cell) => firstOf(cell) ?? "");
  return spread(
    firsts.filter((value) => !isPlaceholder(value)),
    JUDGED_VALUES,
  );
}

function holdsDates(values: readonly string[], context: ValueContext): boolean {
  let allowedMisses = (1 - AGREEMENT) * values.length;
  return values.length > 0 && values.every((value) => isDate(value, context) || --allowedMisses >= 0);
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
