import { describe, expect, it } from "vitest";
import { factsOf, giftCardPage, redesignedBookPage } from "../../support/detail-shop.ts";
import { injectFaults, seeded } from "../../support/faults.ts";
import { books, CAPTCHA_PAGE, tablePage } from "../../support/shop.ts";
import { DAY_MS, followedShop, SITE } from "./followed-shop.ts";

const skus = (shop) => shop.books.map((book) => factsOf(book).sku);
const paths = (some) => some.map(({ path }) => path);

describe("a joined record", () => {
  it("has the list's columns, then the page's, and says where each came from", async () => {
    const { shop, system, run, status } = await followedShop({ follow: { schema: ["title", "price", "sku"] } });
    await run();
    const { columns, records } = await system.get(`${SITE}/records?typed=true`);
    expect(columns.slice(-3)).toEqual(["detail_title", "detail_price", "sku"]);
    expect((await status()).columns).toEqual(columns);
    expect(records[0]).toMatchObject({
      detail_title: shop.books[0].title,
      detail_price: { amount: 10.99 },
      _url: shop.url,
      _detail_url: shop.origin.url + shop.books[0].path,
      _detail_state: "ok",
      _detail_wrapper: 1,
      _detail_error: null,
    });
    const [header, first] = (await system.get(`${SITE}/records?format=csv`)).split(/\r?\n/);
    expect([header, first]).toEqual([
      expect.stringContaining("_wrapper,_detail_state,"),
      expect.stringContaining(",1,ok,"),
    ]);
    expect(await system.get(`/v1/snapshots/${records[0]._detail_snapshot}`)).toMatchObject({ state: "extracted" });
  });

  it("has all that the page shows, where no schema is given", async () => {
    const { shop, run, records } = await followedShop({ follow: { schema: undefined } });
    await run();
    const { sku, pages, binding, description } = factsOf(shop.books[4]);
    expect(Object.values((await records())[4])).toEqual(expect.arrayContaining([sku, pages, binding, description]));
  });

  it("is parsed by the site's present locale, though its page is not read again", async () => {
    const { system, run } = await followedShop({ follow: { schema: ["price"] } });
    await run();
    await system.call("PATCH", SITE, { currency: "CAD" });
    expect(await run()).toMatchObject({ asked: [], told: [] });
    const { records } = await system.get(`${SITE}/records?typed=true`);
    expect(records[0].detail_price).toEqual({ amount: 10.99, currency: "CAD" });
  });

  it("shares one request with those that have its link, whatever their tracking parameters", async () => {
    const { shop, run, column } = await followedShop();
    const [{ path }] = shop.books;
    shop.books.push({ ...shop.books[0], title: "The Sponsored One", path: `${path}?utm_source=ad#top` });
    expect((await run()).asked).toHaveLength(6);
    expect((await column("sku")).at(-1)).toBe(factsOf(shop.books[0]).sku);
  });

  it("keeps its details when the list is redesigned, or its link column renamed", async () => {
    const { shop, system, run, column } = await followedShop();
    await run();
    shop.design = tablePage;
    expect(await run()).toMatchObject({ repaired: true, asked: [], told: [] });
    await system.call("PUT", `${SITE}/wrapper`, { rename: { url: "link" } });
    expect(await column("sku")).toEqual(skus(shop));
    await system.drain();
    expect(await column("sku")).toEqual(skus(shop));
    expect(await run()).toMatchObject({ state: "done", asked: [], told: [] });
    expect(await column("sku")).toEqual(skus(shop));
  });
});

it("an earlier run keeps the details of its time when its pages are extracted again", async () => {
  const { shop, system, run } = await followedShop({ follow: { when: "always", schema: ["pages", "price"] } });
  const first = await run();
  const { pages } = factsOf(shop.books[2]);
  shop.books[2].pages = 8;
  await run();
  await system.call("PUT", `${SITE}/wrapper`, { rename: { url: "link" }, where: "price > 20" });
  await system.call("POST", `${SITE}/extractions`, {});
  await system.drain();
  const files = [...system.objects].filter(([key]) => key.startsWith("records/"));
  const records = files.map(([, lines]) => JSON.parse(String(lines).split("\n")[0]));
  const link = shop.origin.url + shop.books[2].path;
  const typed = { detail_price: { amount: 24.99 } };
  expect(records.find(({ _run }) => _run === first.id)).toMatchObject({
    link,
    pages,
    _detail_state: "ok",
    _typed: typed,
  });
  expect(records.find(({ _run }) => _run !== first.id)).toMatchObject({ link, pages: "8" });
});

