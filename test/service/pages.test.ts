import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { markCommon } from "../../lib/store/common-words.ts";
import { testSystem } from "../support/services.ts";
import { articlePage } from "../support/shop.ts";

let system: Awaited<ReturnType<typeof testSystem>>;
beforeEach(async () => {
  system = await testSystem();
});
afterEach(() => system.close());

const found = async (query) => (await system.get(`/v1/pages?${query}`)).pages.map(({ title }) => title);
const ingest = (key, url, facts) => system.ingest(key, articlePage(facts), { "source-url": url });

describe("search", () => {
  beforeEach(async () => {
    await ingest("coast/a.html", "https://coast.example/news/a", {
      title: "Harbour café reopens",
      date: "2 March 2026",
    });
    await ingest("coast/b.html", "https://coast.example/news/b", { title: "Harbour ice melts", date: "20 March 2026" });
    await ingest("diary/c.html", "https://diary.example/blog/c", { title: "東京の港が凍る", date: "5 April 2026" });
  });

  it("goes by site, category, dates and title words, newest first", async () => {
    expect(await found("site=coast&category=&q=")).toEqual(["Harbour ice melts", "Harbour café reopens"]);
    expect(await found("category=blog")).toEqual(["東京の港が凍る"]);
    expect(await found("from=2026-03-20&to=2026-03-20")).toEqual(["Harbour ice melts"]);
    expect(await found("q=CAFE+harbour")).toEqual(["Harbour café reopens"]);
    expect(await found("q=東京")).toEqual(["東京の港が凍る"]);
    expect(await found("q=harbour&site=diary")).toEqual([]);
  });

  it("is paged", async () => {
    const first = await system.get("/v1/pages?limit=2");
    const second = await system.get(`/v1/pages?limit=2&cursor=${first.cursor}`);
    expect([first.pages.length, second.pages.length, second.cursor]).toEqual([2, 1, undefined]);
  });

  it("knows a page by its latest snapshot", async () => {
    await ingest("coast/a.html", "https://coast.example/news/a", { title: "Bakery reopens", date: "3 March 2026" });
    expect(await found("q=reopens")).toEqual(["Bakery reopens"]);
    expect(await found("q=cafe")).toEqual([]);
  });

  it("leads to the whole analysis", async () => {
    const [{ id }] = (await system.get("/v1/pages?q=ice")).pages;
    expect((await system.get(`/v1/pages/${id}`)).analysis.text).toContain("The harbour froze over");
  });
});

it("reads an ambiguous date by its domain's majority, each page counted once, and revises it", async () => {
  const published = async () => (await system.get("/v1/pages?q=unclear")).pages[0].published;
  await ingest("coast/x.html", "https://www.coast.example.com/x", {
    title: "Unclear",
    date: "03/04/2026",
    language: "en-US",
  });
  expect(await published()).toMatchObject({ date: "2026-03-04", ambiguous: true });

  for (const copy of [1, 2, 3]) await ingest(`coast/${copy}.html`, "https://m.example.com/1", { date: "25/03/2026" });
  expect((await published()).date).toBe("2026-04-03");
  expect((await published()).ambiguous).toBeFalsy();
  expect(await found("from=2026-04-03&to=2026-04-03")).toEqual(["Unclear"]);
  expect(await found("from=2026-03-04&to=2026-03-04")).toEqual([]);

  for (const n of [2, 3]) await ingest(`coast/us-${n}.html`, `https://example.com/${n}`, { date: "03/25/2026" });
  expect((await published()).date).toBe("2026-03-04");
});

describe("a word that most of a site's titles share", () => {
  const TITLES = Array.from({ length: 14 }, (_, n) => `Gazette ${n + 10}`);
  const entries = async (pk: string) => (await system.services.table.query({ pk })).items.length;
  async function fill() {
    for (const [n, title] of TITLES.entries())
      system.drop(`town/${n}.html`, articlePage({ title, date: `${n + 1} March 2026` }));
    system.drop("coast/a.html", articlePage({ title: "Gazelle seen", date: "20 March 2026" }));
    await system.drain();
  }
  beforeEach(fill);

  it("soon costs no entry for each page, and still finds them all in order", async () => {
    expect(await entries("pages#word#gaz")).toBe(10);
    expect(await found("q=gaz")).toEqual(["Gazelle seen", ...TITLES.toReversed()]);
    expect(await found("q=gazette&site=town")).toEqual(TITLES.toReversed());
    expect(await found("q=gaz&site=coast")).toEqual(["Gazelle seen"]);
    expect(await found("q=gazette+23")).toEqual(["Gazette 23"]);
  });

  it("is found where too many sites share it to read the index of each", async () => {
    for (let n = 0; n < 60; n++) await markCommon(system.services.table, `site-${n}`, "gaz");
    expect(await found("q=gazette")).toEqual(TITLES.toReversed());
  });

  it("goes with a purge, and is found again in a new site of that name", async () => {
    await system.call("DELETE", "/v1/sites/town?purge=true");
    await system.drain();
    expect(await entries("pages#common#gaz")).toBe(0);
    await fill();
    expect(await found("q=gazette")).toEqual(TITLES.toReversed());
  });
});
