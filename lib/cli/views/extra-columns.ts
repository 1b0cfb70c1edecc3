import type { Table } from "../../format/flat.ts";

const PAGE_COLUMN = "_page";

export function addPageColumn({ columns, records }: Table, page: string): Table {
  return { columns: [...columns, PAGE_COLUMN], records: records.map((record) => ({ ...record, [PAGE_COLUMN]: page })) };
}
