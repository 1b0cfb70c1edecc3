import { toJson, toJsonLines } from "../../format/jsonl.ts";
import type { Io } from "../io.ts";

export const RECORD_FORMATS = ["table", "json", "jsonl", "csv"] as const;
export type RecordFormat = (typeof RECORD_FORMATS)[number];
export const RECORD_FORMAT_DEFAULT = "table on a terminal, else json";

/** Prints records as they come. If `write` is never called, nothing at all is printed. */
export interface RecordWriter {
  write(columns: string[], records: object[]): Promise<void>;
  end(): Promise<void>;
}

export function chooseFormat(asked: RecordFormat | undefined, io: Io): RecordFormat {
  return asked ?? (io.terminalWidth ? "table" : "json");
}

export async function recordWriter(format: RecordFormat | undefined, io: Io): Promise<RecordWriter> {
  switch (chooseFormat(format, io)) {
    case "table":
      return tableWriter(io);
    case "csv":
      return csvWriter(io);
    case "json":
      return jsonWriter(io);
    case "jsonl":
      return { write: (_, records) => io.print(toJsonLines(records)), end: async () => {} };
  }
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

async function csvWriter(io: Io): Promise<RecordWriter> {
  const { csvHeader, csvRows } = await import("../../format/csv.ts");
  let started = false;
  return {
    async write(columns, records) {
      await io.print((started ? "" : csvHeader(columns)) + csvRows(columns, records));
      started = true;
    },
    async end() {},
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
