// Following, together with the other ways to reach a list.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { factsOf } from "../../support/detail-shop.ts";
import { duck } from "../../support/duckdb.ts";
import { followedShop, SITE } from "./followed-shop.ts";

it("follows the links of a JSON list", async () => {
  const { shop, system, run, column } = await followedShop({ download: "image" });
  const pages = shop.origin.handler;
  shop.origin.handler = (request, response) =>
    request.url === "/api"
      ? { body: JSON.stringify({ items: shop.books.map(({ title, price, path }) => ({ title, price, url: path })) }) }
      : pages(request, response);
  await system.call("PATCH", SITE, { url: `${shop.origin.url}/api` });
  expect(await run()).toMatchObject({ complete: true, records: 6 });
  expect(await column("sku")).toEqual(shop.books.map((book) => factsOf(book).sku));
  expect(await column("image_sha256")).not.toContain(null);
});

it("renders detail pages without the list's clicks, and no file", async () => {
  const { shop, system, run, column } = await followedShop({ render: { click: ".more" }, download: "image" });
  const jobs = [];
  system.services.renderer = {
    async render({ document: { url, base64 }, settings, isList, cookies, robots }) {
      jobs.push({ settings, isList });
      const html = Buffer.from(base64, "base64").toString().replace("CS-", "JS-");
      return { url, status: 200, html, cookies, robots, rendering: { notices: [] } };
    },
  };
  await run();
  expect(await column("sku")).toEqual(shop.books.map((book) => factsOf(book).sku.replace("CS-", "JS-")));
  expect(jobs.filter(({ isList }) => !isList)).toEqual(shop.books.map(() => ({ settings: {}, isList: false })));
  expect(await column("image_sha256")).not.toContain(null);
});

it("keeps a record's details while its page cannot load its data", async () => {
  const { shop, system, run, records } = await followedShop({ render: true, follow: { when: "always" } });
  let broken = "none";
  system.services.renderer = {
    async render({ document: { url, base64 }, cookies, robots }) {
      const cut = url.endsWith(broken) ? "The page could not load all its data" : undefined;
      const whole = Buffer.from(base64, "base64").toString();
      const html = cut ? whole.replace(/(Pages<.th><td>)\d+/, "$10") : whole;
      return { url, status: 200, html, cookies, robots, rendering: { cut, notices: [] } };
    },
  };
  await run();
  broken = shop.books[2].path;
  expect(await run()).toMatchObject({ state: "done", changes: { changed: 0 } });
  expect((await records())[2]).toMatchObject({ pages: factsOf(shop.books[2]).pages, _detail_state: "failed" });
});

it("says in Parquet what became of each record's page", async () => {
  const { shop, system, run } = await followedShop();
  shop.detailFault = (path) => (path === shop.books[1].path ? { status: 404 } : undefined);
  await run();
  const answer = await system.api.request(`${SITE}/records?format=parquet`);
  const file = join(mkdtempSync(join(tmpdir(), "tpgrid-")), "records.parquet");
  writeFileSync(file, new Uint8Array(await answer.arrayBuffer()));
  const { rows } = await duck(`FROM '${file}' LIMIT 2`);
  expect(rows).toMatchObject([
    { sku: factsOf(shop.books[0]).sku, _detail_state: "ok", _detail_url: expect.stringContaining("/book/") },
    { sku: null, _detail_state: "gone", _detail_error: expect.stringContaining("404") },
  ]);
});
