import { expect, it } from "vitest";
import { SpreadItems } from "../../lib/aws/spread-items.ts";
import { SqliteItems } from "../../lib/local/sqlite-items.ts";
import { Table } from "../../lib/store/table.ts";

const key = (sk: string) => ({ pk: "sites", sk });
const NAMES = Array.from({ length: 40 }, (_, n) => `s${String(n).padStart(2, "0")}`);

/** Every fourth name as the first release stored it. Each `spread()` is another process. */
async function tables() {
  const items = new SqliteItems(":memory:");
  const [plain, spread] = [new Table(items), () => new Table(new SpreadItems(items, "sites", 4))];
  for (const [n, name] of NAMES.entries()) await (n % 4 === 0 ? plain : spread()).create(key(name), 0);
  const count = async (pk: string) => (await plain.query({ pk })).items.length;
  return { plain, spread, count };
}

it("spreads new items, and changes old ones where they lie", async () => {
  const { spread, count } = await tables();
  for (const name of NAMES) {
    expect(await spread().create(key(name), 9)).toBe(false);
    await Promise.all([spread(), spread()].map((table) => table.change<number>(key(name), (n) => n + 1)));
  }
  expect(await spread().getMany(NAMES.map(key))).toEqual(NAMES.map(() => 2));
  expect(await count("sites")).toBe(10);
  for (const shard of [0, 1, 2, 3]) expect(await count(`sites#${shard}`)).toBeGreaterThan(0);
});

it.each([1, 3, 100])("lists them all in order, %i at a time", async (limit) => {
  const table = (await tables()).spread();
  for (const descending of [false, true]) {
    const listed = [];
    for await (const { sk } of table.all({ pk: "sites", limit, descending })) listed.push(sk);
    expect(listed).toEqual(descending ? NAMES.toReversed() : NAMES);
  }
});

it("finds an old item that another process has deleted and made anew", async () => {
  const { spread, count } = await tables();
  const [one, other] = [spread(), spread()];
  await one.get(key("s00"));
  await other.delete(key("s00"));
  await other.create(key("s00"), 5);
  expect(await one.change<number>(key("s00"), (n) => n + 1)).toBe(6);
  expect([await other.get(key("s00")), await count("sites")]).toEqual([6, 9]);
});
