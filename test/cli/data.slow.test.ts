// `serve` and the commands as a user has them, with DuckDB reading what they write.
import { createWriteStream } from "node:fs";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { run } from "../../lib/cli/program.ts";
import { SILENT_LOG } from "../../lib/local/log.ts";
import { type System, startSystem } from "../../lib/local/system.ts";
import { tpgrid } from "../support/cli.ts";
import { duck } from "../support/duckdb.ts";
import { FAIR, FAIR_SCHEMA, fairPage } from "../support/fair.ts";
import { startOrigin } from "../support/origin.ts";
import { books, listPage, tablePage, tilePage } from "../support/shop.ts";

const BOARDS = 30;
const events = structuredClone(FAIR);
const schema = JSON.stringify(FAIR_SCHEMA);
let folder: string;
let system: System;
let origin: Awaited<ReturnType<typeof startOrigin>>;

const ask = (...args: string[]) => tpgrid([...args, "--api", system.url]);
const stored = (site: string): string =>
  `read_json('${folder}/data/objects/records/site=${site}/*/*.jsonl', hive_partitioning = true, union_by_name = true)`;

/** Runs a command with its output sent to a file, and gives that file as DuckDB names it. */
async function saved(name: string, args: string[]): Promise<string> {
  const stdout = createWriteStream(join(folder, name));
  expect(await run(args, { stdin: Readable.from([]), stdout, stderr: new PassThrough() })).toBe(0);
  await finished(stdout.end());
  return `'${join(folder, name)}'`;
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "tpgrid-data-"));
  await cp("test/fixtures/format-1/data", join(folder, "data"), { recursive: true });
  system = await startSystem({ data: join(folder, "data"), allowPrivate: true, log: SILENT_LOG });
  origin = await startOrigin(({ url = "" }) => {
    const board = Number(/^\/board\/(\d+)/.exec(url)?.[1] ?? Number.NaN);
    // Each board shares three of its eight books with the next.
    return { body: board >= 0 ? [listPage, tablePage, tilePage][board % 3](books(8, board * 5)) : fairPage(events) };
  });
  await ask(
    "sites",
    "add",
    "fair",
    `${origin.url}/fair`,
    "--delay",
    "0",
    "--schema",
    schema,
    "--locale",
    "en-GB",
    "--currency",
    "USD",
  );
  events[1][1] = "$17.50";
  await ask("sites", "run", "fair");
});
afterAll(async () => {
  await Promise.all([system.stop(), origin.stop()]);
  await rm(folder, { recursive: true });
});

