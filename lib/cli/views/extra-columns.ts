import type { Money } from "../../engine/values/index.ts";

export interface Table {
  columns: string[];
  records: object[];
}

const PAGE_COLUMN = "_page";

export function addPageColumn({ columns, records }: Table, page: string): Table {
  return { columns: [...columns, PAGE_COLUMN], records: records.map((record) => ({ ...record, [PAGE_COLUMN]: page })) };
}

/** Makes a typed money column plain numbers, which a spreadsheet can add up, with their currency beside them. */
export function splitMoney({ columns, records }: Table, column: string): Table {
  let currencyColumn = `${column}_currency`;
  while (columns.includes(currencyColumn)) currencyColumn += "_";
  return {
    columns: columns.flatMap((name) => (name === column ? [name, currencyColumn] : name)),
    records: records.map((record) => {
      const cell: unknown = Reflect.get(record, column);
      const items = [cell].flat();
      const currencies = items.filter(isMoney).map(({ currency }) => currency);
      if (currencies.length === 0) return record;
      const amounts = items.map((item) => (isMoney(item) ? item.amount : item));
      // A list in several currencies names one for each amount.
      const currency = new Set(currencies).size === 1 ? currencies[0] : currencies;
      return { ...record, [column]: Array.isArray(cell) ? amounts : amounts[0], [currencyColumn]: currency };
    }),
  };
}

function isMoney(cell: unknown): cell is Money {
  return typeof cell === "object" && cell !== null && "amount" in cell;
}
