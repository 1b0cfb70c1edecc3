import { mean, share, tally } from "../model/statistics.ts";
import { findIn, linkOf, textIn } from "./content.ts";
import { attribute, childElements } from "./query.ts";
import type { Element } from "./tree.ts";

/** A row's cells by column. A cell stands in the first column that it spans, and in every row. */
export type RowCells = (Element | undefined)[];

export interface Table {
  cells: Map<Element, RowCells>;
  headerRows: Set<Element>;
  /** By column; empty where the table has no header. */
  headers: string[];
  hasRowSpans: boolean;
}

const MOST_COLUMNS = 500;
const MOST_HEADER_ROWS = 4;
const LONGEST_HEADER = 80;
const ROWS_COMPARED = 12;

const tables = new WeakMap<Element, Table>();

/** The layout of the table that a row is in, worked out once. */
export function tableOf(row: Element): Table {
  const owner = (row.parent?.tag === "table" ? row.parent : row.parent?.parent) ?? row;
  let table = tables.get(owner);
  if (!table) {
    table = layOut(owner);
    tables.set(owner, table);
  }
  return table;
}

/** The headers over a row as one text, by which tables are compared. Empty for anything but a row. */
export function headersOf(row: Element | undefined): string {
  return row?.tag === "tr" ? tableOf(row).headers.join("\n") : "";
}

function layOut(owner: Element): Table {
  const table: Table = { cells: new Map(), headerRows: new Set(), headers: [], hasRowSpans: false };
  for (const section of childElements(owner)) {
    const hanging: { cell: Element; rows: number }[] = [];
    for (const row of section.tag === "tr" ? [section] : section.children) {
      if (row.kind === "element" && row.tag === "tr") table.cells.set(row, placeCells(row, hanging));
    }
    table.hasRowSpans ||= hanging.length > 0;
  }
  const headerRows = findHeaderRows(table);
  table.headerRows = new Set(headerRows);
  table.headers = nameColumns(headerRows.map((row) => table.cells.get(row) ?? []));
  return table;
}

function placeCells(row: Element, hanging: ({ cell: Element; rows: number } | undefined)[]): RowCells {
  const cells: RowCells = [];
  const place = (cell: Element): void => {
    cells.push(cell);
    for (let n = span(cell, "colspan"); n > 1 && cells.length < MOST_COLUMNS; n--) cells.push(undefined);
  };
  const placeHanging = (): void => {
    for (let above = hanging[cells.length]; above && above.rows-- > 0; above = hanging[cells.length]) place(above.cell);
  };
  for (const cell of row.children) {
    if (cell.kind !== "element" || (cell.tag !== "td" && cell.tag !== "th")) continue;
    if (hanging.length > 0) placeHanging();
    const rows = span(cell, "rowspan") - 1;
    if (rows > 0 && cells.length < MOST_COLUMNS) hanging[cells.length] = { cell, rows };
    place(cell);
  }
  if (hanging.length > 0) placeHanging();
  return cells;
}

function span(cell: Element, name: "colspan" | "rowspan"): number {
  const written = attribute(cell, name);
  if (written === undefined) return 1;
  const count = Number.parseInt(written, 10);
  return count === 0 && name === "rowspan" ? Number.POSITIVE_INFINITY : Math.max(count || 1, 1);
}

export function filledCells(cells: RowCells): Element[] {
  return cells.filter((cell) => cell !== undefined);
}

function findHeaderRows(table: Table): Element[] {
  const rows: [Element, RowCells][] = [];
  for (const entry of table.cells) {
    // A row of one cell is a caption.
    if (filledCells(entry[1]).length > 1) rows.push(entry);
    if (rows.length > ROWS_COMPARED) break;
  }
  const firstBody = rows.findIndex(([row]) => row.parent?.tag !== "thead" && !isAllHeaderCells(row));
  const declared = rows.slice(0, firstBody < 0 ? rows.length : firstBody).slice(0, MOST_HEADER_ROWS);
  if (declared.length > 0) return declared.map(([row]) => row);
  const [first, ...rest] = rows;
  const body = rest.map(([, cells]) => cells).filter((cells) => cells.length === first?.[1].length);
  return first && body.length > 0 && readsAsHeader(first[1], body) ? [first[0]] : [];
}

export function isAllHeaderCells(row: Element): boolean {
  let headers = 0;
  for (const cell of row.children) {
    if (cell.kind !== "element") continue;
    if (cell.tag === "th") headers++;
    else if (cell.tag === "td" && textIn(cell) !== "") return false;
  }
  return headers > 0;
}

/** A first row of plain cells is a header if it is short words, over numbers or links, or alone in being bold. */
function readsAsHeader(first: RowCells, body: RowCells[]): boolean {
  const textOf = (cell: Element | undefined): string => (cell ? textIn(cell) : "");
  const hasDigits = (cell: Element | undefined): boolean => /\d/.test(textOf(cell));
  const hasLink = (cell: Element | undefined): boolean => findIn(cell?.children ?? [], linkOf) !== undefined;
  const isBold = (cell: Element): boolean =>
    cell.tag === "th" || findIn(cell.children, ({ tag }) => /^(?:b|strong|h[1-6])$/.test(tag) || undefined) === true;
  const named = filledCells(first).filter((cell) => textOf(cell) !== "");
  if (named.length < 2 || mean(named, (cell) => textOf(cell).length) > LONGEST_HEADER) return false;
  if (named.every(isBold) && !body.some((cells) => filledCells(cells).every((cell) => isBold(cell) || !textOf(cell)))) {
    return true;
  }
  const contrasts = (test: (cell: Element | undefined) => boolean): boolean =>
    !named.some(test) &&
    first.some((cell, column) => textOf(cell).length > 1 && share(body, (row) => test(row[column])) >= 0.8);
  if (named.some((cell) => textOf(cell).length > LONGEST_HEADER / 2)) return false;
  return contrasts(hasDigits) || (!named.some(hasDigits) && contrasts(hasLink));
}

/** A column takes its lowest header, and the one above too where the lowest is not its alone. */
function nameColumns(rows: RowCells[]): string[] {
  const stacks: string[][] = [];
  for (const cells of rows) {
    let text = "";
    cells.forEach((cell, column) => {
      if (cell) text = (textIn(cell) || (attribute(cell, "title") ?? "")).slice(0, LONGEST_HEADER);
      stacks[column] ??= [];
      if (text !== "" && stacks[column].at(-1) !== text) stacks[column].push(text);
    });
  }
  const uses = tally(stacks.map((stack) => stack.at(-1)));
  return stacks.map((stack) => stack.slice(uses.get(stack.at(-1)) === 1 ? -1 : -2).join(" "));
}
