import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { parquetFile } from "../../lib/format/parquet.ts";
import { asText, storedLine } from "../../lib/service/typed/annex.ts";
import { parseRecords } from "../../lib/service/typed/tables.ts";
import { duck } from "../support/duckdb.ts";

const folder = mkdtempSync(join(tmpdir(), "tpgrid-duckdb-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function saved(name: string, content: Parameters<typeof writeFile>[1]): Promise<string> {
  await writeFile(join(folder, name), content);
  return `'${join(folder, name)}'`;
}

describe("Parquet", () => {
  it("holds several row groups", async () => {
    const records = Array.from({ length: 120_000 }, (_, n) => ({ id: `r${n}`, stock: n }));
    const file = await saved("long.parquet", parquetFile(["id", "stock"], { stock: { type: "number" } }, [records]));
    expect((await duck(`SELECT sum(stock) AS total, max(id) AS last FROM ${file}`)).rows).toEqual([
      { total: 7_199_940_000, last: "r99999" },
    ]);
  });

  it("has its columns when it has no rows", async () => {
    const file = await saved("none.parquet", parquetFile(["date"], { date: { type: "date" } }, []));
    expect(await duck(`FROM ${file}`)).toEqual({
      types: { date: "DATE", date_time: "VARCHAR", date_text: "VARCHAR" },
      rows: [],
    });
  });

  it("takes any name, lists of amounts, and nested records", async () => {
    const columns = ["a.b", "constructor", "価格", "価格_currency", "variants"];
    const records = [
      { "a.b": "😀", 価格: [{ amount: 5, currency: "JPY" }, "ask"], 価格_currency: "yen", variants: [{ size: "S" }] },
      { "a.b": null, 価格: { amount: 7, currency: null } },
      {},
    ];
    const file = await saved("odd.parquet", parquetFile(columns, { 価格: { type: "money", list: true } }, [records]));
    expect((await duck(`FROM ${file}`)).rows.map(Object.values)).toEqual([
      ["😀", null, [5, null], ["JPY", null], [null, "ask"], "yen", '[{"size":"S"}]'],
      [null, null, [7], [null], [null], null, null],
      Array(7).fill(null),
    ]);
  });
});

describe("a stored file", () => {
  it("is not rounded where the lines that DuckDB samples hold whole numbers", async () => {
    const records = parseRecords(
      [...Array(3000).fill({ size: "12" }), { size: "12.5" }],
      { size: { type: "number" } },
      {},
    );
    const file = await saved("sizes.jsonl", records.map(storedLine).join(""));
    expect((await duck(`SELECT max(_typed.size) AS most FROM read_json(${file}, sample_size = 10)`)).rows).toEqual([
      { most: 12.5 },
    ]);
  });

  // DuckDB guesses one date format for a whole file.
  it.each([
    "25-03-2026",
    "03-25-2026",
    "25-03-26",
    "25.03.2026",
    "2026-03-25",
    "2026-03-25 19:30",
    "25-03-2026 19:30:00",
  ])("gives the text %s as it did without the parsed values", async (date) => {
    const records = parseRecords([{ date, _fetched_at: "2026-03-26T10:00:00.000Z" }], { date: { type: "date" } }, {});
    const before = await duck(`FROM ${await saved("before.jsonl", storedLine(asText(records[0])))}`);
    const file = await saved("after.jsonl", storedLine(records[0]));
    expect(await duck(`FROM ${file}`)).toMatchObject(before);
    expect((await duck(`SELECT _typed.date.day::DATE AS day FROM ${file}`)).rows).toEqual([{ day: "2026-03-25" }]);
  });
});
