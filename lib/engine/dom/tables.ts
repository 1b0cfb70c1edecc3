import { mean, share, sum, tally } from "../model/statistics.ts";
import { findIn, isHidden, linkOf, textIn } from "./content.ts";
import { noting } from "./notes.ts";
import { attribute, childElements } from "./query.ts";
import type { Element } from "./tree.ts";

/** A row's cells by column. A cell stands in the first column that it spans, and in every row. */
export type RowCells = (Element | undefined)[];

type Row = [row: Element, cells: RowCells];

export interface TableGrid {
  cells: Map<Element, RowCells>;
  headerRows: Set<Element>;
  /** Rows that sum up the others. */
  totalRows: Set<Element>;
  /** By column; empty where the table has no header. */
  headers: string[];
  hasRowSpans: boolean;
}

const MOST_COLUMNS = 500;
const MOST_HEADER_ROWS = 4;
const LONGEST_HEADER = 80;
const ROWS_COMPARED = 12;

const TOTAL =
  /^(?:(?:grand |sub-?)?tota(?:l|ls|le|al|ux)|(?:zwischen|gesamt)?summ[ae]|sum|(?:ins)?gesamt|razem|celkem|итого|всего|合計|合计|总计|합계):?$/i;

const layoutOf = noting(layOut);

/** The layout of the table that a row is in, worked out once. */
export function tableOf(row: Element): TableGrid {
  return layoutOf((row.parent?.tag === "table" ? row.parent : row.parent?.parent) ?? row);
}

/** The headers over a row as one text, by which tables are compared. Empty for anything but a row. */
export function headersOf(row: Element | undefined): string {
  return row?.tag === "tr" ? tableOf(row).headers.join("\n") : "";
}

function layOut(owner: Element): TableGrid {
  const whole = placeRows(owner, () => true);
  const widthsOf = ({ cells }: typeof whole): number => new Set([...cells.values()].map(({ length }) => length)).size;
  // A browser closes the gap that a hidden cell leaves, which matters where only some rows have one.
  const shown = widthsOf(whole) > 1 ? placeRows(owner, (cell) => !isHidden(cell)) : whole;
  const { cells, hasRowSpans } = widthsOf(shown) < widthsOf(whole) ? shown : whole;
  // A row of one cell is a caption.
  const rows = [...cells].filter(([, placed]) => filledCells(placed).length > 1);
  const head = findHead(rows.slice(0, ROWS_COMPARED + 1));
  const repeats = head.map((header) =>
    rows.filter((row) => row !== header && !head.includes(row) && isRepeat(row[1], header[1])),
  );
  const headerRows = new Set([...head, ...repeats.flat()].map(([row]) => row));
  const totalRows = findTotals(rows.filter(([row]) => !headerRows.has(row)));
  const widest = rows.reduce((most, [row, { length }]) => (headerRows.has(row) ? most : Math.max(most, length)), 0);
  return { cells, hasRowSpans, headerRows, totalRows, headers: withoutIdleBlanks(nameColumns(head), widest) };
}

/** A template may leave a column out of the rows, and keep its blank header. The later headers then stand too far right. */
function withoutIdleBlanks(headers: string[], width: number): string[] {
  const named = headers.filter((header) => header !== "");
  return named.length === width && headers.at(-1) !== "" ? named : headers;
}

function placeRows(owner: Element, counts: (cell: Element) => boolean): Pick<TableGrid, "cells" | "hasRowSpans"> {
  const cells = new Map<Element, RowCells>();
  let hasRowSpans = false;
  for (const section of childElements(owner)) {
    const hanging: { cell: Element; rows: number }[] = [];
    for (const row of section.tag === "tr" ? [section] : childElements(section)) {
      if (row.tag === "tr") cells.set(row, placeCells(childElements(row).filter(counts), hanging));
    }
    hasRowSpans ||= hanging.length > 0;
  }
  return { cells, hasRowSpans };
}

