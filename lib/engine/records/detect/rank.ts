import type { ParsedPage } from "../../dom/page.ts";
import { isCentralPlace, isMain, placeWeight } from "../../dom/place.ts";
import { contains } from "../../dom/query.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { best, flatten, groupBy, mean, sum, variety } from "../../model/statistics.ts";
import { spread } from "../../values/cells.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import { type Candidate, fillOf } from "../induce/candidate.ts";
import { type Trial, tryAsTable } from "../induce/table.ts";
import { BILLING, readBillings } from "./billing.ts";
import { findBlocks, type RecordBlock } from "./blocks.ts";
import { findKinds } from "./kinds.ts";
import { Outline, textMass } from "./outline.ts";
import {
  ADDRESS_MASS,
  evenness,
  fieldMass,
  GROUP,
  holdsRecords,
  isNavigation,
  repetition,
  richness,
  unity,
} from "./signals.ts";

/** A block's score is the product of its signals. docs/records.md explains each. */
export interface Signals {
  /** How much the records tell, all together. */
  content: number;
  /** How many fields a record has: a menu has one. */
  richness: number;
  /** Whether there are enough records to be a pattern. */
  repetition: number;
  /** How few holes the block has. */
  regularity: number;
  /** Whether each record is one thing, not a row or a section of smaller records. */
  unity: number;
  /** Whether it shows more than the words of links. */
  substance: number;
  /** Whether it lies in the page's content, or in a menu, sidebar or footer. */
  place: number;
  /** Whether a pager follows it, or its classes call it a showcase. */
  billing: number;
}

export interface RankedBlock extends RecordBlock {
  trial: Trial;
  signals: Signals;
  score: number;
}

interface Estimate {
  block: RecordBlock;
  place: number;
  billing: number;
  score: number;
}

/** One record counts for no more than this, so that a few sections of a page do not outweigh what is in them. */
const HEAVIEST_RECORD = 120;
/** Content counts by this power, so that a short list of results beats a long one of filters or comments. */
const CONTENT_POWER = 0.6;
const OUTSIDE_MAIN = 0.35;
const ONLY_LINKS = 0.3;

const TRIALS_A_RANK = 5;
/** An estimate counts labels and buttons too, so a block seldom scores more than this share of it. */
const OPTIMISM = 0.9;
const SAMPLE = { records: 60, elements: 3000 } as const;

/** Ranks the blocks of one page. Blocks are tried as tables only as far as their estimates give them a chance. */
export class Ranking {
  readonly page: ParsedPage;
  readonly outline: Outline;
  readonly blocks: RecordBlock[];
  readonly #places = new Map<Element, number>();
  readonly #main: Element | undefined;
  readonly #billingOf: (block: RecordBlock) => number;

  constructor(page: ParsedPage) {
    this.page = page;
    this.outline = new Outline(page.document);
    this.blocks = findBlocks(this.outline, findKinds(this.outline));
    this.#billingOf = readBillings(this.outline);
    const mains = page.document.elements.filter((element) => this.outline.text(element) > 200 && isMain(element));
    this.#main = mains.length === 1 ? mains[0] : undefined;
  }

