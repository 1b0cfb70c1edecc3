import { findIn, imageOf, linkOf, piecesOf } from "../../dom/content.ts";
import { marksOf, TEXT_TAG, wordsOf } from "../../dom/marks.ts";
import { flatten, groupBy, mean, mode, share, variety } from "../../model/statistics.ts";
import { isCell } from "../apply/align.ts";
import type { Item } from "../apply/items.ts";

const LIST_WORD =
  /^(?:tags?|authors?|categor(?:y|ies)|cats|genres?|topics?|keywords?|chips?|badges|labels|skills?|pills?|swatch(?:es)?)$/;
const CONJUNCTION = /^[\s,]*(?:and|und|et|y|e|en|or|и)$/i;
const PARAGRAPH = 60;

/**
 * Gathers each sample's items into runs. A run of several is a field that repeats, such as tags. Look-alikes that
 * are different things by position, such as a company and its town, stay apart.
 */
export function gatherRuns(rows: Item[][], keyOf: (item: Item) => string | undefined): Item[][][] {
  const mayRepeat = (item: Item, n: number, row: Item[]): boolean =>
    n > 0 && (item.tag === TEXT_TAG || keyOf(item) === keyOf(row[n - 1] as Item));
  if (!rows.some((row) => row.some(mayRepeat))) return rows.map((row) => row.map((item) => [item]));
  const gather = (row: Item[], repeats: (key: string) => boolean): Item[][] => {
    const runs: Item[][] = [];
    row.forEach((item, n) => {
      const run = runs.at(-1);
      const key = run?.[0] && keyOf(run[0]);
      const next = row[n + 1];
      if (!run || key === undefined || !repeats(key)) runs.push([item]);
      else if (keyOf(item) === key) run.push(item);
      else if (!(item.tag === TEXT_TAG && next && keyOf(next) === key && CONJUNCTION.test(item.text)))
        runs.push([item]);
    });
    return runs;
  };
  const tentative = groupBy(flatten(rows.map((row) => gather(row, () => true))), ([item]) => item && keyOf(item));
  const repeating = new Set([...tentative].flatMap(([key, runs]) => (key !== undefined && isList(runs) ? key : [])));
  return rows.map((row) => gather(row, (key) => repeating.has(key)));
}

function isList(runs: Item[][]): boolean {
  const long = runs.filter((run) => run.length > 1).map((run) => run.slice(0, 8));
  const first = long[0]?.[0];
  if (!first) return false;
  const neighbours = long.flatMap((run) => run.slice(1).map((item, n): [Item, Item] => [run[n] as Item, item]));
  const lengths = runs.map(({ length }) => length);
  const range = Math.max(...lengths) - Math.min(...lengths);
  const items = flatten(long);
  const isCard = mean(items, (item) => piecesOf(item.nodes, 4).length + (findIn(item.nodes, imageOf) ? 1 : 0)) >= 3;
  const isUniform = share(neighbours, ([a, b]) => formOf(a) === formOf(b)) >= 0.7;
  if (isCell(first.tag)) return isCard && isUniform;
  const isProse = first.tag === "p" || first.tag === TEXT_TAG;
  if (isProse && range > 0 && mean(runs, ([item]) => item?.text.length ?? 0) > PARAGRAPH && mode(lengths).share < 0.9) {
    if (mean(neighbours, ([, item]) => item.text.length) > PARAGRAPH) return true;
  }
  if (isNamedAsList(first) && (isUniform || range > 1)) return true;
  if (range > 2 && first.marks.length > 0 && mode(lengths).share < 0.6) return true;
  if (!isUniform)
    return range > 2 && mode(lengths).share < 0.5 && first.tag !== TEXT_TAG && first.tag !== "div" && swapsPlaces(runs);
  if (swapsPlaces(runs) || (isCard && first.marks.length > 0) || items.every((item) => item.text === "")) return true;
  const isBullets =
    first.tag === "li" &&
    Math.min(...lengths) >= 4 &&
    formOf(first) !== "number" &&
    variety(items.map(({ text }) => text)) > 0.95;
  if (isBullets) return true;
  const isLong = mean(runs, ({ length }) => length) >= 3;
  if (share(neighbours, leadAlike) >= 0.8 && (range > 0 || isLong)) return true;
  if (isLong && share(items, (item) => piecesOf(item.nodes, 2).length > 1) >= 0.8) return true;
  return (
    range > 1 ||
    (range > 0 &&
      Math.min(...lengths) === 1 &&
      (first.tag === "li" || first.marks.length > 0) &&
      runs.length > 2 * (runs.length - long.length))
  );
}

/** Roughly what an item is made of. */
function formOf({ nodes, text }: Item): string {
  const child = nodes.find((node) => node.kind === "element");
  const words = /^[^\p{L}]+$/u.test(text)
    ? "number"
    : text.length > 2 * PARAGRAPH
      ? "long"
      : /^\P{L}*\d/u.test(text)
        ? "amount"
        : "words";
  return child ? child.tag + (marksOf(child)[0] ?? "") : words;
}

function isNamedAsList({ marks, element }: Item): boolean {
  const around = element?.parent ? marksOf(element.parent) : [];
  return [...marks, ...around].some(
    (mark) => LIST_WORD.test(wordsOf(mark).at(-1) ?? "") || wordsOf(mark).includes("tags"),
  );
}

/** Whether the same values turn up first in some records and later in others. */
function swapsPlaces(runs: Item[][]): boolean {
  const firsts = new Set(runs.map(([item]) => item?.text));
  const later = runs.flatMap(([first, ...rest]) =>
    rest.slice(0, 8).filter(({ text }) => /\p{L}/u.test(text) && text !== first?.text),
  );
  return share(later, ({ text }) => firsts.has(text)) >= 0.2;
}

/** Whether two items link into the same folder or script. */
function leadAlike(pair: [Item, Item]): boolean {
  const [a, b] = pair.map((item) =>
    findIn(item.scope, linkOf)
      ?.replace(/\/$/, "")
      .replace(/[^/=]{0,200}$/, ""),
  );
  return a !== undefined && a === b;
}