describe("DuckDB", () => {
  it("reads numbers, amounts, currencies and dates from the stored files, and the texts as before", async () => {
    const { types, rows } = await duck(
      `SELECT price, _typed.price.amount, _typed.price.currency, _typed.seats, _typed.date.day FROM ${stored("fair")} ORDER BY _run, _position`,
    );
    expect(types).toEqual({ price: "VARCHAR", amount: "DOUBLE", currency: "VARCHAR", seats: "DOUBLE", day: "DATE" });
    expect(rows.slice(0, 4).map(Object.values)).toEqual([
      ["$1,254.99", 1254.99, "USD", 120, "2026-04-03"],
      ["$20", 20, "USD", 45, "2026-04-05"],
      ["€7.50", 7.5, "EUR", 1200, "2026-04-06"],
      ["Sold out", null, null, 0, null],
    ]);
  });

  it("reads the first release's files together with new ones, and the API types both", async () => {
    await writeFile(join(folder, "data/inbox/shop/3.html"), listPage(books(5, 20)));
    await system.idle();
    const { rows } = await duck(`SELECT * FROM ${stored("shop")} ORDER BY _fetched_at`);
    const byText = rows.map(({ price }) => Number(String(price).slice(1)));
    expect([rows[0]._typed, rows.at(-1)._typed]).toEqual([null, { price: { amount: byText.at(-1), currency: "$" } }]);

    const file = await saved("shop.parquet", ["sites", "records", "shop", "-f", "parquet", "--api", system.url]);
    const prices = (await duck(`SELECT title, price FROM ${file}`)).rows;
    expect(prices.length).toBeGreaterThan(10);
    for (const { title, price } of prices)
      expect(`$${Number(price).toFixed(2)}`).toBe(books(30).find((book) => book.title === title).price);
    const { changes } = await (await fetch(`${system.url}/v1/sites/watched/changes?typed=true`)).json();
    expect(changes[0].record.price).toMatchObject({ amount: expect.any(Number) });
  });

  it.each([
    ["a site's", () => ["sites", "records", "fair", "--api", system.url]],
    ["a site's first", () => ["sites", "records", "fair", "--limit", "6", "--api", system.url]],
    [
      "extract's",
      () => [
        "extract",
        `${origin.url}/fair`,
        "--allow-private",
        "--schema",
        schema,
        "--locale",
        "en-GB",
        "--currency",
        "USD",
      ],
    ],
  ])("reads %s Parquet with its types, and no text is lost", async (_, args) => {
    const { types, rows } = await duck(`FROM ${await saved("fair.parquet", [...args(), "--format", "parquet"])}`);
    expect(types).toMatchObject({
      title: "VARCHAR",
      price: "DOUBLE",
      seats: "DOUBLE",
      date: "DATE",
      tags: "VARCHAR[]",
    });
    expect(rows.slice(0, 5)).toMatchObject([
      { title: "Café concert", price: 1254.99, price_currency: "USD", price_text: null, date: "2026-04-03" },
      { price: 17.5, tags: ["outdoor", "family"] },
      { price_currency: "EUR", date: "2026-04-06", date_time: "19:30+02:00" },
      { price: null, price_text: "Sold out", seats: 0, date: null, date_text: "To be announced" },
      { seats: null, seats_text: null },
    ]);
  });

  it("reads changes as Parquet", async () => {
    const file = await saved("changes.parquet", ["sites", "changes", "fair", "-f", "parquet", "--api", system.url]);
    const { types, rows } = await duck(`FROM ${file}`);
    expect(types).toMatchObject({ _at: "TIMESTAMP", price_by: "DOUBLE" });
    expect(rows).toMatchObject([
      { _change: "changed", price: 17.5, price_before: 20, price_by: -2.5, price_percent: -12.5 },
    ]);
  });
});

