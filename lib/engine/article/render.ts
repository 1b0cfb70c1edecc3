import { attribute, childElements, closest, contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { type Block, headingLevel, linesOf } from "./blocks.ts";
import { entryOf } from "./collections.ts";
import { escapeLineStart, escapeText, fenceFor, inlineMarkdown } from "./inline.ts";
import type { Layout } from "./layout.ts";
import { dataRows, markdownTable, plainTable, type Rows } from "./tables.ts";

/** A stretch of main text: an article, or one post of a thread with who wrote it and when. */
export interface Passage {
  readonly author?: string | undefined;
  readonly date?: string | undefined;
  readonly blocks: readonly Block[];
  /** Images and their captions, which only Markdown shows. */
  readonly illustrations?: readonly Block[];
}

export interface Rendering {
  readonly text: string;
  /** Made only when asked for: it costs several times as much as the text. */
  markdown(): string;
}

/** A paragraph, heading, code block or whole table. */
interface Piece extends Rendering {
  readonly element: Element;
}

/** Deeper lists and quotes are flattened, so that indentation stays in proportion to the text. */
const DEEPEST_NESTING = 8;

export function renderPassages(passages: readonly Passage[], layout: Layout): Rendering {
  const rendered = passages.map(({ author, date, blocks, illustrations = [] }) => {
    const all = [...blocks, ...illustrations].sort((one, other) => one.index - other.index);
    const pieces = piecesOf(all, new Set(illustrations), layout);
    const stamp = [author && `**${escapeText(author)}**`, date && escapeText(date)].filter(Boolean).join(", ");
    return {
      text: paragraphs([[author, date].filter(Boolean).join("\n"), ...pieces.map(({ text }) => text)]),
      markdown: () => paragraphs([escapeLineStart(stamp), nest(pieces, rootOf(all))]),
    };
  });
  return {
    text: paragraphs(rendered.map(({ text }) => text)),
    markdown: () => rendered.flatMap(({ markdown }) => markdown() || []).join("\n\n---\n\n"),
  };
}

export function plainText(blocks: readonly Block[]): string {
  return paragraphs(blocks.map(linesOf));
}

function paragraphs(texts: readonly string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** A list item or quote around all of a passage is the page's layout, not the author's. */
function rootOf(blocks: readonly Block[]): Element | undefined {
  const last = blocks.at(-1)?.box;
  return last && closest(blocks[0]?.box ?? null, (element) => contains(element, last));
}

function piecesOf(blocks: readonly Block[], illustrations: Set<Block>, layout: Layout): Piece[] {
  const tables = new Map<Element, Rows | null>();
  const pieces: Piece[] = [];
  for (const block of blocks) {
    const table = closest(block.box, ({ tag }) => tag === "table" || tag === "caption");
    const rows = table?.tag === "table" && entryOf(tables, table, () => dataRows(table, layout) ?? null);
    if (!table || !rows)
      pieces.push({
        element: block.box,
        text: illustrations.has(block) ? "" : linesOf(block),
        markdown: () => blockMarkdown(block, layout),
      });
    else if (pieces.at(-1)?.element !== table) {
      pieces.push({ element: table, text: plainTable(rows), markdown: () => markdownTable(rows, layout.page) });
    }
  }
  return pieces;
}

function blockMarkdown(block: Block, { page }: Layout): string {
  if (block.box.tag === "pre") {
    const code = linesOf(block).replaceAll("\r", "");
    const fence = fenceFor(code, 3);
    return `${fence}${codeLanguage(block.box)}\n${code}\n${fence}`;
  }
  const lines = inlineMarkdown(block, page);
  const level = headingLevel(block.box) || headingLevel(block.box.parent ?? block.box);
  if (level === 0 || !block.text) return lines.join("  \n");
  return `${"#".repeat(level)} ${lines.join(" ").replace(/#$/, (sign, at, line) => (line[at - 1] === "\\" ? sign : "\\#"))}`;
}

function codeLanguage(pre: Element): string {
  const marked = [...childElements(pre).slice(0, 2), pre, pre.parent, pre.parent?.parent];
  const classes = marked.map((element) => (element && attribute(element, "class")) ?? "").join(" ");
  return /(?:^| )(?:language|lang|highlight(?:-source)?)-(?!default|none)([\w+#-]+)/.exec(classes)?.[1] ?? "";
}

/** Joins pieces, each with the markers and indentation of the list items and quotes around it. */
function nest(pieces: readonly Piece[], root: Element | undefined): string {
  const markers = new Map<Element, string>();
  const counts = new Map<Element, number>();
  const markerOf = (item: Element): string => {
    const list = item.parent;
    if (list?.tag !== "ol") return "- ";
    const number = counts.get(list) ?? Number(/^\d{1,8}$/.exec(attribute(list, "start") ?? "")?.[0] ?? 1);
    counts.set(list, number + 1);
    return `${number}. `;
  };
  let markdown = "";
  let previous: Element[] = [];
  for (const piece of pieces) {
    const own = piece.markdown();
    if (!own) continue;
    const frames = framesOf(piece.element, root);
    const indent = (frame: Element): string =>
      frame.tag === "li" ? " ".repeat(markers.get(frame)?.length ?? 0) : "> ";
    const opened = frames.find((frame) => !previous.includes(frame));
    const opening = frames.map((frame) =>
      frame.tag === "li" && !markers.has(frame) ? entryOf(markers, frame, () => markerOf(frame)) : indent(frame),
    );
    const tight =
      opened?.tag === "li" &&
      previous.some((frame) => frame.tag === "li" && (frame.parent === opened.parent || contains(frame, opened)));
    const blank = frames
      .filter((frame) => previous.includes(frame))
      .map(indent)
      .join("")
      .trimEnd();
    if (markdown) markdown += tight ? "\n" : `\n${blank}\n`;
    markdown += opening.join("") + own.split("\n").join(`\n${frames.map(indent).join("")}`);
    previous = frames;
  }
  return markdown;
}

function framesOf(element: Element, root: Element | undefined): Element[] {
  const frames: Element[] = [];
  for (let frame: Element | null = element; frame && frame !== root; frame = frame.parent) {
    if (frame.tag === "li" || frame.tag === "blockquote") frames.push(frame);
  }
  return frames.reverse().slice(0, DEEPEST_NESTING);
}
