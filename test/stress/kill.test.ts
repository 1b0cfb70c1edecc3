import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { seeded } from "../support/faults.ts";
import { spawnServe } from "../support/serve.ts";
import { books, listPage } from "../support/shop.ts";

const KILLS = 20;
const LIST_PAGES = 4;
const CRAWL_PAGES = 25;
/** A job is rightly given up after eight leases with no progress, and on a busy machine the kills outlast those. */
const LONGEST_STORM_MS = 80_000;

async function startSite() {
  const server = createServer((request, response) => {
    const [, kind, number] = /^\/(list|wiki)\/(\d+)$/.exec(request.url) ?? [];
    if (!kind) return response.writeHead(404).end();
    const n = Number(number);
    const next = n < LIST_PAGES ? `<link rel="next" href="/list/${n + 1}">` : "";
    const children = [2 * n, 2 * n + 1].filter((child) => child <= CRAWL_PAGES);
    const wiki = `<title>Page ${n}</title><p>Page ${n}</p>${children.map((child) => `<a href="/wiki/${child}">More</a>`).join("")}`;
    response
      .writeHead(200, { "content-type": "text/html" })
      .end(kind === "list" ? listPage(books(8, n * 8), next) : wiki);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

it(`loses and doubles nothing when serve is killed ${KILLS} times while it ingests, runs and crawls`, async () => {
  const data = mkdtempSync(join(tmpdir(), "tpgrid-kill-"));
  const origin = await startSite();
  const random = seeded(3);
  const start = () => spawnServe(data, { flags: ["--allow-private"] });
  const accepted = { uploads: [], runs: [], crawls: [] };
  mkdirSync(join(data, "inbox", "shop"), { recursive: true });
  const eventually = (check) => vi.waitFor(check, { timeout: 600_000, interval: 1000 });
  let calmAt = Date.now();

  for (let round = 0; round < KILLS; round++) {
    const serve = await start();
    if (Date.now() - calmAt > LONGEST_STORM_MS) {
      for (const [site, id] of accepted.runs) {
        await eventually(async () => expect((await serve.call("GET", `${site}/runs/${id}`)).pages).toBeGreaterThan(0));
      }
      calmAt = Date.now();
    }
    const site = `/v1/sites/site-${round}`;
    await serve.call("PUT", site, { url: `${origin}/list/1`, maxPages: 10 });
    accepted.runs.push([site, (await serve.call("POST", `${site}/runs`)).id]);
    if (round % 4 === 0) {
      accepted.crawls.push([site, (await serve.call("POST", `${site}/crawls`, { url: `${origin}/wiki/1` })).id]);
    }
    for (let n = 0; n < 4; n++) {
      writeFileSync(join(data, "inbox", "shop", `file-${round}-${n}.html`), listPage(books(8, round + n)));
      const { url, key } = await serve.call("POST", "/v1/sites/shop/uploads", { name: `put-${round}-${n}.html` });
      expect((await fetch(url, { method: "PUT", body: listPage(books(8, round + n)) })).ok).toBe(true);
      accepted.uploads.push(key, `shop/file-${round}-${n}.html`);
    }
    await sleep(random() * 1500);
    await serve.stop("SIGKILL");
  }

  const serve = await start();
  onTestFinished(async () => {
    await serve.stop();
    rmSync(data, { recursive: true });
  });
  await eventually(async () => {
    const { uploads } = await serve.call("GET", "/v1/sites/shop/uploads?limit=500");
    expect(uploads.map(({ key, state }) => `${key} ${state}`).sort()).toEqual(
      accepted.uploads.map((key) => `${key} extracted`).sort(),
    );
  });
  expect(await serve.call("GET", "/v1/sites/shop/records?format=json")).toHaveLength(accepted.uploads.length * 8);
  expect((await serve.call("GET", "/v1/sites/shop/wrappers")).wrappers).toHaveLength(1);
  for (const [site, id] of accepted.runs) {
    await eventually(async () => expect((await serve.call("GET", `${site}/runs/${id}`)).state).toMatch(/done|failed/));
    const { runs } = await serve.call("GET", `${site}/runs`);
    expect(runs, JSON.stringify(runs)).toMatchObject([{ id, state: "done" }]);
    expect((await serve.call("GET", `${site}/records`)).records).toHaveLength(LIST_PAGES * 8);
  }
  for (const [site, id] of accepted.crawls) {
    await eventually(async () =>
      expect((await serve.call("GET", `${site}/crawls/${id}`)).state).toMatch(/done|failed/),
    );
    expect((await serve.call("GET", `${site}/crawls/${id}/skipped`)).skipped).toEqual([]);
    expect(await serve.call("GET", `${site}/crawls/${id}`)).toMatchObject({ state: "done", pages: CRAWL_PAGES });
  }
  const recordFiles = readdirSync(join(data, "objects", "records"), { recursive: true }).filter((name) =>
    name.endsWith(".jsonl"),
  );
  expect(recordFiles).toHaveLength(accepted.uploads.length + KILLS * LIST_PAGES);
});
