import { findIn, HEADING_TAG, imageOf, linkOf } from "../../dom/content.ts";
import { landmarksOf, marksOf, wordsOf } from "../../dom/marks.ts";
import { attribute, BLOCK_TAGS, closest, contains } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import type { Features } from "../../model/linear.ts";
import { collect, flatten, groupBy, mean, mode, share, sum, tally, variety } from "../../model/statistics.ts";
import { remembering } from "../../text/remember.ts";
import { spread } from "../../values/cells.ts";
import { ancestryOf } from "../apply/parents.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import { isHeadedTable, type RecordBlock } from "./blocks.ts";
import { isHeading, type Piece, textMass } from "./outline.ts";
import type { Survey } from "./survey.ts";

/** A block as the features see it: a few of its records, so that judging it costs the same however large it is. */
interface View {
  block: RecordBlock;
  survey: Survey;
  spans: readonly Span[];
  records: Piece[][];
  pieces: Piece[];
  columns: Column[];
  /** The columns that are short, linked and different in each record. */
  titles: Column[];
  /** The texts of an average record. One that others repeat, such as a label, counts for less. */
  fields: number;
  /** The share of what its columns tell that is in a usual record. */
  filled: number;
  /** Characters, in all its records. */
  text: number;
  first: Element;
  middle: Element;
  last: Element;
}

/** The texts that have like markup across the records: what would be a column of their table. */
interface Column {
  /** The first in each record that has any. */
  firsts: Piece[];
  texts: number;
  fill: number;
  variety: number;
  /** What its first texts tell, in an average record. */
  mass: number;
}

const SAMPLE = { records: 12, texts: 60, ancestors: 4 } as const;
/** In characters: the longest number or date, a long paragraph, and the most between a list and its pager. */
const TEXT = { value: 40, prose: 160, pagerGap: 150 } as const;
const MOST = 0.7;
/** A block is compared with this many of the page's largest. */
const MOST_RIVALS = 60;

const PRICE = /\p{Sc}|\d[.,]\d\d\b|\d ?(?:円|元|원|zł|kr|руб|[A-Z]{3}\b)/u;
const DATE = /\b(?:19|20)\d\d\b|\d[:/]\d\d|\d\.\d\d?\.|\bago\b/;
const namesShowcase = naming(
  "feature featured features hero promo promos banner banners spotlight highlights widget recent top similar",
);
const namesResults = naming("result results listing listings search serp hit hits catalog archive collection");
const namesOpinions = naming(
  "review reviews comment comments question questions testimonial testimonials faq accordion",
);

/** Features come in groups, which users see as a collection's signals. docs/records.md explains each. */
const GROUPS = {
  content,
  richness,
  repetition,
  regularity,
  unity,
  substance,
  trail,
  place,
  billing: prominence,
  dominance,
};

export type Signal = keyof typeof GROUPS;

/** The features of each block, by group. */
export function blockFeatures(blocks: RecordBlock[], survey: Survey): Record<Signal, Features>[] {
  const views = blocks.map((block) => viewOf(block, survey));
  const rivals = views.toSorted((a, b) => b.text - a.text).slice(0, MOST_RIVALS);
  return views.map(
    (view) =>
      Object.fromEntries(Object.entries(GROUPS).map(([name, read]) => [name, read(view, rivals)])) as Record<
        Signal,
        Features
      >,
  );
}

function viewOf(block: RecordBlock, survey: Survey): View {
  const spans = spread(block.spans, SAMPLE.records);
  const records = spans.map((span) => {
    const texts = survey.outline.piecesIn(span, SAMPLE.texts);
    return texts.length > 0 ? texts : collect([span], pictureIn);
  });
  const pieces = flatten(records);
  const columns = columnsOf(records);
  const titles = columns.filter(
    (column) =>
      Math.min(column.fill, column.variety) >= MOST &&
      share(column.firsts, ({ link, text }) => link && text.length < TEXT.prose) >= MOST,
  );
  const uses = tally(pieces.map(({ text }) => text));
  const fields = sum([...uses.values()], Math.sqrt) / records.length;
  const elementAt = (span: Span = [], at = 0): Element =>
    elementsOf(span).at(at) ?? span[0]?.parent ?? survey.page.document.body;
  const [first, middle, last] = [
    elementAt(spans[0]),
    elementAt(spans[spans.length >> 1]),
    elementAt(block.spans.at(-1), -1),
  ];
  const filled = sum(columns, ({ mass, fill }) => mass * fill) / (sum(columns, ({ mass }) => mass) || 1);
  const text =
    block.spans.length *
    mean([...spans.keys()], (n) => survey.outline.textIn(spans[n] ?? []) || (records[n]?.[0]?.text.length ?? 0));
  return { block, survey, spans, records, pieces, columns, titles, fields, filled, text, first, middle, last };
}