describe("when", () => {
  it("changed: fetches the pages of the records that the list shows changed, conditionally", async () => {
    const { shop, run } = await followedShop({ follow: { when: "changed" }, ignore: ["author"] });
    shop.etags = true;
    await run();
    Object.assign(shop.books[1], { price: "$1.25", pages: 7 });
    shop.books[2].pages = 8;
    shop.books[3].author = "Fay Ng";
    const { asked, lines } = await run();
    expect(asked).toEqual([shop.books[1].path]);
    expect(lines).toMatchObject([{ type: "changed", record: { pages: "7" }, before: { pages: expect.any(String) } }]);
  });

  it("always: asks for every page, and keeps only those that changed", async () => {
    const { shop, run, column } = await followedShop({ follow: { when: "always" } });
    shop.etags = true;
    await run();
    const before = await column("_detail_snapshot");
    shop.books[2].pages = 8;
    expect(await run()).toMatchObject({ details: { fetched: 6 }, told: [`changed ${shop.books[2].title}`] });
    expect(shop.notModified).toBe(5);
    shop.etags = false;
    expect((await run()).told).toEqual([]);
    expect((await column("_detail_snapshot")).map((id, at) => id === before[at])).toEqual(
      before.map((_, at) => at !== 2),
    );
  });

  it("a budget leaves the rest pending, new pages first and then those that have waited longest", async () => {
    const { shop, system, run, column } = await followedShop({ follow: { when: "always", maxPages: 4 } });
    const first = await run();
    expect(first).toMatchObject({ details: { due: 6, fetched: 4, pending: 2 } });
    expect(first.notices).toContain("Detail pages: 2 left for the next run.");
    expect(await column("_detail_state")).toEqual(["ok", "ok", "ok", "ok", "pending", "pending"]);
    system.advance(1000);
    expect(await run()).toMatchObject({ asked: paths([4, 5, 0, 1].map((at) => shop.books[at])), told: [] });
    expect((await run()).asked.slice(0, 2)).toEqual(paths(shop.books.slice(2, 4)));
  });

  it("pages that would expire are fetched again in time", async () => {
    const { system, run } = await followedShop({ config: { pageDays: 10 } });
    await run();
    system.advance(4 * DAY_MS);
    expect((await run()).asked).toEqual([]);
    system.advance(2 * DAY_MS);
    expect(await run()).toMatchObject({ details: { fetched: 6 }, told: [] });
  });
});

