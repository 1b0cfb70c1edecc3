import { expect, it } from "vitest";
import { BadCursorError, toCursor } from "../../lib/store/cursor.ts";
import type { Table } from "../../lib/store/table.ts";

const KB = 1024;
const values = ({ items }) => items.map(({ value }) => value);

/** What the table does whichever store is under it. */
export function tableContract(table: () => Table) {
  it("gives back any JSON as it was put, without what is undefined", async () => {
    const key = { pk: "json", sk: "a" };
    const value = { text: "é\u0000😀'\"", empty: "", n: -1.5, no: false, none: null, deep: [{ list: [], map: {} }] };
    await table().put(key, { ...value, gone: undefined, gaps: [1, undefined, 2] });
    expect(await table().get(key)).toStrictEqual({ ...value, gaps: [1, 2] });
  });

  it.each([Number.NaN, Infinity, 2 ** 60, new Date(0)])("refuses %s, which it could not give back", async (value) => {
    await expect(table().put({ pk: "json", sk: "bad" }, { value })).rejects.toThrow();
  });

  it("loses no edit among writers that race", async () => {
    const key = { pk: "race", sk: "set" };
    await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((n) => table().change(key, (all = []) => [...all, n])));
    expect((await table().get(key)).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  });

  it("creates an item once, and again after it is deleted", async () => {
    const key = { pk: "once", sk: "a" };
    expect([await table().create(key, 1), await table().create(key, 2), await table().get(key)]).toEqual([
      true,
      false,
      1,
    ]);
    await table().delete(key);
    await table().delete(key);
    expect([await table().get(key), await table().create(key, 3)]).toEqual([undefined, true]);
  });

  it("keeps an item's expiry through a change", async () => {
    const [key, expiresAt] = [{ pk: "expiry", sk: "a" }, 4_000_000_000];
    await table().create(key, 1, { expiresAt });
    await table().change(key, (n) => n + 1);
    expect((await table().query({ pk: "expiry" })).items).toEqual([{ ...key, value: 2, expiresAt }]);
  });

  it("writes, reads and deletes past the batch limits, with a key given twice", async () => {
    const entries = Array.from({ length: 230 }, (_, n) => ({ pk: "batch", sk: `${n}`, value: n }));
    await table().putMany([{ ...entries[0], value: "earlier" }, ...entries]);
    const asked = [...entries, { pk: "batch", sk: "none" }, entries[0]];
    expect(await table().getMany(asked)).toEqual([...entries.keys(), undefined, 0]);
    await table().deleteMany(asked.slice(1, -1));
    expect(values(await table().query({ pk: "batch" }))).toEqual([0]);
  });

  it("pages a range with both ends included", async () => {
    await table().putMany(Array.from({ length: 20 }, (_, n) => ({ pk: "many", sk: `n#${100 + n}#é`, value: n })));
    const range = { pk: "many", prefix: "n#", from: "110", to: "113", descending: true, limit: 2 };
    const first = await table().query(range);
    const second = await table().query({ ...range, cursor: first.cursor });
    expect([values(first), values(second), second.cursor]).toEqual([[13, 12], [11, 10], undefined]);
    await expect(table().query({ ...range, cursor: toCursor("other") })).rejects.toThrow(BadCursorError);
  });

  it("orders keys by their UTF-8 bytes", async () => {
    const ordered = ["10", "9", "Z", "a", "é", "\uff5e", "😀"];
    await table().putMany(ordered.toReversed().map((sk) => ({ pk: "order", sk, value: sk })));
    expect(values(await table().query({ pk: "order" }))).toEqual(ordered);
  });

  it("refuses an item over 400 KB, counted in bytes, and keeps the one before", async () => {
    const key = { pk: "large", sk: "a" };
    await table().put(key, "é".repeat(195 * KB));
    await expect(table().put(key, "é".repeat(201 * KB))).rejects.toThrow(/item size/i);
    await expect(table().putMany([{ ...key, value: "x".repeat(401 * KB) }])).rejects.toThrow(/item size/i);
    expect(await table().get(key)).toHaveLength(195 * KB);
  });

  it("refuses a key that is empty or too long", async () => {
    for (const key of [
      { pk: "", sk: "a" },
      { pk: "a", sk: "é".repeat(513) },
      { pk: "x".repeat(2049), sk: "a" },
    ]) {
      await expect(table().put(key, 1)).rejects.toThrow();
    }
  });

  it("ends a page at a megabyte, and goes on from there", async () => {
    const keys = [..."abcdefgh"];
    await table().putMany(keys.map((sk) => ({ pk: "pages", sk, value: "x".repeat(300 * KB) })));
    const first = await table().query({ pk: "pages", limit: 100 });
    expect([first.items.length, first.cursor]).toEqual([3, expect.any(String)]);
    const all = [];
    for await (const { sk } of table().all({ pk: "pages" })) all.push(sk);
    expect(all).toEqual(keys);
  });
}
