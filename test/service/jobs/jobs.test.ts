import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { afterEach, describe, expect, it, onTestFinished } from "vitest";
import { MAX_ATTEMPTS } from "../../../lib/service/messages.ts";
import { checkHealth } from "../../../lib/service/upkeep.ts";
import { linksTo } from "../../support/crawl-site.ts";
import { startOrigin } from "../../support/origin.ts";
import { titles } from "../../support/paged-shop.ts";
import { testSystem } from "../../support/services.ts";
import { books } from "../../support/shop.ts";
import { watchedShop } from "../../support/watched-shop.ts";
import { crawling, stopAll } from "../archive/crawling.ts";
import { UNFINISHED_URL, unfinishedSite } from "./unfinished-site.ts";

afterEach(stopAll);

/** Plays a queue whose workers are each killed once they have fetched `fetches` times, and gives the count of kills. */
async function drainWithKills(system, fetches: number): Promise<number> {
  const { services, jobs } = system;
  const { openFetcher } = services;
  let kills = 0;
  for (let message = jobs.shift(); message; message = jobs.shift()) {
    if (message.attempt > MAX_ATTEMPTS) {
      system.deadLetters.push(message);
      continue;
    }
    const killed = new Promise((kill) => {
      let left = fetches;
      services.openFetcher = async (options) => {
        const fetcher = await openFetcher(options);
        const fetch = fetcher.fetch.bind(fetcher);
        fetcher.fetch = (...args) =>
          left-- > 0 ? fetch(...args) : new Promise(() => fetcher.close().then(() => kill(true)));
        return fetcher;
      };
    });
    system.advance(60_000);
    if (!(await Promise.race([killed, system.deliver(message)]))) continue;
    kills++;
    jobs.push({ ...message, attempt: message.attempt + 1 });
  }
  return kills;
}

describe("a job whose workers keep being killed", () => {
  it("ends as long as it gets somewhere: a run", async () => {
    const { system, start, runOf } = await watchedShop({ count: 96 });
    const id = await start();
    expect(await drainWithKills(system, 1)).toBeGreaterThan(MAX_ATTEMPTS);
    expect([await runOf(id), system.deadLetters]).toMatchObject([{ state: "done", records: 96 }, []]);
  });

  it("ends as long as it gets somewhere: a crawl", async () => {
    const { system, start, path } = await crawling((asked) => linksTo(`${asked}a`));
    const crawl = await start({ maxPages: 12, sitemaps: false });
    expect(await drainWithKills(system, 1)).toBeGreaterThan(MAX_ATTEMPTS);
    expect([await system.get(path(crawl)), system.deadLetters]).toMatchObject([{ state: "done", pages: 12 }, []]);
  });

  it("becomes a dead letter if it never does, and then fails by name", async () => {
    const { system, start, runOf } = await watchedShop();
    const id = await start();
    await drainWithKills(system, 0);
    expect(system.deadLetters).toHaveLength(1);
    system.advance(3_600_000);
    await checkHealth(system.services);
    await system.drain();
    expect(await runOf(id)).toMatchObject({ state: "failed", error: { code: "interrupted" } });
  });
});

describe("a long run", () => {
  it("makes no more calls for a late page than for an early one, and leaves no frontier behind", async () => {
    const { system, start } = await watchedShop({ count: 96 });
    await start();
    const calls: number[] = [];
    system.onTableCall(() => calls[calls.length - 1]++);
    while (calls.length < 11) {
      calls.push(0);
      await system.deliver(system.jobs.shift(), () => 0);
    }
    expect(calls[10]).toBe(calls[2]);
    await system.drain();
    const { items } = await system.services.table.query({ pk: "site#shop", prefix: "run-" });
    expect(new Set(items.map(({ sk }) => sk.split("#")[0]))).toEqual(new Set(["run-page"]));
  });
});

describe("what the first release left unfinished", () => {
  it("is finished by its own queued messages, with no page fetched twice", async () => {
    const file = new URL("../../fixtures/format-1/unfinished-jobs.json.gz", import.meta.url);
    const { writtenAt, items, objects, messages } = JSON.parse(gunzipSync(readFileSync(file)).toString());
    const proxy = await startOrigin(unfinishedSite);
    const system = await testSystem({ proxy: proxy.url });
    onTestFinished(async () => void (await Promise.all([proxy.stop(), system.close()])));
    system.advance(Date.parse(writtenAt) + 60_000 - Date.now());
    await system.services.table.putMany(items);
    for (const [key, bytes] of Object.entries<string>(objects)) system.objects.set(key, Buffer.from(bytes, "base64"));
    system.jobs.push(...messages.map((message) => ({ ...message, dueAt: 0 })));
    await system.drain();

    expect((await system.get("/v1/sites/shop/runs")).runs).toMatchObject([{ state: "done", pages: 4, complete: true }]);
    expect(titles((await system.get("/v1/sites/shop/records")).records)).toEqual(titles(books(32, 8)));
    expect((await system.get("/v1/sites/shop/crawls")).crawls).toMatchObject([{ state: "done", pages: 7, skipped: 0 }]);
    const fetched = proxy.paths().map((url) => url.replace(UNFINISHED_URL, ""));
    expect(fetched.sort().join(" ")).toBe("/books/3 /books/4 /wiki/3 /wiki/4 /wiki/5 /wiki/6 /wiki/7");
  });
});
