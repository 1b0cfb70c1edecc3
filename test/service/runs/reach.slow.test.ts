import { describe, expect, it, onTestFinished } from "vitest";
import { goods, rss } from "../../support/answers.ts";
import { namesIn, PAGINGS, startShed } from "../../support/goods-shed.ts";
import { testSystem } from "../../support/services.ts";

const SITE = "/v1/sites/shed";

/** The shed, and a site for it. A setting's "~" stands for the shed's address. */
async function watch(settings) {
  const [shed, system] = await Promise.all([startShed(), testSystem()]);
  onTestFinished(async () => void (await Promise.all([shed.origin.stop(), system.close()])));
  const put = (path: string, given) =>
    system.call("PUT", path, { delayMs: 0, ...JSON.parse(JSON.stringify(given).replaceAll("~", shed.origin.url)) });
  expect((await put(SITE, settings)).status).toBe(201);
  async function run(site = SITE) {
    const { id } = (await system.call("POST", `${site}/runs`)).body;
    // Each step is an invocation of its own, so nothing may be carried in memory.
    await system.drain({ remainingMs: () => 0 });
    return system.get(`${site}/runs/${id}`);
  }
  return { shed, system, put, run, records: async () => (await system.get(`${SITE}/records`)).records };
}

describe("a run", () => {
  it.each(PAGINGS)("follows %s", async (_, path, requests, request = undefined) => {
    const { shed, run, records } = await watch({ url: `~${path}`, request });
    expect(await run()).toMatchObject({ state: "done", complete: true, records: 20 });
    expect(namesIn(await records())).toEqual(namesIn(shed.goods));
    expect(shed.origin.requests).toHaveLength(requests);
    shed.goods.pop();
    expect(await run()).toMatchObject({ complete: true, changes: { added: 0, changed: 0, removed: 1 } });
  });

  it("posts a state that is larger than an item of the table", async () => {
    const { shed, run } = await watch({ url: "~/Goods.aspx" });
    shed.stateLength = 450_000;
    expect(await run()).toMatchObject({ complete: true, records: 20 });
  });

  it("is not complete where the page shows more that it cannot get, and removes nothing", async () => {
    const { shed, system, run } = await watch({ url: "~/scripted" });
    expect(await run()).toMatchObject({ state: "done", complete: false, cut: "unreachable", records: 6 });
    shed.goods.shift();
    const second = await run();
    expect(second).toMatchObject({ changes: { added: 1, removed: 0 } });
    expect(second.reasons[0]).toMatch(/more \("Load more"\).*--render/);
    expect((await system.get(SITE)).status.notices.join()).toMatch(/render/);
  });

  it.each([
    ["is refused", { status: 403, body: "No" }],
    ["is missing", { status: 404, body: "No" }],
    ["fails", { status: 500, body: "No" }],
    ["is something else", { body: '{"basket":[{"n":1,"on":true},{"n":2,"on":false}]}' }],
    ["is WordPress's refusal", { body: "0" }],
  ])("is not complete, and has no drift, where the answer to a Load more %s", async (_, reply) => {
    const { shed, system, run } = await watch({ url: "~/bare" });
    shed.faults.set("/bare?page=2", reply);
    expect(await run()).toMatchObject({ state: "done", complete: false, cut: "unreachable", records: 6 });
    expect((await system.get(SITE)).status).toMatchObject({ wrapper: 1, heldRuns: 0 });
  });

  it("fails, and keeps its records, where a further page that it has had is down", async () => {
    const { shed, run, records } = await watch({ url: "~/bare" });
    await run();
    shed.faults.set("/bare?page=3", { status: 503 });
    expect(await run()).toMatchObject({ state: "failed" });
    expect(await records()).toHaveLength(20);
  });

  it("says so where its guess at the paging is wrong, and takes a path for it", async () => {
    const { system, run } = await watch({ url: "~/api/odd", within: "$.items[*]" });
    const first = await run();
    expect(first).toMatchObject({ complete: false, records: 6 });
    expect(first.reasons[0]).toMatch(/"hasMore":true.*an earlier page again.*--next/);
    await system.call("PATCH", SITE, { next: "since=items.id" });
    expect(await run()).toMatchObject({ complete: true, records: 20 });
  });

  it("repairs a renamed key, with no change to the records", async () => {
    const { shed, system, run } = await watch({ url: "~/api/cursor", schema: ["title", "price"] });
    await run();
    shed.priceKey = "unitCost";
    expect(await run()).toMatchObject({
      verdict: "drifted",
      repaired: true,
      changes: { added: 0, changed: 0, removed: 0 },
    });
    expect((await system.get(`${SITE}/records`)).records[19]).toMatchObject({ title: "Cedar Clock", price: "85.25" });
  });

  it("reads a Load more's kept JSON again after a column is renamed", async () => {
    const { system, run, records } = await watch({ url: "~/mixed" });
    expect((await run()).notices.join()).toMatch(/further pages are JSON, which has nothing for "image"/);
    expect((await system.call("PUT", `${SITE}/wrapper`, { rename: { title: "name" } })).status).toBe(200);
    await system.drain();
    expect((await records()).map(({ name }) => name)).toEqual(namesIn(goods(20)));
    expect((await system.get(SITE)).status.drift).toBeUndefined();
  });

  it.each([
    [{ request: { form: {}, json: {} } }, /request.json/],
    [{ request: { method: "PUT" } }, /request.method/],
    [{ urlsFrom: { site: "other" } }, /urlsFrom/],
  ])("refuses the settings %j", async (settings, field) => {
    const { status, body } = await (await watch({})).put("/v1/sites/bad", settings);
    expect([status, JSON.stringify(body)]).toEqual([400, expect.stringMatching(field)]);
  });
});

