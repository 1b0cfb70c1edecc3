import { isFormerPrice } from "../../dom/struck.ts";
import { collect, flatten, groupBy, mean, share, tally, variety } from "../../model/statistics.ts";
import { isCell } from "../apply/align.ts";
import type { Item } from "../apply/items.ts";
import { FORMER_PRICE, isIconSign, signsOf } from "../apply/signs.ts";

/** The labels that tell look-alike siblings apart, such as the rows of a list of facts. */
export interface Labels {
  of: Map<Item, string>;
  /** The items whose label is a sign, not words. */
  signed: Set<Item>;
  /** Whether two labels surely name different fields. */
  differ: (a: string, b: string) => boolean;
}

const MOST_LABELS_TOGETHER = 30;
const LONGEST_PAIR = 32;

/** `rows` holds the children of one slot in each sample, and `keyOf` is equal for items with the same markup. */
export function findLabels(rows: Item[][], keyOf: (item: Item) => string): Labels {
  const of = new Map<Item, string>();
  const stated = new Set<string>();
  const signed = new Set<Item>();
  const together = new Set<string>();
  const sign = (item: Item, label: string): void => {
    of.set(item, label);
    signed.add(item);
    stated.add(label);
  };
  const crowded = new Set<string>();
  for (const row of rows) for (const [key, count] of tally(row.map(keyOf))) if (count > 1) crowded.add(key);
  for (const key of crowded) {
    const alike = rows.map((row) => row.filter((item) => keyOf(item) === key));
    for (const [item, label] of statedLabels(alike)) {
      of.set(item, label);
      stated.add(label);
    }
    const unlabelled = (): Item[][] => alike.map((row) => row.filter((item) => !of.has(item)));
    for (const [item, label] of impliedLabels(unlabelled(), together)) of.set(item, label);
    for (const [item, label] of tellingSigns(unlabelled())) sign(item, label);
  }
  for (const item of flatten(rows)) {
    const { element, tag } = item;
    if (element && !isCell(tag) && (!of.has(item) || signed.has(item)) && isFormerPrice(element))
      sign(item, FORMER_PRICE);
  }
  return { of, signed, differ: (a, b) => a !== b && (stated.has(a) || stated.has(b) || together.has(`${a}\n${b}`)) };
}

/** "Review: ..." in one title is no label. One that recurs is, and so are rare ones among recurring ones. */
function statedLabels(rows: Item[][]): [Item, string][] {
  const items = flatten(rows);
  const found = collect(items, (item): [Item, string] | undefined => {
    const label = item.statedLabel;
    // The colons of "Net::HTTP" end no label.
    return label && !item.text.startsWith("::", label.length) ? [item, label] : undefined;
  });
  const counts = tally(found.map(([, label]) => label));
  const recurs = (label: string): boolean => (counts.get(label) ?? 0) >= fewest(rows);
  const isLabelledList = found.length >= 0.7 * items.length && share(found, ([, label]) => recurs(label)) >= 0.6;
  return found.filter(([, label]) => isLabelledList || recurs(label));
}

/** Recurring words count only if they stand side by side in some record, once each, beside values that vary. */
function impliedLabels(rows: Item[][], together: Set<string>): [Item, string][] {
  const candidates = new Map(flatten(rows).map((item) => [item, item.impliedLabels]));
  const counts = tally(flatten([...candidates.values()].map((labels) => [...new Set(labels)])));
  const labelOf = (item: Item): string | undefined =>
    candidates.get(item)?.find((label) => (counts.get(label) ?? 0) >= fewest(rows));
  const repeated = new Set<string | undefined>([undefined]);
  const proven = new Set<string>();
  for (const row of rows) {
    const groups = groupBy(row, labelOf);
    for (const [label, items] of groups) if (items.length > 1) repeated.add(label);
    const labels = [...groups.keys()].filter((label) => label !== undefined).slice(0, MOST_LABELS_TOGETHER);
    for (const a of labels.length > 1 ? labels : []) {
      proven.add(a);
      for (const b of labels) together.add(`${a}\n${b}`);
    }
  }
  const found = collect(flatten(rows), (item): [Item, string] | undefined => {
    const label = labelOf(item);
    return label && proven.has(label) && !repeated.has(label) ? [item, label] : undefined;
  });
  // Labels over long values, or over few of the items, are more likely a list's recurring categories.
  // With two numbers, as in "Soup no. 2 $5", the words are a name.
  const isPairs =
    mean(found, ([item]) => item.text.length) < LONGEST_PAIR &&
    share(found, ([{ text }]) => /\d [^\d–-]+\d|\d\s\d+[.,]/.test(text)) < 0.8;
  return isPairs && found.length >= 0.4 * candidates.size ? found : [];
}

/** Signs that recur, once in a record, where position alone does not tell the items apart. */
function tellingSigns(rows: Item[][]): [Item, string][] {
  const filled = rows.filter(({ length }) => length > 0);
  const longest = Math.max(0, ...filled.map(({ length }) => length));
  if (longest < 2 || isCell(filled[0]?.[0]?.tag ?? "")) return [];
  const sightings = flatten(
    filled.map((row) => flatten(row.map((item, place) => signsOf(item).map((sign) => ({ sign, item, row, place }))))),
  );
  const signs = groupBy(sightings, ({ sign }) => sign);
  // An icon that comes with its words, such as a country's flag, is part of a value.
  const areIconsFew = [...signs.keys()].filter(isIconSign).length <= longest + 2;
  const telling = [...signs].filter(([sign, seen]) => {
    const once = new Set(seen.map(({ row }) => row)).size;
    const isPlaced =
      (seen.length === filled.length || filled.every(({ length }) => length === longest)) &&
      seen.every(({ place }) => place === seen[0]?.place);
    const isField = !isIconSign(sign) || (areIconsFew && variety(seen.map(({ item }) => item.text)) > 0);
    return sign !== FORMER_PRICE && once >= fewest(rows) && once === seen.length && !isPlaced && isField;
  });
  const known = new Set(telling.map(([sign]) => sign));
  return sightings
    .filter(({ sign }) => known.has(sign))
    .reverse()
    .map(({ item, sign }) => [item, sign]);
}

/** How often a label must be seen to be one. */
function fewest(rows: Item[][]): number {
  return Math.max(2, 0.15 * rows.length);
}
