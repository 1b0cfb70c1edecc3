import { findIn } from "../dom/content.ts";
import { type PageInput, parsePage } from "../dom/page.ts";
import { attribute } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { findNextLink } from "../pagination/index.ts";
import type {
  Column,
  Extraction,
  ExtractOptions,
  Reading,
  RecordLocation,
  RecordReading,
  TypedRow,
  Wrapper,
} from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import { claimName } from "../text/to-name.ts";
import { typeColumn, valueContext } from "../values/index.ts";
import { readRecords } from "./read.ts";

type Columns = Pick<Wrapper, "columns" | "fields">;

/** Reads a page's records with a wrapper. A page that has none gives an empty table. */
export function extract(wrapper: Wrapper, page: PageInput, options?: ExtractOptions & { typed?: false }): Extraction;
export function extract(wrapper: Wrapper, page: PageInput, options?: ExtractOptions): Extraction<TypedRow>;
export function extract(wrapper: Wrapper, page: PageInput, options: ExtractOptions = {}): Extraction<TypedRow> {
  return tabulate(wrapper, readRecords(readWrapper(wrapper), parsePage(page)), options);
}

/** Applies a wrapper's columns to what was read. */
export function tabulate(wrapper: Columns, reading: Reading, options?: ExtractOptions & { typed?: false }): Extraction;
export function tabulate(wrapper: Columns, reading: Reading, options?: ExtractOptions): Extraction<TypedRow>;
export function tabulate(wrapper: Columns, reading: Reading, options: ExtractOptions = {}): Extraction<TypedRow> {
  const records = toRows(wrapper.columns, reading, options.typed);
  const flat = { columns: wrapper.columns.map(({ name }) => name), records };
  const next = findNextLink(reading.page);
  return { ...(options.tree ? nest(flat, headingColumns(wrapper)) : flat), ...(next !== undefined && { next }) };
}

export function toRows(columns: readonly Column[], { page, records }: Reading, typed = false): TypedRow[] {
  const rows = records.map((): TypedRow => ({}));
  for (const column of columns) {
    const texts = records.map((record) => cellOf(column, record));
    const stamps =
      typed && column.type === "date"
        ? records.map(({ cells }) => datetimeOf(cells[column.fields[0] ?? ""]?.element))
        : [];
    const values = typed ? typeColumn(column.type, texts, valueContext(page), stamps) : texts;
    rows.forEach((row, n) => {
      row[column.name] = values[n] ?? null;
    });
  }
  return rows;
}

function cellOf({ fields }: Column, { cells }: RecordReading): string | string[] | null {
  if (fields.length === 1) return cells[fields[0] ?? ""]?.value ?? null;
  return fields.flatMap((id) => cells[id]?.value ?? []).join(" ") || null;
}

function datetimeOf(element: Element | undefined): string | undefined {
  const stampOf = (candidate: Element): string | undefined =>
    attribute(candidate, "datetime") ?? (attribute(candidate, "itemprop") && attribute(candidate, "content"));
  return element && (findIn([element], stampOf) ?? (element.parent ? stampOf(element.parent) : undefined));
}

/** Outermost first. */
function headingColumns({ columns, fields }: Columns): string[] {
  return fields
    .filter(({ heading }) => heading)
    .flatMap(({ id }) => columns.find((column) => column.fields.join() === id)?.name ?? []);
}

function nest({ columns, records }: Extraction<TypedRow>, headings: string[]): Extraction<TypedRow> {
  const inner = claimName("records", new Set(headings));
  const group = (rows: TypedRow[], [heading, ...rest]: string[]): TypedRow[] => {
    if (heading === undefined) return rows;
    const runs: { value: TypedRow[string]; members: TypedRow[] }[] = [];
    for (const { [heading]: value = null, ...row } of rows) {
      const run = runs.at(-1);
      if (run && JSON.stringify(run.value) === JSON.stringify(value)) run.members.push(row);
      else runs.push({ value, members: [row] });
    }
    return runs.map(({ value, members }) => ({ [heading]: value, [inner]: group(members, rest) }));
  };
  return { columns: headings[0] === undefined ? columns : [headings[0], inner], records: group(records, headings) };
}

/** Where on the page each record and each of its cells is. */
export function locate(wrapper: Wrapper, page: PageInput): RecordLocation[] {
  return readRecords(readWrapper(wrapper), parsePage(page)).records.map(({ elements, cells }) => {
    const indexesOf = (id: string): number[] =>
      [cells[id]?.element ?? [], cells[id]?.more ?? []].flat().map(({ index }) => index);
    return {
      elements: elements.map(({ index }) => index),
      cells: Object.fromEntries(wrapper.columns.map(({ name, fields }) => [name, fields.flatMap(indexesOf)])),
    };
  });
}
