import { stringify } from "csv-stringify/sync";
import { cellsOf, cellText } from "./cell.ts";
import { withoutControls } from "./terminal.ts";

/** Spreadsheets skip leading space, and the East Asian ones take the full-width signs too. */
const FORMULA_START = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
/** A signed number, amount or percentage, or a lone dash: none can name a function or a cell. */
const HARMLESS = /^[+-](?:\p{Sc}?[\d.,][\d., \u00a0\u202f]*(?:e[+-]?\d+|[%\p{Sc}])?)?$/u;

function defuse(text: string): string {
  return FORMULA_START.test(text) && !HARMLESS.test(text) ? `'${text}` : text;
}

export interface Dialect {
  /** Without a byte order mark, Excel reads a file in the computer's legacy encoding. */
  excel?: boolean;
}

function lines(rows: (readonly unknown[])[], { excel }: Dialect = {}): string {
  const safe = rows.map((cells) => cells.map((cell) => defuse(withoutControls(cellText(cell)))));
  // Quoting these keeps a cell whole where a spreadsheet splits on them, so that no formula starts in its middle.
  const separators = /[;\t\r\n]/;
  // Unquoted, the one empty cell of a row would be a blank line, which readers skip.
  return stringify(safe, {
    quoted_match: separators,
    quoted_empty: rows[0]?.length === 1,
    record_delimiter: excel ? "windows" : "unix",
  });
}

export function csvHeader(columns: readonly string[], dialect: Dialect = {}): string {
  return (dialect.excel ? "\ufeff" : "") + lines([columns], dialect);
}

/** Whole lines, so that a long table can be written batch by batch after one `csvHeader`. */
export function csvRows(columns: readonly string[], records: readonly object[], dialect?: Dialect): string {
  return lines(
    records.map((record) => cellsOf(columns, record)),
    dialect,
  );
}

export function toCsv(columns: readonly string[], records: readonly object[]): string {
  return csvHeader(columns) + csvRows(columns, records);
}
