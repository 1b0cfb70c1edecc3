import type { Extraction, Row, TypedRow, Wrapper } from "../../engine/records/index.ts";
import { type CellValue, type Locale, statedContext, typeColumn } from "../../engine/values/index.ts";
import { type ColumnKind, type ColumnTypes, isParsed, typesOf } from "../../format/column-types.ts";
import type { SiteSettings } from "../../store/sites.ts";
import { annexOf, toAnnex, withAnnex } from "./annex.ts";

/** Such as 03/04/2026: the only dates that a locale settles. */
const NUMERIC_DATE = /\d ?[./-] ?\d\d? ?[./-] ?\d/;

/** Its records have their annex. */
export interface ParsedExtraction extends Extraction {
  types?: ColumnTypes;
  /** What they were parsed by. */
  locale?: Locale;
  /** Of the values that could be read two ways, and so stay text. */
  doubts?: string[];
}

export function localeOf({ locale, currency, dateOrder }: SiteSettings): Locale {
  return { locale, currency, dateOrder };
}

/** Whether a site's settings show that somebody uses its typed values. */
export function reliesOnTypes({ locale, currency, dateOrder, dataset, notify = [] }: SiteSettings): boolean {
  return Boolean(locale ?? currency ?? dateOrder ?? dataset) || notify.some(({ where }) => where);
}

/** One table from a page's texts and its typed values. */
export function withParsed(
  { columns }: Wrapper,
  texts: Extraction,
  typed: Pick<Extraction<TypedRow>, "records" | "warnings">,
): ParsedExtraction {
  const types = typesOf(columns, texts.records);
  const parsed = Object.entries(types).filter(([, kind]) => isParsed(kind));
  const records = texts.records.map((record, at) =>
    withAnnex(
      record,
      Object.fromEntries(parsed.map(([name, kind]) => [name, toAnnex(kind, typed.records[at]?.[name])])),
    ),
  );
  return { ...texts, records, types, doubts: typed.warnings };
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

/** The columns whose values may read differently under another locale. */
export function outdatedColumns(types: ColumnTypes, from: Locale | undefined, to: Locale): string[] {
  const differs = (setting: keyof Locale): boolean => from?.[setting] !== to[setting];
  const isOutdated = ({ type }: ColumnKind): boolean =>
    differs("locale") || (type === "money" && differs("currency")) || (type === "date" && differs("dateOrder"));
  return Object.entries(types).flatMap(([column, kind]) => (isParsed(kind) && isOutdated(kind) ? column : []));
}

/** As `parseRecords`, and also for the cells that another locale parsed. What only its page could tell of a date stays. */
export function parseAgain<R extends object>(
  records: R[],
  types: ColumnTypes,
  from: Locale | undefined,
  to: Locale,
  fetchedAt?: string,
): R[] {
  const outdated = outdatedColumns(types, from, to);
  if (outdated.length === 0) return parseRecords(records, types, to, fetchedAt);
  const isKept = (record: R, column: string, parsed: unknown): boolean =>
    !outdated.includes(column) ||
    (types[column]?.type === "date" && parsed !== null && !NUMERIC_DATE.test(String(Reflect.get(record, column))));
  const stripped = records.map((record) =>
    withAnnex(record, Object.fromEntries(Object.entries(annexOf(record)).filter((entry) => isKept(record, ...entry)))),
  );
  return parseRecords(stripped, types, to, fetchedAt);
}

/** Why some of these records' values stay text, where a setting would have them parsed. */
export function doubtsAbout(records: { _fetched_at: string }[], types: ColumnTypes): string[] {
  return Object.entries(types).flatMap(([column, kind]) => {
    const unread = records.flatMap((record) => {
      const parsed = [annexOf(record)[column]].flat();
      return [textsOf(record as Row, column)].flat().filter((_, at) => parsed[at] === null);
    });
    const { doubts } = typeColumn(kind.type, unread, { meaning: kind.meaning, fetchedAt: records[0]?._fetched_at });
    return doubts.map((doubt) => `Some values of column ${JSON.stringify(column)} are left as text: ${doubt}`);
  });
}

/** As the API gives them out. */
export function showTypes(types: ColumnTypes): Record<string, Pick<ColumnKind, "type" | "list">> {
  return Object.fromEntries(Object.entries(types).map(([column, { type, list }]) => [column, { type, list }]));
}

function textsOf(record: Row, column: string): CellValue {
  const cell = record[column];
  if (Array.isArray(cell)) return cell.filter((item) => typeof item === "string");
  return typeof cell === "string" ? cell : null;
}
