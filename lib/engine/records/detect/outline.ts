import { tokensOf } from "../../dom/class-tokens.ts";
import { imageOf, SILENT_TAGS } from "../../dom/content.ts";
import type { Document, Element, Node } from "../../dom/tree.ts";
import { remembering } from "../../text/remember.ts";

/** One text of the page. */
export interface Piece {
  text: string;
  /** The element around it. */
  element: Element;
  /** The `<a>` that it is in. */
  link: Element | undefined;
}

/** What an element's subtree holds. */
interface Totals {
  /** How many of the page's texts, and of their characters, come before it. */
  firstPiece: number;
  offset: number;
  pieces: number;
  text: number;
  linkText: number;
  /** The sum of `textMass` over its texts. */
  mass: number;
  images: number;
  links: number;
}

const NOTHING: Readonly<Totals> = {
  firstPiece: 0,
  offset: 0,
  pieces: 0,
  text: 0,
  linkText: 0,
  mass: 0,
  images: 0,
  links: 0,
};
/** A shape is a set of 256 bits, one for each kind of tag step in a subtree: a tagSet with its context. */
const SHAPE_WORDS = 8;
/** Beyond these lengths, a text counts for no less and no more. */
const TEXT = { shortest: 4, longest: 200 } as const;
/** They come and go with the words, so they say nothing of a record's shape. */
const EMPHASIS_TAGS: ReadonlySet<string> = new Set(["b", "i", "em", "strong", "mark", "u", "br", "sup", "sub"]);
const HEADING = /^(?:h[1-6]|caption)$/;

/** The page's texts, and the totals and the shape of every element's subtree, from one pass. */
export class Outline {
  readonly document: Document;
  readonly pieces: Piece[] = [];
  readonly #totals: Totals[];
  readonly #shapes: Int32Array;

  constructor(document: Document) {
    this.document = document;
    this.#totals = new Array(document.elements.length).fill(NOTHING);
    this.#shapes = new Int32Array(document.elements.length * SHAPE_WORDS);
    this.#measure(document.body, 0, undefined);
  }

  of(element: Element): Readonly<Totals> {
    return this.#totals[element.index] ?? NOTHING;
  }

  /** How many of the page's texts come before an element's end. */
  after(element: Element): number {
    return this.of(element).firstPiece + this.of(element).pieces;
  }

  hasContent(element: Element): boolean {
    const { pieces, images, links } = this.of(element);
    return pieces + images + links > 0;
  }

  /** The first texts in some nodes. */
  piecesIn(nodes: readonly Node[], limit: number): Piece[] {
    const found: Piece[] = [];
    for (const node of nodes) {
      if (node.kind === "element") {
        const { firstPiece, pieces } = this.of(node);
        found.push(...this.pieces.slice(firstPiece, firstPiece + Math.min(pieces, limit - found.length)));
      } else if (node.kind === "text" && node.parent && node.text.trim() !== "" && found.length < limit) {
        found.push({ text: node.text.trim(), element: node.parent, link: undefined });
      }
    }
    return found;
  }

  /** How many kinds of step its subtree has. */
  complexity(element: Element): number {
    let bits = 0;
    for (let word = 0; word < SHAPE_WORDS; word++) bits += countBits(this.#word(element, word));
    return bits;
  }

  /** The share of two subtrees' steps that both have. */
  likeness(a: Element, b: Element): number {
    let both = 0;
    let either = 0;
    for (let word = 0; word < SHAPE_WORDS; word++) {
      both += countBits(this.#word(a, word) & this.#word(b, word));
      either += countBits(this.#word(a, word) | this.#word(b, word));
    }
    return either === 0 ? 1 : both / either;
  }

  /** Equal for subtrees of one shape. */
  shapeKey(element: Element): number {
    let key = 0;
    for (let word = 0; word < SHAPE_WORDS; word++) key = (Math.imul(key, 0x01000193) + this.#word(element, word)) | 0;
    return key;
  }

  #word(element: Element, word: number): number {
    return this.#shapes[element.index * SHAPE_WORDS + word] ?? 0;
  }

  #addBits(element: Element, word: number, bits: number): void {
    this.#shapes[element.index * SHAPE_WORDS + word] = this.#word(element, word) | bits;
  }

  #addStep(element: Element, step: number): void {
    const bit = Math.imul(step, 0x9e3779b1) >>> 24;
    this.#addBits(element, bit >> 5, 1 << (bit & 31));
  }

  #measure(element: Element, offset: number, around: Element | undefined): Totals {
    const link = element.tag === "a" ? element : around;
    const images = Number(element.attributes.length > 0 && imageOf(element) !== undefined);
    const links = Number(link === element);
    const totals = { firstPiece: this.pieces.length, offset, pieces: 0, text: 0, linkText: 0, mass: 0, images, links };
    const own = hashOf(element.tag);
    this.#totals[element.index] = totals;
    for (const child of element.children) {
      const text = child.kind === "text" ? child.text.trim() : "";
      if (text !== "") {
        this.pieces.push({ text, element, link });
        totals.text += text.length;
        totals.mass += textMass(text.length);
        if (!EMPHASIS_TAGS.has(element.tag)) this.#addStep(element, own);
      } else if (child.kind === "element" && !SILENT_TAGS.has(child.tag)) {
        const inner = this.#measure(child, offset + totals.text, link);
        totals.text += inner.text;
        totals.linkText += inner.linkText;
        totals.mass += inner.mass;
        totals.images += inner.images;
        totals.links += inner.links;
        if (this.hasContent(child)) this.#addShape(element, child, own);
      }
    }
    totals.pieces = this.pieces.length - totals.firstPiece;
    if (link === element) totals.linkText = totals.text;
    return totals;
  }

  #addShape(element: Element, child: Element, own: number): void {
    for (let word = 0; word < SHAPE_WORDS; word++) this.#addBits(element, word, this.#word(child, word));
    const token = tokensOf(child)[0];
    if (token) this.#addStep(element, hashOf(token));
    this.#addStep(element, token || !EMPHASIS_TAGS.has(child.tag) ? Math.imul(own, 31) ^ hashOf(child.tag) : own);
  }
}

export function isHeading({ element }: Piece): boolean {
  return HEADING.test(element.tag) || HEADING.test(element.parent?.tag ?? "");
}

/** How much a text tells. It grows slowly with length, so that many values outweigh one long paragraph. */
export function textMass(length: number): number {
  return Math.sqrt(Math.min(Math.max(length, TEXT.shortest), TEXT.longest));
}

/** FNV-1a, blind to digits, which tell one record from another ("post-123"). */
const hashOf = remembering((name) =>
  [...name.replace(/\d/g, "")].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 0x01000193), 0x811c9dc5),
);

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
