import type { ColumnTypes } from "../../format/column-types.ts";
import type { Table } from "../../format/flat.ts";

/** Records on their way to the output. */
export interface Batch extends Table {
  types: ColumnTypes;
  /** For each record, the address of its list page. */
  pages: (string | undefined)[];
}
