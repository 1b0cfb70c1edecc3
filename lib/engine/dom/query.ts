import { collect } from "../model/statistics.ts";
import { remembering } from "../text/remember.ts";
import type { Attribute, Document, Element, Node } from "./tree.ts";

/** Elements whose content a browser never lays out as text. */
export const UNRENDERED_TAGS: ReadonlySet<string> = new Set(
  "head script style noscript template iframe noembed noframes title datalist".split(" "),
);

/** Elements that separate the words on their two sides. */
export const BLOCK_TAGS: ReadonlySet<string> = new Set(
  `address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption figure
   footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol option p pre section summary table
   tbody td tfoot th thead tr ul`.split(/\s+/),
);

export const VOID_TAGS: ReadonlySet<string> = new Set(
  "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr".split(" "),
);

const IRREGULAR_SPACE = /[^\S ]| {2}/;

export function attribute(element: Element, name: string): string | undefined {
  const { attributes } = element;
  for (let n = 0; n < attributes.length; n++) {
    const candidate = attributes[n] as Attribute;
    if (candidate.name === name) return candidate.value;
  }
  return undefined;
}

export function classesOf(element: Element): string[] {
  return attribute(element, "class")?.match(/\S+/g) ?? [];
}

const countWords = remembering((text) => text.match(/\S+/g)?.length ?? 0);

export function countClasses(element: Element): number {
  return countWords(attribute(element, "class") ?? "");
}

export function childElements(element: Element): Element[] {
  return element.children.filter((child) => child.kind === "element");
}

export function descendants(document: Document, element: Element): Element[] {
  return document.elements.slice(element.index + 1, element.end);
}

/** The elements with one of some tags, in document order. */
export function withTag({ byTag }: Document, ...tags: string[]): readonly Element[] {
  const [first = [], ...rest] = collect(tags, (tag) => byTag.get(tag));
  return rest.length === 0 ? first : first.concat(...rest).sort((a, b) => a.index - b.index);
}

/** An element contains itself. */
export function contains(outer: Element, inner: Element): boolean {
  return inner.index >= outer.index && inner.index < outer.end;
}

/** The nearest match among an element and its ancestors. */
export function closest(element: Element | null, matches: (candidate: Element) => boolean): Element | undefined {
  for (let current = element; current; current = current.parent) if (matches(current)) return current;
  return undefined;
}

export function collapseSpace(text: string): string {
  const trimmed = text.trim();
  return trimmed.length > 2 && IRREGULAR_SPACE.test(trimmed) ? trimmed.replace(/\s\s+|[^\S ]/g, " ") : trimmed;
}

/** The text directly inside an element, untouched: the source of a script, a style or a title. */
export function ownText(element: Element): string {
  let text = "";
  for (const child of element.children) if (child.kind === "text") text += child.text;
  return text;
}

/** The text of a subtree on one line, without scripts and styles. */
export function textOf(node: Node): string {
  return collapseSpace(spacedText(node));
}

function spacedText(node: Node): string {
  if (node.kind === "text") return node.text;
  if (node.kind !== "element" || UNRENDERED_TAGS.has(node.tag)) return "";
  let text = "";
  for (const child of node.children) text += spacedText(child);
  return BLOCK_TAGS.has(node.tag) ? ` ${text} ` : text;
}
