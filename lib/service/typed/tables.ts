import type { Extraction, Row, TypedRow, Wrapper } from "../../engine/records/index.ts";
import { type CellValue, type Locale, statedContext, typeColumn } from "../../engine/values/index.ts";
import { type ColumnTypes, isParsed, typesOf } from "../../format/column-types.ts";
import type { SiteSettings } from "../../store/sites.ts";
import { annexOf, toAnnex, withAnnex } from "./annex.ts";

/** Its records have their annex. */
export interface ParsedExtraction extends Extraction {
  types?: ColumnTypes;
}

export function localeOf({ locale, currency, dateOrder }: SiteSettings): Locale {
  return { locale, currency, dateOrder };
}

/** One table from a page's texts and its typed values. */
export function withParsed({ columns }: Wrapper, texts: Extraction, typed: Extraction<TypedRow>): ParsedExtraction {
  const types = typesOf(columns, texts.records);
  const parsed = Object.entries(types).filter(([, kind]) => isParsed(kind));
  const records = texts.records.map((record, at) =>
    withAnnex(
      record,
      Object.fromEntries(parsed.map(([name, kind]) => [name, toAnnex(kind, typed.records[at]?.[name])])),
    ),
  );
  return { ...typed, records, types };
}

/** Parses, from the texts alone, the cells that have not been parsed: those that an earlier release stored, say. */
export function parseRecords<R extends object>(
  records: R[],
  types: ColumnTypes,
  locale: Locale,
  fetchedAt?: string,
): R[] {
  const lacks = (record: R, column: string): boolean =>
    Object.hasOwn(record, column) && !Object.hasOwn(annexOf(record), column);
  const columns = Object.entries(types)
    .filter(([column, kind]) => isParsed(kind) && records.some((record) => lacks(record, column)))
    .map(([column, kind]) => {
      const context = { ...statedContext(locale, kind), meaning: kind.meaning, fetchedAt };
      const cells = records.map((record) => textsOf(record as Row, column));
      return { column, kind, values: typeColumn(kind.type, cells, context).values };
    });
  if (columns.length === 0) return records;
  return records.map((record, at) => {
    const added = columns
      .filter(({ column }) => lacks(record, column))
      .map(({ column, kind, values }) => [column, toAnnex(kind, values[at])]);
    return withAnnex(record, { ...annexOf(record), ...Object.fromEntries(added) });
  });
}

function textsOf(record: Row, column: string): CellValue {
  const cell = record[column];
  if (Array.isArray(cell)) return cell.filter((item) => typeof item === "string");
  return typeof cell === "string" ? cell : null;
}