describe("a failing page", () => {
  it("gets a second try at the run's end", async () => {
    const { shop, run, column } = await followedShop();
    let failures = 1;
    shop.detailFault = () => (failures-- > 0 ? { status: 503 } : undefined);
    expect((await run()).asked).toEqual([...paths(shop.books), shop.books[0].path]);
    expect(await column("sku")).toEqual(skus(shop));
  });

  it.each([
    ["an error", { status: 500 }, "failed", /HTTP 500/],
    ["a challenge", { body: CAPTCHA_PAGE }, "failed", /./],
    ["a PDF", { body: "%PDF-1.7 junk" }, "failed", /PDF/],
    ["a 404", { status: 404 }, "gone", /HTTP 404/],
    ["a redirect to the list", { status: 302, headers: { location: "/books" } }, "gone", /redirects/],
    [
      "a page that says so",
      { body: "<title>Not found</title><h1>This product is no longer available</h1>" },
      "gone",
      /./,
    ],
  ])("with %s keeps its details, is marked, and is neither a change nor drift", async (_, reply, state, reason) => {
    const { shop, run, records, status, news } = await followedShop({ follow: { when: "always" } });
    await run();
    shop.detailFault = (path) => (path === shop.books[2].path ? reply : undefined);
    expect(await run()).toMatchObject({ state: "done", told: [], details: { [state]: 1 } });
    const marked = { sku: skus(shop)[2], _detail_state: state, _detail_error: expect.stringMatching(reason) };
    expect((await records())[2]).toMatchObject(marked);
    shop.detailFault = () => undefined;
    expect((await run()).told).toEqual([]);
    expect((await records())[2]).toMatchObject({ _detail_state: "ok", _detail_error: null });
    expect([(await status()).health, news()]).toEqual(["ok", []]);
  });

  it("stays gone when its kept page is read again", async () => {
    const { shop, system, run, records } = await followedShop({ follow: { when: "always" } });
    await run();
    shop.detailFault = (path) => (path === shop.books[2].path ? { status: 404 } : undefined);
    for (let n = 0; n < 3; n++) await run();
    await system.call("PATCH", SITE, { follow: { when: "new", schema: ["binding"] } });
    expect((await run()).asked).toEqual([]);
    expect((await records())[2]).toMatchObject({ binding: factsOf(shop.books[2]).binding, _detail_state: "gone" });
  });

  it.each([{ status: 404 }, { body: CAPTCHA_PAGE }])(
    "is tried in three runs, and then once a day (%#)",
    async (reply) => {
      const { shop, system, run } = await followedShop();
      shop.detailFault = (path) => (path === shop.books[2].path ? reply : undefined);
      const counts = [];
      for (let n = 0; n < 4; n++) counts.push((await run()).asked.length);
      system.advance(DAY_MS);
      expect([...counts, (await run()).asked.length]).toEqual([6, 1, 1, 0, 1]);
    },
  );

  it("does not make a detail column the key", async () => {
    const { shop, run, status } = await followedShop({ key: "sku" });
    shop.detailFault = (path) => (path === shop.books[2].path ? { status: 501 } : undefined);
    await run();
    shop.detailFault = () => undefined;
    expect((await run()).told).toEqual([]);
    expect((await status()).key).toEqual(["url"]);
  });

  it("of a host that is down costs a few requests, and the next run gets the rest", async () => {
    const { shop, run, column } = await followedShop({ count: 24 });
    shop.detailFault = () => ({ status: 503 });
    const down = await run();
    expect(down).toMatchObject({ state: "done", records: 24, details: { failed: 12, pending: 12 } });
    expect(down.asked).toHaveLength(12);
    expect(down.notices.join()).toContain(`Nothing more was asked of 127.0.0.1:${shop.origin.port}`);
    shop.detailFault = () => undefined;
    expect((await run()).told).toEqual([]);
    expect(await column("sku")).toEqual(skus(shop));
  });

  it("that robots.txt forbids is never asked for", async () => {
    const { shop, run, records } = await followedShop();
    shop.origin.robots = { body: `User-agent: *\nDisallow: ${shop.books[0].path}` };
    expect((await run()).asked).toEqual(paths(shop.books.slice(1)));
    expect((await records())[0]._detail_error).toContain("robots.txt");
  });
});

