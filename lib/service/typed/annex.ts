// A record holds its texts, and beside them, in `_typed`, what they were parsed to. That is done once, while the page
// is at hand, since its language and `datetime` attributes settle what the texts leave open.
import type { Row, TypedRow } from "../../engine/records/index.ts";
import { isPlaceholder, type Money, type TypedValue } from "../../engine/values/index.ts";
import { type ColumnKind, type ColumnTypes, kindOf } from "../../format/column-types.ts";
import { toJson } from "../../format/jsonl.ts";
import { type DayAndTime, isMoney, splitDate } from "../../format/values.ts";

export const ANNEX = "_typed";

/** Null where the text is no value of its column's type, so that SQL finds one type in each column. */
type Parsed = string | number | Money | DayAndTime | null;
export type Annex = Record<string, Parsed | Parsed[]>;

export function annexOf(record: object): Annex {
  return Reflect.get(record, ANNEX) ?? {};
}

export function withAnnex<R extends object>(record: R, annex: Annex): R {
  return Object.keys(annex).length > 0 ? { ...record, [ANNEX]: annex } : asText(record);
}

export function asText<R extends object>(record: R): R {
  if (!(ANNEX in record)) return record;
  const { [ANNEX]: _, ...texts } = record;
  return texts as R;
}

/** As the library types a record: a text that could not be parsed stays. */
export function asTyped(record: object): TypedRow {
  const typed: Record<string, unknown> = { ...asText(record) };
  for (const [column, parsed] of Object.entries(annexOf(record))) {
    const text = typed[column];
    if (Array.isArray(text)) typed[column] = text.map((item, at) => fromAnnex([parsed].flat()[at] ?? null) ?? item);
    else if (typeof text === "string")
      typed[column] = fromAnnex(parsed as Parsed) ?? (isPlaceholder(text) ? null : text);
  }
  return typed as TypedRow;
}

export function toAnnex(kind: ColumnKind, value: TypedRow[string] | undefined): Annex[string] {
  const parse = (item: unknown): Parsed => {
    if (kind.type === "date") return splitDate(item) ?? null;
    if (kind.type === "text") return typeof item === "string" && !isPlaceholder(item) ? item : null;
    return typeof item === "number" || isMoney(item) ? item : null;
  };
  return Array.isArray(value) ? value.map(parse) : parse(value);
}

function fromAnnex(parsed: Parsed): TypedValue | null {
  if (typeof parsed !== "object" || parsed === null || isMoney(parsed)) return parsed;
  return parsed.time ? `${parsed.day}T${parsed.time}` : parsed.day;
}

/** For a table whose sources typed a column differently. A number can be an amount; other misfits are left as text. */
export function conform<R extends object>(record: R, types: ColumnTypes): R {
  const recast = (parsed: Parsed, type: ColumnKind["type"] | undefined): Parsed => {
    if (type === "money" && typeof parsed === "number") return { amount: parsed, currency: null };
    const own = isMoney(parsed) ? "money" : ({ number: "number", string: "text" }[typeof parsed as string] ?? "date");
    return own === type ? parsed : null;
  };
  const entries = Object.entries(annexOf(record)).map(([column, parsed]) => {
    const { type } = kindOf(types, column) ?? {};
    return [column, Array.isArray(parsed) ? parsed.map((item) => recast(item, type)) : recast(parsed, type)];
  });
  return withAnnex(record, Object.fromEntries(entries));
}

/** Where both have a column, the second's counts. */
export function joinRecords(first: Row, second: Row): Row {
  const kept = Object.entries(annexOf(first)).filter(([column]) => !Object.hasOwn(second, column));
  return withAnnex({ ...first, ...second }, { ...Object.fromEntries(kept), ...annexOf(second) });
}

/** Drops the columns that get no name. Provenance stays. */
export function renameColumns<R extends object>(record: R, nameOf: (column: string) => string | undefined): R {
  const renamed = (fields: object): object =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([field, value]) => {
        const name = field.startsWith("_") ? field : nameOf(field);
        return name === undefined ? [] : [[name, value]];
      }),
    );
  return withAnnex(renamed(record) as R, renamed(annexOf(record)) as Annex);
}

export function withoutProvenance(record: object): Row {
  return Object.fromEntries(Object.entries(record).filter(([field]) => field === ANNEX || !field.startsWith("_")));
}

/** A whole number is written as 12.0: a reader that infers an integer from its sample would round a later 12.5. */
export function storedLine(record: object): string {
  if (!(ANNEX in record)) return `${toJson(record)}\n`;
  const annex = toJson(record[ANNEX]).replace(/"(?:[^"\\]|\\.)*"|[\d.e+-]+/g, (token) =>
    /^-?\d+$/.test(token) ? `${token}.0` : token,
  );
  return `${toJson(asText(record)).slice(0, -1)},"${ANNEX}":${annex}}\n`;
}
