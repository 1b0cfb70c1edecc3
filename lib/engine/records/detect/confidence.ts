import { isCentralPlace } from "../../dom/place.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { mean, mode, share, sum, variety } from "../../model/statistics.ts";
import { elementsOf } from "../apply/spans.ts";
import { fillOf } from "../induce/candidate.ts";
import { type Claims, isInTextBody, readClaims } from "./article-signs.ts";
import { BILLING } from "./billing.ts";
import { isHeadedTable } from "./blocks.ts";
import type { RankedBlock, Ranking } from "./rank.ts";

/** From here up, `learn` takes a collection unasked. */
export const CONFIDENT = 0.5;

/** Log-odds that a block is what its page is for. docs/records.md explains each. */
const ODDS = {
  base: 0.6,
  /** For each factor of e in the score, from `ORDINARY.score`. */
  size: 1,
  /** For the block's share of the page's text, where paragraphs outside it count most. */
  dominance: 4,
  /** On top of that, for a share below `ORDINARY.sliver`. */
  sliver: -10,
  regularity: 5,
  /** For each factor of e in the place signal. */
  place: 1.5,
  /** Each record has a short text and a link of its own. */
  titled: 1.3,
  headedTable: 2.5,
  /** A pager follows it, on a page with one sign of an article at most. An article's comments have pagers too. */
  paged: 1.5,
  /** Titled, regular records in the content of a page with no sign of an article, however few they are. */
  evident: 1.5,
  /** For records that are wholly long paragraphs. Where they have titles or regular fields it counts for a third. */
  prose: -5,
  onlyLinks: -1,
  onlyTwo: -1.5,
  /** Fewer than three fields, and no title. */
  thin: -0.8,
  /** The page gives its own time of publication, describes one article in JSON-LD, or only calls itself one. */
  published: -3.2,
  described: -1.8,
  article: -0.8,
  /** For each sign of an article after the first: list pages often show one, and seldom several. */
  sign: -1.4,
  login: -3,
  /** For each factor of e by which a better block outscores it. */
  outscored: -2,
} as const;
const ORDINARY = { score: 9, dominance: 0.6, sliver: 0.33, alone: 0.85, regularity: 0.85, prose: 0.4 } as const;
const PARAGRAPH = 80;
/** What a picture counts for, in characters, in a record that has no text. */
const PICTURE = 15;
/** A page with more than this in paragraphs has content of its own. */
const ARTICLE_TEXT = 1200;
/** A list's heading is a few words, and a headline is a sentence. */
const HEADLINE = 35;
/** A story is this much in paragraphs, between a heading of this length and the block. */
const STORY = { text: 350, heading: 25 } as const;
/** A block that has its page to itself counts this many signs at half their weight. */
const EXCUSED_SIGNS = 3;
/** Short texts outside the block, such as menus, count for this much of their length. */
const FURNITURE = 0.08;

export interface Judgement {
  confidence: number;
  dominance: number;
}

/** Judges whether the blocks of one page are lists of records, rather than the parts of an article or a form. */
export class Judge {
  readonly #ranking: Ranking;
  readonly #paragraphs: { element: Element; length: number }[] = [];
  readonly #claims: Claims;
  #top: number | undefined;

  constructor(ranking: Ranking) {
    this.#ranking = ranking;
    this.#claims = readClaims(ranking.page, ranking.outline);
    for (const element of ranking.page.document.elements) {
      const length = ranking.outline.text(element) < PARAGRAPH ? 0 : sum(element.children, ownLength);
      if (length >= PARAGRAPH) this.#paragraphs.push({ element, length });
    }
  }

  /** Whether the page is something to read, so that a list in its data is only a side matter. */
  get isArticle(): boolean {
    const central = this.#paragraphs.filter(({ element }) => isCentralPlace(this.#ranking.placeOf(element)));
    const { published, described, article, slug, permalink, headline } = this.#claims;
    const isHeadlined = slug || permalink || (headline?.length ?? 0) >= HEADLINE;
    return published || ((described || article) && isHeadlined) || sum(central, ({ length }) => length) > ARTICLE_TEXT;
  }

