import { describe, expect, it, onTestFinished } from "vitest";
import { titles } from "../support/paged-shop.ts";
import { testSystem } from "../support/services.ts";
import { books, listPage, tablePage } from "../support/shop.ts";
import { SITE, watchedShop } from "../support/watched-shop.ts";

/** A list of eight, newest first, whose newest is `newest`. */
const latest = (newest: number, count = 8) => books(count, newest - count + 1).reverse();

async function scrolling(settings = {}) {
  const watched = await watchedShop({ appendOnly: true, ...settings });
  const scrollTo = (newest: number) => {
    watched.shop.books = latest(newest);
    return watched.run();
  };
  await scrollTo(7);
  return { ...watched, scrollTo };
}

describe("with appendOnly, a scheduled site", () => {
  it("keeps what scrolls off, once, as it last was, and calls nothing removed", async () => {
    const { system, shop, run, scrollTo, records, status } = await scrolling();
    shop.books.at(-1).price = "$1.00";
    const lastSeen = await run();
    for (const newest of [10, 13, 16])
      expect((await scrollTo(newest)).changes).toEqual({ added: 3, changed: 0, removed: 0 });
    const all = await records();
    expect(titles(all)).toEqual(titles(latest(16, 17)));
    expect(all.at(-1)).toMatchObject({ price: "$1.00", _run: lastSeen.id });
    expect((await status()).records).toBe(17);
    expect((await system.get(`${SITE}/records?format=json&typed=true`)).at(-1).price).toEqual({
      amount: 1,
      currency: "$",
    });
    expect([...system.objects.keys()].filter((key) => key.includes("/kept/"))).toHaveLength(2);

    const paged = [];
    for (let cursor = ""; cursor !== undefined; ) {
      const page = await system.get(`${SITE}/records?limit=4&cursor=${cursor}`);
      paged.push(...page.records);
      ({ cursor } = page);
    }
    expect(paged).toEqual(all);

    expect((await scrollTo(9)).told).toEqual([]);
    expect(await records()).toHaveLength(17);
  });

  it("renames kept records with the rest, and does not take them for a loss", async () => {
    const { system, scrollTo, records } = await scrolling({ dataset: "books", schema: ["title", "url", "price"] });
    await scrollTo(15);
    await system.call("PUT", `${SITE}/wrapper`, { rename: { price: "cost" } });
    await system.drain();
    expect(await scrollTo(16)).toMatchObject({
      published: true,
      complete: true,
      changes: { added: 1, changed: 0, removed: 0 },
    });
    expect((await records()).map(({ cost }) => cost)).toEqual(latest(16, 17).map(({ price }) => price));
    expect((await system.get("/v1/datasets/books")).records).toBe(17);
  });

  it("serves no kept record that a corrected repair read, and gets them back as read again", async () => {
    const { system, shop, scrollTo, records } = await scrolling();
    shop.design = tablePage;
    await scrollTo(15);
    await scrollTo(23);
    await system.call("PUT", `${SITE}/wrapper`, { version: 2, mapping: { author: null } });
    await system.drain();
    expect((await records()).map(({ _wrapper }) => _wrapper)).not.toContain(2);
    await scrollTo(24);
    const all = await records();
    expect(titles(all).sort()).toEqual(titles(books(25)).sort());
    expect(all.map(({ _wrapper }) => _wrapper)).not.toContain(2);
  });
});

describe("with appendOnly, an uploaded key", () => {
  it("keeps the records of earlier uploads, in whatever order they are read, until the setting goes", async () => {
    const system = await testSystem();
    onTestFinished(() => system.close());
    const served = async () => titles((await system.get(`${SITE}/records`)).records).sort();
    await system.call("PUT", SITE, { appendOnly: true });
    await system.ingest("shop/list.html", listPage(latest(7)));
    for (const newest of [12, 17, 22]) system.drop("shop/list.html", listPage(latest(newest)));
    await Promise.all(
      system.jobs
        .splice(0)
        .reverse()
        .map((job) => system.deliver(job)),
    );
    await system.drain();
    expect(await served()).toEqual(titles(books(23)).sort());
    expect((await system.get(SITE)).status.records).toBe(23);

    await system.call("PATCH", SITE, { appendOnly: null });
    await system.ingest("shop/list.html", listPage(latest(23)));
    expect(await served()).toEqual(titles(latest(23)).sort());
  });
});
