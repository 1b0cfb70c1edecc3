import { setImmediate as letOthersRun } from "node:timers/promises";
import Database from "libsql";
import { batches } from "../store/table.ts";
import type { Expected, Item, ItemRange, ItemStore, Key } from "../store/table-port.ts";
import { hasCode } from "./files.ts";
import { checkItem, checkKey, itemSize, PAGE_BYTES } from "./item-limits.ts";

/** Items that are read or written between two turns of the event loop. */
const BATCH_SIZE = 200;

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS items (
    pk TEXT NOT NULL, sk TEXT NOT NULL, revision INTEGER NOT NULL, size INTEGER NOT NULL, item TEXT NOT NULL,
    PRIMARY KEY (pk, sk)
  );`;

const ROW = "(:pk, :sk, :revision, :size, :item)";
const range = (columns: string, order: string): string =>
  `SELECT ${columns} FROM items WHERE pk = :pk AND sk BETWEEN :low AND :high AND sk != :after
   ORDER BY sk ${order} LIMIT :limit`;

const STATEMENTS = {
  read: "SELECT item FROM items WHERE pk = :pk AND sk = :sk",
  put: `INSERT OR REPLACE INTO items VALUES ${ROW}`,
  create: `INSERT INTO items VALUES ${ROW} ON CONFLICT DO NOTHING`,
  replace: `UPDATE items SET revision = :revision, size = :size, item = :item
            WHERE pk = :pk AND sk = :sk AND revision = :expected`,
  delete: "DELETE FROM items WHERE pk = :pk AND sk = :sk",
  sizesUp: range("size", "ASC"),
  sizesDown: range("size", "DESC"),
  itemsUp: range("item", "ASC"),
  itemsDown: range("item", "DESC"),
};

/** A page of tiny items ends before its megabyte, which callers allow for. */
const MOST_IN_A_PAGE = 2000;

/** The table's items in an SQLite file, or in ":memory:". A write is on the disk when it resolves. */
export class SqliteItems implements ItemStore {
  readonly #database: Database.Database;
  readonly #statements = new Map<keyof typeof STATEMENTS, Database.Statement>();

  constructor(path: string) {
    this.#database = new Database(path);
    this.#database.exec(SCHEMA);
  }

  read(key: Key): Promise<Item | undefined> {
    return this.#step(() => this.#read(key));
  }

  async readMany(keys: Key[]): Promise<Item[]> {
    const found: Item[] = [];
    for (const batch of batches(keys, BATCH_SIZE)) {
      found.push(...(await this.#step(() => batch.flatMap((key) => this.#read(key) ?? []))));
    }
    return found;
  }

  async write(item: Item, expected?: Expected): Promise<boolean> {
    checkItem(item);
    const row = rowOf(item);
    return this.#step(() => {
      if (typeof expected === "number") return this.#statement("replace").run({ ...row, expected }).changes > 0;
      return this.#statement(expected ? "create" : "put").run(row).changes > 0;
    });
  }

  async writeMany(items: Item[]): Promise<void> {
    items.forEach(checkItem);
    await this.adopt(items);
  }

  /** Takes items whatever their size: the table of format 1 counted characters where DynamoDB counts bytes. */
  adopt(items: Item[]): Promise<void> {
    return this.#inBatches(items, (item) => this.#statement("put").run(rowOf(item)));
  }

  delete(key: Key): Promise<void> {
    return this.deleteMany([key]);
  }

  async deleteMany(keys: Key[]): Promise<void> {
    keys.forEach(checkKey);
    await this.#inBatches(keys, ({ pk, sk }) => this.#statement("delete").run({ pk, sk }));
  }

  query({ pk, low, high, after, descending, limit = Infinity }: ItemRange): Promise<{ items: Item[]; more: boolean }> {
    const bounds = descending ? { low, high: after ?? high } : { low: after ?? low, high };
    const range = { pk, ...bounds, after: after ?? "", limit: Math.min(limit, MOST_IN_A_PAGE) };
    const way = descending ? "Down" : "Up";
    return this.#step(() => {
      // Sizes come first, so that no more is read than a page holds.
      const sizes = this.#statement(`sizes${way}`).all(range) as { size: number }[];
      let bytes = 0;
      const fitting = sizes.filter(({ size }, at) => {
        bytes += size;
        return at === 0 || bytes <= PAGE_BYTES;
      }).length;
      const rows = this.#statement(`items${way}`).all({ ...range, limit: fitting }) as { item: string }[];
      const more = fitting < sizes.length || fitting === range.limit;
      return { items: rows.map(({ item }) => JSON.parse(item) as Item), more };
    });
  }

  /** The number of items, after SQLite has looked through the whole file for damage. */
  audit(): number {
    const [verdict] = this.#database.prepare("PRAGMA integrity_check").pluck().all();
    if (verdict !== "ok") throw new Error(`The table is damaged: ${verdict}`);
    return Number(this.#database.prepare("SELECT count(*) FROM items").pluck().all()[0]);
  }

  close(): void {
    if (!this.#database.open) return;
    // libsql keeps the file open until its statements are collected, so the log is folded into it here.
    this.#database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    this.#statements.clear();
    this.#database.close();
  }

  #read({ pk, sk }: Key): Item | undefined {
    checkKey({ pk, sk });
    const row = this.#statement("read").get({ pk, sk }) as { item: string } | undefined;
    return row && (JSON.parse(row.item) as Item);
  }

  #statement(name: keyof typeof STATEMENTS): Database.Statement {
    const statement = this.#statements.get(name) ?? this.#database.prepare(STATEMENTS[name]);
    this.#statements.set(name, statement);
    return statement;
  }

  async #inBatches<T>(all: T[], write: (one: T) => unknown): Promise<void> {
    for (const batch of batches(all, BATCH_SIZE)) {
      await this.#step(() => {
        this.#database.exec("BEGIN");
        try {
          batch.forEach(write);
          this.#database.exec("COMMIT");
        } finally {
          // After some errors, such as a full disk, SQLite has rolled back by itself.
          if (this.#database.inTransaction) this.#database.exec("ROLLBACK");
        }
      });
    }
  }

  /** SQLite is synchronous, so without this pause a long series of calls would keep every request waiting. */
  async #step<T>(work: () => T): Promise<T> {
    await letOthersRun();
    if (!this.#database.open) throw new Error("The table is closed.");
    try {
      return work();
    } catch (error) {
      if (!hasCode(error, "SQLITE_FULL")) throw error;
      throw Object.assign(new Error("No space left for the table.", { cause: error }), { code: "ENOSPC" });
    }
  }
}

function rowOf(item: Item): Record<string, string | number> {
  const { pk, sk, revision } = item;
  return { pk, sk, revision, size: itemSize(item), item: JSON.stringify(item, withoutGaps) };
}

/** DynamoDB's client leaves `undefined` out of a list, where JSON would write null. */
function withoutGaps(_name: string, value: unknown): unknown {
  return Array.isArray(value) ? value.filter((element) => element !== undefined) : value;
}