describe("start URLs", () => {
  const shelves = [1, 2, 3, 4].map((page) => `~/shelf?page=${page}`);

  it.each([404, 503])(
    "that answer %i are skipped and keep their records, while the others' removals count",
    async (status) => {
      const { shed, run, records } = await watch({ url: shelves, skipFailing: true });
      await run();
      shed.faults.set("/shelf?page=2", { status });
      shed.goods.pop();
      const second = await run();
      expect(second).toMatchObject({ state: "done", complete: false, changes: { added: 0, changed: 0, removed: 1 } });
      expect(second.notices[0]).toMatch(/skipped.*shelf\?page=2/);
      expect(await run()).toMatchObject({ complete: false, changes: { removed: 0 } });
      expect(namesIn(await records())).toEqual(namesIn(shed.goods));
      shed.faults.clear();
      expect(await run()).toMatchObject({ complete: true, changes: { added: 0, changed: 0, removed: 0 } });
    },
  );

  it("fail the run where all of them fail, or unless the site skips them", async () => {
    const { shed, system, run } = await watch({ url: shelves.slice(0, 2) });
    shed.faults.set("/shelf?page=1", { status: 404 });
    expect(await run()).toMatchObject({ state: "failed" });
    await system.call("PATCH", SITE, { skipFailing: true });
    expect(await run()).toMatchObject({ state: "done", records: 6 });
    shed.faults.set("/shelf?page=2", { status: 404 });
    expect(await run()).toMatchObject({ state: "failed", error: { code: "all-failed" } });
  });

  it("come from a sitemap's index, each once", async () => {
    const { shed, run, records } = await watch({ urlsFrom: { sitemap: "~/sitemap.xml", match: "/shelf" } });
    expect(await run()).toMatchObject({ complete: true, pages: 4 });
    expect(namesIn(await records())).toEqual(namesIn(shed.goods));
    shed.faults.set("/part.xml?page=3", { body: "<urlset><url><loc>" });
    expect(await run()).toMatchObject({ state: "failed", error: { code: "bad-sitemap" } });
  });

  it("come from another site's link column", async () => {
    const { shed, put, run, records } = await watch({ urlsFrom: { site: "shelves", column: "url" } });
    expect((await run()).error.message).toMatch(/"shelves", and there is none/);
    await put("/v1/sites/shelves", { url: "~/shelves" });
    await run("/v1/sites/shelves");
    expect(await run()).toMatchObject({ complete: true, pages: 4 });
    expect(namesIn(await records())).toEqual(namesIn(shed.goods));
  });
});

it("takes JSON and feeds as uploads, and repairs them", async () => {
  const { system, records } = await watch({});
  await system.ingest("shed/1.json", JSON.stringify({ items: goods(8) }));
  await system.ingest("shed/2.json", JSON.stringify({ items: goods(8, 8) }).replaceAll('"name"', '"label"'));
  await system.ingest("news.xml", rss(goods(5)));
  expect(namesIn(await records())).toEqual(namesIn(goods(16)));
  expect(namesIn((await system.get("/v1/sites/news/records")).records)).toEqual(namesIn(goods(5)));
});
