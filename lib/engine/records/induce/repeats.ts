import { hasAmount } from "../../dom/amounts.ts";
import { TEXT_TAG, tokensOf, wordsOf } from "../../dom/class-tokens.ts";
import { findIn, folderOf, imageOf, piecesOf } from "../../dom/content.ts";
import type { Features } from "../../model/linear.ts";
import { flatten, groupBy, mean, mode, share, sum, variety } from "../../model/statistics.ts";
import { isCell } from "../apply/align.ts";
import type { Item } from "../apply/items.ts";
import { decide, featuresOf } from "./decide.ts";
import type { Labels } from "./labels.ts";

const LIST_WORD =
  /^(?:tags?|authors?|categor(?:y|ies)|cats|genres?|topics?|keywords?|chips?|badges|labels|skills?|pills?|swatch(?:es)?)$/;
const CONJUNCTION = /^[\s,]*(?:and|und|et|y|e|en|or|и)$/i;
const PARAGRAPH = 60;
const ITEMS_COMPARED = 8;

/**
 * Gathers each sample's items into runs. A run of several is a field that repeats, such as tags. Look-alikes that
 * are different things by position, such as a company and its town, stay apart.
 */
export function gatherRuns(rows: Item[][], keyOf: (item: Item) => string, labels: Labels): Item[][][] {
  // What follows a caption may repeat. An item that holds its own label is a fact, and one of a kind.
  const kindOf = (item: Item): string | undefined => {
    const label = labels.of.get(item);
    return label === undefined || (label === item.runLabel && !item.isCaption)
      ? `${keyOf(item)} ${label ?? ""}`
      : undefined;
  };
  const gather = (row: Item[], repeats: (kind: string) => boolean): Item[][] => {
    const runs: Item[][] = [];
    let open: Item[] = [];
    row.forEach((item, n) => {
      const [first] = open;
      const isAlike = (other: Item | undefined): boolean => Boolean(first && other && keyOf(other) === keyOf(first));
      if (isAlike(item) && !labels.of.has(item)) open.push(item);
      else if (!(item.tag === TEXT_TAG && isAlike(row[n + 1]) && CONJUNCTION.test(item.text))) {
        const [run, kind] = [[item], kindOf(item)];
        runs.push(run);
        // A salary among the tags does not end them.
        if (!(isAlike(item) && labels.signed.has(item))) open = kind !== undefined && repeats(kind) ? run : [];
      }
    });
    return runs;
  };
  const tentative = groupBy(flatten(rows.map((row) => gather(row, () => true))), ([item]) => item && kindOf(item));
  const lists = [...tentative].filter(([, runs]) => {
    const long = runs.filter(({ length }) => length > 1).map((run) => run.slice(0, ITEMS_COMPARED));
    const example = (): string =>
      [...long.slice(0, 3).map((run) => run.map(({ text }) => text).join(" | ")), `<${long[0]?.[0]?.tag}`].join("\n");
    return long.length > 0 && decide("isList", listFeatures(runs, long), example);
  });
  const repeating = new Set(lists.map(([kind]) => kind));
  return rows.map((row) => gather(row, (kind) => repeating.has(kind)));
}

