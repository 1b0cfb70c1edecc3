import type { ParsedPage } from "../../dom/page.ts";
import type { Features } from "../../model/linear.ts";
import { rounded, share } from "../../model/statistics.ts";
import type { Field, LearnOptions } from "../../schema/types.ts";
import { type EmbeddedCollection, findEmbeddedCollections } from "../../sources/embedded/index.ts";
import { claimName, toName } from "../../text/to-name.ts";
import { inferType, valueContext } from "../../values/index.ts";
import { type Settled, settle } from "../induce/settle.ts";
import { discoverInAnswer } from "./answers.ts";
import type { RecordBlock } from "./blocks.ts";
import { pageFeatures } from "./page-features.ts";
import { pointedBlocks } from "./pointing.ts";
import { confidenceOf, distinctLists, isAboutOneThing, type RankedBlock, rankPage, SIDE_MATTER } from "./rank.ts";
import { Survey } from "./survey.ts";

/** A collection on a page. Working out its layout is left until it is wanted. */
export interface Discovery {
  confidence: number;
  signals: Record<string, number>;
  /** `others` are further sample pages, which may show fields that the first lacks. */
  layout: (others: ParsedPage[]) => Settled;
}

/** From here up, `learn` takes a collection unasked. */
export const CONFIDENT = 0.5;

const MOST_COLLECTIONS = 12;
/** Embedded data stands in for the visible page only if it is plainly a list. */
const CONFIDENT_DATA = 0.6;

/** A page's collections, best first. */
export function discover(page: ParsedPage, options: LearnOptions): Generator<Discovery> {
  if (!page.data) return discoverInMarkup(page, options);
  return discoverInAnswer(page, page.data, options, (pointed) => discoverInMarkup(page, pointed));
}

/** Embedded data comes first only where the markup shows nothing confident. */
function* discoverInMarkup(page: ParsedPage, options: LearnOptions): Generator<Discovery> {
  const survey = new Survey(page);
  const claims = pageFeatures(survey);
  const isPointed = options.within !== undefined || options.want !== undefined;
  const ranked = isPointed ? pointedBlocks(survey, options) : rankPage(survey);
  const shown = markupCollections(ranked, survey, claims, isPointed);
  const first = shown.next().value;
  const isSettled = first !== undefined && (first.confidence >= CONFIDENT || isPointed);
  if (isSettled) yield first;
  const data = options.within === undefined ? dataCollections(page, options) : [];
  if (!isSettled && !isAboutOneThing(survey, claims) && (data[0]?.confidence ?? 0) >= CONFIDENT)
    yield* data.splice(0, 1);
  if (first && !isSettled) yield first;
  yield* shown;
  yield* data.map((found) => ({ ...found, confidence: Math.min(found.confidence, SIDE_MATTER) }));
}

/** The block that `learn` would take unasked, without the cost of working out its columns. */
export function findMainList(page: ParsedPage): RecordBlock | undefined {
  const survey = new Survey(page);
  const [top] = rankPage(survey);
  return top && rounded(confidenceOf(top, top, survey, pageFeatures(survey))) >= CONFIDENT ? top : undefined;
}

function* markupCollections(
  ranked: RankedBlock[],
  survey: Survey,
  claims: Features,
  isPointed: boolean,
): Generator<Discovery, undefined> {
  let count = 0;
  let ceiling = 1;
  for (const block of distinctLists(ranked, survey)) {
    const { isPart, signals } = block;
    const layOut = (others: ParsedPage[]): Settled => settle(block, survey, others, isPointed || isPart === true);
    const alone = layOut([]);
    if (alone.fields.length === 0) continue;
    ceiling = Math.min(ceiling, rounded(confidenceOf(block, ranked[0] ?? block, survey, claims)));
    yield {
      confidence: ceiling,
      signals: Object.fromEntries(Object.entries(signals).map(([name, value]) => [name, rounded(value)])),
      layout: (others) => (others.length === 0 ? alone : layOut(others)),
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
        collection.confidence >= CONFIDENT_DATA ? collection.confidence : Math.min(collection.confidence, SIDE_MATTER),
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
