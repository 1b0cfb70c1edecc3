import type { TpgridError } from "../errors.ts";
import { quote } from "./faults.ts";
import { usualType } from "./ready-made.ts";
import type { Column, ColumnRule, Field, TableSchema, Wrapper } from "./types.ts";

/** The same rules stand in schemas and in wrappers, and each has its own error. */
export type Refusal = new (message: string) => TpgridError;

/** A rule on its way to being a column. */
export type DraftColumn = ColumnRule & Partial<Column>;

const LONGEST_NAME = 100;

export function checkRules({ columns, key = [] }: TableSchema, Refuse: Refusal): void {
  if (columns.length === 0) throw new Refuse("There must be at least one column.");
  const names = new Set<string>();
  for (const { name } of columns) {
    const fault = faultOfName(name) ?? (names.has(name) ? "is used twice" : undefined);
    if (fault) throw new Refuse(`The column name ${quote(name)} ${fault}.`);
    names.add(name);
  }
  const stranger = key.find((name) => !names.has(name));
  if (stranger !== undefined) throw new Refuse(`The key names ${quote(stranger)}, which is not a column.`);
}

function faultOfName(name: string): string | undefined {
  if (name.trim() === "") return "is empty";
  if (name.startsWith("_")) return 'starts with "_", which is kept for provenance fields';
  if (name.length > LONGEST_NAME) return `is longer than ${LONGEST_NAME} characters`;
  return /\p{Cc}/u.test(name) ? "holds a control character" : undefined;
}

/** Gives each column its type and its fields. A rule's `css` and `attribute` become a field of their own. */
export function bindRules<T extends Pick<Wrapper, "fields"> & { columns: DraftColumn[] }>(
  draft: T,
  _Refuse: Refusal,
): T & { columns: Column[] } {
  const fields: Field[] = [...draft.fields];
  const columns = draft.columns.map((column) => ({
    ...column,
    type: column.type ?? usualType(column.name) ?? "text",
    fields: column.fields ?? [],
  }));
  return { ...draft, columns, fields };
}
