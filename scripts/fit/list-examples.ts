/** Turns the corpus into examples for the models that choose a page's list: each page's blocks, and how right each is. */
import { findIn, piecesOf, shownText } from "../../lib/engine/dom/content.ts";
import { type Page, type ParsedPage, parsePage } from "../../lib/engine/dom/page.ts";
import { attribute } from "../../lib/engine/dom/query.ts";
import type { Features } from "../../lib/engine/model/linear.ts";
import { best, share } from "../../lib/engine/model/statistics.ts";
import { type FoundRecord, RecordFinder } from "../../lib/engine/records/apply/records.ts";
import type { Span } from "../../lib/engine/records/apply/spans.ts";
import type { RecordBlock } from "../../lib/engine/records/detect/blocks.ts";
import { pageFeatures } from "../../lib/engine/records/detect/page-features.ts";
import { purposeFeatures } from "../../lib/engine/records/detect/purpose-features.ts";
import { type RankedBlock, rankPage } from "../../lib/engine/records/detect/rank.ts";
import { type Finders, Survey } from "../../lib/engine/records/detect/survey.ts";
import { settle } from "../../lib/engine/records/induce/settle.ts";
import {
  type Case,
  type LabelledPage,
  type LabelledRecord,
  readNotices,
  readPages,
  readPairs,
  readSites,
} from "./corpus.ts";
import { makeDrills } from "./list-drills.ts";
import { cutDown, emptied } from "./list-variants.ts";

export interface Example extends Case {
  /** The part of the corpus, or the way in which the page was made from another. */
  set: string;
  hasList: boolean;
  page: Features;
  /** `f1` is that of the records which learning reads from the block. */
  blocks: { features: Features; purpose: Features; f1: number }[];
}

type Examined = Pick<Example, "hasList" | "page" | "blocks">;

/** Only this many of a page's blocks, those that show most of the labelled values, are read as tables. */
const BLOCKS_READ = 6;
const LONG_TABLE = 8;
/** The set that an article of each category is counted in. Most of those with none are articles. */
const WITHOUT_LIST: Record<string, string> = {
  "": "articles",
  news: "articles",
  blog: "articles",
  documentation: "articles",
  product: "products",
  other: "landing",
};
/** The pages of those categories that are lists all the same, such as a blog's front page. Model-labelled. */
const LISTS = /^(?:htmldate-(?:1ea375509e|d9115fcf35|f9ce5a1be9)|wcxb-(?:0062|0084|0485|4362))$/;

export function* labelledLists(corpus: string): Generator<Case & { set: string } & LabelledPage> {
  for (const { id, site, pages } of readSites(corpus)) {
    for (const [n, page] of pages.entries()) yield { id: `${id}/${n + 1}`, site, set: "records", ...page };
  }
  for (const { id, site, before, after } of readPairs(corpus)) {
    yield { id: `${id}/before`, site, set: "drift", ...before };
    yield { id: `${id}/after`, site, set: "drift", ...after };
  }
}

function* pagesWithoutList(corpus: string): Generator<Case & { set: string; page: Page }> {
  for (const set of ["no-list", "products"] as const)
    for (const found of readPages(corpus, set)) yield { ...found, set };
  for (const notice of readNotices(corpus)) yield { ...notice, set: "notices" };
  for (const { id, site, pages } of readSites(corpus, "items")) {
    for (const { page } of pages.slice(0, 2)) yield { id, site, set: "items", page };
  }
  for (const article of readPages<{ category?: string }>(corpus, "articles")) {
    const set = WITHOUT_LIST[article.truth.category ?? ""];
    if (set && !LISTS.test(article.id)) yield { ...article, set };
  }
}

export function* readExamples(corpus: string, finders?: Finders): Generator<Example> {
  let turn = 0;
  for (const { page, records, ...source } of labelledLists(corpus)) {
    const parsed = parsePage(page);
    const { example, read } = examine(parsed, records.map(labelledTexts), finders);
    yield { ...source, ...example };
    if (read.length < 8 || /\/(?:[2-9]|after)$/.test(source.id)) continue;
    const frame = emptied(parsed, read, turn);
    if (frame) yield { ...source, set: "emptied", ...examine(parsePage(frame), [], finders).example };
    const kept = read.slice(0, 2 + (turn++ % 5));
    for (const [set, made] of Object.entries(cutDown(parsed, read, kept))) {
      yield {
        ...source,
        set,
        ...examine(
          parsePage(made),
          kept.map(({ span }) => piecesOf(span, 20).map(plain)),
          finders,
        ).example,
      };
    }
  }
  for (const { id, site, set, page } of pagesWithoutList(corpus)) {
    const { example } = examine(parsePage(page), [], finders);
    // A product's table of sizes is not what its page is for. An article or another item may have one that is worth reading.
    const hasTable = example.blocks.some(
      ({ features: { headedTable, records = 0 } }) => headedTable && records >= Math.log(LONG_TABLE),
    );
    if (set === "no-list" || set === "products" || !hasTable) yield { id, site, set, ...example };
  }
  for (const { id, site, page, truth } of readPages<{ category?: string; text?: string }>(corpus, "articles")) {
    if (!truth.text || truth.category !== "forum") continue;
    const example = examineByText(parsePage(page), truth.text, finders);
    if (example.blocks.some(({ f1 }) => f1 > 0)) yield { id, site, set: "threads", ...example };
  }
  for (const { shape, page, records } of makeDrills()) {
    const { example } = examine(
      parsePage(page),
      records.map((texts) => texts.map(plain)),
      finders,
    );
    yield { id: shape, site: shape, set: example.hasList ? "drills" : "drills without a list", ...example };
  }
}

