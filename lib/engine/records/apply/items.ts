import { type ClassTokens, NO_TOKENS, TEXT_TAG, tokensOf } from "../../dom/class-tokens.ts";
import { findIn, hasWords, isShown, piecesOf, shownText, showsWords, textIn } from "../../dom/content.ts";
import { BLOCK_TAGS } from "../../dom/query.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { remembering } from "../../text/remember.ts";

const LONGEST_LABEL = 40;
const LEADING_LABEL = /^(\p{L}[\p{L}\p{M} .#/'’()-]{0,38}?) ?[:：](?!\/\/)\s*/u;
const CAPTION_TAGS: ReadonlySet<string> = new Set(["dt", "th", "label"]);
const TAG_CUES: ReadonlyMap<string, string> = new Map(
  "a img time button h1 h2 h3 h4 h5 h6".split(" ").map((tag) => [tag, `<${tag}>`]),
);
const CUE_LENGTH = 30;
const NUMERAL = /^\p{N}/u;
const CUE_WORD = /\p{N}[\p{N}.,]*|\p{L}[\p{L}\p{M}]*|[\p{Sc}%@#:/]/gu;

/** One child of an element as a template sees it: an element, or a run of text with its emphasis. */
export class Item {
  readonly tag: string;
  readonly tokens: ClassTokens;
  readonly element: Element | undefined;
  /** An element's children, or the run. */
  readonly nodes: Node[];
  readonly previous: Item | undefined;
  #text: string | undefined;
  #cues: ReadonlySet<string> | undefined;

  constructor(content: Element | Node[], previous?: Item) {
    const isRun = Array.isArray(content);
    this.element = isRun ? undefined : content;
    this.nodes = isRun ? content : content.children;
    this.tag = isRun ? TEXT_TAG : content.tag;
    this.tokens = isRun ? NO_TOKENS : tokensOf(content);
    this.previous = previous;
  }

  get text(): string {
    if (this.element) return textIn(this.element);
    this.#text ??= shownText(this.nodes);
    return this.#text;
  }

  /** The nodes to search for a link or an image. */
  get scope(): Node[] {
    return this.element ? [this.element] : this.nodes;
  }

  /** Whether it only names the value after it: "Price:", or a `<dt>`. */
  get isCaption(): boolean {
    const { text } = this;
    return text !== "" && text.length <= LONGEST_LABEL && (CAPTION_TAGS.has(this.tag) || isLabelWithColon(text));
  }

  /** The label that the markup plainly gives it: its own, its neighbour's or its first child's. */
  get statedLabel(): string | undefined {
    if (this.isCaption) return labelKey(this.text);
    if (this.previous?.isCaption) return labelKey(this.previous.text);
    const first = this.nodes.find((node) => node.kind === "element");
    const stated = first && CAPTION_TAGS.has(first.tag) ? textIn(first) : leadingLabel(this.text);
    return stated && stated.length <= LONGEST_LABEL ? labelKey(stated) : undefined;
  }

  /** The caption before it, or before the look-alikes that it follows: the "Tags:" of each tag. */
  get runLabel(): string | undefined {
    let { previous } = this;
    while (previous?.tag === this.tag && previous.tokens === this.tokens && !previous.isCaption)
      ({ previous } = previous);
    return previous?.isCaption ? labelKey(previous.text) : undefined;
  }

  /** Words that may be its label: "rooms" in "3 rooms", or either half of a pair of texts. */
  get impliedLabels(): string[] {
    if (this.text.length > 2 * LONGEST_LABEL) return [];
    const pieces = piecesOf(this.nodes, 4);
    if (pieces.length > (/\d/.test(this.text) ? 3 : 2)) return [];
    const parts = pieces.length > 1 ? [pieces[0] ?? "", pieces.at(-1) ?? ""].filter((piece) => !/\d/.test(piece)) : [];
    if (/\d/.test(this.text)) parts.push(this.text.replace(/[\d.,]+/g, " "));
    return parts.map(labelKey).filter((label) => label !== "" && label.length <= LONGEST_LABEL);
  }

  /** What it looks like, to tell it from siblings with the same markup. */
  get cues(): ReadonlySet<string> {
    if (this.element) this.element.cues ??= cuesOf(this);
    this.#cues ??= this.element?.cues ?? cuesOf(this);
    return this.#cues;
  }
}

function isLabelWithColon(text: string): boolean {
  return (text.endsWith(":") || text.endsWith("：")) && /^\P{N}{2,}$/u.test(text);
}

function cuesOf({ text, nodes }: Item): Set<string> {
  const cues = new Set<string>();
  const head = cueWords(text.slice(0, CUE_LENGTH));
  const tail = text.length <= CUE_LENGTH ? head : cueWords(text.slice(-CUE_LENGTH));
  for (const word of [head[0], head[1], tail.at(-2), tail.at(-1)]) {
    if (word) cues.add(NUMERAL.test(word) ? "0" : word);
  }
  cues.add(text === "" ? "(empty)" : text.length > 60 ? "(long)" : /\d/.test(text) ? "(digits)" : "(words)");
  for (const node of nodes) {
    if (node.kind === "element") cues.add(`<${node.tag}${tokensOf(node)[0] ?? ""}>`);
  }
  findIn(nodes, ({ tag }) => {
    const cue = TAG_CUES.get(tag);
    if (cue) cues.add(cue);
  });
  return cues;
}

function cueWords(text: string): string[] {
  return text.toLowerCase().match(CUE_WORD) ?? [];
}

/** The "Price" of "Price: 12". */
export function leadingLabel(text: string): string | undefined {
  return text.includes(":") || text.includes("：") ? LEADING_LABEL.exec(text)?.[1] : undefined;
}

export function withoutLeadingLabel(text: string, label: string): string {
  const match = LEADING_LABEL.exec(text);
  return match && labelKey(match[1] ?? "") === labelKey(label) ? text.slice(match[0].length) : text;
}

/** The same for "Authors:" and "author". */
export const labelKey = remembering((text) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\p{Sc}%]+/gu, " ")
    .trim()
    .replace(/(?<=\p{L}{3})s$/u, ""),
);

/** Whether an element can be part of a line of text. One that holds a picture or a block cannot. */
export function isInline({ tag, children }: Element): boolean {
  return (
    !BLOCK_TAGS.has(tag) &&
    tag !== "img" &&
    children.every((child) => child.kind !== "element" || child.tag === "br" || isInline(child))
  );
}

/**
 * Cuts siblings into items. An element that `flows` is part of the text around it, as a highlighted word is.
 * A record's own elements count even when `hidden`, as on a tab that is not yet open.
 */
export function itemsOf(nodes: readonly Node[], flows?: (element: Element) => boolean, hidden = false): Item[] {
  const items: Item[] = [];
  let run: Node[] | undefined;
  let worded = false;
  let last: Item | undefined;
  for (const node of nodes) {
    if (node.kind === "text") {
      if (!run && node.text.trim() === "") continue;
      run ??= [];
      run.push(node);
      worded ||= hasWords(node.text);
    } else if (node.kind !== "element" || !(isShown(node) || (hidden && node === nodes[0]))) continue;
    else if (flows?.(node)) {
      run ??= [];
      run.push(node);
      worded ||= showsWords(node.children);
    } else {
      if (run && worded) last = append(items, new Item(run, last));
      if (node.tag !== "br") last = append(items, new Item(node, last));
      run = undefined;
      worded = false;
    }
  }
  if (run && worded) items.push(new Item(run, last));
  return items;
}

function append(items: Item[], item: Item): Item {
  items.push(item);
  return item;
}
