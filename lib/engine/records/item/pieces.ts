// A page as the run of its texts, cut into lines as a browser would.
import { hasWords, isHidden, isShown, SILENT_TAGS, shownText, textIn } from "../../dom/content.ts";
import { BLOCK_TAGS, collapseSpace, contains } from "../../dom/query.ts";
import { raisedAs } from "../../dom/raised.ts";
import type { Document, Element, Node } from "../../dom/tree.ts";

export interface Piece {
  text: string;
  /** The element around it. */
  element: Element;
  /** Pieces of one line have the same number. */
  line: number;
  /** Whether white space stands before it. */
  spaced: boolean;
  /** In a closed tab or a template, which a reader sees only after a click, if ever. */
  hidden: boolean;
}

export interface Flow {
  pieces: Piece[];
  /** By element index: its first piece, and the one after its last. */
  starts: Int32Array;
  ends: Int32Array;
}

/** Style sheets set such neighbours apart: "Red" and "Large", "Pages" and "48", or "4.9" and "12 reviews". */
const WORD_BREAK = /^(?:[\p{Ll}\d:][\p{Lu}]|[\p{L}:][\d\p{Sc}]|\d[\d(]|:\p{L})/u;

/** A hidden span with more text than this is the rest of a description, behind "Read more". */
const FOLDED = 60;

export function readFlow({ body, elements }: Document): Flow {
  const pieces: Piece[] = [];
  const [starts, ends] = [new Int32Array(elements.length), new Int32Array(elements.length)];
  let [line, spaced] = [0, false];

  const add = (written: string, element: Element, hidden: boolean): void => {
    const text = collapseSpace(written.replace(/[\u200b\u200e\u200f]/g, ""));
    if (text !== "") pieces.push({ text, element, line, spaced: spaced || /^\s/.test(written), hidden });
    spaced = text === "" ? spaced || written !== "" : /\s$/.test(written);
  };
  const visit = (element: Element, inHidden: boolean): void => {
    starts[element.index] = pieces.length;
    const hidden = inHidden || (element !== body && isHidden(element));
    const isBlock = BLOCK_TAGS.has(element.tag);
    const isPanel = !SILENT_TAGS.has(element.tag) && (isBlock || (hidden && textIn(element).length > FOLDED));
    if (isBlock) line++;
    if (!isShown(element) && !isPanel) {
      starts.fill(pieces.length, element.index, element.end);
      ends.fill(pieces.length, element.index, element.end);
    } else if (hasRaised(element.children)) add(shownText(element.children), element, hidden);
    else
      for (const node of element.children) {
        if (node.kind === "text") add(node.text, element, hidden);
        else if (node.kind === "element") visit(node, hidden);
      }
    if (isBlock) line++;
    ends[element.index] = pieces.length;
  };
  visit(body, false);
  return { pieces, starts, ends };
}

/** Raised cents and powers belong to the number before them, so a short run with one is a single piece. */
function hasRaised(nodes: readonly Node[]): boolean {
  const isRaised = (node: Node): boolean => node.kind === "element" && isShown(node) && Boolean(raisedAs(node));
  return nodes.length <= 6 && nodes.some(isRaised) && shownText(nodes).length <= 32;
}

/** The text of some pieces on one line. Hidden ones count only among their like. */
export function joinPieces(pieces: readonly Piece[], from: number, to: number): string {
  const run = pieces.slice(from, to);
  const seen = run.every(({ hidden }) => hidden) ? run : run.filter(({ hidden }) => !hidden);
  return seen.reduce((text, piece, n) => {
    const isApart =
      piece.spaced ||
      piece.line !== seen[n - 1]?.line ||
      WORD_BREAK.test(`${seen[n - 1]?.text.at(-1)}${piece.text[0]}`);
    return text + (isApart && n > 0 ? " " : "") + piece.text;
  }, "");
}

/** The innermost element around some pieces. */
export function holderOf(pieces: readonly Piece[], from: number, to: number): Element {
  return commonAncestor((pieces[from] as Piece).element, (pieces[to - 1] as Piece).element);
}

export function commonAncestor(a: Element, b: Element): Element {
  let holder = a;
  while (holder.parent && !contains(holder, b)) holder = holder.parent;
  return holder;
}

/** Where the line of a piece ends. */
export function lineEnd(pieces: readonly Piece[], at: number): number {
  let end = at + 1;
  while (end < pieces.length && pieces[end]?.line === pieces[at]?.line) end++;
  return end;
}

/** The nearest piece with words before a place, or with a `step` of 1, from it on. */
export function neighbour(pieces: readonly Piece[], at: number, step: 1 | -1): Piece | undefined {
  const first = step < 0 ? at - 1 : at;
  return [pieces[first], pieces[first + step]].find((piece) => piece && hasWords(piece.text));
}
