import { remembering } from "../text/remember.ts";
import { parseHtml } from "./parse.ts";
import { attribute, BLOCK_TAGS, collapseSpace, ownText, UNRENDERED_TAGS } from "./query.ts";
import { raisedAs, toSuperscript } from "./raised.ts";
import type { Element, Node } from "./tree.ts";

/** What a reader does not take for the page's words: code, drawings and the insides of form controls. */
export const SILENT_TAGS: ReadonlySet<string> = new Set([
  ...UNRENDERED_TAGS,
  ..."svg select textarea input object video audio canvas map meta link source wbr".split(" "),
]);
export const HEADING_TAG = /^h[1-6]$/;

const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const UNSEEN_CLASS =
  /(?:^|\s)(?:(?:[\w-]{1,40}[-_])?(?:sr-only|sr-text|assistive-text|visually-?hidden|offscreen)|screen-?reader(?:-text|-only)?|element-invisible|material-(?:icons|symbols)[\w-]*)(?:\s|$)/i;
const HIDING_CLASS = /(?:^|\s)(?:hidden|d-none)(?:\s|$)/;
const SHOWING_CLASS = /:(?:block|flex|inline|grid|table)|\bd-(?:sm|md|lg|xl)-/;
const LAZY_SOURCES = ["data-src", "data-lazy-src", "data-original", "data-lazy", "data-echo", "data-url", "data-img"];
const PLACEHOLDER_IMAGE =
  /(?:blank|spacer|pixel|placeholder|loading|loader|lazy|transparent|spinner|empty|gr[ae]y|dummy|clear|1x1)[^/]{0,30}$/i;