describe("the commands", () => {
  it("print records, changes and one record's history", async () => {
    const typed = await ask("sites", "records", "fair", "--typed");
    expect(JSON.parse(typed.stdout)[1]).toMatchObject({ price: { amount: 17.5, currency: "USD" } });
    expect((await ask("sites", "records", "fair", "-f", "csv-excel")).stdout).toMatch(
      /^\ufefftitle,price,seats.*\r\nCafé/,
    );
    const line = /changed +Märchenabend +price: \$20 → \$17.50, -2.5 \(-12.5%\)/;
    expect((await ask("sites", "changes", "fair", "-f", "table")).stdout).toMatch(line);
    expect((await ask("sites", "history", "fair", "Märchenabend", "-f", "table")).stdout).toMatch(line);
    expect((await ask("sites", "history", "fair", "Harbour walk")).stdout).toBe("[]\n");
  });

  it.each([
    [["sites", "records", "nobody"], 'no site named "nobody"'],
    [["sites", "history", "fair", "Nothing"], 'the key {"title":"Nothing"}'],
    [["sites", "history", "fair", '{"name": "x"}'], '"name" is not one of the columns'],
    [["datasets", "changes", "none"], 'no dataset named "none"'],
    [["datasets", "add", "new", "https://a.example/"], "--schema job"],
    [["datasets", "add", "new", "https://a.example/", "--schema", "job", "--key", "id"], '"id"'],
  ])("refuse %j", async (args, message) => {
    expect(await ask(...args)).toMatchObject({
      code: expect.toBeOneOf([1, 2]),
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  it("write no Parquet to a terminal", async () => {
    const { code, stderr } = await tpgrid(["sites", "records", "fair", "-f", "parquet"], { columns: 80 });
    expect([code, stderr]).toEqual([2, expect.stringContaining("> FILE.parquet")]);
  });

  it("give Athena the parsed values' types", async () => {
    expect((await ask("sites", "athena", "fair")).stdout).toContain(
      "`_typed` struct<`price`:struct<`amount`:double,`currency`:string>,`seats`:double,`date`:struct<`day`:date,`time`:string>>",
    );
  });

  it("make thirty boards one table with one command, and again with no harm", async () => {
    const list = join(folder, "boards.txt");
    const urls = Array.from({ length: BOARDS }, (_, n) => `${origin.url}/board/${n}`);
    await writeFile(list, `\ufeff# Boards\r\n${urls.join("\r\n")}\r\n\r\n`, "utf16le");
    const add = () =>
      ask("datasets", "add", "books", list, "--schema", "title,author,price", "--key", "title", "--delay", "0");
    const first = await add();
    expect(first).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("153 records from 30 sites. 87 duplicates"),
    });
    expect((await add()).stderr).toContain("Added 0 sites");

    await system.idle();
    const sums =
      "count(DISTINCT title)::INT AS titles, count(DISTINCT _site)::INT AS sites, round(sum(amount), 2) AS total";
    const total = Number(
      books(153)
        .reduce((sum, { price }) => sum + Number(price.slice(1)), 0)
        .toFixed(2),
    );
    const parquet = await saved("books.parquet", [
      "datasets",
      "records",
      "books",
      "-f",
      "parquet",
      "--api",
      system.url,
    ]);
    for (const [amount, file] of [
      ["price", parquet],
      ["_typed.price.amount", `'${folder}/data/objects/datasets/dataset=books/records.jsonl'`],
    ]) {
      expect((await duck(`SELECT ${sums.replace("amount", amount)} FROM ${file}`)).rows).toEqual([
        { titles: 153, sites: BOARDS, total },
      ]);
    }
    const { stdout } = await ask("datasets", "athena", "books", "--bucket", "data");
    expect(stdout).toMatch(
      /`tpgrid_dataset__books`.*`_site` string.*LOCATION 's3:\/\/data\/datasets\/dataset=books\/';/s,
    );
    expect((await ask("datasets", "set", "books", "--currency", "AUD")).stderr).toContain("Changed 30 sites");
    expect((await ask("datasets", "records", "books", "--typed", "-f", "csv")).stdout.match(/,AUD,/g)).toHaveLength(
      153,
    );
  }, 180_000);

  it("give a later site the dataset's schema and schedule, and none of another's headers", async () => {
    const first = [
      "--schema",
      "title,price",
      "--schedule",
      "every 6 hours",
      "--header",
      "X-Team: blue",
      "--no-preview",
    ];
    await ask("datasets", "add", "pair", `${origin.url}/board/0`, ...first);
    await ask("datasets", "add", "pair", `${origin.url}/board/1`, "--no-preview");
    expect(JSON.parse((await ask("sites", "export")).stdout)["pair-127.0.0.1-board-1"]).toEqual({
      ...{ url: `${origin.url}/board/1`, dataset: "pair", schema: ["title", "price"], schedule: "every 6 hours" },
    });
  });

  it("give Athena the state of a dataset's links, if a site follows them", async () => {
    const settings = ["--schema", "title,url", "--delay", "0"];
    await ask("datasets", "add", "linked", `${origin.url}/board/0`, ...settings);
    expect((await ask("datasets", "athena", "linked")).stdout).toContain("`_format` int\n)");
    await ask("datasets", "set", "linked", "--follow", "url");
    expect((await ask("datasets", "athena", "linked")).stdout).toContain("`_detail_state` string");
  });

  it("warn of values that stay text, whether they page or download", async () => {
    await ask("sites", "add", "open", `${origin.url}/fair`, "--delay", "0", "--schema", schema);
    const said = async (...options: string[]) => (await ask("sites", "records", "open", ...options)).stderr;
    expect(await said("--typed")).toContain("day or the month first");
    expect(await said("--typed", "--limit", "3")).toContain("day or the month first");
    expect(await said()).toBe("");
  });

  it("combine sites of different layouts with no server", async () => {
    const urls = [0, 1, 2].map((n) => `${origin.url}/board/${n}`);
    const options = ["--allow-private", "--schema", "title,author,price", "--key", "title", "--typed", "-f", "csv"];
    const { code, stdout } = await tpgrid(["extract", "--combine", ...urls, ...options]);
    const rows = books(18).map(({ title, author, price }, n) => [
      title,
      author,
      Number(price.slice(1)),
      "$",
      urls[n < 8 ? 0 : n < 13 ? 1 : 2],
    ]);
    expect([code, stdout]).toEqual([0, ["title,author,price,price_currency,_site", ...rows, ""].join("\n")]);
  });
});