/** In a record with no words, a picture stands for its title. */
function pictureIn(span: Span): Piece | undefined {
  const element = findIn(span, (one) => (imageOf(one) === undefined ? undefined : one));
  return (
    element && { text: attribute(element, "alt") ?? "", element, link: closest(element, ({ tag }) => tag === "a") }
  );
}

function columnsOf(records: Piece[][]): Column[] {
  const columns = new Map<string, { firsts: Piece[]; texts: number; record?: Piece[] }>();
  for (const record of records) {
    for (const piece of record) {
      const key = `${piece.element.depth} ${piece.element.tag}${marksOf(piece.element)[0]}`;
      const column = columns.get(key) ?? { firsts: [], texts: 0 };
      if (column.record !== record) column.firsts.push(piece);
      column.texts++;
      column.record = record;
      columns.set(key, column);
    }
  }
  return [...columns.values()].map(({ firsts, texts }) => {
    const varied = variety(firsts.map(({ text }) => text));
    const mass = (sum(firsts, ({ text }) => textMass(text.length)) / records.length) * (0.2 + 0.8 * varied);
    return { firsts, texts, fill: firsts.length / records.length, variety: varied, mass };
  });
}

function content({ spans, records, columns, survey }: View): Features {
  const showing = (pattern: RegExp): number =>
    share(records, (record) => record.some(({ text }) => text.length < TEXT.value && pattern.test(text)));
  return {
    recordMass: Math.log1p(
      Math.min(
        80,
        sum(columns, ({ mass }) => mass),
      ),
    ),
    headings: share(records, (record) => record.some(isHeading)),
    gallery: share(spans, (span) =>
      elementsOf(span).some((element) => survey.outline.images(element) * survey.outline.links(element) > 0),
    ),
    pictures: share(spans, (span) => elementsOf(span).some((element) => survey.outline.images(element) > 0)),
    prices: showing(PRICE),
    dates: showing(DATE),
    numbers: showing(/\d/),
  };
}

function richness({ block, columns, fields }: View): Features {
  const steady = columns.filter((column) => column.fill >= MOST && column.variety >= 1 - MOST);
  return {
    fields: Math.log1p(Math.min(fields, 12)),
    columns: Math.log1p(Math.min(steady.length, 8)),
    oneField: Math.min(1, Math.max(0, 2 - fields)),
    headedTable: Number(isHeadedTable(block)),
    longTable: isHeadedTable(block) ? Math.log(Math.min(block.spans.length, 20)) : 0,
  };
}

/** Records that say the same count as one. */
function repetition({ block, records }: View): Features {
  const count = 1 + (block.spans.length - 1) * variety(records.map((record) => record.map(({ text }) => text).join()));
  return { records: Math.log(Math.min(count, 30)), manyRecords: Math.log(Math.max(1, Math.min(count, 300) / 30)) };
}

function regularity({ block, spans, records, pieces, filled, survey }: View): Features {
  const starts = collect(spans, (span) => elementsOf(span)[0]);
  const tagsOf = (span: Span): string => [...new Set(elementsOf(span).map(({ tag }) => tag))].join();
  const size = pieces.length / records.length || 1;
  return {
    filled,
    likeness: mean([...starts.keys()].slice(1), (n) =>
      survey.outline.likeness(starts[n] as Element, starts[n - 1] as Element),
    ),
    unevenSizes: Math.min(1, mean(records, ({ length }) => Math.abs(length - size)) / size),
    unevenCuts: block.breaks ? 0 : 1 - mode(spans.map(tagsOf)).share,
    startsLate: Number(block.startsLate === true),
  };
}

/** Whether a record is one whole thing: not a group of records, and not a part of one. */
function unity(
  { block, spans, records, pieces, columns, titles, text, first, last, survey }: View,
  rivals: View[],
): Features {
  const { outline, clusters } = survey;
  const mass = mean(spans, (span) => outline.massIn(span));
  const parents = [...groupBy(block.spans, (span) => span[0]?.parent)];
  const outer = ancestryOf(first).find((element) => !contains(element, last)) ?? first;
  const hosts = outer === first ? [] : (clusters.of[outer.index]?.members ?? []);
  const hostMass =
    mean(spread(hosts, SAMPLE.records), (host) => outline.mass(host)) -
    (mass * block.spans.length) / (hosts.length || 1);
  const finer = rivals.filter(
    (rival) =>
      rival.block.spans.length >= 1.4 * block.spans.length &&
      rival.middle.index > first.index &&
      rival.middle.index < last.end,
  );
  const likeRecords = (rival: View): number =>
    rival.filled * Math.min(1, Math.max(0, rival.fields - 1) / 1.5) * Math.min(1, rival.text / (text || 1)) ** 2;
  return {
    groups: Number(block.isGroups === true),
    holdsRecords: Math.max(0, ...finer.map(likeRecords)),
    hugeRecords: Math.log(Math.max(1, pieces.length / records.length / 20)),
    repeatedTexts: sum(columns, ({ texts, firsts }) => texts - firsts.length) / (pieces.length || 1),
    repeatedTitles: Number(titles.some(({ texts, firsts }) => texts >= 1.8 * firsts.length)),
    partial: share(spans, ([only, next]) => only && !next && survey.joined.has(only)),
    fillsParent: mean(spread(parents, 3), ([parent, own]) =>
      Math.min(1, (mass * own.length) / ((parent && outline.mass(parent)) || 1)),
    ),
    inRecords: Math.min(1, Math.max(0, hostMass) / 40),
    severalSiblings: share(spans, ({ length }) => length > 1),
  };
}

