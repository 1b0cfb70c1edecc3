import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { syncDeclaredSites } from "../../../lib/service/sites/declared.ts";
import { checkHealth } from "../../../lib/service/upkeep.ts";
import { sitePartition } from "../../../lib/store/keys.ts";
import { testSystem } from "../../support/services.ts";
import { listPage } from "../../support/shop.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

/** Never fetched. */
const url = "http://127.0.0.1:1/books";
const HOUR = 3_600_000;

let system: Awaited<ReturnType<typeof testSystem>>;
beforeEach(async () => {
  system = await testSystem();
});
afterEach(() => system.close());

const names = async (): Promise<string[]> => (await system.get("/v1/sites")).sites.map(({ name }) => name);

describe("settings", () => {
  it("are replaced by PUT and merged by PATCH, and an answer can be sent back", async () => {
    expect((await system.call("PUT", SITE)).status).toBe(201);
    await system.call("PUT", SITE, { url, maxPages: 3, headers: { "x-a": "1", "x-b": "2" } });
    const { body } = await system.call("PATCH", SITE, { maxPages: null, repair: "review", headers: { "x-a": null } });
    expect([body.url, body.maxPages, body.repair, body.headers]).toEqual([url, undefined, "review", { "x-b": "2" }]);
    expect(await system.call("PUT", SITE, body)).toMatchObject({ status: 200, body });
    expect((await system.call("PUT", SITE, { url })).body.repair).toBeUndefined();
    expect((await system.call("PATCH", "/v1/sites/other", {})).status).toBe(404);
  });

  it("are refused with the field's name", async () => {
    const faults = [
      ["url", { url: "ftp://127.0.0.1/" }],
      ["url", { url: "http://me:pw@127.0.0.1/" }],
      ["url", { url: "http://127.0.0.{page}/" }],
      ["url.1", { url: [url, "books"] }],
      ["url", { schedule: "rate(1 day)" }],
      ["url", { url: Array(50).fill(url + "x".repeat(1000)) }],
      ["schedule", { url, schedule: "cron(0 8 * * * *)" }],
      ["schedule", { url, schedule: "cron(0 8 * * ? 2001)" }],
      ["crawl.schedule", { url, crawl: { schedule: "often" } }],
      ["crawl.schedule", { url, crawl: { schedule: "cron(0 8 * * ? 2001)" } }],
      ["timeZone", { timeZone: "Mars/Olympus" }],
      ["maxPages", { maxPages: 0 }],
      ["maxpages", { maxpages: 2 }],
      ["within", { within: "ul[" }],
      ["headers.Authorization", { headers: { Authorization: "Bearer s3cret" } }],
      ["headers.x-a", { headers: { "x-a": "{env:SHOP} {env:AWS_SECRET_ACCESS_KEY}" } }],
      ["headers.Host", { headers: { Host: "s3cret" } }],
      ["headers.x-a", { headers: { "x-a": "s3cret\r\nx-b: 1" } }],
    ];
    await system.call("PUT", SITE);
    for (const [field, settings] of faults) {
      for (const method of ["PUT", "PATCH"]) {
        const { status, body } = await system.call(method, SITE, settings);
        expect([status, body.errors?.[0].field], JSON.stringify(body)).toEqual([400, field]);
        expect(body.detail).not.toContain("s3cret");
      }
    }
    expect((await system.call("POST", `${SITE}/runs`)).status).toBe(409);
  });

  it("take only a key that the site has", async () => {
    await system.ingest("shop/1.html", listPage());
    const [column] = (await system.get(SITE)).status.columns;
    expect((await system.call("PATCH", SITE, { key: "isbn" })).body.detail).toContain(column);
    expect((await system.call("PATCH", SITE, { key: column })).status).toBe(200);
  });

  it("have the wrapper learned again when they point elsewhere", async () => {
    await system.ingest("shop/1.html", listPage());
    expect((await system.call("PATCH", SITE, { within: "main" })).body.status.wrapper).toBe(2);
    expect((await system.call("PATCH", SITE, { maxPages: 2 })).body.status.wrapper).toBe(2);
  });

  it("are not refused because another request learns the wrapper at the same time", async () => {
    await system.ingest("shop/1.html", listPage());
    const answers = await Promise.all(["main", "body"].map((within) => system.call("PATCH", SITE, { within })));
    expect(answers.map(({ status }) => status)).toEqual([200, 200]);
  });
});