function placeCells(row: Element[], hanging: ({ cell: Element; rows: number } | undefined)[]): RowCells {
  const cells: RowCells = [];
  const place = (cell: Element): void => {
    cells.push(cell);
    for (let n = span(cell, "colspan"); n > 1 && cells.length < MOST_COLUMNS; n--) cells.push(undefined);
  };
  const placeHanging = (): void => {
    for (let above = hanging[cells.length]; above && above.rows-- > 0; above = hanging[cells.length]) place(above.cell);
  };
  for (const cell of row) {
    if (cell.tag !== "td" && cell.tag !== "th") continue;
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

function textOf(cell: Element | undefined): string {
  return cell ? textIn(cell) : "";
}

function isDeclaredHeader([row]: Row): boolean {
  return row.parent?.tag === "thead" || isAllHeaderCells(row);
}

/** Plain cells can be the first row of headers, or divide a header above that spans columns. */
function findHead(rows: Row[]): Row[] {
  const head: Row[] = [];
  for (const row of rows.slice(0, MOST_HEADER_ROWS)) {
    const [above, cells] = [head.at(-1)?.[1], row[1]];
    const isOpen = !above || cells.some((cell, column) => cell && column < above.length && !above[column]);
    const below = rows
      .slice(head.length + 1)
      .filter((other) => other[1].length === cells.length && !isDeclaredHeader(other));
    const body = below.map(([, other]) => other).filter((other) => !isRepeat(other, cells));
    if (!isDeclaredHeader(row) && !(isOpen && body.length > 0 && readsAsHeader(cells, body))) break;
    head.push(row);
  }
  return head;
}

/** Long tables say their headers again, at times with the name of a section in one cell. */
function isRepeat(cells: RowCells, header: RowCells): boolean {
  let [same, other] = [0, 0];
  for (const [column, cell] of header.entries()) {
    if (textOf(cell) !== textOf(cells[column]) && ++other > 1) return false;
    if (textOf(cell) !== "" && textOf(cell) === textOf(cells[column])) same++;
  }
  return same > 1;
}

/** Rows in `<tfoot>`, and the last rows of a section if they are called totals, or are set apart and add up. */
function findTotals(rows: Row[]): Set<Element> {
  const totals = new Set<Element>();
  if (rows.every(([row]) => row.parent?.tag === "tfoot")) return totals;
  const figureOf = (cell: Element | undefined): number =>
    Number(textOf(cell).replace(/\P{L}/gu, (sign) => (/\d/.test(sign) ? sign : "")));
  for (let n = rows.length - 1; n > 0; n--) {
    const [row, cells] = rows[n] as Row;
    const next = rows[n + 1]?.[0];
    const isLast = next?.parent !== row.parent || totals.has(next);
    const label = textOf(cells.find((cell) => textOf(cell) !== ""));
    const addsUp = (cell: Element | undefined, column: number): boolean =>
      figureOf(cell) > n && figureOf(cell) === sum(rows.slice(0, n), ([, above]) => figureOf(above[column]));
    const isNamed = TOTAL.test(label) && (isLast || /^sub|^zwischen/i.test(label));
    // Small numbers add up by chance, so a row that looks like the others stays a record.
    const isSum = !next && n > 2 && styleOf(cells) !== styleOf(rows[n - 1]?.[1]) && cells.filter(addsUp).length > 1;
    if (row.parent?.tag === "tfoot" || isNamed || isSum) totals.add(row);
  }
  return totals;
}

/** How a row opens: with an empty cell, a header cell or bold type. */
function styleOf([first]: RowCells = []): string {
  const isBold = findIn(first?.children ?? [], ({ tag }) => tag === "b" || tag === "strong" || undefined);
  return [first?.tag, textOf(first) === "", isBold].join();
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

/** A column takes its lowest header, and the one above too where the lowest is not its alone or is in a plain cell. */
function nameColumns(rows: Row[]): string[] {
  const stacks: string[][] = [];
  for (const [, cells] of rows) {
    let text = "";
    cells.forEach((cell, column) => {
      if (cell) text = (textIn(cell) || (attribute(cell, "title") ?? "")).slice(0, LONGEST_HEADER);
      stacks[column] ??= [];
      if (text !== "" && stacks[column].at(-1) !== text) stacks[column].push(text);
    });
  }
  const uses = tally(stacks.map((stack) => stack.at(-1)));
  const isDeclared = rows.every(isDeclaredHeader);
  return stacks.map((stack) => stack.slice(isDeclared && uses.get(stack.at(-1)) === 1 ? -1 : -2).join(" "));
}
