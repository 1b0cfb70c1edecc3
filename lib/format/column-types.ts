import type { Column, TableRules } from "../engine/records/index.ts";

/** What a column holds, and how it writes it. */
export type ColumnKind = Pick<Column, "type" | "meaning" | "list" | "dateOrder" | "decimalMark">;

/** By column name. A column that holds one text, which is never parsed, has no entry. */
export type ColumnTypes = Record<string, ColumnKind>;

export function kindOf(types: ColumnTypes, column: string): ColumnKind | undefined {
  return Object.hasOwn(types, column) ? types[column] : undefined;
}

/** Whether its typed values may differ from its texts. */
export function isParsed({ type, meaning }: ColumnKind): boolean {
  return type === "number" || type === "money" || type === "date" || (type === "text" && meaning === "availability");
}

export function typesOf(columns: TableRules["columns"], records: readonly object[]): ColumnTypes {
  const entries = columns.flatMap(({ name, type, meaning = name, dateOrder, decimalMark, list }) => {
    const isList = list || records.some((record) => Array.isArray(Reflect.get(record, name)));
    const kind = { type, meaning, dateOrder, decimalMark, ...(isList && { list: true }) };
    return isList || isParsed(kind) ? [[name, kind]] : [];
  });
  return Object.fromEntries(entries);
}

/** For one table made of several. The first to parse a column decides, but an amount also holds any number. */
export function mergeTypes(tables: (ColumnTypes | undefined)[]): ColumnTypes {
  const merged = new Map<string, ColumnKind>();
  for (const [column, kind] of tables.flatMap((types) => Object.entries(types ?? {}))) {
    const known = merged.get(column) ?? kind;
    const isWider = !isParsed(known) || (known.type === "number" && kind.type === "money");
    merged.set(column, { ...(isWider ? kind : known), ...((known.list || kind.list) && { list: true }) });
  }
  return Object.fromEntries(merged);
}