function examine(
  page: ParsedPage,
  wanted: string[][],
  finders: Finders | undefined,
): { example: Examined; read: FoundRecord[] } {
  const survey = new Survey(page, finders);
  const blocks = rankPage(survey);
  const shown = (block: RecordBlock): number =>
    recordsF1(
      block.spans.map((span) => plain(shownText(span) || pictureText(span))),
      wanted,
    );
  const tables = new Map(
    (wanted.length > 0 ? blocks : [])
      .map((block) => ({ block, f1: shown(block) }))
      .filter(({ f1 }) => f1 > 0.05)
      .sort((a, b) => b.f1 - a.f1)
      .slice(0, BLOCKS_READ)
      .map(({ block }) => {
        const records = readBlock(block, survey);
        return [block, { records, f1: recordsF1(records.map(textOf), wanted) }];
      }),
  );
  const top = best(tables.values(), ({ f1 }) => f1);
  return {
    example: { hasList: wanted.length > 0, ...describePage(survey, blocks, (block) => tables.get(block)?.f1 ?? 0) },
    read: top && top.f1 > 0.9 ? top.records : [],
  };
}

function describePage(
  survey: Survey,
  blocks: RankedBlock[],
  f1: (block: RankedBlock, n: number) => number,
): Pick<Example, "page" | "blocks"> {
  const page = pageFeatures(survey);
  return {
    page,
    blocks: blocks.map((block, n) => ({
      features: block.features,
      purpose: purposeFeatures(block, survey, page),
      f1: f1(block, n),
    })),
  };
}

function pictureText(span: Span): string {
  return findIn(span, (element) => attribute(element, "alt")) ?? "";
}

export function plain(text: string): string {
  return text.normalize("NFKC").replace(/[^\p{L}\p{N}]+/gu, "");
}

export function labelledTexts(record: LabelledRecord): string[] {
  return Object.entries(record).flatMap(([field, value]) => (!field.endsWith("_url") && plain(value ?? "")) || []);
}

/** Where only a page's main text is labelled, the right block is the one of several fields that holds most of it and little else. */
function examineByText(page: ParsedPage, text: string, finders: Finders | undefined): Examined {
  const survey = new Survey(page, finders);
  const wordsIn = (words: string): Set<string> => new Set(words.toLowerCase().match(/\p{L}{4,}/gu));
  const wanted = wordsIn(text);
  const blocks = rankPage(survey);
  const overlaps = blocks.map(({ spans, features }) => {
    const found = wordsIn(spans.map(shownText).join(" "));
    const both = [...found].filter((word) => wanted.has(word)).length;
    const isList = spans.length > 3 && !features.paragraphs && (features.columns ?? 0) > Math.log(2);
    return isList ? (2 * both) / (found.size + wanted.size) : 0;
  });
  const least = Math.max(0.6, ...overlaps.map((overlap) => overlap - 0.05));
  return { hasList: true, ...describePage(survey, blocks, (_, n) => Number((overlaps[n] ?? 0) >= least)) };
}

function readBlock(block: RecordBlock, survey: Survey): FoundRecord[] {
  const { records, fields } = settle(block, survey, [], false);
  return records.kind === "markup" ? new RecordFinder(records, fields, survey.page).find() : [];
}

/** All that a record shows, whichever of it becomes a column, and the headings over it. */
function textOf({ span, cells }: FoundRecord): string {
  return plain([shownText(span), ...Object.values(cells).map(({ value }) => value)].join());
}

/** Pairs each wanted record with a found one of its own, and counts the share of its texts that are there. */
export function recordsF1(found: string[], wanted: string[][]): number {
  const free = new Set(found.keys());
  let right = 0;
  for (const texts of wanted) {
    const held = (n: number): number => share(texts, (text) => found[n]?.includes(text));
    const [next] = free;
    const match = next !== undefined && held(next) === 1 ? next : best(free, held);
    if (match === undefined || held(match) < 0.3) continue;
    right += held(match);
    free.delete(match);
  }
  return (2 * right) / (found.length + wanted.length || 1);
}
