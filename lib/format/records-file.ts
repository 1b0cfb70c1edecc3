import type { ColumnTypes } from "./column-types.ts";
import { csvHeader, csvRows } from "./csv.ts";
import { splitAmounts } from "./flat.ts";
import { toJson, toJsonLines } from "./jsonl.ts";
import { parquetFile } from "./parquet.ts";

export const FILE_FORMATS = ["json", "jsonl", "csv", "csv-excel", "parquet"] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

const CSV = { extension: "csv", mediaType: "text/csv; charset=utf-8" };

export const FILE_TYPES: Record<FileFormat, { extension: string; mediaType: string }> = {
  json: { extension: "json", mediaType: "application/json" },
  jsonl: { extension: "jsonl", mediaType: "application/x-ndjson" },
  csv: CSV,
  "csv-excel": CSV,
  parquet: { extension: "parquet", mediaType: "application/vnd.apache.parquet" },
};

/**
 * A whole file, piece by piece. JSON holds all of a record's fields, and the others its `columns`.
 * @param types Empty unless the records are typed.
 */
export async function* recordsFile(
  format: FileFormat,
  columns: string[],
  types: ColumnTypes,
  batches: AsyncIterable<object[]>,
): AsyncGenerator<string | Uint8Array> {
  if (format === "parquet") yield* parquetFile(columns, types, batches);
  else if (format === "json") yield* jsonFile(batches);
  else if (format === "jsonl") for await (const records of batches) yield toJsonLines(records);
  else {
    const dialect = { excel: format === "csv-excel" };
    const flat = splitAmounts({ columns, records: [] }, types).columns;
    yield csvHeader(flat, dialect);
    for await (const records of batches)
      yield csvRows(flat, splitAmounts({ columns, records }, types).records, dialect);
  }
}

async function* jsonFile(batches: AsyncIterable<object[]>): AsyncGenerator<string> {
  let separator = "\n";
  yield "[";
  for await (const records of batches) {
    yield separator + records.map((record) => toJson(record)).join(",\n");
    separator = ",\n";
  }
  yield "\n]\n";
}
