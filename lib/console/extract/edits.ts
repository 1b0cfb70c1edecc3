import type { Inspection, Row } from "../../api/types.ts";
import { toCsv } from "../../format/csv.ts";
import { saveFile } from "../api/client.ts";
import type { TableColumn } from "../ui/record-table.tsx";

export interface ColumnEdit extends TableColumn {
  dropped?: boolean;
}

export function uneditedColumns({ wrapper, displayOrder }: Inspection): ColumnEdit[] {
  const types = new Map(wrapper?.columns.map(({ name, type }) => [name, type]));
  return displayOrder.map((name) => ({ source: name, name, type: types.get(name) }));
}

/** What the API must do to turn one list of columns into another. Undefined if nothing. */
export function editsBetween(before: ColumnEdit[], after: ColumnEdit[]): object | undefined {
  const kept = after.filter(({ dropped }) => !dropped);
  const renamed = kept.filter(({ source, name }) => source !== name);
  const isMoved = after.some(({ source }, at) => source !== before[at]?.source);
  if (!isMoved && renamed.length === 0 && kept.length === after.length) return undefined;
  return {
    rename: Object.fromEntries(renamed.map(({ source, name }) => [source, name])),
    drop: after.filter(({ dropped }) => dropped).map(({ source }) => source),
    order: isMoved ? kept.map(({ name }) => name) : undefined,
  };
}

/** Why these columns cannot be a table, if so. */
export function columnsProblem(columns: ColumnEdit[]): string | undefined {
  const names = columns.filter(({ dropped }) => !dropped).map(({ name }) => name);
  if (names.length === 0) return "Keep at least one column.";
  if (names.some((name) => name === "" || name.startsWith("_")))
    return "A name cannot be empty or start with an underscore.";
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  return twice && `Two columns are named "${twice}".`;
}

export function downloadRecords(name: string, format: "csv" | "json", shown: ColumnEdit[], records: Row[]): void {
  const rows = records.map((record) =>
    Object.fromEntries(shown.map((column) => [column.name, record[column.source] ?? null])),
  );
  const text =
    format === "csv"
      ? toCsv(
          shown.map((column) => column.name),
          rows,
        )
      : `${JSON.stringify(rows, null, 2)}\n`;
  saveFile(`${name}.${format}`, new Blob([text]));
}
