import { landmarksOf, tokensOf, wordsOf } from "../../dom/class-tokens.ts";
import { findIn, HEADING_TAG, imageOf, linkOf } from "../../dom/content.ts";
import { isCentralPlace } from "../../dom/place.ts";
import { attribute, BLOCK_TAGS, closest, contains } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import type { Features } from "../../model/linear.ts";
import { collect, flatten, mean, share, sum, tally, variety } from "../../model/statistics.ts";
import { remembering } from "../../text/remember.ts";
import { spread } from "../../values/cells.ts";
import { ancestryOf, positionOf } from "../apply/parents.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import { isHeadedTable, type RecordBlock } from "./blocks.ts";
import { isHeading, type Piece, textMass } from "./outline.ts";
import type { Survey } from "./survey.ts";

/** The texts that have like markup across the records: what would be a column of their table. */
interface Column {
  /** The first in each record that has any. */
  firsts: Piece[];
  /** How many there are in such a record. */
  repeats: number;
  fill: number;
  variety: number;
  /** What its first texts tell, in an average record. */
  mass: number;
}

export const SAMPLE = { records: 12, texts: 60, ancestors: 4, rivals: 60 } as const;
/** In characters: the longest number or date, the longest title, and the most between a list and its pager. */
const TEXT = { value: 40, title: 160, pagerGap: 150 } as const;
const MOST = 0.7;

const PRICE = /\p{Sc}|\d[.,]\d\d\b|\d ?(?:円|元|원|zł|kr|руб|[A-Z]{3}\b)/u;
const DATE = /\b(?:19|20)\d\d\b|\d[:/]\d\d|\d\.\d\d?\.|\bago\b/;
const namesShowcase = naming(/^(?:feature[ds]?|hero|promos?|banners?|spotlight|highlights|widget|recent|top|similar)$/);
const namesResults = naming(/^(?:results?|listings?|search|serp|hits?|catalog|archive|collection)$/);

/** The features of each block, in the groups that users see as a collection's signals. docs/records.md explains them. */
export function blockFeatures(blocks: RecordBlock[], survey: Survey): Record<string, Features>[] {
  const samples = blocks.map((block) => new BlockSample(block, survey));
  const rivals = samples.toSorted((a, b) => b.text - a.text).slice(0, SAMPLE.rivals);
  return samples.map((sample) => Object.assign(whatItSays(sample), howItIsCut(sample, rivals), whereItIs(sample)));
}

/** A few of a block's records, so that judging it costs the same however large it is. */
class BlockSample {
  readonly spans: readonly Span[];
  readonly records: Piece[][];
  readonly columns: Column[];
  /** The columns that are short, linked and different in each record. */
  readonly titles: Column[];
  /** How many columns most records have, with values that vary. */
  readonly steady: number;
  /** The texts of an average record. One that others repeat, such as a label, counts for less. */
  readonly fields: number;
  /** How many texts most records repeat, as they do a template's labels and buttons. */
  readonly labels: number;
  /** The share of what its columns tell that a usual record has. */
  readonly filled: number;
  /** Of the shapes of neighbouring records. */
  readonly likeness: number;
  /** Characters, in all the block's records. */
  readonly text: number;
  /** The block's first element, that of its middle record, and its last. */
  readonly elements: [Element, Element, Element];
  readonly block: RecordBlock;
  readonly survey: Survey;

  constructor(block: RecordBlock, survey: Survey) {
    const { outline } = survey;
    const spans = spread(block.spans, SAMPLE.records);
    const texts = spans.map((span) => outline.piecesIn(span, SAMPLE.texts));
    const records = texts.map((pieces, n) => (pieces.length > 0 ? pieces : pictureIn(spans[n] ?? [])));
    const columns = columnsOf(records, isHeadedTable(block));
    const isTitle = ({ link, text }: Piece): boolean => link !== undefined && text.length < TEXT.title;
    const lengthOf = (span: Span, n: number): number =>
      Math.max(
        sum(records[n] ?? [], length),
        sum(elementsOf(span), (element) => outline.of(element).text),
      );
    const at = (span: Span = [], n = 0): Element => elementsOf(span).at(n) ?? span[0]?.parent ?? outline.document.body;
    this.block = block;
    this.survey = survey;
    this.spans = spans;
    this.records = records;
    this.columns = columns;
    this.titles = columns.filter((one) => Math.min(one.fill, one.variety, share(one.firsts, isTitle)) >= MOST);
    this.steady = columns.filter((one) => one.fill >= 0.6 && one.variety >= 1 - MOST).length;
    const repeats = [...tally(flatten(records).map(({ text }) => text)).values()];
    this.fields = sum(repeats, Math.sqrt) / records.length;
    this.labels = repeats.filter((count) => count > 1 + 0.6 * (records.length - 1)).length;
    this.filled = sum(columns, ({ mass, fill }) => mass * fill) / (sum(columns, ({ mass }) => mass) || 1);
    const starts = collect(spans, (span) => elementsOf(span)[0]);
    this.likeness = mean([...starts.keys()].slice(1), (n) =>
      outline.likeness(starts[n] as Element, starts[n - 1] as Element),
    );
    this.text = block.spans.length * mean(spans.map(lengthOf), Number);
    this.elements = [at(spans[0]), at(spans[spans.length >> 1]), at(block.spans.at(-1), -1)];
  }
}