describe("the detail wrapper", () => {
  it("is repaired in passing, apart from the list's", async () => {
    const { shop, run, column, status, news } = await followedShop({ follow: { when: "always" } });
    await run();
    shop.detailDesign = redesignedBookPage;
    expect((await run()).told).toEqual([]);
    expect([await column("sku"), await column("_detail_wrapper")]).toEqual([skus(shop), Array(6).fill(2)]);
    expect(await status()).toMatchObject({ health: "ok", wrapper: 1, details: { wrapper: 2 } });
    expect(news()).toEqual(["repair"]);
  });

  it("takes one odd page among many for no drift, however often it is tried", async () => {
    const { shop, system, run, column, news } = await followedShop();
    await run();
    shop.books.push(...books(5, 6));
    shop.detailFault = (path) => (path === shop.books[6].path ? { body: giftCardPage() } : undefined);
    await run();
    system.advance(DAY_MS);
    expect((await run()).asked).toEqual([shop.books[6].path]);
    expect([(await column("_detail_state"))[6], news()]).toEqual(["failed", ["changes"]]);
  });

  it("takes a link that now leads to another kind of page for no drift", async () => {
    const { shop, run, column, news } = await followedShop({ follow: { when: "always" } });
    await run();
    const replies = {
      [shop.books[0].path]: { status: 301, headers: { location: "/gifts" } },
      "/gifts": { body: giftCardPage() },
    };
    shop.detailFault = (path) => replies[path];
    await run();
    expect([(await column("_detail_state"))[0], news()]).toEqual(["failed", []]);
  });

  it("recovers when the site goes back", async () => {
    const { shop, run, column, status, news } = await followedShop({ follow: { when: "always" }, repair: "review" });
    await run();
    const usual = shop.detailDesign;
    shop.detailDesign = redesignedBookPage;
    expect(await run()).toMatchObject({ state: "done", told: [], details: { held: 6 } });
    expect([await column("sku"), (await status()).health]).toEqual([skus(shop), "drifted"]);
    shop.detailDesign = usual;
    await run();
    expect([await column("_detail_state"), news()]).toEqual([Array(6).fill("ok"), ["drift", "recovery"]]);
  });

  it("reads the kept pages again after an edit or another schema, and calls that no change", async () => {
    const { shop, system, run, settle, column } = await followedShop();
    await run();
    await system.call("PUT", `${SITE}/details/wrapper`, { rename: { sku: "pages", pages: "sku" } });
    expect(await settle()).toMatchObject({ state: "done", asked: [], told: [] });
    expect(await column("pages")).toEqual(skus(shop));
    await system.call("PATCH", SITE, { follow: { schema: ["sku", "binding"] } });
    expect(await run()).toMatchObject({ asked: [], told: [] });
    expect([await column("sku"), await column("binding")]).toEqual([
      skus(shop),
      shop.books.map((book) => factsOf(book).binding),
    ]);
  });

  it("learns another schema from the latest layout, and repairs it for the pages of the one before", async () => {
    const { shop, system, run, column } = await followedShop();
    await run();
    shop.detailDesign = redesignedBookPage;
    shop.books.push(...books(4, 6));
    await run();
    await system.call("PATCH", SITE, { follow: { schema: ["binding", "sku"] } });
    expect(await run()).toMatchObject({ asked: [], told: [] });
    expect(await column("binding")).toEqual(shop.books.map((book) => factsOf(book).binding));
  });

  it("serves nothing that a repair read once it is rolled back", async () => {
    const { shop, system, run, settle, column } = await followedShop();
    await run();
    shop.detailDesign = redesignedBookPage;
    shop.books.push(...books(3, 6));
    await run();
    await system.call("PUT", `${SITE}/details/wrapper`, { version: 1 });
    expect(await settle()).toMatchObject({ told: [], details: { held: 3 } });
    expect(await column("sku")).toEqual([...skus(shop).slice(0, 6), null, null, null]);
  });
});

describe("the setting", () => {
  it("names a column that is wrong, and those that would do", async () => {
    const { system, run } = await followedShop({ follow: { column: "title" } });
    expect((await run()).error.message).toBe('"title" holds no full web addresses. There are links in: url.');
    const refused = await system.call("PATCH", SITE, { follow: { column: "href" } });
    expect([refused.status, refused.body.detail]).toEqual([400, expect.stringContaining('follow.column: "href"')]);
  });

  it("takes its columns and its drift along when it is taken away", async () => {
    const { shop, system, run, records, status } = await followedShop({ follow: { when: "always" }, repair: "review" });
    await run();
    shop.detailDesign = redesignedBookPage;
    await run();
    await system.call("PATCH", SITE, { follow: null });
    expect(await run()).toMatchObject({ asked: [], told: [] });
    expect(Object.keys((await records())[0]).filter((field) => /sku|detail/.test(field))).toEqual([]);
    expect(await status()).toMatchObject({ health: "ok", columns: expect.not.arrayContaining(["sku"]) });
  });

  it("leaves nothing behind when the site is purged", async () => {
    const { system, run } = await followedShop({ download: "image" });
    const written = new Map();
    system.onTableCall((method, given) => {
      if (method.startsWith("write")) for (const { pk, sk } of [given].flat()) written.set(pk + sk, { pk, sk });
    });
    await run();
    await system.call("DELETE", `${SITE}?purge=true`);
    await system.drain();
    const left = await system.items.readMany([...written.values()].filter(({ pk }) => !/^(host|robots)#/.test(pk)));
    expect([left, [...system.objects.keys()]]).toEqual([[], []]);
  });
});

it("gives the same records when storage fails and every delivery is cut short", async () => {
  const { shop, system, settle, column } = await followedShop({ count: 12, download: "image" });
  await system.call("POST", `${SITE}/runs`);
  const faults = injectFaults(system, 0.04, seeded(5));
  await system.drain({ retry: true, remainingMs: () => 0 });
  faults.on = false;
  expect(await settle()).toMatchObject({ state: "done", details: { due: 12, fetched: 12 }, files: { fetched: 12 } });
  expect([await column("sku"), faults.injected > 20]).toEqual([skus(shop), true]);
  expect(await column("image_sha256")).not.toContain(null);
});
