import type { ParsedPage } from "../dom/page.ts";
import { attribute, childElements, descendants } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { Block } from "./blocks.ts";
import { inlineMarkdown } from "./inline.ts";
import type { Layout } from "./layout.ts";

/** The blocks of each cell, row by row. A cell that spans columns or rows is followed by empty ones. */
export type Rows = readonly (readonly (readonly Block[])[])[];

const LAYOUT_TAGS = new Set(["table", "pre", "h1", "h2", "blockquote", "form"]);
const MOST_CELL_BLOCKS = 6;
const WIDEST_SPAN = 30;

/** The rows of a table of data; nothing for a table that only lays out the page. */
export function dataRows(table: Element, layout: Layout): Rows | undefined {
  if (attribute(table, "role") === "presentation") return undefined;
  const inner = descendants(layout.page.document, table);
  if (inner.some(({ tag }) => LAYOUT_TAGS.has(tag))) return undefined;
  const rowsLeft: number[] = [];
  const rows = inner.filter(({ tag }) => tag === "tr").map((row) => cellsOf(row, layout, rowsLeft));
  const filled = rows.filter((cells) => cells.some((cell) => cell.some(({ text }) => text)));
  const isData =
    filled.length >= 2 &&
    filled.some((cells) => cells.length >= 2) &&
    filled.every((cells) => cells.every((cell) => cell.length <= MOST_CELL_BLOCKS));
  return isData ? filled : undefined;
}

/** `rowsLeft` holds, for each column, how many more rows a cell above still covers. */
function cellsOf(row: Element, layout: Layout, rowsLeft: number[]): Block[][] {
  const cells: Block[][] = [];
  for (const cell of childElements(row)) {
    if (cell.tag !== "td" && cell.tag !== "th") continue;
    while (cells.length < WIDEST_SPAN && (rowsLeft[cells.length] ?? 0) > 0) cells.push([]);
    for (let column = 0; column < spanOf(cell, "colspan"); column++) {
      if (cells.length < WIDEST_SPAN) rowsLeft[cells.length] = spanOf(cell, "rowspan");
      cells.push(column === 0 ? layout.blocksIn(cell) : []);
    }
  }
  rowsLeft.forEach((left, column) => {
    rowsLeft[column] = left - 1;
  });
  return cells;
}

function spanOf(cell: Element, name: string): number {
  return Math.min(WIDEST_SPAN, Math.max(1, Number.parseInt(attribute(cell, name) ?? "", 10) || 1));
}

export function plainTable(rows: Rows): string {
  return rows
    .map((cells) => cells.map((cell) => cell.flatMap(({ text }) => text || []).join(" ")).join("\t"))
    .join("\n");
}

/** The first row is the header, as Markdown knows no table without one. */
export function markdownTable([header = [], ...body]: Rows, page: ParsedPage): string {
  const width = body.reduce((widest, cells) => Math.max(widest, cells.length), header.length);
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  // Text has its pipes escaped already, but code spans do not.
  const cellText = (cell: readonly Block[] = []): string =>
    cell
      .flatMap((block) => inlineMarkdown(block, page))
      .join(" ")
      .replace(/\\?\|/g, "\\|");
  return [
    line(Array.from({ length: width }, (_, column) => cellText(header[column]))),
    line(Array.from({ length: width }, () => "---")),
    ...body.map((cells) => line(cells.map((cell) => cellText(cell)))),
  ].join("\n");
}
