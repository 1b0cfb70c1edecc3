import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { cellsOf, cellText } from "./cell.ts";
import { type ColumnKind, type ColumnTypes, kindOf } from "./column-types.ts";
import { partName } from "./flat.ts";
import { isMoney, splitDate } from "./values.ts";

type Element = ConstructorParameters<typeof ParquetWriter>[0]["schema"][number];

const PHYSICAL = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  double: { type: "DOUBLE" },
  integer: { type: "INT32" },
  date: { type: "INT32", converted_type: "DATE" },
  instant: { type: "INT64", converted_type: "TIMESTAMP_MILLIS" },
} as const;

/** One of the file's columns for a column of the table. The first has no `part`, and takes the column's name. */
interface Leaf {
  part?: string;
  type: keyof typeof PHYSICAL;
  read(value: unknown): unknown;
}

const amountOf = (value: unknown): number | undefined =>
  isMoney(value) ? value.amount : typeof value === "number" ? value : undefined;
const dayOf = (value: unknown): Date | undefined => splitDate(value) && new Date(String(value).slice(0, 10));

/** What is no value of its column's type, such as "Sold out" among prices, is not lost. */
const leftover = (parse: Leaf["read"]): Leaf => ({
  part: "text",
  type: "text",
  read: (value) => (parse(value) === undefined ? cellText(value) : null),
});

const TEXT: Leaf[] = [{ type: "text", read: cellText }];

const BY_TYPE: Partial<Record<ColumnKind["type"], Leaf[]>> = {
  number: [{ type: "double", read: amountOf }, leftover(amountOf)],
  money: [
    { type: "double", read: amountOf },
    { part: "currency", type: "text", read: (value) => (isMoney(value) ? value.currency : null) },
    leftover(amountOf),
  ],
  date: [
    { type: "date", read: dayOf },
    { part: "time", type: "text", read: (value) => splitDate(value)?.time },
    leftover(dayOf),
  ],
};

const INSTANT: Leaf[] = [{ type: "instant", read: (value) => new Date(String(value)) }];
const PROVENANCE = new Map<string, Leaf[]>([
  ["_fetched_at", INSTANT],
  ["_detail_fetched_at", INSTANT],
  ["_at", INSTANT],
  ["_wrapper", [{ type: "integer", read: Number }]],
]);

const ROWS_A_GROUP = 50_000;

/** A Parquet file of typed records, a row group at a time. */
export async function* parquetFile(
  columns: string[],
  types: ColumnTypes,
  batches: AsyncIterable<object[]> | Iterable<object[]>,
): AsyncGenerator<Uint8Array> {
  const fields = columns.flatMap((column, at) => {
    const kind = kindOf(types, column);
    const leaves = PROVENANCE.get(column) ?? (kind && BY_TYPE[kind.type]) ?? TEXT;
    return leaves.map((leaf) => ({
      ...leaf,
      at,
      list: kind?.list,
      name: leaf.part ? partName(columns, column, leaf.part) : column,
    }));
  });
  const schema = [{ name: "records", num_children: fields.length }, ...fields.flatMap(elementsOf)];
  const bytes = new ByteWriter();
  const file = new ParquetWriter({ writer: bytes, schema, createdBy: "tpgrid" });
  const take = (): Uint8Array => {
    const written = new Uint8Array(bytes.getBuffer());
    bytes.index = 0;
    return written;
  };
  for await (const rows of groupsOf(columns, batches)) {
    const columnData = fields.map(({ name, at, list, read }) => {
      const one = (value: unknown): unknown => (value === null || value === undefined ? null : (read(value) ?? null));
      return { name, data: rows.map((row) => (list && row[at] !== null ? [row[at]].flat().map(one) : one(row[at]))) };
    });
    await file.write({ columnData, rowGroupSize: rows.length });
    yield take();
  }
  await file.finish();
  yield take();
}

function elementsOf({ name, type, list }: Leaf & { name: string; list?: boolean }): Element[] {
  if (!list) return [{ name, repetition_type: "OPTIONAL", ...PHYSICAL[type] }];
  return [
    { name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", repetition_type: "OPTIONAL", ...PHYSICAL[type] },
  ];
}

async function* groupsOf(
  columns: string[],
  batches: AsyncIterable<object[]> | Iterable<object[]>,
): AsyncGenerator<unknown[][]> {
  const rows: unknown[][] = [];
  for await (const batch of batches) {
    for (const record of batch) if (rows.push(cellsOf(columns, record)) === ROWS_A_GROUP) yield rows.splice(0);
  }
  if (rows.length > 0) yield rows;
}