/** `long` holds the runs of more than one item. */
function listFeatures(runs: Item[][], long: Item[][]): Features {
  const items = flatten(long);
  const [{ tag, tokens, element }] = items as [Item];
  const neighbours = long.flatMap((run) => run.slice(1).map((item, n): [Item, Item] => [run[n] as Item, item]));
  const lengths = runs.map(({ length }) => length);
  const range = Math.max(...lengths) - Math.min(...lengths);
  const firstTwo = [0, 1].map((place) => long.map((run) => run[place] as Item));
  const gap = (measure: (items: Item[]) => number): number =>
    Math.abs(measure(firstTwo[0] ?? []) - measure(firstTwo[1] ?? []));
  const words = [...tokens, ...(element?.parent ? tokensOf(element.parent) : [])].map(wordsOf);
  const isCard = mean(items, ({ nodes }) => piecesOf(nodes, 4).length + (findIn(nodes, imageOf) ? 1 : 0)) >= 3;
  const sameForm = share(neighbours, ([a, b]) => formOf(a) === formOf(b));
  const sameMarkup = share(neighbours, ([a, b]) => markupOf(a) === markupOf(b));
  return featuresOf({
    bias: 1,
    range: Math.log2(1 + Math.min(range, 7)),
    steadyLength: mode(lengths).share * Math.min(1, (runs.length - 1) / 3),
    length:
      Math.log2(
        Math.min(
          ITEMS_COMPARED,
          mean(long, ({ length }) => length),
        ),
      ) - 1,
    tooManyToBeFields: Math.max(...lengths) > 3 * ITEMS_COMPARED && !isCell(tag),
    sometimesOne: long.length < runs.length,
    sameForm,
    knownByPlace: knownByPlace(long),
    fixedWords:
      long.length > 2 && firstTwo.every((some) => some[0]?.text && variety(some.map(({ text }) => text)) === 0),
    bullets: tag === "li" ? share(items, ({ text }) => text.split(" ").length > 2) : 0,
    sameMarkup,
    lengthGap: Math.min(
      2,
      gap((some) => mean(some, ({ text }) => Math.log(text.length + 2))),
    ),
    varietyGap: gap((some) => variety(some.map(({ text }) => text))),
    swapsPlaces: Math.min(1, 3 * swapsPlaces(runs)),
    leadAlike: share(
      neighbours,
      ([a, b]) => folderOf(a.scope) !== undefined && folderOf(a.scope) === folderOf(b.scope),
    ),
    namedAsList: words.some((parts) => LIST_WORD.test(parts.at(-1) ?? "") || parts.includes("tags")),
    paragraphs: share(neighbours, (pair) => pair.every(({ text }) => text.length > PARAGRAPH)),
    wordless: share(items, ({ text }) => text === ""),
    figures: share(items, ({ text }) => /^\P{L}{0,3}\d/u.test(text)),
    someFigures: share(long, (run) => new Set(run.map(({ text }) => /^\P{L}{0,3}\d/u.test(text))).size > 1),
    alikeCards: isCard ? sameMarkup : 0,
    alikePairs: share(
      neighbours,
      ([a, b]) =>
        piecesOf(a.nodes, 2).length > 1 &&
        markupOf(a) === markupOf(b) &&
        a.nodes.some((node) => node.kind === "element"),
    ),
    classed: tokens.length > 0,
    [`tag.${isCell(tag) ? "td" : /^(?:#text|a|li|p|div)$/.test(tag) ? tag : "other"}`]: 1,
  });
}

/** How much better an item's look is foretold by its place in the run than by the items at large. */
function knownByPlace(runs: Item[][]): number {
  const lookOf = (item: Item): string =>
    formOf(item) + markupOf(item) + (/\d ?(\D{1,8})$/.exec(item.text.slice(-12))?.[1] ?? "");
  const looks = runs.flatMap((run) => run.map((item, place) => ({ place, look: lookOf(item) })));
  const usualIn = (some: typeof looks): number =>
    Math.max(0, mode(some.map(({ look }) => look)).share * some.length - 1);
  const places = [...groupBy(looks, ({ place }) => place).values()];
  return Math.max(0, (2 * (sum(places, usualIn) - usualIn(looks))) / looks.length);
}

/** Roughly what an item's text is. */
function formOf({ text }: Item): string {
  if (hasAmount(text)) return "money";
  return /^\P{L}+$/u.test(text) ? "number" : text.length > PARAGRAPH ? "long" : /\d/.test(text) ? "digits" : "words";
}

function markupOf({ nodes }: Item): string {
  const first = nodes.find((node) => node.kind === "element");
  return first ? first.tag + (tokensOf(first)[0] ?? "") : "";
}

/** The share of later values that come first in another record. */
function swapsPlaces(runs: Item[][]): number {
  const firsts = new Set(runs.map(([item]) => item?.text));
  const later = runs.flatMap(([first, ...rest]) =>
    rest.slice(0, ITEMS_COMPARED).filter(({ text }) => /\p{L}/u.test(text) && text !== first?.text),
  );
  return share(later, ({ text }) => firsts.has(text));
}
