import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import Database from "libsql";
import { TpgridError } from "../engine/errors.ts";
import { hasCode, isDiskFull, unlessMissing, writeWhole } from "./files.ts";
import { SqliteItems } from "./sqlite-items.ts";

const FORMAT = "2";
const PARTS = ["inbox", "uploads", "objects", "queues", "schedules", "scratch"] as const;
const TABLE = "table.sqlite";
const FORMAT_1 = { table: "table", lock: "lock" };
const LEVEL_FILE = /^(?:CURRENT|MANIFEST-\d+|\d{6,}\.(?:log|ldb))$/;
const REMOVE_ALL = { recursive: true, force: true };

/** A data folder that this process holds, with its paths. docs/stored-formats.md describes each. */
export interface DataFolder extends Record<(typeof PARTS)[number] | "root", string> {
  items: SqliteItems;
  release(): void;
}

/** Makes the folder, or brings it up to the present format. */
export async function openDataFolder(path: string): Promise<DataFolder> {
  const root = resolve(path);
  const paths = Object.fromEntries(PARTS.map((part) => [part, join(root, part)]));
  let lock: Database.Database | undefined;
  try {
    await mkdir(root, { recursive: true });
    lock = new Database(join(root, "lock.sqlite"));
    // This lock is the operating system's, so a killed process leaves no stale one.
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    const items = await openTable(root);
    await rm(join(root, "scratch"), REMOVE_ALL);
    for (const part of PARTS) await mkdir(join(root, part), { recursive: true });
    const release = (): void => {
      items.close();
      lock?.close();
    };
    return { ...paths, root, items, release } as DataFolder;
  } catch (error) {
    lock?.close();
    throw explained(error, root);
  }
}

async function openTable(root: string): Promise<SqliteItems> {
  const [formatFile, table, oldTable] = [join(root, "format"), join(root, TABLE), join(root, FORMAT_1.table)];
  const format = (await unlessMissing(readFile(formatFile, "utf8")))?.trim();
  if (format !== undefined && format !== "1" && format !== FORMAT) {
    throw new TpgridError("bad-folder", `${root} has format ${format}, and this tpgrid reads 1 and 2. Upgrade it.`);
  }
  const stateFormat = (): Promise<void> => writeWhole(formatFile, `${FORMAT}\n`, root);
  const hasOldTable = ((await unlessMissing(readdir(oldTable))) ?? []).some((name) => LEVEL_FILE.test(name));
  const mustMigrate = hasOldTable && format !== FORMAT;
  // Until the format says 2 the old table is the true one, and a copy that was cut short starts again.
  if (mustMigrate) for (const end of ["", "-wal", "-shm"]) await rm(table + end, { force: true });
  else if (format !== FORMAT) await stateFormat();
  const items = new SqliteItems(table);
  try {
    if (mustMigrate) await (await import("./migrate-table.ts")).migrateTable(oldTable, items, stateFormat);
  } catch (error) {
    items.close();
    throw error;
  }
  if (hasOldTable) for (const name of [FORMAT_1.lock, FORMAT_1.table]) await rm(join(root, name), REMOVE_ALL);
  return items;
}

function explained(error: unknown, root: string): unknown {
  if (!(error instanceof Error) || error instanceof TpgridError) return error;
  const cause = error.cause instanceof Error ? error.cause : error;
  if (isDiskFull(error) || isDiskFull(cause)) {
    return new TpgridError(
      "disk-full",
      `The disk that holds ${root} is full. Free some space; nothing accepted is lost.`,
    );
  }
  if (hasCode(cause, "SQLITE_BUSY", "LEVEL_LOCKED")) {
    return new TpgridError("folder-in-use", `Another tpgrid is using ${root}. Stop it, or choose another folder.`);
  }
  return new TpgridError("bad-folder", `Cannot keep data in ${root}: ${cause.message}`, { cause });
}
