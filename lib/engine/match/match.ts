import type { Column, ColumnRule, Reading } from "../schema/types.ts";
import { toName } from "../text/to-name.ts";
import { assign } from "./assign.ts";

/** What the matcher reads of a column. */
export type Wanted = Pick<Column, "name" | "meaning"> & Pick<ColumnRule, "type" | "aliases" | "example">;

/** Where a column's values are. */
export interface Match extends Pick<Column, "fields" | "pattern" | "meaning"> {
  probability: number;
  /** The log-odds by which the next best reading falls short. */
  margin: number;
}

/** By column and then by field, the log-odds that the field is the column rather than that the column is missing. */
export function scoreFields(columns: readonly Wanted[], { fields }: Reading): number[][] {
  return columns.map(({ name, aliases = [], meaning = name }) => {
    const names = [name, meaning, ...aliases].map(toName);
    return fields.map((field) =>
      names.includes(field.name) || names.includes(toName(field.label ?? "") ?? "") ? 5 : -5,
    );
  });
}

/** Finds each column among a page's fields. One that is not there has no match. */
export function matchColumns(columns: readonly Wanted[], reading: Reading): (Match | undefined)[] {
  return assign(scoreFields(columns, reading)).map((found) => {
    const field = found && reading.fields[found.field];
    return field && { fields: [field.id], probability: found.probability, margin: found.margin };
  });
}