/** In a record with no words, a picture stands for its title. */
function pictureIn(span: Span): Piece[] {
  const element = findIn(span, (one) => (imageOf(one) === undefined ? undefined : one));
  if (!element) return [];
  return [{ text: attribute(element, "alt") ?? "", element, link: closest(element, ({ tag }) => tag === "a") }];
}

function columnsOf(records: Piece[][], isTable: boolean): Column[] {
  const markupOf = ({ element }: Piece): string =>
    `${element.depth} ${element.tag}${isTable && element.tag === "td" ? positionOf(element) : tokensOf(element)[0]}`;
  const columns = new Map<string, { firsts: Piece[]; pieces: number; lastRecord: Piece[] }>();
  for (const record of records) {
    for (const piece of record) {
      const markup = markupOf(piece);
      const column = columns.get(markup);
      if (!column) columns.set(markup, { firsts: [piece], pieces: 1, lastRecord: record });
      else {
        if (column.lastRecord !== record) column.firsts.push(piece);
        column.lastRecord = record;
        column.pieces++;
      }
    }
  }
  return [...columns.values()].map(({ firsts, pieces }) => {
    const varied = variety(firsts.map(({ text }) => text));
    const mass = (sum(firsts, ({ text }) => textMass(text.length)) / records.length) * (0.2 + 0.8 * varied);
    return { firsts, repeats: pieces / firsts.length, fill: firsts.length / records.length, variety: varied, mass };
  });
}

function whatItSays({
  block,
  spans,
  records,
  columns,
  titles,
  steady,
  fields,
  labels,
  elements,
  survey,
}: BlockSample): Record<string, Features> {
  const { tag } = elements[1];
  const showing = (pattern: RegExp): number =>
    share(records, (record) => record.some(({ text }) => text.length < TEXT.value && pattern.test(text)));
  const addresses = collect(records, (record) => firstAddress(record));
  // Records that say the same count as one.
  const count = 1 + (block.spans.length - 1) * variety(records.map((record) => record.map(({ text }) => text).join()));
  const isTable = Number(isHeadedTable(block));
  return {
    content: {
      recordMass: Math.log1p(
        Math.min(
          80,
          sum(columns, ({ mass }) => mass),
        ),
      ),
      pictures: share(spans, (span) => elementsOf(span).some((element) => survey.outline.of(element).images > 0)),
      prices: showing(PRICE),
      dates: showing(DATE),
      numbers: showing(/\d/),
    },
    richness: {
      fields: Math.log1p(Math.min(fields, 12)),
      columns: Math.log1p(Math.min(steady, 8)),
      sharedLabels: clamp(labels / 2),
      oneField: clamp(2 - fields),
      headedTable: isTable,
      longTable: isTable * Math.log(Math.min(count, 20)),
    },
    repetition: { records: Math.log(Math.min(count, 30)), manyRecords: Math.log(clamp(count / 30, 1, 10)) },
    substance: {
      ownLinks: new Set(addresses).size / records.length,
      linkedHeadings: share(records, (record) => record.some((piece) => piece.link && isHeading(piece))),
      titleLength: Math.log1p(clamp(Math.max(...titles.map(({ firsts }) => mean(firsts, length))) / 10, 0, 6)),
      paragraphs: Number(tag === "p" || HEADING_TAG.test(tag)),
      rows: Number(tag === "tr"),
      inline: Number(!BLOCK_TAGS.has(tag)),
      labels: share(records, startsWithLabel),
    },
  };
}

