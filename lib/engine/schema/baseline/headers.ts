import { attribute, childElements, closest, textOf } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { flatten } from "../../model/statistics.ts";
import type { Reading } from "../types.ts";

const MAX_COLUMNS = 200;
const HEADER_LENGTH = 60;
/** How far above the first record its header row may be, past filter rows and group headings. */
const ROWS_ABOVE = 4;
const JUDGED_ROWS = 20;

/** The header row over a table's records. */
export interface Headers {
  /** From left to right, one for each column that a header spans. */
  row: string[];
  /** By field id: the column that the field was read from. */
  columns: Map<string, number>;
}

export function readHeaders({ records }: Reading): Headers {
  const first = records[0]?.elements[0];
  const rows = rowsBeside(first);
  const columns = new Map<string, number>();
  if (!first || !rows) return { row: [], columns };
  // Below a cell that spans rows, position no longer tells the column, so only rows as wide as the first count.
  const width = cellsByColumn(first).length;
  for (const { elements, cells } of records.slice(0, JUDGED_ROWS)) {
    const row = elements[0] ? cellsByColumn(elements[0]) : [];
    if (row.length !== width) continue;
    for (const [id, { element }] of Object.entries(cells)) {
      const column = element ? row.findIndex(({ index, end }) => element.index >= index && element.index < end) : -1;
      if (column >= 0 && !columns.has(id)) columns.set(id, column);
    }
  }
  const header = headerRow(rows, first, width);
  return { row: header ? cellsByColumn(header).map((cell) => textOf(cell).slice(0, HEADER_LENGTH)) : [], columns };
}

/** How many more cells the widest of the first records has than the widest row above them. */
export function overhangOf({ records }: Reading): number {
  const first = records[0]?.elements[0];
  const rows = rowsBeside(first);
  const above = first && rows ? rowsAbove(rows, first) : [];
  if (above.length === 0) return 0;
  const widths = records.slice(0, JUDGED_ROWS).map(({ elements: [row] }) => (row ? cellsByColumn(row).length : 0));
  return Math.max(...widths) - Math.max(...above.map((row) => cellsByColumn(row).length));
}

/** Ignores what changes without the column changing: case, sort arrows, counts and dates. */
export function labelKey(label: string | undefined): string {
  return (label?.toLowerCase().match(/[\p{L}\p{M}%#]+/gu) ?? label?.match(/[\d+/-]+/g) ?? []).join(" ");
}

/** From 0 to 1: 1 for the same label, and most of that where one extends the other, as "Price (net)" does. */
export function labelLikeness(a: string | undefined, b: string | undefined): number {
  const [keyA, keyB] = [labelKey(a), labelKey(b)];
  if (!keyA || !keyB) return 0;
  if (keyA.replaceAll(" ", "") === keyB.replaceAll(" ", "")) return 1;
  const stems = (key: string): Set<string> => new Set(key.split(" ").map((word) => word.slice(0, 5)));
  const [stemsA, stemsB] = [stems(keyA), stems(keyB)];
  const shared = [...stemsA].filter((stem) => stemsB.has(stem)).length;
  return (0.5 * shared) / Math.min(stemsA.size, stemsB.size) + (0.4 * shared) / Math.max(stemsA.size, stemsB.size);
}

function headerRow(rows: readonly Element[], firstRecord: Element, width: number): Element | undefined {
  const candidates = rowsAbove(rows, firstRecord)
    .reverse()
    .filter((row) => {
      const titled = childElements(row).filter((cell) => textOf(cell) !== "").length;
      return cellsByColumn(row).length >= width && titled > 1;
    });
  const isMarked = (row: Element): boolean =>
    row.parent?.tag === "thead" || childElements(row).every(({ tag }) => tag === "th");
  const isWordy = (row: Element): boolean => !/\d{2}/.test(textOf(row));
  return candidates.find(isMarked) ?? candidates.find((row) => row === rows[0] && isWordy(row));
}

/** All the rows of a record's table. Undefined where the record is no row. */
function rowsBeside(record: Element | undefined): Element[] | undefined {
  const table = record?.tag === "tr" ? closest(record, ({ tag }) => tag === "table") : undefined;
  return table && flatten(childElements(table).map(childElements));
}

function rowsAbove(rows: readonly Element[], record: Element): Element[] {
  return rows.filter((row) => row.tag === "tr" && row.index < record.index).slice(-ROWS_ABOVE);
}

/** A row's cells, each as often as it spans columns. */
function cellsByColumn(row: Element): Element[] {
  const cells = childElements(row).filter(({ tag }) => tag === "td" || tag === "th");
  const spanOf = (cell: Element): number => Math.min(MAX_COLUMNS, Math.max(1, Number(attribute(cell, "colspan")) || 1));
  return flatten(
    cells.slice(0, MAX_COLUMNS).map((cell) => new Array<Element>(Math.floor(spanOf(cell))).fill(cell)),
  ).slice(0, MAX_COLUMNS);
}
