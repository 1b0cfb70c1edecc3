import { imageOf, SILENT_TAGS } from "../../dom/content.ts";
import { marksOf } from "../../dom/marks.ts";
import type { Document, Element, Node } from "../../dom/tree.ts";
import { sum } from "../../model/statistics.ts";

/** A shape is a set of 256 bits, one for each kind of tag step in a subtree: a tagSet with its context. */
const SHAPE_WORDS = 8;
/** Beyond these lengths, a text counts for no less and no more. */
const SHORTEST_TEXT = 4;
const LONGEST_TEXT = 200;
/** They come and go with the words, so they say nothing of a record's shape. */
const EMPHASIS_TAGS: ReadonlySet<string> = new Set(["b", "i", "em", "strong", "mark", "u", "br", "sup", "sub"]);

const HEADING = /^(?:h[1-6]|caption)$/;

/** One text of the page. */
export interface Piece {
  text: string;
  /** The element around it. */
  element: Element;
  /** The `<a>` that it is in. */
  link: Element | undefined;
}

/** Totals for every element's subtree, by `Element.index`, from one pass over the page. */
export class Outline {
  readonly document: Document;
  /** Characters of text. */
  readonly #text: Uint32Array;
  readonly #linkText: Uint32Array;
  readonly #pieces: Uint32Array;
  readonly #images: Uint32Array;
  readonly #links: Uint32Array;
  readonly #mass: Float32Array;
  readonly #shapes: Int32Array;
  readonly #offsets: Uint32Array;
  readonly allPieces: Piece[] = [];
  readonly #firstPieces: Uint32Array;
  #textSoFar = 0;

  constructor(document: Document) {
    const { elements } = document;
    this.document = document;
    this.#text = new Uint32Array(elements.length);
    this.#linkText = new Uint32Array(elements.length);
    this.#pieces = new Uint32Array(elements.length);
    this.#images = new Uint32Array(elements.length);
    this.#links = new Uint32Array(elements.length);
    this.#mass = new Float32Array(elements.length);
    this.#shapes = new Int32Array(elements.length * SHAPE_WORDS);
    this.#offsets = new Uint32Array(elements.length);
    this.#firstPieces = new Uint32Array(elements.length);
    const hashes = new Map<string, number>();
    this.#measure(document.body, hashOf(document.body.tag, hashes), hashes);
  }

  text(element: Element): number {
    return this.#text[element.index] ?? 0;
  }

  /** How many characters of the page's text come before it. */
  offset(element: Element): number {
    return this.#offsets[element.index] ?? 0;
  }

  linkText(element: Element): number {
    return this.#linkText[element.index] ?? 0;
  }

  /** Where its texts start in `allPieces`. */
  firstPiece(element: Element): number {
    return this.#firstPieces[element.index] ?? 0;
  }

  /** The first texts in some nodes. */
  piecesIn(nodes: readonly Node[], limit: number): Piece[] {
    const pieces: Piece[] = [];
    for (const node of nodes) {
      if (node.kind === "element") {
        const first = this.firstPiece(node);
        pieces.push(...this.allPieces.slice(first, first + Math.min(this.pieces(node), limit - pieces.length)));
      } else if (node.parent && looseText(node) !== "" && pieces.length < limit) {
        pieces.push({ text: looseText(node), element: node.parent, link: undefined });
      }
    }
    return pieces;
  }

  /** How many texts it holds. */
  pieces(element: Element): number {
    return this.#pieces[element.index] ?? 0;
  }

  images(element: Element): number {
    return this.#images[element.index] ?? 0;
  }

  links(element: Element): number {
    return this.#links[element.index] ?? 0;
  }

  /** The sum of `textMass` over its texts. */
  mass(element: Element): number {
    return this.#mass[element.index] ?? 0;
  }

  textIn(nodes: readonly Node[]): number {
    return sum(nodes, (node) => (node.kind === "element" ? this.text(node) : looseText(node).length));
  }

  massIn(nodes: readonly Node[]): number {
    return sum(nodes, (node) => (node.kind === "element" ? this.mass(node) : textMass(looseText(node).length)));
  }

