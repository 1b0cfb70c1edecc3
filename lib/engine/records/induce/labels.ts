import { groupBy, mean, share, tally } from "../../model/statistics.ts";
import type { Item } from "../apply/items.ts";

/** The labels that tell look-alike siblings apart, such as the rows of a list of facts. */
export interface Labels {
  of: Map<Item, string>;
  /** Whether two labels surely name different fields. */
  differ: (a: string, b: string) => boolean;
}

const MOST_LABELS_TOGETHER = 30;
const LONGEST_PAIR = 32;

/** `rows` holds the children of one slot in each sample, and `keyOf` is equal for items with the same markup. */
export function findLabels(rows: Item[][], keyOf: (item: Item) => string): Labels {
  const of = new Map<Item, string>();
  const stated = new Set<string>();
  const together = new Set<string>();
  const crowded = new Set(
    rows.flatMap((row) => [...tally(row.map(keyOf))].flatMap(([key, count]) => (count > 1 ? key : []))),
  );
  for (const key of crowded) {
    const alike = rows.map((row) => row.filter((item) => keyOf(item) === key));
    for (const [item, label] of statedLabels(alike)) {
      of.set(item, label);
      stated.add(label);
    }
    const unlabelled = alike.map((row) => row.filter((item) => !of.has(item)));
    for (const [item, label] of impliedLabels(unlabelled, together)) of.set(item, label);
  }
  return { of, differ: (a, b) => a !== b && (stated.has(a) || stated.has(b) || together.has(`${a}\n${b}`)) };
}

/** "Review: ..." in one title is no label. One that recurs is, and so are rare ones among recurring ones. */
function statedLabels(rows: Item[][]): [Item, string][] {
  const items = rows.flat();
  const found = items.flatMap((item): [Item, string][] => {
    const label = item.statedLabel;
    // The colons of "Net::HTTP" end no label.
    return label && !item.text.startsWith("::", label.length) ? [[item, label]] : [];
  });
  const counts = tally(found.map(([, label]) => label));
  const recurs = (label: string): boolean => (counts.get(label) ?? 0) >= Math.max(2, 0.15 * rows.length);
  const isLabelledList = found.length >= 0.7 * items.length && share(found, ([, label]) => recurs(label)) >= 0.6;
  return found.filter(([, label]) => isLabelledList || recurs(label));
}

/** Recurring words count only if they stand side by side in some record, once each, beside values that vary. */
function impliedLabels(rows: Item[][], together: Set<string>): [Item, string][] {
  const candidates = new Map(rows.flat().map((item) => [item, item.impliedLabels]));
  const counts = tally([...candidates.values()].flatMap((labels) => [...new Set(labels)]));
  const labelOf = (item: Item): string | undefined =>
    candidates.get(item)?.find((label) => (counts.get(label) ?? 0) >= Math.max(2, 0.15 * rows.length));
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
  const found = rows.flat().flatMap((item): [Item, string][] => {
    const label = labelOf(item);
    return label && proven.has(label) && !repeated.has(label) ? [[item, label]] : [];
  });
  // Labels over long values, or over few of the items, are more likely a list's recurring categories.
  const isPairs = mean(found, ([item]) => item.text.length) < LONGEST_PAIR;
  return isPairs && found.length >= 0.4 * candidates.size ? found : [];
}
