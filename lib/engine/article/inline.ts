import { type ParsedPage, resolveLink } from "../dom/page.ts";
import { attribute, closest, collapseSpace } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { Block, Leaf } from "./blocks.ts";

type Mark = "link" | "strong" | "emphasis" | "strike" | "code";

const MARKS: ReadonlyMap<string, Mark> = new Map([
  ["a", "link"],
  ["b", "strong"],
  ["strong", "strong"],
  ["i", "emphasis"],
  ["em", "emphasis"],
  ["del", "strike"],
  ["s", "strike"],
  ["code", "code"],
  ["kbd", "code"],
  ["samp", "code"],
  ["tt", "code"],
]);
const DELIMITERS = { strong: "**", emphasis: "*", strike: "~~" } as const;
const IMAGE_SOURCES = ["data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset"];

/** Stands for a `<br>` while spaces collapse: the parser leaves no NUL in text. */
const BREAK = "\0";

/** A leaf with the marks around it, outermost first. */
interface Span {
  readonly leaf: Leaf;
  readonly marks: readonly Element[];
}

/** The lines of a block as inline Markdown. */
export function inlineMarkdown(block: Block, page: ParsedPage): string[] {
  const spans = block.leaves.map((leaf) => ({ leaf, marks: tokensOf(leaf, block.box) }));
  return render(spans, 0, page).split(BREAK).map(collapseSpace).filter(Boolean).map(escapeLineStart);
}

/** Keeps page text from being read as Markdown or HTML. An underscore within a word means nothing, so it stays. */
export function escapeText(text: string): string {
  return text.replace(/[\\`*[\]<~|]|&(?=#?\w{1,32};|#?\w{0,32}$)|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

/** What is harmless within a line may open a heading, list, quote or rule at its start. */
export function escapeLineStart(line: string): string {
  return line.replace(/^[#>+=:-]/, "\\$&").replace(/^(\d{1,9})([.)])(?= |$)/, "$1\\$2");
}

/** A run of backticks longer than any in the code. */
export function fenceFor(code: string, shortest: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

/** Each kind of mark counts once, so there are five levels at most. */
function tokensOf(leaf: Leaf, box: Element): Element[] {
  const marks: Element[] = [];
  for (let element = leaf.parent; element && element !== box; element = element.parent) {
    const mark = MARKS.get(element.tag);
    if (mark && !marks.some(({ tag }) => MARKS.get(tag) === mark)) marks.unshift(element);
  }
  const outerLink = marks.some(({ tag }) => tag === "a") ? undefined : closest(box, ({ tag }) => tag === "a");
  return outerLink ? [outerLink, ...marks] : marks;
}

function render(spans: readonly Span[], level: number, page: ParsedPage): string {
  const parts: string[] = [];
  for (let start = 0, end = 1; start < spans.length; start = end++) {
    const mark = spans[start]?.marks[level];
    while (end < spans.length && continues(mark, spans[end]?.marks[level])) end++;
    const group = spans.slice(start, end);
    const part = mark ? renderMark(mark, group, level, page) : renderLeaves(group, page);
    // "!" before a link would make it an image.
    if (part.startsWith("[") && parts.at(-1)?.endsWith("!")) parts.push(`${parts.pop()?.slice(0, -1)}\\!`);
    if (part) parts.push(part);
  }
  return parts.join("");
}

/** Neighbours of one kind merge, as their delimiters would otherwise run together. */
function continues(mark: Element | undefined, next: Element | undefined): boolean {
  return mark === next || (!!mark && !!next && mark.tag !== "a" && MARKS.get(mark.tag) === MARKS.get(next.tag));
}

function renderLeaves(spans: readonly Span[], page: ParsedPage): string {
  return spans
    .map(({ leaf }) =>
      leaf.kind === "text" ? (leaf.markdown ?? escapeText(leaf.text)) : leaf.tag === "img" ? image(leaf, page) : BREAK,
    )
    .join("");
}

function renderMark(element: Element, spans: readonly Span[], level: number, page: ParsedPage): string {
  const mark = MARKS.get(element.tag) ?? "emphasis";
  if (mark === "code")
    return wrap(spans.map(({ leaf }) => (leaf.kind === "text" ? leaf.text : " ")).join(""), codeSpan);
  const inner = render(spans, level + 1, page);
  if (mark !== "link")
    return wrap(inner, (text) => (/[\p{L}\p{N}]/u.test(text) ? DELIMITERS[mark] + text + DELIMITERS[mark] : text));
  const target = destination(attribute(element, "href"), page);
  return target ? wrap(inner, (text) => `[${text}](${target})`) : inner;
}

/** Marks up each line apart, leaving the spaces at its ends outside the delimiters. */
function wrap(content: string, markUp: (text: string) => string): string {
  const wrapLine = (line: string): string => {
    const text = line.trim();
    return text ? `${/^\s/.test(line) ? " " : ""}${markUp(text)}${line.endsWith(text) ? "" : " "}` : line;
  };
  return content.split(BREAK).map(wrapLine).join(BREAK);
}

function codeSpan(code: string): string {
  const fence = fenceFor(code, 1);
  return fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence;
}

function image(element: Element, page: ParsedPage): string {
  const alt = escapeText(collapseSpace(attribute(element, "alt") ?? ""));
  const isPixel = ["width", "height"].some((side) => Number.parseInt(attribute(element, side) ?? "", 10) <= 2);
  const sources = IMAGE_SOURCES.map((name) => {
    const value = attribute(element, name)?.trim();
    return destination(name.endsWith("srcset") ? value?.split(/\s/, 1)[0] : value, page);
  });
  const source = sources.find(Boolean);
  return source && !isPixel ? `![${alt}](${source})` : "";
}

/** An address that is safe to follow and cannot end its parentheses early. Scripts and inline data have none. */
function destination(link: string | undefined, page: ParsedPage): string | undefined {
  if (!link?.trim()) return undefined;
  const address = resolveLink(page, link);
  if (/^[^/?#]*:/.test(address) && !/^(?:https?|mailto|tel|ftp):/i.test(address)) return undefined;
  return address
    .replace(/[\p{Cc}\s<>\\|`"]/gu, encodeURIComponent)
    .replaceAll("(", "%28")
    .replaceAll(")", "%29")
    .replace(/&(?=#?\w{1,32};)/g, "&amp;");
}