const BACKGROUND_IMAGE = /background(?:-image)?\s*:[^;(]{0,60}url\(\s*["']?([^"')]+)/i;
const DEAD_LINK = /^\s*(?:javascript:|#!?\s*$|$)/i;
const LINK_ATTRIBUTE = /^data-(?:(?:row|detail|target)-)?(?:href|url|link|permalink)$/;
const ADDRESS = /^(?:https?:\/\/|\.{0,2}\/|\?|[\w-]+(?:\/|\.[a-z]{3,4}\b))\S*$/i;
const NAVIGATION =
  /(?:location(?:\.href)?\s*=|\b(?:assign|replace|open|go|nav|redirect|visit)\w{0,20}\()\s*(["'`])([^"'`]+)\1(?!\s*\+)/i;
const LONGEST_NAME = 200;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

const hides = remembering(
  (classes) => UNSEEN_CLASS.test(classes) || (HIDING_CLASS.test(classes) && !SHOWING_CLASS.test(classes)),
);

export function isHidden(element: Element): boolean {
  for (const { name, value } of element.attributes) {
    if (name === "hidden" || (name === "style" && HIDING_STYLE.test(value))) return true;
    if (name === "class" && hides(value)) return true;
  }
  return false;
}

/** Whether a reader takes it for part of the text: it is not code, not hidden, and not the mark of a footnote. */
export function isShown(element: Element): boolean {
  element.isShown ??= !SILENT_TAGS.has(element.tag) && !isHidden(element) && raisedAs(element) !== "note";
  return element.isShown;
}

/** The text that a reader sees in some nodes, on one line. */
export function shownText(nodes: readonly Node[]): string {
  return collapseSpace(appendText("", nodes));
}

/** The text that a reader sees inside an element. */
export function textIn(element: Element): string {
  element.shownText ??= shownText(element.children);
  return element.shownText;
}

function appendText(before: string, nodes: readonly Node[]): string {
  let text = before;
  for (const node of nodes) {
    if (node.kind === "text") text += node.text;
    else if (node.kind !== "element" || !isShown(node)) continue;
    else if (BLOCK_TAGS.has(node.tag) && (node.children.length > 1 || !raisedAs(node)))
      text = `${appendText(`${text} `, node.children)} `;
    else text = appendInline(text, node);
  }
  return text;
}

function appendInline(text: string, element: Element): string {
  const raised = raisedAs(element);
  if (!raised) return appendText(text, element.children);
  const [before, digits] = [text.trimEnd(), shownText(element.children)];
  if (raised === "power") return before + toSuperscript(digits);
  // Shops set "$11.99" as 11 with a raised 99, and "11,99 €" as 11€ with a raised 99.
  const [, amount, sign = ""] = /(\d[\d.,]*)( ?\p{Sc})?$/u.exec(before.slice(-16)) ?? [];
  if (!amount) return BLOCK_TAGS.has(element.tag) ? `${text} ${digits} ` : text + digits;
  const mark = /[.,]$/.test(amount) ? "" : amount.includes(".") || sign ? "," : ".";
  return before.slice(0, before.length - sign.length) + mark + digits + sign;
}

/** The first result of `read` among some nodes and their shown descendants. */
export function findIn<T>(nodes: readonly Node[], read: (element: Element) => T | undefined): T | undefined {
  for (const node of nodes) {
    if (node.kind !== "element" || SILENT_TAGS.has(node.tag)) continue;
    const found = read(node) ?? findIn(node.children, read);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Where an element leads, as written. */
export function linkOf(element: Element): string | undefined {
  const href = element.tag === "a" ? attribute(element, "href") : undefined;
  if (href === undefined || DEAD_LINK.test(href)) return undefined;
  return href.includes("#") && [element, element.parent].some((mark) => mark && raisedAs(mark)) ? undefined : href;
}

/** The folder or script that the first link in some nodes leads into. */
export function folderOf(nodes: readonly Node[]): string | undefined {
  const link = findIn(nodes, linkOf);
  return link && withoutLastPart(link);
}

/** An address up to its last "/" or "=". */
export function withoutLastPart(address: string): string {
  const link = address.replace(/\/$/, "");
  return link.slice(0, Math.max(link.lastIndexOf("/") + 1, link.lastIndexOf("=") + 1, link.length - LONGEST_NAME));
}

/** Where a script takes a click on an element that is no link, such as a table's row. */
export function scriptedLinkOf(element: Element): string | undefined {
  for (const { name, value } of element.tag === "img" ? [] : element.attributes) {
    if (LINK_ATTRIBUTE.test(name) && ADDRESS.test(value)) return value;
    const address = name === "onclick" || name === "href" ? NAVIGATION.exec(value.slice(0, 2000))?.[2] : undefined;
    if (address && ADDRESS.test(address)) return address;
  }
  return undefined;
}

/** The picture that an element shows, as written: `src`, or the lazy-loading address where that is a placeholder. */
export function imageOf(element: Element): string | undefined {
  if (element.tag !== "img" && element.tag !== "amp-img")
    return backgroundOf(element) ?? (holdsOnlyFallback(element) ? fallbackOf(element) : undefined);
  const source = attribute(element, "src")?.trim() ?? "";
  const lazy = lazySourceOf(element);
  if (/^data:|^about:|^#?$/.test(source)) return lazy ?? firstOfSourceSet(element) ?? fallbackOf(element);
  if (lazy) return PLACEHOLDER_IMAGE.test(source) || looksLikeStandIn(source, lazy) ? lazy : source;
  if (!PLACEHOLDER_IMAGE.test(source)) return source;
  return (attribute(element, "data-srcset") ? firstOfSourceSet(element) : fallbackOf(element)) ?? source;
}

/** The picture in a `<noscript>` beside a placeholder, or in an element that has no other. */
function fallbackOf(element: Element): string | undefined {
  const near = element.tag === "img" ? (element.parent?.children ?? []) : element.children;
  const at = Math.max(0, near.indexOf(element));
  for (const node of [...near.slice(at, at + 3), ...near.slice(Math.max(0, at - 2), at)]) {
    if (node.kind !== "element" || node.tag !== "noscript" || !ownText(node).includes("<img")) continue;
    const image = parseHtml(ownText(node).slice(0, 4000)).elements.find(({ tag }) => tag === "img");
    return image && attribute(image, "src");
  }
  return undefined;
}

function holdsOnlyFallback({ children }: Element): boolean {
  const isFallback = (node: Node): boolean => node.kind === "element" && node.tag === "noscript";
  return children.some(isFallback) && !findIn(children, ({ tag }) => tag === "img" || undefined);
}

function lazySourceOf(element: Element): string | undefined {
  for (const { name, value } of element.attributes) {
    const isLazy = LAZY_SOURCES.includes(name) || (name.startsWith("data-") && name.endsWith("src"));
    if (isLazy && value.trim() !== "" && !value.startsWith("data:")) return value;
  }
  return undefined;
}

/** A GIF or SVG that stands where a photograph is about to load. */
function looksLikeStandIn(source: string, lazy: string): boolean {
  const drawing = /\.(?:gif|svg)(?:\?|$)/i;
  return drawing.test(source) && !drawing.test(lazy);
}

function firstOfSourceSet(image: Element): string | undefined {
  const sources = image.parent?.tag === "picture" ? image.parent.children : [];
  for (const node of [image, ...sources]) {
    const set = node.kind === "element" && (attribute(node, "data-srcset") ?? attribute(node, "srcset"));
    const first = set && /\S+/.exec(set)?.[0].replace(/,$/, "");
    if (first && !first.startsWith("data:")) return first;
  }
  return undefined;
}

function backgroundOf(element: Element): string | undefined {
  for (const { name, value } of element.attributes) {
    if (name === "data-bg" && value !== "") return /url\(\s*["']?([^"')]+)/.exec(value)?.[1] ?? value;
    const address = name === "style" ? BACKGROUND_IMAGE.exec(value)?.[1] : undefined;
    if (address && !address.startsWith("data:")) return address;
  }
  return undefined;
}

/** The separate texts in some nodes, up to `limit`. */
export function piecesOf(nodes: readonly Node[], limit: number, pieces: string[] = []): string[] {
  for (const node of nodes) {
    if (pieces.length >= limit) break;
    if (node.kind === "text" && hasWords(node.text)) pieces.push(node.text.trim());
    else if (node.kind === "element" && isShown(node)) piecesOf(node.children, limit, pieces);
  }
  return pieces;
}

/** Whether a reader sees any words in some nodes. */
export function showsWords(nodes: readonly Node[]): boolean {
  for (const node of nodes) {
    if (node.kind === "text" && hasWords(node.text)) return true;
    if (node.kind === "element" && isShown(node) && showsWords(node.children)) return true;
  }
  return false;
}

export function hasWords(text: string): boolean {
  // Most texts are indentation or start with a plain letter, and a Unicode pattern is slow to say so.
  for (let n = 0; n < text.length; n++) {
    const code = text.charCodeAt(n);
    if (code > 32) return (code >= 65 && code <= 90) || (code >= 97 && code <= 122) || WORD_CHARACTER.test(text);
  }
  return false;
}
