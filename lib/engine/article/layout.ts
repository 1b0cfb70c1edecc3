import type { ParsedPage } from "../dom/page.ts";
import { attribute } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { type Block, headingLevel, readBlocks } from "./blocks.ts";
import { hintsWithoutId, readHints } from "./hints.ts";

/** A measure summed over the blocks inside an element, in constant time. */
export type Total = (element: Element) => number;

/** A block needs this many words outside links to count as prose. */
const PROSE_WORDS = 10;

/** The words of a block that are running text rather than labels and links. */
export function proseOf({ words, linkWords }: Block): number {
  const plain = words - linkWords;
  return plain >= PROSE_WORDS && plain > linkWords ? plain : 0;
}

/** A page as a sequence of text blocks, with each element's stretch of them. */
export class Layout {
  readonly page: ParsedPage;
  readonly blocks: readonly Block[];
  /** The elements that hold a block, in page order. */
  readonly holders: readonly Element[];
  readonly words: Total;
  readonly linkWords: Total;
  readonly prose: Total;
  readonly #hints: Int32Array;
  readonly #starts: Int32Array;
  readonly #ends: Int32Array;

  constructor(page: ParsedPage) {
    const { elements } = page.document;
    this.page = page;
    this.#hints = readHints(elements);
    this.blocks = readBlocks(page.document, this.#hints);
    this.#starts = new Int32Array(elements.length);
    this.#ends = new Int32Array(elements.length);
    for (const block of this.blocks) this.#cover(block.element, block.index, block.index + 1);
    for (const element of elements.toReversed()) {
      if (element.parent && this.end(element) > 0) this.#cover(element.parent, this.start(element), this.end(element));
    }
    this.holders = elements.filter((element) => this.end(element) > 0);
    for (const element of this.holders) {
      if (this.hints(element) !== 0 && this.#isTopic(element)) this.#hints[element.index] = hintsWithoutId(element);
    }
    this.words = this.total((block) => block.words);
    this.linkWords = this.total((block) => block.linkWords);
    this.prose = this.total(proseOf);
  }

  get body(): Element {
    return this.page.document.body;
  }

  hints(element: Element): number {
    return this.#hints[element.index] ?? 0;
  }

  /** The index of an element's first block. */
  start(element: Element): number {
    return this.#starts[element.index] ?? 0;
  }

  /** One past the index of an element's last block; 0 where it has none. */
  end(element: Element): number {
    return this.#ends[element.index] ?? 0;
  }

  /** How many blocks an element holds. */
  size(element: Element): number {
    return this.end(element) - this.start(element);
  }

  blocksIn(element: Element): Block[] {
    return this.blocks.slice(this.start(element), this.end(element));
  }

  total(measure: (block: Block) => number): Total {
    const before = this.running(measure);
    return (element) => before(this.end(element)) - before(this.start(element));
  }

  /** A measure summed over the blocks before an index. */
  running(measure: (block: Block) => number): (index: number) => number {
    const { length } = this.blocks;
    const before = new Float64Array(length + 1);
    for (const block of this.blocks) before[block.index + 1] = (before[block.index] ?? 0) + measure(block);
    return (index) => before[Math.max(0, Math.min(index, length))] ?? 0;
  }

  /** For each element, its own bits together with those of all its ancestors. */
  inherit(bitsOf: (element: Element) => number): (element: Element) => number {
    const bits = new Int32Array(this.#hints.length);
    for (const element of this.holders) bits[element.index] = bitsOf(element) | (bits[element.parent?.index ?? 0] ?? 0);
    return (element) => bits[element.index] ?? 0;
  }

  /** A test for being one of these elements, or inside one. */
  within(roots: Iterable<Element>): (element: Element) => boolean {
    const marked = new Set(roots);
    if (marked.size === 0) return () => false;
    const inside = this.inherit((element) => Number(marked.has(element)));
    return (element) => inside(element) > 0;
  }

  /** Whether an element's id was made from its heading, and so names a topic, such as "cookies", rather than a job. */
  #isTopic(element: Element): boolean {
    const heading = this.blocks[this.start(element)];
    if (!heading || !headingLevel(heading.box)) return false;
    const slug = attribute(element, "id")?.replace(/[-_]/g, " ").toLowerCase();
    return slug?.endsWith(heading.text.toLowerCase()) === true;
  }

  #cover(element: Element, start: number, end: number): void {
    this.#starts[element.index] = this.end(element) === 0 ? start : Math.min(this.start(element), start);
    this.#ends[element.index] = Math.max(this.end(element), end);
  }
}
