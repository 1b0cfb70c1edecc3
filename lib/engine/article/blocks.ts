import { attribute, BLOCK_TAGS, closest, collapseSpace, contains, UNRENDERED_TAGS } from "../dom/query.ts";
import type { Document, Element } from "../dom/tree.ts";
import { HINT } from "./hints.ts";
import { isLineNumbering } from "./line-numbers.ts";
import { Notation, type Phrase } from "./notation.ts";
import { countWords } from "./words.ts";

/** A run of inline content: what a browser lays out as one paragraph. */
export interface Block {
  /** Position among the page's blocks. */
  readonly index: number;
  /** The block-level element around it. */
  readonly box: Element;
  /** The smallest element around all of its text. */
  readonly element: Element;
  /** Text nodes, `<br>` and `<img>`. */
  readonly leaves: readonly Leaf[];
  /** On one line. Empty where the block shows only images. */
  readonly text: string;
  readonly words: number;
  readonly linkWords: number;
}

export type Leaf = Phrase | Element;

const WITHOUT_PROSE = new Set("svg select textarea video audio canvas object map rt rp annotation".split(" "));
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const PERMALINK_SIGN = /^\s*(?:[#¶§🔗\u200b]|↩\p{M}?)\s*$/u;

/** A hidden element with this share of the page's elements is the page itself, waiting for a script to show it. */
const VEILED_PAGE_SHARE = 0.3;

/** Cuts the visible content of a page into blocks. */
export function readBlocks(document: Document, hints: Int32Array): Block[] {
  const blocks: Block[] = [];
  const notation = new Notation(document);
  let leaves: Leaf[] = [];
  let linkWords = 0;
  let afterBreak = false;

  const close = (box: Element): void => {
    if (leaves.length === 0) return;
    const block = makeBlock(blocks.length, box, leaves, linkWords);
    if (block) blocks.push(block);
    leaves = [];
    linkWords = 0;
    afterBreak = false;
  };

  const addText = (text: Phrase, inLink: boolean, box: Element): void => {
    const blank = !/\S/.test(text.text);
    if (blank && leaves.length === 0 && box.tag !== "pre") return;
    if (inLink && PERMALINK_SIGN.test(text.text)) return;
    leaves.push(text);
    afterBreak &&= blank;
    if (inLink) linkWords += countWords(text.text);
  };

  const addPhrases = (phrases: Phrase[], inLink: boolean, box: Element, isApart = false): void => {
    if (isApart) close(box);
    for (const phrase of phrases) addText(phrase, inLink, box);
    if (isApart) close(box);
  };

  const addBreak = (element: Element, box: Element): void => {
    if (afterBreak && box.tag !== "pre") close(box);
    else if (leaves.length > 0) {
      leaves.push(element);
      afterBreak = true;
    }
  };

  const visit = (element: Element, box: Element, inLink: boolean): void => {
    const { tag } = element;
    if (WITHOUT_PROSE.has(tag) || isHidden(element, document, hints)) return;
    const phrases = notation.ofElement(element);
    if (phrases) addPhrases(phrases, inLink, box, BLOCK_TAGS.has(tag));
    else if (UNRENDERED_TAGS.has(tag) || isLineNumbering(element, box.tag === "pre")) return;
    else if (tag === "br") addBreak(element, box);
    else if (tag === "img") leaves.push(element);
    else if (!BLOCK_TAGS.has(tag)) visitChildren(element, box, inLink || (tag === "a" && isLink(element)));
    else if (box.tag === "pre") {
      if (!afterBreak) addBreak(element, box);
      visitChildren(element, box, inLink);
    } else {
      close(box);
      visitChildren(element, element, inLink);
      close(element);
    }
  };

  const visitChildren = (element: Element, box: Element, inLink: boolean): void => {
    for (const child of element.children) {
      if (child.kind === "text") addPhrases(box.tag === "pre" ? [child] : notation.ofText(child), inLink, box);
      else if (child.kind === "element") visit(child, box, inLink);
    }
  };

  visitChildren(document.body, document.body, false);
  close(document.body);
  return blocks;
}

/** The text of a block with its line breaks; in `<pre>`, with all of its white space. */
export function linesOf(block: Block): string {
  if (block.box.tag === "pre") return joinLeaves(block.leaves, "\n").replace(/^\n+/, "").trimEnd();

  // The parser leaves no NUL in text, so it can stand for a break while spaces collapse.
  return joinLeaves(block.leaves, "\0").split("\0").map(collapseSpace).filter(Boolean).join("\n");
}

/** 1 to 6 for a heading, else 0. */
export function headingLevel({ tag }: Element): number {
  return tag.length === 2 && tag[0] === "h" ? Number(tag[1]) || 0 : 0;
}

function commonAncestor(one: Element, other: Element): Element {
  return closest(one, (candidate) => contains(candidate, other)) ?? one;
}

function joinLeaves(leaves: readonly Leaf[], lineBreak: string): string {
  let text = "";
  for (const leaf of leaves) text += leaf.kind === "text" ? leaf.text : leaf.tag === "img" ? "" : lineBreak;
  return text;
}

function makeBlock(index: number, box: Element, leaves: Leaf[], linkWords: number): Block | undefined {
  const text = collapseSpace(joinLeaves(leaves, " "));
  const shows = (leaf: Leaf): boolean => (leaf.kind === "text" ? /\S/.test(leaf.text) : !text && leaf.tag === "img");
  const first = leaves.find(shows)?.parent;
  if (!first) return undefined;
  const element = commonAncestor(first, leaves.findLast(shows)?.parent ?? first);
  const words = countWords(text);
  return { index, box, element, leaves, text, words, linkWords: Math.min(words, linkWords) };
}

function isLink(anchor: Element): boolean {
  return attribute(anchor, "href") !== undefined;
}

/** Closed tabs, accordions and comment sections are one click from view, so they do not count as hidden. */
function isHidden(element: Element, document: Document, hints: Int32Array): boolean {
  const hidden = element.attributes.some(
    ({ name, value }) =>
      (name === "hidden" && value !== "until-found") || (name === "style" && HIDING_STYLE.test(value)),
  );
  if (!hidden) return false;
  const size = element.end - element.index;
  const around = (hints[element.index] ?? 0) | (hints[element.parent?.index ?? 0] ?? 0);
  if (size === 1) return !(around & HINT.panel);
  const streamed = /^S:/.test(attribute(element, "id") ?? ""); // React sends late content hidden, then moves it in.
  const isPage = size > VEILED_PAGE_SHARE * (document.body.end - document.body.index);
  return !(around & (HINT.panel | HINT.comment) || streamed || isPage);
}