  hasContent(element: Element): boolean {
    return this.pieces(element) + this.images(element) + this.links(element) > 0;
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
      const ofA = this.#word(a, word);
      const ofB = this.#word(b, word);
      both += countBits(ofA & ofB);
      either += countBits(ofA | ofB);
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

  #addStep(element: Element, step: number): void {
    const bit = Math.imul(step, 0x9e3779b1) >>> 24;
    this.#shapes[element.index * SHAPE_WORDS + (bit >> 5)] = this.#word(element, bit >> 5) | (1 << (bit & 31));
  }

  /** `own` is the hash of its tag. */
  #measure(element: Element, own: number, hashes: Map<string, number>, around?: Element): void {
    const link = element.tag === "a" ? element : around;
    this.#offsets[element.index] = this.#textSoFar;
    this.#firstPieces[element.index] = this.allPieces.length;
    let text = 0;
    let linkText = 0;
    let pieces = 0;
    let mass = 0;
    let images = element.attributes.length > 0 && imageOf(element) !== undefined ? 1 : 0;
    let links = element.tag === "a" ? 1 : 0;
    for (const child of element.children) {
      if (child.kind === "text") {
        const trimmed = child.text.trim();
        const { length } = trimmed;
        if (length === 0) continue;
        this.allPieces.push({ text: trimmed, element, link });
        text += length;
        this.#textSoFar += length;
        pieces++;
        mass += textMass(length);
        if (!EMPHASIS_TAGS.has(element.tag)) this.#addStep(element, own);
      } else if (child.kind === "element" && !SILENT_TAGS.has(child.tag)) {
        const step = hashOf(child.tag, hashes);
        this.#measure(child, step, hashes, link);
        if (!this.hasContent(child)) continue;
        text += this.text(child);
        linkText += this.linkText(child);
        pieces += this.pieces(child);
        mass += this.mass(child);
        images += this.images(child);
        links += this.links(child);
        this.#addShape(element, child, own, step, hashes);
      }
    }
    this.#text[element.index] = text;
    this.#linkText[element.index] = element.tag === "a" ? text : linkText;
    this.#pieces[element.index] = pieces;
    this.#mass[element.index] = mass;
    this.#images[element.index] = images;
    this.#links[element.index] = links;
  }

  #addShape(element: Element, child: Element, own: number, step: number, hashes: Map<string, number>): void {
    const shapes = this.#shapes;
    const to = element.index * SHAPE_WORDS;
    const from = child.index * SHAPE_WORDS;
    for (let word = 0; word < SHAPE_WORDS; word++)
      shapes[to + word] = (shapes[to + word] ?? 0) | (shapes[from + word] ?? 0);
    const mark = marksOf(child)[0];
    if (mark) this.#addStep(element, hashOf(mark, hashes));
    if (mark || !EMPHASIS_TAGS.has(child.tag)) this.#addStep(element, Math.imul(own, 31) ^ step);
    else this.#addStep(element, own);
  }
}

function looseText(node: Node): string {
  return node.kind === "text" ? node.text.trim() : "";
}

export function isHeading({ element }: Piece): boolean {
  return HEADING.test(element.tag) || HEADING.test(element.parent?.tag ?? "");
}

/** How much a text tells. It grows slowly with length, so that many values outweigh one long paragraph. */
export function textMass(length: number): number {
  return length === 0 ? 0 : Math.sqrt(Math.min(Math.max(length, SHORTEST_TEXT), LONGEST_TEXT));
}

/** FNV-1a, blind to digits, which tell one record from another ("post-123"). */
function hashOf(name: string, known: Map<string, number>): number {
  let hash = known.get(name);
  if (hash === undefined) {
    hash = 0x811c9dc5;
    for (let n = 0; n < name.length; n++) {
      const code = name.charCodeAt(n);
      if (code < 48 || code > 57) hash = Math.imul(hash ^ code, 0x01000193);
    }
    known.set(name, hash);
  }
  return hash;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
