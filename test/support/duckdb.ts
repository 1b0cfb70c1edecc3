import { DuckDBInstance } from "@duckdb/node-api";

/** Runs one query in a DuckDB that can neither download nor load an extension. Values come as JSON has them. */
export async function duck(sql: string) {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    threads: "1",
  });
  const connection = await instance.connect();
  try {
    const result = await connection.runAndReadAll(sql);
    const types = Object.fromEntries(result.columnNames().map((name, at) => [name, String(result.columnType(at))]));
    return { types, rows: result.getRowObjectsJson() };
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
