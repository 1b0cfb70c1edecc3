import { type PageInput, parsePage } from "../dom/page.ts";
import type {
  Extraction,
  ExtractOptions,
  Reading,
  RecordLocation,
  TableRules,
  TypedRow,
  Wrapper,
} from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import { claimName } from "../text/to-name.ts";
import { furtherAfter, toNextAndMore } from "./further.ts";
import { readRecords } from "./read.ts";
import { Table } from "./rules/table.ts";

/** Reads a page's records with a wrapper. A page that has none gives an empty table. */
export function extract(wrapper: Wrapper, page: PageInput, options?: ExtractOptions & { typed?: false }): Extraction;
export function extract(wrapper: Wrapper, page: PageInput, options?: ExtractOptions): Extraction<TypedRow>;
export function extract(wrapper: Wrapper, page: PageInput, options: ExtractOptions = {}): Extraction<TypedRow> {
  const checked = readWrapper(wrapper);
  return tabulate(checked, readRecords(checked, parsePage(page)), options);
}

/** Applies a wrapper's columns to what was read. */
export function tabulate(
  wrapper: TableRules,
  reading: Reading,
  options?: ExtractOptions & { typed?: false },
): Extraction;
export function tabulate(wrapper: TableRules, reading: Reading, options?: ExtractOptions): Extraction<TypedRow>;
export function tabulate(wrapper: TableRules, reading: Reading, options: ExtractOptions = {}): Extraction<TypedRow> {
  const table = new Table(wrapper, reading, options);
  const flat = { columns: wrapper.columns.map(({ name }) => name), records: table.rows(options.typed) };
  const [missing, warnings] = [table.missing(), table.warnings()];
  return {
    ...(options.tree ? nest(flat, headingColumns(wrapper)) : flat),
    ...(!reading.isItem && toNextAndMore(furtherAfter(reading))),
    ...(missing.length > 0 && { missing }),
    ...(warnings.length > 0 && { warnings }),
  };
}

/** The typed values alone, for a caller that has the rest from `tabulate`. */
export function typedRows(
  wrapper: TableRules,
  reading: Reading,
  options: ExtractOptions,
): Pick<Extraction<TypedRow>, "records" | "warnings"> {
  const table = new Table(wrapper, reading, options);
  const [records, warnings] = [table.rows(true), table.warnings()];
  return { records, ...(warnings.length > 0 && { warnings }) };
}

/** Outermost first. */
function headingColumns({ columns, fields }: TableRules): string[] {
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
  const checked = readWrapper(wrapper);
  const reading = readRecords(checked, parsePage(page));
  const kept = new Table(checked, reading).kept().flatMap((n) => reading.records[n] ?? []);
  return kept.map(({ elements, cells }) => {
    const indexesOf = (id: string): number[] =>
      [cells[id]?.element ?? [], cells[id]?.more ?? []].flat().map(({ index }) => index);
    return {
      elements: elements.map(({ index }) => index),
      cells: Object.fromEntries(checked.columns.map(({ name, fields }) => [name, fields.flatMap(indexesOf)])),
    };
  });
}
