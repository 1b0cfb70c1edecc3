import { describe, expect, it, onTestFinished } from "vitest";
import { contributions } from "../../lib/service/datasets/members.ts";
import { upToDate } from "../../lib/service/datasets/read.ts";
import { inTurn } from "../../lib/service/datasets/turns.ts";
import { rebuild } from "../../lib/service/datasets/update.ts";
import { changeDataset, datasetRecordsKey, getDataset } from "../../lib/store/datasets.ts";
import { startShop, titles } from "../support/paged-shop.ts";
import { testSystem } from "../support/services.ts";
import { books, listPage } from "../support/shop.ts";

const BOOKS = "/v1/datasets/books";
const COLUMNS = ["title", "author", "price"];
const KEYED = { columns: COLUMNS, key: ["title", "author"] };

/** The shops "north", with books 0 to 5, and "south", with books 4 to 9, both run once. */
async function twoShops(settings = {}) {
  const [system, north, south] = await Promise.all([testSystem(), startShop(6), startShop(0)]);
  onTestFinished(async () => void (await Promise.all([north.origin.stop(), south.origin.stop(), system.close()])));
  south.books = books(6, 4);
  async function run(site: string) {
    await system.call("POST", `/v1/sites/${site}/runs`);
    await system.drain();
  }
  for (const [name, { url }] of Object.entries({ south, north })) {
    await system.call("PUT", `/v1/sites/${name}`, { url, delayMs: 0, schema: KEYED, dataset: "books", ...settings });
    await run(name);
  }
  const changes = async (query = "") => (await system.get(`${BOOKS}/changes?${query}`)).changes;
  return {
    ...{ system, north, south, run, changes },
    told: async () => (await changes()).map(({ type, site, record }) => `${type} ${site} ${record.title}`),
    records: async () => (await system.get(`${BOOKS}/records`)).records,
  };
}

const title = (n: number): string => books(1, n)[0].title;

