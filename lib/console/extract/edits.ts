import type { Row, Wrapper } from "../../api/types.ts";
import { toCsv } from "../../format/csv.ts";
import { saveFile } from "../api/client.ts";
import type { TableColumn } from "../ui/record-table.tsx";

export interface ColumnEdit extends TableColumn {
  dropped?: boolean;
}

export function uneditedColumns(wrapper: Wrapper | undefined): ColumnEdit[] {
  return wrapper?.columns.map(({ name, type }) => ({ source: name, name, type })) ?? [];
}

export function editedWrapper(wrapper: Wrapper, shown: ColumnEdit[]): Wrapper {
  const columns = shown.flatMap(({ source, name }) =>
    wrapper.columns.filter((column) => column.name === source).map((column) => ({ ...column, name })),
  );
  return { ...wrapper, columns };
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
