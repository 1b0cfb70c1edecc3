// What the service tells of a site's uploads, pages and drifts, for the console to show.
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, it } from "vitest";
import { learn } from "../../lib/engine/records/index.ts";
import { testSystem } from "../support/services.ts";
import { articlePage, books, listPage, tablePage } from "../support/shop.ts";

let system: Awaited<ReturnType<typeof testSystem>>;
beforeEach(async () => {
  system = await testSystem();
});
afterEach(() => system.close());

it("names a failed upload on the site and in the list, until its key is uploaded again or a week has passed", async () => {
  const problems = async () => {
    const [listed] = (await system.get("/v1/sites")).sites;
    expect(listed.status.uploadProblems).toEqual((await system.get("/v1/sites/shop")).status.uploadProblems);
    return listed.status.uploadProblems;
  };
  for (const name of ["a", "b"]) await system.ingest(`shop/${name}.html`, "%PDF-1.7 ...");
  expect(await problems()).toEqual({ count: 2, key: "shop/b.html", reason: expect.stringContaining("PDF") });
  await system.ingest("shop/b.html", listPage());
  expect(await problems()).toMatchObject({ count: 1, key: "shop/a.html" });
  system.advance(8 * 86_400_000);
  expect(await problems()).toBeUndefined();
});

it("shows as before a page that a given wrapper read, and not one of the new design", async () => {
  await system.call("PUT", "/v1/sites/shop", { wrapper: learn({ html: listPage() }) });
  await system.ingest("shop/old.html", listPage());
  await system.ingest("shop/new.html", tablePage());
  await system.ingest("shop/newer.html", tablePage(books(8, 8)));
  const { before } = (await system.call("POST", "/v1/sites/shop/repair-preview")).body;
  expect((await system.get(`/v1/snapshots/${before.snapshot}`)).upload).toBe("shop/old.html");
});

it("does not call a text that was read failed, unless the site asks for columns", async () => {
  const text = articlePage().match(/(?<=<p>).*?(?=<\/p>)/g);
  const note = `<title>Ice</title><ul><li>${text.slice(0, 4).join(" ")}</ul>`;
  await system.call("PUT", "/v1/sites/shop", { schema: "product" });
  for (const site of ["notes", "shop"]) await system.ingest(`${site}/ice.html`, note);
  expect((await system.get("/v1/sites/notes/uploads")).uploads).toMatchObject([
    { state: "article", reasons: [expect.stringContaining("read and kept")] },
  ]);
  expect((await system.get("/v1/sites/shop/uploads")).uploads).toMatchObject([{ state: "failed" }]);
});

it("names a gzipped original for what it is", async () => {
  await system.ingest("shop/a.html.gz", gzipSync(listPage()));
  const [{ snapshot }] = (await system.get("/v1/sites/shop/uploads")).uploads;
  const { headers } = await system.call("GET", `/v1/snapshots/${snapshot}/original`);
  expect(headers.get("content-disposition")).toContain(".html.gz");
  expect(await system.get(`/v1/snapshots/${snapshot}/original?unzip=true`)).toBe(listPage());
});

it("finds titles by the start of a word, together with those that an earlier release indexed whole", async () => {
  const { table } = system.services;
  const pages = Array.from({ length: 250 }, (_, n) => ({
    id: `p${1000 + n}`,
    site: "news",
    category: "news",
    title: n % 3 ? "Harbour news" : "Harbours of old",
  }));
  await table.putMany(pages.map((page) => ({ pk: `page#${page.id}`, sk: "page", value: page })));
  await table.putMany(
    pages.map(({ id }, n) => ({ pk: `pages#word#${n % 3 ? "harbour" : "har"}`, sk: `0000-00-00#${id}`, value: id })),
  );
  const first = await system.get("/v1/pages?q=harbour&limit=200");
  const rest = await system.get(`/v1/pages?q=harbour&limit=200&cursor=${first.cursor}`);
  expect([...first.pages, ...rest.pages].map(({ id }) => id)).toEqual(pages.map(({ id }) => id).reverse());

  await system.ingest("news/a.html", articlePage({ title: "Lighthouse keepers" }));
  expect((await system.get("/v1/pages?q=keep+lighth")).pages).toHaveLength(1);
  expect((await system.get("/v1/pages?q=lighter")).pages).toHaveLength(0);
});
