import { expect, it, onTestFinished } from "vitest";
import { checkHealth } from "../../../lib/service/upkeep.ts";
import { injectFaults, seeded } from "../../support/faults.ts";
import { startShop } from "../../support/paged-shop.ts";
import { testSystem } from "../../support/services.ts";
import { books } from "../../support/shop.ts";

const SITE = "/v1/sites/shop";
const ROUNDS = 25;

const cells = ({ _snapshot, _fetched_at, _run, ...rest }) => JSON.stringify(rest);

/** All that a user can read of a site, without ids and times. */
async function seenOf(system) {
  const { runs } = await system.get(`${SITE}/runs`);
  const { records } = await system.get(`${SITE}/records`);
  const rows = [...system.objects]
    .filter(([key]) => key.startsWith("records/"))
    .flatMap(([, file]) =>
      String(file)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );
  const rowsOf = (run: string) => rows.filter(({ _run }) => _run === run).map(cells);
  const latest = runs.find(({ published }) => published);
  return {
    runs: runs.map(({ state, published, complete, records, changes }) => [
      state,
      published,
      complete,
      records,
      changes,
    ]),
    records: records.map((record) => [cells(record), record._run === latest.id]),
    changes: (await system.get(`${SITE}/changes`)).changes.map(({ type, record, before }) => [type, record, before]),
    sql: rowsOf(latest.id).sort(),
    sizes: runs.map(({ id }) => rowsOf(id).length),
  };
}

it.each([1, 2])("shows what a system that reads every page does, while storage fails (seed %i)", async (seed) => {
  const random = seeded(seed * 7919);
  // Where pages expire, no reading is borrowed.
  const [shop, thrifty, thorough] = await Promise.all([startShop(30), testSystem(), testSystem({ pageDays: 400 })]);
  onTestFinished(async () => void (await Promise.all([shop.origin.stop(), thrifty.close(), thorough.close()])));
  const faults = injectFaults(thrifty, 0.05, random);
  faults.on = false;
  const both = async (method: string, path: string, body?: object) => {
    for (const system of [thrifty, thorough]) await system.call(method, SITE + path, body);
  };
  await both("PUT", "", { url: shop.url, delayMs: 0 });
  let author = "author";
  const events = [
    () =>
      Object.assign(shop.books[Math.floor(random() * shop.books.length)], { price: `$${Math.ceil(random() * 90)}.25` }),
    () => Object.assign(shop, { books: books(8 + Math.floor(random() * 24)) }),
    () => Object.assign(shop, { etags: !shop.etags }),
    () => both("PATCH", "", { maxPages: 2 + Math.floor(random() * 4) }),
    async () => {
      await both("PUT", "/wrapper", { rename: { [author]: `${author}x` } });
      author += "x";
    },
  ];
  for (let round = 0; round < ROUNDS; round++) {
    if (round > 0) await events[Math.floor(random() * events.length * 2.5)]?.();
    await both("POST", "/runs");
    await thorough.drain();
    faults.on = true;
    // Every other run is handed on after each step.
    await thrifty.drain({ retry: true, remainingMs: () => (round % 2 ? 60_000 : 600_000) });
    faults.on = false;
    for (const system of [thrifty, thorough]) {
      system.advance(3_600_000);
      await checkHealth(system.services);
      await system.drain();
    }
    expect(await seenOf(thrifty)).toEqual(await seenOf(thorough));
  }
  const { runs } = await thrifty.get(`${SITE}/runs`);
  expect(runs.filter(({ repeats }) => repeats).length).toBeGreaterThan(3);
  expect(faults.injected).toBeGreaterThan(50);
});
