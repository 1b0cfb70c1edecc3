import { type PageInput, type ParsedPage, parsePage } from "../dom/page.ts";
import type { Node } from "../dom/tree.ts";
import { gridOf, rearrange, trailOf } from "../grid/grid.ts";
import { type PlacedPair, readPairs } from "../grid/pairs.ts";
import type { Block, BlockField, GridExplanation, RunnerUp } from "../grid/types.ts";
import type { Collection, LearnOptions } from "../schema/types.ts";
import { type FoundRecord, RecordFinder } from "./apply/records.ts";
import { findCollections } from "./learn.ts";

/** The page's grid, with the block that `learn` would choose, its holes, and the collections that lost to it. */
export function explainGrid(input: PageInput, options: LearnOptions = {}): GridExplanation {
  const page = parsePage(input);
  const pairs = readPairs(page.document);
  const grid = gridOf(pairs);
  const trail = trailOf(grid);
  const collections = findCollections(page, options);
  const chosen = collections[(options.collection ?? 1) - 1];
  const block = chosen && blockOf(chosen, page, pairs, trail);
  return {
    ...grid,
    elements: pairs.map(({ element }) => element.index),
    trail,
    rearranged: rearrange(grid.rows, block ? placesInRecords(block, trail) : new Map()),
    ...(block && { block }),
    runnersUp: collections.filter((collection) => !block || collection !== chosen).map(summarize),
  };
}

function summarize({ rank, path, confidence, confident, signals, count, columns }: Collection): RunnerUp {
  return { rank, path, confidence, confident, signals, count, columns };
}

function blockOf(collection: Collection, page: ParsedPage, pairs: PlacedPair[], trail: string[]): Block | undefined {
  const { rank, path, confidence, confident, signals, wrapper } = collection;
  if (wrapper.records.kind !== "markup") return undefined;
  const ranges = pairRanges(pairs);
  const rangeOf = (nodes: readonly Node[]): Range | undefined => {
    const inside = nodes.flatMap((node) => ranges.get(node) ?? []);
    return inside[0] && { first: inside[0].first, last: inside.at(-1)?.last ?? inside[0].last };
  };
  const records = new RecordFinder(wrapper.records, wrapper.fields, page).find().filter(({ span }) => rangeOf(span));
  const itemOf = ({ cells }: FoundRecord, id: string): number | null => {
    const cell = cells[id];
    return (cell && rangeOf(cell.nodes ?? (cell.element ? [cell.element] : []))?.first) ?? null;
  };
  const fields = wrapper.fields
    .filter(({ source }) => source === "text")
    .map(({ id, name }): BlockField => {
      const items = records.map((record) => itemOf(record, id));
      return { column: name, tagSets: [...new Set(items.flatMap((item) => trail[item ?? -1] ?? []))], items };
    });
  const addresses = wrapper.fields
    .filter(({ source }) => source !== "text")
    .map(({ id, name }) => ({ column: name, elements: records.map(({ cells }) => cells[id]?.element?.index ?? null) }));
  const holes = records.flatMap((_, record) =>
    fields.filter(({ items }) => items[record] === null).map(({ column }) => ({ record, column })),
  );
  return {
    rank,
    path,
    confidence,
    confident,
    signals,
    records: records.flatMap(({ span }) => rangeOf(span) ?? []),
    fields,
    addresses,
    holes,
  };
}

type Range = Block["records"][number];

/** The first and last pair in each node. */
function pairRanges(pairs: PlacedPair[]): Map<Node, Range> {
  const ranges = new Map<Node, Range>();
  pairs.forEach((pair, item) => {
    for (let node: Node | null = pair.node; node; node = node.parent) {
      const range = ranges.get(node);
      if (range) range.last = item;
      else ranges.set(node, { first: item, last: item });
    }
  });
  return ranges;
}

/** For each pair in a record, its field, or for a label or a button the field before it. */
function placesInRecords({ records, fields }: Block, trail: string[]): Map<number, string> {
  const places = new Map<number, string>();
  for (const { column, items } of fields) for (const item of items) if (item !== null) places.set(item, column);
  for (const { first, last } of records) {
    let previous = "";
    for (let item = first; item <= last; item++) {
      previous = places.get(item) ?? previous;
      if (!places.has(item)) places.set(item, `${previous} ${trail[item]}`);
    }
  }
  return places;
}
