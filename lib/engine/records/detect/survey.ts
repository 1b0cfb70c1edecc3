import { landmarksOf } from "../../dom/class-tokens.ts";
import { textIn } from "../../dom/content.ts";
import type { ParsedPage } from "../../dom/page.ts";
import { isCentralPlace, isMain, placeWeight } from "../../dom/place.ts";
import { contains, ownText } from "../../dom/query.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { findGridBlocks } from "../../grid/blocks.ts";
import { readPairs } from "../../grid/pairs.ts";
import { best, collect, flatten, groupBy, mean, sum } from "../../model/statistics.ts";
import { OTHER_WIDGET, PAGER_NAME } from "../../pagination/next-link.ts";
import { remembering } from "../../text/remember.ts";
import { spread } from "../../values/cells.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import { findTreeBlocks, type RecordBlock } from "./blocks.ts";
import { toRecordBlock } from "./grid-blocks.ts";
import { Outline } from "./outline.ts";

/** Where blocks come from. The benchmark switches each off in turn. */
export interface Finders {
  tree: boolean;
  grid: boolean;
}

/** In characters: the least in a paragraph and in a `<main>` that counts, and the most in a pager and a headline. */
const TEXT = { paragraph: 80, main: 200, pager: 300, headline: 300 } as const;
const MOST_PAGERS = 8;
const MOST_HEADINGS = 30;
/** An element with this share of the page wraps it, whatever its classes say. */
const WRAPPER_SHARE = 0.6;
const SAMPLE = { records: 60, elements: 3000 } as const;

const namesPager = remembering((token) => PAGER_NAME.test(token) && !OTHER_WIDGET.test(token));

/** What is worked out once for a page: its blocks, and the landmarks that they are judged by. */
export class Survey {
  readonly page: ParsedPage;
  readonly outline: Outline;
  readonly blocks: RecordBlock[];
  /** The texts at which the tpGrid starts a record, by the element around each. */
  readonly gridStarts = new Set<Element>();
  /** The nodes that some block joins with their siblings into one record. */
  readonly joined: ReadonlySet<Node>;
  readonly main: Element | undefined;
  /** The longest heading that the page's title repeats, or else its first `<h1>`. */
  readonly headline: Element | undefined;
  /** Where in the page's text its pagers start. */
  readonly pagers: number[];
  /** The characters of the page's own content: not its menus, sidebars and footer, nor its headline. */
  readonly content: number = 0;
  /** For each text of the page, how many characters before it are in paragraphs of the page's own content. */
  readonly #prose: number[] = [0];
  readonly #places = new Map<Element, number>();

  constructor(page: ParsedPage, finders: Finders = { tree: true, grid: true }) {
    const { elements } = page.document;
    const outline = new Outline(page.document);
    this.page = page;
    this.outline = outline;
    const mains = elements.filter((element) => outline.of(element).text > TEXT.main && isMain(element));
    this.main = mains.length === 1 ? mains[0] : undefined;
    this.headline = findHeadline(outline);
    this.pagers = findPagers(outline);
    for (const { text, element } of outline.pieces) {
      const isCentral = isCentralPlace(this.placeOf(element));
      const isProse = isCentral && text.length >= TEXT.paragraph;
      if (isCentral && !(this.headline && contains(this.headline, element))) this.content += text.length;
      this.#prose.push((this.#prose.at(-1) ?? 0) + (isProse ? text.length : 0));
    }
    this.blocks = finders.tree ? findTreeBlocks(outline) : [];
    this.joined = new Set(
      this.blocks.flatMap(({ spans, breaks }) => (breaks ? [] : flatten(spans.filter(({ length }) => length > 1)))),
    );
    if (finders.grid) this.#addGridBlocks();
  }

  /** How much like the page's own content an element and its ancestors say that it is, from 0 to 1. */
  placeOf(element: Element | null): number {
    const { outline, main } = this;
    const { body } = this.page.document;
    if (!element || element.depth <= body.depth) return 1;
    let place = this.#places.get(element);
    if (place === undefined) {
      const whole = main && contains(main, element) ? main : body;
      const isWrapper =
        (main !== undefined && contains(element, main)) ||
        (outline.of(element).mass > WRAPPER_SHARE * outline.of(whole).mass && element.tag !== "nav");
      place = Math.min(this.placeOf(element.parent), isWrapper ? 1 : this.ownPlace(element));
      this.#places.set(element, place);
    }
    return place;
  }

  ownPlace(element: Element): number {
    return placeWeight(element, this.outline.of(element).linkText > 0.4 * this.outline.of(element).text);
  }

  /** The characters in paragraphs of the page's own content, from the start of one element to the end of another. */
  proseIn(first: Element, last: Element): number {
    return (this.#prose[this.outline.after(last)] ?? 0) - (this.#prose[this.outline.of(first).firstPiece] ?? 0);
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

  #addGridBlocks(): void {
    const pairs = readPairs(this.page.document);
    const found = findGridBlocks(pairs);
    for (const passes of found) for (const { first } of passes) this.gridStarts.add(pairs[first]?.element as Element);
    const cuts = groupBy(this.blocks, ({ spans }) => spans[1]?.[0]);
    const isNew = ({ spans }: RecordBlock): boolean =>
      !spans.slice(0, 3).some(([first]) => cuts.get(first)?.some((known) => known.spans.length < 1.5 * spans.length));
    this.blocks.push(...collect(found, (passes) => toRecordBlock(passes, pairs)).filter(isNew));
  }
}

function findHeadline(outline: Outline): Element | undefined {
  const { elements } = outline.document;
  const plain = (text: string): string => text.toLowerCase().replace(/[\s!-/:-@\u2010-\u2027«»]+/g, "");
  const titleElement = elements.find(({ tag }) => tag === "title");
  const title = plain(titleElement ? ownText(titleElement).slice(0, 2 * TEXT.headline) : "");
  const headings = elements.filter((element) => /^h[1-3]$/.test(element.tag) && outline.of(element).text > 0);
  const repeated = headings.filter(
    (heading, n) =>
      (n < MOST_HEADINGS || heading.tag === "h1") &&
      outline.of(heading).text <= TEXT.headline &&
      title.includes(plain(textIn(heading))),
  );
  return best(repeated, (heading) => outline.of(heading).text) ?? headings.find(({ tag }) => tag === "h1");
}

function findPagers(outline: Outline): number[] {
  const pagers: Element[] = [];
  for (const element of outline.document.elements) {
    const text = outline.of(element).text;
    if (text === 0 || text > TEXT.pager || outline.of(element).links === 0) continue;
    if (element.index >= (pagers.at(-1)?.end ?? 0) && landmarksOf(element).some(namesPager)) pagers.push(element);
  }
  // Where records have pagers of their own, as long topics do, only the last can be the list's.
  const own = pagers.slice(pagers.length > MOST_PAGERS ? -1 : 0).map((pager) => outline.of(pager));
  // Of two alike, the first is above the list, where it follows the filters.
  return [...new Map(own.map(({ text, offset }) => [text, offset])).values()];
}
