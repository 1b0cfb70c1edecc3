import { describe, expect, it, vi } from "vitest";
import { books, tablePage } from "../../support/shop.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

const DAY = 86_400_000;

/** The second run reads its first page again, since the first had no wrapper for it yet. */
async function settledShop(settings = {}) {
  const watched = await watchedShop(settings);
  const { system } = watched;
  await watched.run();
  const original = await watched.run();
  system.advance(DAY);
  const opened = vi.spyOn(system.services.engine, "open");
  /** What SQL over the records' files finds for a run. */
  const rowsOf = ({ id }) =>
    [...system.objects]
      .filter(([key]) => key.startsWith("records/"))
      .flatMap(([key, file]) =>
        String(file)
          .trim()
          .split("\n")
          .map((line) => ({ ...JSON.parse(line), key })),
      )
      .filter(({ _run }) => _run === id);
  return { ...watched, original, opened, rowsOf };
}

describe("a run whose pages are all unchanged", () => {
  it.each([false, true])("parses none, and writes one file of records (with ETags: %s)", async (etags) => {
    const { shop, system, run, original, opened, records, rowsOf } = await settledShop();
    shop.etags = etags;
    const before = await records();
    await run();
    system.advance(DAY);
    const keys = new Set(system.objects.keys());
    const repeat = await run();
    expect(repeat).toMatchObject({ state: "done", published: true, complete: true, repeats: original.id, records: 20 });
    expect([repeat.changes, opened.mock.calls.length]).toEqual([{ added: 0, changed: 0, removed: 0 }, 0]);

    const { _fetched_at } = (await records())[0];
    expect(_fetched_at >= repeat.startedAt).toBe(true);
    expect(await records()).toEqual(before.map((record) => ({ ...record, _run: repeat.id, _fetched_at })));
    expect(rowsOf(repeat)).toMatchObject(await records());
    expect([...system.objects.keys()].filter((key) => !keys.has(key))).toEqual([
      `records/site=shop/fetched_on=${_fetched_at.slice(0, 10)}/${repeat.id}.jsonl`,
    ]);
    const { pages } = await system.get(`${SITE}/runs/${repeat.id}/pages`);
    expect(pages.map(({ status }) => status)).toEqual(Array(3).fill(etags ? 304 : 200));
    expect(await system.get(`/v1/snapshots/${pages[2].snapshot}/original`)).toContain(shop.books[19].title);
  });

  it("copies a text that looks like a field as it is", async () => {
    const { shop, run, rowsOf } = await settledShop();
    shop.books[1].title = 'The Odd One,"_run":"x","_fetched_at":"y"';
    await run();
    const repeat = await run();
    expect([repeat.repeats, rowsOf(repeat)[1].title]).toEqual([expect.any(String), shop.books[1].title]);
  });

  it("is what the next changes are counted from", async () => {
    const { shop, system, run } = await settledShop();
    const repeat = await run();
    shop.books[19].price = "$1.00";
    expect((await run()).told).toEqual([`changed ${shop.books[19].title}`]);
    expect(system.announcements.at(-1).detail.since).toBe(repeat.id);
  });

  it("gets a column that is renamed later", async () => {
    const { system, run, rowsOf } = await settledShop();
    const repeats = [await run(), await run()];
    await system.call("PUT", `${SITE}/wrapper`, { rename: { author: "writer" } });
    await system.drain();
    for (const repeat of repeats) expect(rowsOf(repeat).filter(({ writer }) => writer)).toHaveLength(20);
  });

  it("is reached by an extraction of its day, long after other runs have replaced it", async () => {
    const { shop, system, run, rowsOf } = await settledShop();
    const repeat = await run();
    for (const price of ["$1.00", "$2.00", "$3.00"]) {
      shop.books[0].price = price;
      await run();
    }
    await system.call("PUT", `${SITE}/wrapper`, { rename: { author: "writer" } });
    await system.call("POST", `${SITE}/extractions`, { from: repeat.startedAt.slice(0, 10) });
    await system.drain();
    expect(rowsOf(repeat).filter(({ writer }) => writer)).toHaveLength(20);
  });

  it("loses its records with the repair that read them", async () => {
    const { shop, system, run, rowsOf, records, original } = await settledShop();
    await run();
    shop.design = tablePage;
    await run();
    await run();
    const repeat = await run();
    expect([repeat.repeats, rowsOf(repeat).length]).toEqual([expect.any(String), 20]);
    await system.call("PUT", `${SITE}/wrapper`, { version: 1 });
    await system.drain();
    expect([rowsOf(repeat), (await records()).map(({ _run }) => _run)]).toEqual([[], Array(20).fill(original.id)]);
  });

  it("leaves records that appendOnly still keeps after a rollback", async () => {
    const { shop, system, run, records } = await settledShop();
    await system.call("PUT", `${SITE}/wrapper`, { rename: { author: "writer" } });
    await run();
    system.advance(DAY);
    expect((await run()).repeats).toBeDefined();
    await system.call("PATCH", SITE, { appendOnly: true });
    const gone = shop.books.pop();
    await run();
    await system.call("PUT", `${SITE}/wrapper`, { version: 1 });
    await system.drain();
    await run();
    expect((await records()).slice(19)).toMatchObject([{ title: gone?.title, author: gone?.author }]);
  });

  it("still removes what the run before was in doubt about", async () => {
    const { shop, run } = await settledShop({ count: 24 });
    for (const count of [16, 8]) {
      shop.books = books(count);
      expect((await run()).told).toEqual([]);
    }
    expect((await run()).told).toHaveLength(16);
  });
});

it("parses only the page that has changed, and gives the others snapshots and files of their own", async () => {
  const { shop, system, run, opened, records, rowsOf } = await settledShop();
  const before = await records();
  shop.books[19].price = "$1.00";
  const next = await run();
  expect([next.repeats, next.told.length, opened.mock.calls.length]).toEqual([undefined, 1, 1]);
  const { snapshots } = await system.get("/v1/snapshots?site=shop&limit=3");
  expect(snapshots).toMatchObject(Array(3).fill({ run: next.id, state: "extracted" }));
  const { pages } = await system.get(`${SITE}/runs/${next.id}/pages`);
  expect(pages.map(({ snapshot }) => snapshot).sort()).toEqual(snapshots.map(({ id }) => id).sort());
  const { _snapshot, _run, _fetched_at, ...first } = before[0];
  expect(rowsOf(next)[0]).toMatchObject({ ...first, _snapshot: pages[0].snapshot, _typed: expect.any(Object) });
  expect(rowsOf(next)).toHaveLength(20);
});

it.each([
  ["a setting has changed", ({ call }) => call("PATCH", SITE, { locale: "de" })],
  ["the wrapper has changed", ({ call }) => call("PUT", `${SITE}/wrapper`, { rename: { author: "writer" } })],
  ["its reading is a month old", ({ advance }) => advance(30 * DAY)],
  ["pages expire", ({ services }) => Object.assign(services.config, { pageDays: 7 })],
])("reads an unchanged page again when %s", async (_, change) => {
  const { system, run, opened } = await settledShop();
  await change(system);
  await system.drain();
  opened.mockClear();
  expect([(await run()).repeats, opened.mock.calls.length]).toEqual([undefined, 3]);
});
