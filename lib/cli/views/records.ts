import { type ColumnTypes, mergeTypes } from "../../format/column-types.ts";
import { splitAmounts } from "../../format/flat.ts";
import { toJson, toJsonLines } from "../../format/jsonl.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";

export const RECORD_FORMATS = ["table", "json", "jsonl", "csv", "csv-excel", "parquet"] as const;
export type RecordFormat = (typeof RECORD_FORMATS)[number];
export const RECORD_FORMAT_DEFAULT = "table on a terminal, else json";

/** Prints records as they come. If `write` is never called, nothing at all is printed. */
export interface RecordWriter {
  /**
   * @param types Of typed records.
   * @param page The file or URL that they are from.
   */
  write(columns: string[], records: object[], types?: ColumnTypes, page?: string): Promise<void>;
  end(): Promise<void>;
}

export function chooseFormat(asked: RecordFormat | undefined, io: Io): RecordFormat {
  if (asked === "parquet" && io.terminalWidth)
    throw new UsageError("Parquet is not text: send it to a file with > FILE.parquet.");
  return asked ?? (io.terminalWidth ? "table" : "json");
}

export async function recordWriter(format: RecordFormat | undefined, io: Io): Promise<RecordWriter> {
  switch (chooseFormat(format, io)) {
    case "table":
      return flattening(await tableWriter(io));
    case "csv":
    case "csv-excel":
      return flattening(await csvWriter(io, format === "csv-excel"));
    case "parquet":
      return parquetWriter(io);
    case "json":
      return jsonWriter(io);
    case "jsonl":
      return { write: (_, records) => io.print(toJsonLines(records)), end: async () => {} };
  }
}

function flattening({ write, end }: RecordWriter): RecordWriter {
  return {
    write(columns, records, types = {}) {
      const flat = splitAmounts({ columns, records }, types);
      return write(flat.columns, flat.records);
    },
    end,
  };
}

function jsonWriter(io: Io): RecordWriter {
  let written: number | undefined;
  return {
    async write(_, records) {
      const before = written ?? 0;
      written = before + records.length;
      if (records.length > 0) await io.print((before === 0 ? "[" : ",") + toJson(records, 2).slice(1, -2));
    },
    async end() {
      if (written !== undefined) await io.print(written === 0 ? "[]\n" : "\n]\n");
    },
  };
}

async function csvWriter(io: Io, excel: boolean): Promise<RecordWriter> {
  const { csvHeader, csvRows } = await import("../../format/csv.ts");
  let started = false;
  return {
    async write(columns, records) {
      await io.print((started ? "" : csvHeader(columns, { excel })) + csvRows(columns, records, { excel }));
      started = true;
    },
    async end() {},
  };
}

/** A later page may show that a column holds lists, so the file waits for the last. */
async function parquetWriter(io: Io): Promise<RecordWriter> {
  const { parquetFile } = await import("../../format/parquet.ts");
  const batches: object[][] = [];
  let [names, known]: [string[] | undefined, ColumnTypes] = [undefined, {}];
  return {
    async write(columns, records, types) {
      names ??= columns;
      known = mergeTypes([known, types]);
      batches.push(records);
    },
    async end() {
      if (names) for await (const bytes of parquetFile(names, known, batches)) await io.print(bytes);
    },
  };
}

/** Widths depend on every cell, so a table waits for the last page. */
async function tableWriter(io: Io): Promise<RecordWriter> {
  const { toTable } = await import("../../format/table.ts");
  const batches: object[][] = [];
  let headings: string[] | undefined;
  return {
    async write(columns, records) {
      headings ??= columns;
      batches.push(records);
    },
    async end() {
      if (headings) await io.print(toTable(headings, batches.flat(), io.terminalWidth));
    },
  };
}