describe("a dataset", () => {
  it("holds each key once, from the site that had it first, and joining is no change", async () => {
    const { system, records, told } = await twoShops();
    const rows = await records();
    expect(titles(rows)).toEqual(titles(books(10)));
    expect(rows.map(({ _site }) => _site)).toEqual([...Array(4).fill("north"), ...Array(6).fill("south")]);
    expect((await system.get("/v1/datasets")).datasets).toMatchObject([
      { name: "books", sites: ["north", "south"], columns: COLUMNS, key: KEYED.key, records: 10, duplicates: 2 },
    ]);
    expect(await told()).toEqual([]);
    expect(system.objects.get(datasetRecordsKey("books")).toString().trim().split("\n")).toHaveLength(10);
    const csv = await system.get(`${BOOKS}/records?format=csv&typed=true`);
    expect(csv).toMatch(/^title,author,price,price_currency,_site,_url.*\n.*,10.99,\$,north,http/);
  });

  it("keeps every record where the schema has no key, whatever the sites' own keys are", async () => {
    expect(await (await twoShops({ schema: COLUMNS, key: "title" })).records()).toHaveLength(12);
  });

  it("reports what changes its table, and not what only happens to a duplicate", async () => {
    const { system, north, south, run, told, changes } = await twoShops();
    north.books.push(...books(1, 6), ...books(1, 20));
    north.books[0].price = "$9.99";
    north.books[4].price = "$1.00";
    north.books.splice(5, 1);
    await run("north");
    expect(await told()).toEqual([`changed north ${title(0)}`, `added north ${title(20)}`]);

    south.books = books(4, 5);
    await run("south");
    expect((await told()).slice(0, -2)).toEqual([`changed north ${title(4)}`, `removed south ${title(9)}`]);
    expect((await changes("typed=true"))[0]).toMatchObject({
      before: { _site: "south", price: { amount: 38.99 } },
      record: { _site: "north" },
      moved: { price: { to: 1 } },
    });
    expect(await system.get(`${BOOKS}/feed.atom`)).toMatch(/<title>books: 1 changed, 1 removed.*Removed on south/s);
    const history = await system.get(`${BOOKS}/history?key=${encodeURIComponent(JSON.stringify({ title: title(0) }))}`);
    expect(history).toMatchObject({ record: { price: "$9.99" }, changes: [{ moved: { price: { by: -1 } } }] });
  });

  it("reports the changes of uploads, which are found after their records are served", async () => {
    const { system, told } = await twoShops();
    await system.call("PUT", "/v1/sites/attic", { schema: KEYED, dataset: "books" });
    await system.call("PUT", "/v1/sites/cellar", { schema: KEYED, dataset: "books" });
    await system.ingest("attic/a.html", listPage(books(8, 20)));
    await system.ingest("cellar/a.html", listPage(books(8, 27)));
    await system.ingest("attic/a.html", listPage([...books(6, 21), ...books(1, 0), ...books(1, 40)]));
    expect((await told()).sort()).toEqual([
      `added attic ${title(40)}`,
      `changed cellar ${title(27)}`,
      `removed attic ${title(20)}`,
    ]);
  });

  it("calls a record changed that its site lists anew, and nothing that happens to a second listing", async () => {
    const { north, run, changes } = await twoShops({ schema: { ...KEYED, columns: [...COLUMNS, "url"] }, key: "url" });
    const [first] = north.books;
    north.books[0] = { ...first, path: "/book/2000", price: "$9.99" };
    await run("north");
    const relisted = { type: "changed", before: { price: first.price }, moved: { price: { by: -1 } } };
    expect(await changes()).toMatchObject([relisted]);

    north.books.push({ ...first, path: "/book/2001", price: "$5.00" });
    await run("north");
    north.books.at(-1).price = "$4.00";
    await run("north");
    expect(await changes()).toMatchObject([relisted]);

    north.books.shift();
    await run("north");
    expect(await changes()).toMatchObject([{ type: "changed", moved: { price: { from: 9.99, to: 4 } } }, relisted]);
  });

  it("forgets the past changes of a purged site, even one that had left", async () => {
    const { system, north, south, run, told } = await twoShops();
    north.books[0].price = "$1.00";
    await run("north");
    south.books[1].price = "$777.77";
    await run("south");
    south.books.splice(1, 1);
    await run("south");
    await system.call("PATCH", "/v1/sites/south", { dataset: null });
    await system.drain();
    expect(await told()).toHaveLength(3);

    await system.call("DELETE", "/v1/sites/south?purge=true");
    await system.drain();
    expect(await told()).toEqual([`changed north ${title(0)}`]);
    expect((await system.get(`${BOOKS}/feed.atom`)).match(/<entry>/g)).toHaveLength(1);
    expect([...system.objects].filter(([, body]) => body.includes("777.77"))).toEqual([]);
  });

  it("calls nothing removed that a cut run did not reach", async () => {
    const { system, north, run, told } = await twoShops();
    north.perPage = 5;
    north.books.unshift(...books(3, 30));
    await system.call("PATCH", "/v1/sites/north", { maxPages: 1 });
    await run("north");
    expect(await told()).toEqual([30, 31, 32].map((n) => `added north ${title(n)}`));
  });

  it("is up to date for a reader who comes before its job, and two updates at once count once", async () => {
    const { system, north, told, records } = await twoShops();
    north.books.push(...books(1, 20));
    await system.call("POST", "/v1/sites/north/runs");
    while (system.jobs[0].queue !== "ingest") await system.deliver(system.jobs.shift());
    const [first, second] = await Promise.all([records(), records(), system.drain()]);
    await system.drain();
    expect([first.length, second.length, await told()]).toEqual([11, 11, [`added north ${title(20)}`]]);
    expect(system.objects.get(datasetRecordsKey("books")).toString()).toContain(title(20));
  });

  it("is up to date for a reader who loses to a worker that began earlier, while it changes again", async () => {
    const { system } = await twoShops();
    const { services } = system;
    const now = () => getDataset(services.table, "books");
    await system.call("PATCH", "/v1/sites/north", { maxPages: 9 });
    const early = await now();
    const earlySites = await contributions(services, early);
    await system.call("PATCH", "/v1/sites/south", { dataset: null });
    const seen = await now();
    await rebuild(services, early, earlySites);
    await system.call("PATCH", "/v1/sites/north", { maxPages: 8 });
    expect((await upToDate(services, seen)).table.sites).toEqual(["north"]);
  });

  it("is paged within one table while it is updated, and takes uploads", async () => {
    const { system, records } = await twoShops();
    const first = await system.get(`${BOOKS}/records?limit=7`);
    await system.call("PUT", "/v1/sites/attic", { schema: KEYED, dataset: "books" });
    await system.drain();
    const rest = await system.get(`${BOOKS}/records?cursor=${first.cursor}`);
    expect(titles([...first.records, ...rest.records])).toEqual(titles(books(10)));
    await system.ingest("attic/a.html", listPage(books(5, 8)));
    expect(await records()).toHaveLength(13);
    expect((await system.call("GET", `${BOOKS}/records?cursor=${first.cursor}`)).status).toBe(409);
  });

  it("rests when it is large, and then takes in a burst with one update", async () => {
    const { system } = await twoShops();
    const { table } = system.services;
    const large = await changeDataset(table, "books", (now) => ({ ...now, table: { ...now.table, bytes: 60e6 } }));
    for (const site of ["north", "south"]) await system.call("PATCH", `/v1/sites/${site}`, { maxPages: 9 });
    for (const job of system.jobs.splice(0)) await system.deliver(job);
    expect([system.jobs.length, (await system.get(BOOKS)).updating]).toEqual([1, true]);
    await system.drain();
    expect((await getDataset(table, "books")).table).toMatchObject({
      revision: large.table.revision + 1,
      delivered: true,
    });
  });

  it("is written by one worker at a time when it is large", async () => {
    const { system } = await twoShops();
    const work = () => inTurn(system.services, "books", 60e6, async () => "written");
    expect(await inTurn(system.services, "books", 60e6, work)).toBeUndefined();
    await expect(inTurn(system.services, "books", 60e6, () => Promise.reject(new Error("Lost")))).rejects.toThrow();
    expect(await work()).toBe("written");
  });

  it("refuses a site with other columns, or none", async () => {
    const { system } = await twoShops();
    const refusal = async (schema) =>
      (await system.call("PUT", "/v1/sites/odd", { schema, dataset: "books" })).body.detail;
    expect(await refusal(["title"])).toBe('schema: must have the columns of the dataset "books": title, author, price');
    expect(await refusal(undefined)).toMatch(/^schema: is needed/);
  });

  it("has a secret feed only while all its sites have, and goes with its last site", async () => {
    const { system, north, run, records } = await twoShops({ secretFeed: true });
    const { feedPath } = await system.get(BOOKS);
    const status = async (path: string) => (await system.call("GET", path)).status;
    expect([await status(feedPath), await status("/feeds/datasets/books/guess/feed.atom")]).toEqual([200, 404]);
    await system.call("PATCH", "/v1/sites/south", { secretFeed: null });
    expect(await status(feedPath)).toBe(404);

    north.books[0].price = "$1.00";
    await run("north");
    await system.call("DELETE", "/v1/sites/south?purge=true");
    expect(titles(await records())).toEqual(titles(books(6)));
    await system.call("PATCH", "/v1/sites/north", { dataset: null });
    await system.drain();
    expect([await status(BOOKS), (await system.get("/v1/datasets")).datasets]).toEqual([404, []]);
    expect([...system.objects].filter(([key, body]) => key.includes("dataset=") && body.length > 0)).toEqual([]);
  });
});
