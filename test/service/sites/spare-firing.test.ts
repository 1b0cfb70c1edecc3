import { expect, it } from "vitest";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

it("starts a run or a crawl only on the days that either day field names, though Scheduler fires on all", async () => {
  const schedule = "0 8 5 * 1";
  const { system } = await watchedShop({ count: 8, schedule, crawl: { schedule, maxPages: 1 } });
  const started = async (day: number) => {
    const job = { kind: "scheduled", site: "shop", dueAt: `2026-03-0${day}T08:00:00Z` };
    for (const queue of ["verify", "crawl"]) await system.deliver({ queue, job });
    return [(await system.get(`${SITE}/runs`)).runs.length, (await system.get(`${SITE}/crawls`)).crawls.length];
  };
  expect([await started(4), await started(5)]).toEqual([
    [0, 0],
    [1, 1],
  ]);
});
