import type { ParsedPage } from "../../dom/page.ts";
import { rounded, share } from "../../model/statistics.ts";
import type { Field, LearnOptions } from "../../schema/types.ts";
import { type EmbeddedCollection, findEmbeddedCollections } from "../../sources/embedded/index.ts";
import { claimName, toName } from "../../text/to-name.ts";
import { inferType, valueContext } from "../../values/index.ts";
import { type Settled, settle } from "../induce/settle.ts";
import { CONFIDENT, Judge } from "./confidence.ts";
import { pointedBlocks } from "./pointing.ts";
import { Ranking } from "./rank.ts";

/** A collection on a page. Working out its layout is left until it is wanted. */
export interface Discovery {
  confidence: number;
  signals: Record<string, number>;
  /** `others` are further sample pages, which may show fields that the first lacks. */
  layout: (others: ParsedPage[]) => Settled;
}

const MOST_COLLECTIONS = 10;
/** Embedded data stands in for the visible page only if it is plainly a list. */
const CONFIDENT_DATA = 0.6;
/** The most that other embedded data is given. */
const SIDE_DATA = 0.3;

/** A page's collections, best first. Embedded data comes first only where the markup shows nothing confident. */
export function* discover(page: ParsedPage, options: LearnOptions): Generator<Discovery> {
  const ranking = new Ranking(page);
  const judge = new Judge(ranking);
  const shown = markupCollections(ranking, judge, options);
  const first = shown.next().value;
  const isPointed = options.within !== undefined || options.want !== undefined;
  const isSettled = first !== undefined && (first.confidence >= CONFIDENT || isPointed);
  if (isSettled) yield first;
  const data = options.within === undefined ? dataCollections(page, options) : [];
  if (!isSettled && !judge.isArticle && (data[0]?.confidence ?? 0) >= CONFIDENT) yield* data.splice(0, 1);
  if (first && !isSettled) yield first;
  yield* shown;
  yield* data.map((found) => ({ ...found, confidence: Math.min(found.confidence, SIDE_DATA) }));
}

function* markupCollections(ranking: Ranking, judge: Judge, options: LearnOptions): Generator<Discovery, undefined> {
  const isPointed = options.within !== undefined || options.want !== undefined;
  let count = 0;
  let ceiling = 1;
  for (const block of ranking.rank(pointedBlocks(ranking, options), isPointed)) {
    const { confidence, dominance } = judge.judge(block);
    ceiling = Math.min(ceiling, rounded(confidence));
    const signals = Object.entries({ ...block.signals, dominance }).map(([name, value]) => [name, rounded(value)]);
    yield {
      confidence: ceiling,
      signals: Object.fromEntries(signals),
      layout: (others) => settle(block, ranking, others, isPointed),
    };
    if (++count === MOST_COLLECTIONS) return;
  }
}

function dataCollections(page: ParsedPage, { want }: LearnOptions): Discovery[] {
  const shows = ({ records }: EmbeddedCollection): boolean =>
    want === undefined ||
    records.some((record) => Object.values(record).join("\n").toLowerCase().includes(want.trim().toLowerCase()));
  return findEmbeddedCollections(page)
    .filter(shows)
    .map((collection) => ({
      confidence: rounded(
        collection.confidence >= CONFIDENT_DATA ? collection.confidence : Math.min(collection.confidence, SIDE_DATA),
      ),
      signals: { data: rounded(collection.confidence) },
      layout: () => dataLayout(collection, page),
    }));
}

function dataLayout({ locator, fields, records }: EmbeddedCollection, page: ParsedPage): Settled {
  const taken = new Set<string>();
  const described = fields.map(({ key, name, source }, n): Field => {
    const values = records.map((record) => record[key] ?? null);
    return {
      id: `f${n + 1}`,
      name: claimName(toName(name) ?? `field_${n + 1}`, taken),
      source,
      type: inferType(values, source, valueContext(page)),
      ...(values.some(Array.isArray) && { list: true }),
      fill: rounded(share(values, Boolean)),
    };
  });
  const keys = Object.fromEntries(fields.map(({ key }, n) => [`f${n + 1}`, key]));
  return { fields: described, records: { kind: "embedded", locator, keys } };
}