  /** Blocks must come best first. */
  judge(block: RankedBlock): Judgement {
    const { score, signals, spans } = block;
    const { dominance, prose, story } = this.#measure(block);
    const titled = signals.substance === 1 && isTitled(block);
    const isTable = isHeadedTable(block);
    const { published, described, article, login } = this.#claims;
    const makes = mode(spans.slice(0, 50).map((span) => elementsOf(span).length));
    const isPaired = makes.value === 2 && makes.share > 0.9 && dominance > ORDINARY.alone;
    const isRegular = signals.regularity >= ORDINARY.regularity && (signals.richness >= 0.8 || isPaired);
    // A table under headers is data wherever it stands.
    const signs = isTable ? 0 : this.#articleSigns(block, story);
    const isExcused = dominance > ORDINARY.alone && signs <= EXCUSED_SIGNS;
    this.#top ??= score;
    const odds =
      ODDS.base +
      ODDS.size * Math.max(dominance > ORDINARY.alone ? -1 : -2, Math.min(1.5, Math.log(score / ORDINARY.score))) +
      ODDS.dominance * (dominance - ORDINARY.dominance) +
      ODDS.regularity * (signals.regularity - ORDINARY.regularity) +
      ODDS.place * Math.log(signals.place) +
      (signals.billing === BILLING.paged && signs <= 1 && !published ? ODDS.paged : 0) +
      (signs === 0 && titled && isRegular && signals.place === 1 && signals.billing >= BILLING.plain
        ? ODDS.evident
        : 0) +
      (isTable ? ODDS.headedTable : titled ? ODDS.titled : 0) +
      (ODDS.prose * Math.max(0, prose - ORDINARY.prose)) /
        (1 - ORDINARY.prose) /
        (titled || isTable || isRegular ? 3 : 1) +
      (isTable ? 0 : ODDS.sliver * Math.max(0, ORDINARY.sliver - dominance)) +
      (signals.richness < 0.6 && !titled && dominance < 0.8 ? ODDS.thin : 0) +
      (signals.substance < 1 ? ODDS.onlyLinks : 0) +
      (spans.length === 2 && !isTable ? ODDS.onlyTwo : 0) +
      (published ? ODDS.published : described ? ODDS.described : article ? ODDS.article : 0) +
      ODDS.sign * Math.max(0, signs - 1) * (isExcused ? 0.5 : 1) +
      (login && score < ORDINARY.score / 2 ? ODDS.login : 0) +
      ODDS.outscored * Math.log(this.#top / score);
    return { confidence: 1 / (1 + Math.exp(-odds)), dominance };
  }

  #articleSigns({ spans }: RankedBlock, story: number): number {
    const { published, described, article, slug, permalink, code, headline } = this.#claims;
    const heading = headline?.length ?? 0;
    const parent = spans[0]?.[0]?.parent;
    return [
      published || described || article,
      slug,
      permalink,
      code,
      heading >= HEADLINE,
      heading >= STORY.heading && story >= STORY.text,
      parent && isInTextBody(parent),
    ].filter(Boolean).length;
  }

  /**
   * The block's share of the page's text, the share of its own text that is in long paragraphs, and the length of the
   * paragraphs between the headline and the block.
   */
  #measure({ spans }: RankedBlock): { dominance: number; prose: number; story: number } {
    const { outline, page } = this.#ranking;
    const covered = new Uint8Array(page.document.elements.length);
    let text = 0;
    let proseInside = 0;
    let proseOutside = 0;
    for (const span of spans) {
      for (const { index, end } of elementsOf(span)) covered.fill(1, index, end);
      text += sum(span, (node) =>
        node.kind === "element" ? outline.text(node) || PICTURE * outline.images(node) : ownLength(node),
      );
      proseInside += sum(span, (node) => (ownLength(node) >= 2 * PARAGRAPH ? ownLength(node) : 0));
    }
    const parents = new Set(spans.map(([first]) => first?.parent));
    const start = covered.indexOf(1);
    const headline = this.#claims.headline?.element.index ?? start;
    let story = 0;
    for (const { element, length } of this.#paragraphs) {
      if (element.index > headline && element.index < start) story += length;
      if (covered[element.index]) proseInside += length;
      else if (!parents.has(element) && isCentralPlace(this.#ranking.placeOf(element))) proseOutside += length;
    }
    const rest = Math.max(0, outline.text(page.document.body) - text - proseOutside);
    return { dominance: text / (text + proseOutside + FURNITURE * rest || 1), prose: proseInside / (text || 1), story };
  }
}

function ownLength(node: Node): number {
  return node.kind === "text" ? node.text.trim().length : 0;
}

function isTitled({ trial: { fields } }: RankedBlock): boolean {
  const steady = fields.filter((field) => fillOf(field) >= 0.8 && variety(field.values) >= 0.7 && !field.list);
  const links = steady.filter(
    ({ source, values }) => source === "link" && variety(values.map((value) => value.split("#")[0])) >= 0.7,
  );
  const isShort = (values: string[]): boolean =>
    mean(values, ({ length }) => length) < 140 && share(values, ({ length }) => length < 250) > 0.9;
  return links.length > 0 && steady.some(({ source, values }) => source === "text" && isShort(values));
}