describe("schedules", () => {
  it("follow the site as it is changed, paused and removed", async () => {
    const settings = { url, schedule: "rate(2 hours)", jitterMinutes: 5, crawl: { schedule: "rate(7 days)" } };
    const { body } = await system.call("PUT", SITE, settings);
    expect(Date.parse(body.status.nextRunAt) - Date.parse(body.createdAt)).toBe(2 * HOUR);
    expect([...system.schedules.keys()]).toEqual(["shop/run", "shop/crawl"]);
    expect((await system.call("PATCH", SITE, { maxPages: 2 })).body.status.nextRunAt).toBe(body.status.nextRunAt);

    const paused = await system.call("PATCH", SITE, { paused: true, crawl: null });
    expect([...system.schedules.values()]).toMatchObject([
      { expression: "rate(2 hours)", jitterMinutes: 5, paused: true },
    ]);
    expect([paused.body.status.health, paused.body.status.nextRunAt]).toEqual(["paused", undefined]);
    await system.call("DELETE", SITE);
    expect(system.schedules.size).toBe(0);
  });

  it("catch up after the scheduler has failed", async () => {
    const { put } = system.services.schedules;
    system.services.schedules.put = () => Promise.reject(new Error("throttled"));
    expect((await system.call("PUT", SITE, { url, schedule: "rate(1 day)" })).status).toBe(500);
    system.services.schedules.put = put;
    await checkHealth(system.services);
    expect(system.schedules.size).toBe(1);
  });

  it("end as the last change has them, when an earlier one reaches the scheduler later", async () => {
    const { put } = system.services.schedules;
    system.services.schedules.put = async (stale) => {
      system.services.schedules.put = put;
      await system.call("PATCH", SITE, { schedule: "rate(2 days)" });
      await put(stale);
    };
    await system.call("PUT", SITE, { url, schedule: "rate(1 day)" });
    expect(system.schedules.get("shop/run").expression).toBe("rate(2 days)");
  });
});

describe("declared sites", () => {
  it("are read-only, and go when the stack drops them", async () => {
    await system.call("PUT", "/v1/sites/own");
    await syncDeclaredSites(system.services, { shop: { url, schedule: "rate(1 day)" } });
    for (const method of ["PUT", "PATCH", "DELETE"]) expect((await system.call(method, SITE, {})).status).toBe(409);
    await syncDeclaredSites(system.services, {});
    expect([await names(), system.schedules.size]).toEqual([["own"], 0]);
  });
});

describe("the list of sites", () => {
  it("is paged, and skips removed ones", async () => {
    for (const name of "abcde") await system.call("PUT", `/v1/sites/${name}`);
    for (const name of "bc") await system.call("DELETE", `/v1/sites/${name}`);
    const first = await system.get("/v1/sites?limit=1");
    const second = await system.get(`/v1/sites?limit=1&cursor=${first.cursor}`);
    expect([first, second]).toMatchObject([{ sites: [{ name: "a" }] }, { sites: [{ name: "d" }] }]);
  });
});

describe("removal", () => {
  it("keeps the data, for a site of that name to go on from", async () => {
    const { shop, system, run, records } = await watchedShop({ count: 8 });
    await run();
    expect((await system.call("DELETE", SITE)).status).toBe(204);
    for (const method of ["GET", "DELETE"]) expect((await system.call(method, SITE)).status).toBe(404);
    expect(await records()).toHaveLength(8);
    shop.books.pop();
    expect((await system.call("PUT", SITE, { url: shop.url })).status).toBe(201);
    expect((await run()).changes.removed).toBe(1);
  });

  it("stops a run at its next page", async () => {
    const { shop, system, start, runOf } = await watchedShop();
    const id = await start();
    await system.deliver(system.jobs.shift());
    await system.call("DELETE", SITE);
    await system.drain();
    expect([(await runOf(id)).error.code, shop.origin.paths()]).toEqual(["site-removed", ["/books"]]);
  });

  it("with purge leaves nothing, however much there is, and spares a site with a like name", async () => {
    const { system, run, start } = await watchedShop({ count: 8 });
    await run();
    await system.ingest("shop2/1.html", listPage());
    const { table } = system.services;
    await table.putMany(
      Array.from({ length: 600 }, (_, n) => ({ pk: sitePartition("shop"), sk: `run#${n}`, value: {} })),
    );
    for (let n = 0; n < 1200; n++) system.objects.set(`records/site=shop/${n}`, Buffer.alloc(0));
    await start();
    await system.call("DELETE", `${SITE}?purge=true`);
    expect((await system.call("GET", `${SITE}/records`)).status).toBe(404);
    await system.drain({ remainingMs: () => 0 });
    expect([...system.objects.keys()].filter((key) => !key.includes("/site=shop2/"))).toEqual([]);
    expect((await table.query({ pk: sitePartition("shop") })).items).toEqual([]);
    expect((await system.get("/v1/pages")).pages).toMatchObject([{ site: "shop2" }]);
    expect((await system.call("PUT", SITE)).body.status).toMatchObject({ health: "new", columns: [] });
  });
});

describe("the health check", () => {
  it("counts sites that keep failing and sites that have stopped running", async () => {
    const { shop, system, run, status } = await watchedShop({ schedule: "rate(1 hour)" });
    async function troubled(): Promise<number[]> {
      Object.assign(system.metrics, { FailingSites: 0, StalledSites: 0 });
      await checkHealth(system.services);
      return [system.metrics.FailingSites, system.metrics.StalledSites];
    }
    shop.fault = () => ({ status: 404 });
    await run();
    await run();
    expect(await troubled()).toEqual([0, 0]);
    await run();
    expect(await troubled()).toEqual([1, 0]);
    shop.fault = () => undefined;
    await run();
    system.advance(1.9 * HOUR);
    expect(await troubled()).toEqual([0, 0]);
    system.advance(0.2 * HOUR);
    expect([await troubled(), (await status()).health]).toEqual([[0, 1], "stalled"]);
  });
});