/** Whether the records are things with pages of their own, or only the words of links, or the paragraphs of a text. */
function substance({ records, pieces, titles, fields, middle }: View): Features {
  const length = ({ text }: Piece): number => text.length;
  const shareOf = (test: (piece: Piece) => unknown): number =>
    sum(pieces.filter(test), length) / (sum(pieces, length) || 1);
  const addresses = collect(records, (record) => collect(record, ({ link }) => link && linkOf(link)?.split("#")[0])[0]);
  return {
    onlyLinks: Number(shareOf(({ link }) => link) > 0.9 && fields < 2.5),
    ownLinks: new Set(addresses).size / records.length,
    titleLength: Math.log1p(Math.max(0, ...titles.map(({ firsts }) => Math.min(60, mean(firsts, length)))) / 10),
    prose: shareOf(({ text }) => text.length >= TEXT.prose),
    paragraphs: Number(middle.tag === "p" || HEADING_TAG.test(middle.tag)),
    rows: Number(middle.tag === "tr"),
    labels: share(
      records,
      ([piece]) =>
        piece &&
        ancestryOf(piece.element)
          .slice(-3)
          .some(({ tag }) => tag === "label" || tag === "button"),
    ),
    sameTexts: 1 - variety(records.map((record) => record.map(({ text }) => text).join())),
    inForm: Number(
      ancestryOf(middle)
        .slice(-SAMPLE.ancestors)
        .some(({ tag }) => tag === "form" || tag === "fieldset"),
    ),
    inline: Number(!BLOCK_TAGS.has(middle.tag)),
  };
}

/** What the tpGrid makes of it. */
function trail({ block, records, survey }: View): Features {
  return {
    onTrail: share(records, ([first]) => first && survey.gridStarts.has(first.element)),
    onlyOnTrail: Number(block.isFromGrid === true),
  };
}

function place({ spans, middle, survey }: View): Features {
  return {
    place: Math.log(mean(spans, (span) => survey.placeOf(span[0]?.parent ?? null))),
    ownPlace: Math.log(survey.ownPlace(middle)),
    outsideMain: Number(survey.main !== undefined && !contains(survey.main, middle)),
  };
}

/** How the page presents it. The first record may be a featured one, so classes are read at the middle one. */
function prominence({ first, middle, last, survey }: View): Features {
  const { outline, headline, pagers } = survey;
  const [start, end] = [outline.offset(first), outline.offset(last) + outline.text(last)];
  const top = headline ? outline.offset(headline) : 0;
  const marks = ancestryOf(middle).slice(-SAMPLE.ancestors).flatMap(landmarksOf);
  return {
    paged: Number(pagers.some((pager) => outline.offset(pager) >= end && outline.offset(pager) - end < TEXT.pagerGap)),
    holdsHeadline: Number(headline !== undefined && start <= top && top < end),
    textBefore: Math.log1p(Math.max(0, start - top) / 500),
    proseBefore: Math.log1p(
      survey.proseBetween(headline ? outline.firstPiece(headline) : 0, outline.firstPiece(first)) / 200,
    ),
    calledShowcase: Number(marks.some(namesShowcase)),
    calledResults: Number(marks.some(namesResults)),
    calledOpinions: Number(marks.some(namesOpinions)),
  };
}

/** How much of the page it is. Against `dominance`, paragraphs elsewhere count in full and menus for little. */
function dominance({ text, first, last, survey }: View): Features {
  const { outline } = survey;
  const whole = Math.max(text, outline.text(outline.document.body));
  const proseInside = survey.proseBetween(outline.firstPiece(first), outline.firstPiece(last) + outline.pieces(last));
  const proseOutside = survey.proseBetween(0, outline.allPieces.length) - Math.min(text, proseInside);
  return {
    alone: Math.max(0, 2 * (text / (text + proseOutside + 0.3 * Math.max(0, whole - text - proseOutside) || 1)) - 1),
    pageShare: Math.sqrt(text / (whole || 1)),
    dominance: text / (text + proseOutside + 0.1 * Math.max(0, whole - text - proseOutside) || 1),
  };
}

function naming(words: string): (mark: string) => boolean {
  const known = new Set(words.split(" "));
  return remembering((mark) => wordsOf(mark).some((word) => known.has(word)));
}
