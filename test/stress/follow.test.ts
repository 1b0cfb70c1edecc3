import { expect, it } from "vitest";
import { followedShop, SITE } from "../service/follow/followed-shop.ts";
import { bookPage, factsOf } from "../support/detail-shop.ts";
import { TABLE_CALLS } from "../support/services.ts";

/** Runs a shop with one step to each delivery, so that each also pays for a cold start, and gives the costliest. */
async function measure(count: number) {
  const { shop, system } = await followedShop({ count, maxPages: 1000 });
  const shelf = new Map(shop.books.map((book) => [book.path, book]));
  shop.perPage = 100;
  shop.detailFault = (path) => ({ body: bookPage(shelf.get(path)) });
  const [step, most] = [0, 1].map(() => ({ calls: 0, items: 0, requests: 0, itemBytes: 0, ms: 0 }));
  for (const method of TABLE_CALLS) {
    const original = system.items[method].bind(system.items);
    system.items[method] = async (given, ...rest) => {
      const answer = await original(given, ...rest);
      step.calls++;
      step.items += method === "query" ? answer.items.length : [given].flat().length;
      if (method === "write") step.itemBytes = Math.max(step.itemBytes, JSON.stringify(given).length);
      return answer;
    };
  }
  const { id } = (await system.call("POST", `${SITE}/runs`)).body;
  let deliveries = 0;
  for (; system.jobs.length > 0; deliveries++) {
    Object.assign(step, { calls: 0, items: 0, itemBytes: 0 });
    const started = performance.now();
    await system.deliver(system.jobs.shift(), () => 0);
    Object.assign(step, {
      ms: Math.round(performance.now() - started),
      requests: shop.origin.requests.splice(0).length,
    });
    for (const measure of Object.keys(most)) most[measure] = Math.max(most[measure], step[measure]);
  }
  const details = { due: count, fetched: count, failed: 0, held: 0, pending: 0 };
  expect(await system.get(`${SITE}/runs/${id}`)).toMatchObject({ state: "done", records: count, details });
  const served = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await system.get(`${SITE}/records?limit=1000${cursor && `&cursor=${cursor}`}`);
    served.push(...page.records.map(({ sku }) => sku));
    cursor = page.cursor;
  }
  expect(served).toEqual(shop.books.map((book) => factsOf(book).sku));
  console.log(`${count} detail pages in ${deliveries} steps. The most in one step:`, most);
  return most;
}

it("does no more in a step of a run with 10,000 detail pages than in one with 1,000", async () => {
  const [small, large] = [await measure(1000), await measure(10_000)];
  for (const measure of ["calls", "items", "requests", "itemBytes"]) {
    expect(large[measure], measure).toBeLessThanOrEqual(small[measure] * 1.25);
  }
});