  /** Best first, leaving out blocks that overlap a better one. `anywhere` takes no account of their place. */
  *rank(blocks: RecordBlock[], anywhere = false): Generator<RankedBlock> {
    let waiting = blocks
      .map((block) => this.#estimate(anywhere ? block : this.#withoutAsides(block), anywhere))
      .sort((a, b) => b.score - a.score);
    let tried: RankedBlock[] = [];
    while (waiting.length + tried.length > 0) {
      let trials = 0;
      for (const estimate of waiting) {
        const top = Math.max(0, ...tried.map(({ score }) => score));
        if (OPTIMISM * estimate.score <= top || (trials >= TRIALS_A_RANK && top > 0) || trials >= 4 * TRIALS_A_RANK)
          break;
        tried.push(this.#judge(estimate));
        trials++;
      }
      const winner = best(tried, ({ score }) => score);
      if (!winner || winner.score === 0) return;
      yield winner;
      const overlaps = overlapTest(winner, this.page);
      waiting = waiting.slice(trials).filter(({ block }) => !overlaps(block));
      tried = tried.filter((block) => block !== winner && !overlaps(block));
    }
  }

  /** A few records that between them show every shape. */
  sample(spans: readonly Span[], page = this.page): readonly Span[] {
    const size = mean(spread(spans, 20), (span) => sum(elementsOf(span), ({ index, end }) => end - index));
    const limit = Math.max(4, Math.min(SAMPLE.records, Math.floor(SAMPLE.elements / (size + 1))));
    if (spans.length <= limit) return spans;
    const outline = page === this.page ? this.outline : new Outline(page.document);
    const shapeOf = (node: Node): number => (node.kind === "element" ? outline.shapeKey(node) : 0);
    const shapes = groupBy(spans, (span) => sum(span, shapeOf));
    const picked = new Set([...spread(spans, limit), ...spread([...shapes.values()], limit).map(([span]) => span)]);
    return spans.filter((span) => picked.has(span));
  }

  placeOf(element: Element | null): number {
    const { body } = this.page.document;
    if (!element || element.depth <= body.depth) return 1;
    let place = this.#places.get(element);
    if (place === undefined) {
      const whole = this.#main && contains(this.#main, element) ? this.#main : body;
      const holdsMain = this.#main !== undefined && contains(element, this.#main);
      const isWhole =
        holdsMain || (this.outline.mass(element) > 0.6 * this.outline.mass(whole) && element.tag !== "nav");
      place = Math.min(this.placeOf(element.parent), isWhole ? 1 : this.#ownPlace(element));
      this.#places.set(element, place);
    }
    return place;
  }

  /** Where the same cards fill both the content and a sidebar or a carousel, the content's are the block. */
  #withoutAsides(block: RecordBlock): RecordBlock {
    const isCentral = (span: Span): boolean => span[0] !== undefined && isCentralPlace(this.placeOf(span[0].parent));
    if (block.spans.length <= 3) return block;
    const spans = block.spans.filter(isCentral);
    return spans.length > 2 && spans.length < block.spans.length ? { ...block, spans } : block;
  }

  #estimate(block: RecordBlock, anywhere: boolean): Estimate {
    const { outline } = this;
    const spans = spread(block.spans, 12);
    const total = (span: Span, measure: (element: Element) => number, ofText: (text: string) => number): number =>
      sum(span, (node) =>
        node.kind === "element" ? measure(node) : node.kind === "text" ? ofText(node.text.trim()) : 0,
      );
    const addresses = (element: Element): number =>
      ADDRESS_MASS.link * outline.links(element) + ADDRESS_MASS.image * outline.images(element);
    const mass = mean(spans, (span) =>
      Math.min(
        HEAVIEST_RECORD,
        total(
          span,
          (e) => outline.mass(e) + addresses(e),
          (text) => textMass(text.length),
        ),
      ),
    );
    const fields = mean(spans, (span) =>
      total(
        span,
        (e) => outline.pieces(e) + (outline.links(e) + outline.images(e)) / 2,
        (text) => Math.sign(text.length),
      ),
    );
    const place = anywhere
      ? 1
      : mean(spans, ([first]) => this.#placeOfRecord(first?.kind === "element" ? first : (first?.parent ?? null)));
    const count = block.spans.length;
    const billing = anywhere ? BILLING.plain : this.#billingOf(block);
    const shape = richness(fields, block) * repetition(count) * unity(block);
    return { block, place, billing, score: (count * mass) ** CONTENT_POWER * shape * place * billing };
  }

  #ownPlace(element: Element): number {
    return placeWeight(element, this.outline.linkText(element) > 0.4 * this.outline.text(element));
  }

  #placeOfRecord(element: Element | null): number {
    const main = this.#main;
    const isOutside = main && element && (element.index < main.index || element.index >= main.end);
    // A record's own classes count for less: "comment" or "slider" may be just what the page lists.
    const own = element ? Math.sqrt(this.#ownPlace(element)) : 1;
    return Math.min(this.placeOf(element?.parent ?? null), own, isOutside ? OUTSIDE_MAIN : 1);
  }

  #judge({ block, place, billing }: Estimate): RankedBlock {
    const trial = tryAsTable([{ page: this.page, spans: this.sample(block.spans) }]);
    const { fields } = trial;
    const breadth = (field: Candidate): number =>
      fillOf(field) * (field.source === "text" ? 1 : 0.5) * (variety(field.values) > 0 ? 1 : 0.3);
    const signals: Signals = {
      content: (block.spans.length * Math.min(HEAVIEST_RECORD, sum(fields, fieldMass))) ** CONTENT_POWER,
      richness: richness(sum(fields, breadth), block),
      repetition: repetition(block.spans.length),
      regularity:
        (evenness(block) ** 2 * sum(fields, (field) => fieldMass(field) * fillOf(field))) /
        (sum(fields, fieldMass) || 1),
      unity: holdsRecords(fields) ? GROUP : unity(block),
      substance: fields.every(isNavigation) ? ONLY_LINKS : 1,
      place,
      billing,
    };
    return { ...block, trial, signals, score: Object.values(signals).reduce((a, b) => a * b) };
  }
}

function overlapTest({ spans }: RecordBlock, { document }: ParsedPage): (block: RecordBlock) => boolean {
  const covered = new Uint8Array(document.elements.length);
  const holders = new Set<Element>();
  const own = new Set(flatten(spans));
  for (const node of own) {
    if (node.kind === "element") covered.fill(1, node.index, node.end);
    for (let parent = node.parent; parent && !holders.has(parent); parent = parent.parent) holders.add(parent);
  }
  const touches = (span: Span): boolean =>
    span.some(
      (node) =>
        own.has(node) ||
        (node.kind === "element"
          ? covered[node.index] === 1 || holders.has(node)
          : covered[node.parent?.index ?? 0] === 1),
    );
  return (block) => spread(block.spans, 12).some(touches);
}