function howItIsCut(sample: BlockSample, rivals: BlockSample[]): Record<string, Features> {
  const { block, spans, records, columns, titles, filled, likeness, survey } = sample;
  const [first, , last] = sample.elements;
  const size = mean(records, (record) => record.length) || 1;
  // It is a group, such as a row of a grid, if another block cuts most of it finer into like records.
  const finer = rivals
    .filter(({ elements: [, { index }] }) => index > first.index && index < last.end)
    .filter((rival) => rival.block.spans.length >= 1.4 * block.spans.length);
  const likeCards = (rival: BlockSample): number =>
    clamp(rival.steady - 1) * clamp(2.5 * rival.likeness - 0.75) * clamp((3 * rival.text) / (sample.text || 1) - 1);
  return {
    regularity: {
      filled,
      likeness,
      unevenSizes: clamp(mean(records, (record) => Math.abs(record.length - size)) / size),
      fewAndUnlike: (2 * (1 - likeness)) / spans.length,
      startsLate: Number(block.startsLate === true),
    },
    unity: {
      holdsCards: Math.max(0, ...finer.map(likeCards)),
      hugeRecords: Math.log(Math.max(1, size / 20)),
      repeatedTexts: sum(columns, ({ repeats, fill }) => (repeats - 1) * fill) / size,
      repeatedTitles: Number(titles.some(({ repeats }) => repeats >= 1.8)),
      severalSiblings: share(spans, (span) => span.length > 1),
      partial: share(spans, ([only, next]) => only && !next && survey.joined.has(only)),
    },
    trail: {
      onTrail: share(records, ([piece]) => piece && survey.gridStarts.has(piece.element)),
      onlyOnTrail: Number(block.isFromGrid === true),
    },
  };
}

/** The first record may be a featured one, so classes are read at the middle one. */
function whereItIs(sample: BlockSample): Record<string, Features> {
  const { spans, text, survey } = sample;
  const [first, middle, last] = sample.elements;
  const { outline, main, headline, pagers } = survey;
  const { body } = outline.document;
  const [start, end] = [outline.of(first).offset, outline.of(last).offset + outline.of(last).text];
  const top = outline.of(headline ?? body).offset;
  const tokens = flatten(ancestryOf(middle).slice(-SAMPLE.ancestors).map(landmarksOf));
  const whole = Math.max(1, text, outline.of(body).text);
  const proseOutside = survey.proseIn(body, body) - Math.min(text, survey.proseIn(first, last));
  // Paragraphs elsewhere count in full against a block, and short texts, such as menus, for some of their length.
  const dominance = (short: number): number =>
    text / (text + proseOutside + short * Math.max(0, whole - text - proseOutside) || 1);
  return {
    place: {
      place: Math.log(mean(spans, (span) => survey.placeOf(span[0]?.parent ?? null))),
      ownPlace: Math.log(survey.ownPlace(middle)),
      outsideMain: Number(main !== undefined && !contains(main, middle)),
    },
    // A released name, for the block's prominence.
    billing: {
      paged: Number(pagers.some((offset) => offset >= end && offset - end < TEXT.pagerGap)),
      holdsHeadline: Number(headline !== undefined && start <= top && top < end),
      textBefore: Math.log1p(Math.max(0, start - top) / 500),
      proseBefore: Math.log1p(Math.max(0, survey.proseIn(headline ?? body, last) - survey.proseIn(first, last)) / 200),
      calledShowcase: Number(tokens.some(namesShowcase)),
      calledResults: Number(tokens.some(namesResults)),
    },
    dominance: {
      pageShare: Math.sqrt(text / whole),
      dominance: dominance(0.1),
      alone: clamp(2 * dominance(0.3) - 1),
      soleList: soleList(sample, whole),
    },
  };
}

/** How nearly the page's content is this one column of three or more texts. Beside other content, it would be a menu. */
function soleList(
  { records, fields, text, elements: [first, middle, last], survey }: BlockSample,
  whole: number,
): number {
  const texts = new Set(collect(records, ([piece]) => piece?.text));
  const isProse = middle.tag === "p" && survey.proseIn(first, last) > 0;
  if (texts.size < 3 || isProse || share(records, startsWithLabel) > 0 || !isCentralPlace(survey.placeOf(middle)))
    return 0;
  const content = Math.max(text, survey.content);
  const held = text / (content + 0.05 * Math.max(0, whole - content) || 1);
  return clamp(2 - fields) * clamp(4 * held - 2);
}

function firstAddress(record: Piece[]): string | undefined {
  const link = record.find(({ link }) => link && linkOf(link) !== undefined)?.link;
  return link && linkOf(link)?.split("#")[0];
}

function startsWithLabel([first]: Piece[]): boolean {
  return first !== undefined && closest(first.element, ({ tag }) => tag === "label") !== undefined;
}

function length({ text }: Piece): number {
  return text.length;
}

export function clamp(value: number, least = 0, most = 1): number {
  return Math.min(most, Math.max(least, value));
}

function naming(pattern: RegExp): (token: string) => boolean {
  return remembering((token) => wordsOf(token).some((word) => pattern.test(word)));
}
