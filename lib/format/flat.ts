// Typed records for formats whose cells hold one plain value.
import { type ColumnTypes, kindOf } from "./column-types.ts";
import { isMoney } from "./values.ts";

export interface Table {
  columns: string[];
  records: object[];
}

/** The fields of a site's record that get a column beside its own. */
export const FLAT_PROVENANCE = ["_url", "_fetched_at", "_snapshot", "_wrapper"];
/** What comes on top where links were followed. */
export const LINK_PROVENANCE = [
  "_detail_state",
  "_detail_url",
  "_detail_fetched_at",
  "_detail_snapshot",
  "_detail_error",
  "_file_error",
];

/** A name for a part of a column, such as `price_currency`, that no other column has. */
export function partName(columns: readonly string[], column: string, part: string): string {
  let name = `${column}_${part}`;
  while (columns.includes(name)) name += "_";
  return name;
}

/** Makes amounts plain numbers, which a spreadsheet can add up, with their currency beside them. */
export function splitAmounts(table: Table, types: ColumnTypes): Table {
  return table.columns.filter((column) => kindOf(types, column)?.type === "money").reduce(splitMoney, table);
}

function splitMoney({ columns, records }: Table, column: string): Table {
  const currencyColumn = partName(columns, column, "currency");
  return {
    columns: columns.flatMap((name) => (name === column ? [name, currencyColumn] : name)),
    records: records.map((record) => {
      const cell: unknown = Reflect.get(record, column);
      const items = [cell].flat();
      const currencies = items.filter(isMoney).map(({ currency }) => currency);
      if (currencies.length === 0) return record;
      const amounts = items.map((item) => (isMoney(item) ? item.amount : item));
      // A list in several currencies names one for each amount.
      const currency =
        new Set(currencies).size === 1 ? currencies[0] : items.map((item) => (isMoney(item) ? item.currency : null));
      return { ...record, [column]: Array.isArray(cell) ? amounts : amounts[0], [currencyColumn]: currency };
    }),
  };
}
