import { isDeepStrictEqual } from "node:util";
import { ClassicLevel } from "classic-level";
import type { Item } from "../store/table-port.ts";
import type { SqliteItems } from "./sqlite-items.ts";

/** A value as DynamoDB sends it, which is how format 1 kept it. */
type Attribute = { S?: string; N?: string; BOOL?: boolean; L?: Attribute[]; M?: Attributes };
type Attributes = Record<string, Attribute>;
type OldTable = ClassicLevel<string, Attributes>;

const ITEM_KEYS = { gte: "item-tpgrid~", lt: "item-tpgrid\u007f" };
const BATCH_SIZE = 500;

/**
 * Copies the LevelDB table of format 1 into an empty new one, compares the two item by item, and then calls `commit`.
 * The old table stays locked throughout, which keeps an earlier release out.
 */
export async function migrateTable(path: string, items: SqliteItems, commit: () => Promise<void>): Promise<void> {
  const old: OldTable = new ClassicLevel(path, { valueEncoding: "json", createIfMissing: false });
  await old.open();
  try {
    for await (const batch of itemsOf(old)) await items.adopt(batch);
    await compare(old, items);
    await commit();
  } finally {
    await old.close();
  }
}

async function compare(old: OldTable, items: SqliteItems): Promise<void> {
  let count = 0;
  for await (const batch of itemsOf(old)) {
    count += batch.length;
    if (!isDeepStrictEqual(await items.readMany(batch), batch)) throw new Error("An item differs from its copy.");
  }
  if (items.audit() !== count) throw new Error("The copy has another number of items.");
}

async function* itemsOf(old: OldTable): AsyncGenerator<Item[]> {
  const values = old.values({ ...ITEM_KEYS, highWaterMarkBytes: 2 ** 20 });
  try {
    for (let batch = await values.nextv(BATCH_SIZE); batch.length > 0; batch = await values.nextv(BATCH_SIZE)) {
      yield batch.map((M) => plain({ M }) as Item);
    }
  } finally {
    await values.close();
  }
}

function plain({ S, N, BOOL, L, M }: Attribute): unknown {
  if (M) return Object.fromEntries(Object.entries(M).map(([name, value]) => [name, plain(value)]));
  return L?.map(plain) ?? S ?? BOOL ?? (N === undefined ? null : Number(N));
}
