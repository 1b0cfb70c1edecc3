// The controls of a saved site, and what it shows as it changes.
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { button, cell, headers, origin, page, poll, serve, upload } from "../support/console.ts";
import { factsOf, startDetailShop } from "../support/detail-shop.ts";
import { books, listPage, tablePage, tilePage } from "../support/shop.ts";
import { startEndlessShop } from "./apps.ts";

const settingsOf = (site: string) => serve.call("GET", `/v1/sites/${site}`);
const open = (path: string) => page.goto(`${serve.url}/#/sites/${path}`);
const count = (records: number) => page.getByText(`${records} records`, { exact: true });

async function run(site: string) {
  const { id } = await serve.call("POST", `/v1/sites/${site}/runs`);
  await poll(async () => (await serve.call("GET", `/v1/sites/${site}/runs/${id}`)).state).toMatch(/done|failed/);
}

async function add(site: string, settings: object) {
  await serve.call("PUT", `/v1/sites/${site}`, { delayMs: 0, ...settings });
  await run(site);
}

it("drops the browser for the JSON that the page asked for", async () => {
  const shop = await startEndlessShop(30);
  onTestFinished(() => shop.stop());
  await add("endless", { url: shop.url, render: true });
  await open("endless");
  await button("Drop the browser").click();
  await button("Read it from now on").click();
  await button("Drop the browser").waitFor({ state: "detached" });
  shop.requests.length = 0;
  await run("endless");
  expect(shop.paths()).toEqual([1, 2, 3].map((n) => `/api/products?page=${n}`));
  expect((await settingsOf("endless")).status).toMatchObject({ health: "ok", records: 30 });
});

it("keeps the files of a column", async () => {
  const file = (path) => ({ headers: { "content-type": "application/pdf" }, body: `%PDF-1.4 ${path}` });
  const shop = await origin(({ url }) => (url === "/" ? { body: listPage(books(4)) } : file(url)));
  await page.goto(serve.url);
  await page.getByLabel("Or its address").fill(shop.url);
  await button("Fetch").click();
  await button("Column url").click();
  await button("Keep its files, once saved as a site").click();
  await button("Save as a site").click();
  await page.getByLabel("Name", { exact: true }).fill("filed");
  await button("Save").click();
  await count(4).waitFor();
  await poll(headers).toContain("url_file");
  expect(shop.paths().filter((path) => path.startsWith("/book/"))).toHaveLength(4);
});

it("picks values from the detail pages of a saved site, and more of them later", async () => {
  const shop = await startDetailShop(4);
  onTestFinished(() => shop.origin.stop());
  await add("picked", { url: shop.url });
  await open("picked");
  await button("Column url").click();
  await button("Add values from its pages…").click();
  await page.getByLabel("Take sku").waitFor();
  for (const box of await page.getByRole("dialog").getByRole("checkbox").all()) await box.uncheck();
  await page.getByLabel("Take sku").check();
  await button("Add 1 column").click();
  await cell(factsOf(shop.books[3]).sku).waitFor();

  await button("Column url").click();
  await button("Add values from its pages…").click();
  await page.frameLocator('iframe[title="The detail page"]').getByText(factsOf(shop.books[0]).binding).click();
  await button("Add 2 columns").click();
  await poll(async () => (await serve.call("GET", "/v1/sites/picked/records")).records).toMatchObject(
    shop.books.map(factsOf).map(({ sku, binding }) => ({ sku, binding })),
  );
  await button("Column binding").waitFor();
});

it("shows a repair, and the column that it lost", async () => {
  let body = listPage();
  const shop = await origin(() => ({ body }));
  await add("mended", { url: shop.url });
  body = tablePage();
  await run("mended");
  await open("mended");
  await page.getByRole("link", { name: "repaired" }).waitFor();

  body = tilePage().replace(/<em.*?<\/em>/g, "");
  await run("mended");
  await page.getByRole("link", { name: "1 column lost" }).click();
  await page.getByRole("row", { name: /^author lost/ }).waitFor();
});

it("sets a form and a sitemap, and keeps the parts of them that were not touched", async () => {
  const posted: string[] = [];
  const shop = await origin(async (request) => {
    const urls = ["/shelf/0", "/shelf/8", "/about"].map((path) => `<url><loc>${shop.url}${path}</loc></url>`);
    if (request.url === "/map.xml") return { body: `<urlset>${urls.join("")}</urlset>` };
    if (request.method === "POST") posted.push(await text(request));
    return { body: listPage(books(8, Number(request.url.split("/")[2] ?? 0))) };
  });
  const save = async (site: string, fields: Record<string, string>) => {
    await open(`${site}/settings`);
    await page.reload();
    await page.locator("summary", { hasText: "Further pages" }).click();
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
    await button("Save").click();
    await page.getByText("Saved.").waitFor();
    await run(site);
  };
  await serve.call("PUT", "/v1/sites/asked", { url: shop.url, delayMs: 0 });
  await save("asked", { "Form to send": "q=tide tables\nin=new\nin=used" });
  expect(posted).toEqual(["q=tide+tables&in=new&in=used"]);
  await serve.call("PATCH", "/v1/sites/asked", { request: { method: "GET", form: { q: "maps" } } });
  await save("asked", { "Form to send": "q=charts" });
  expect(shop.paths().at(-1)).toBe("/?q=charts");

  await serve.call("PUT", "/v1/sites/mapped", { delayMs: 0 });
  await save("mapped", { "Sitemap that lists": `${shop.url}/map.xml`, "Only its addresses": "/shelf/*" });
  expect((await settingsOf("mapped")).status.records).toBe(16);
  expect(shop.paths()).not.toContain("/about");
});

it("shows the records that are extracted in the background, even after a failed request", async () => {
  await serve.call("PUT", "/v1/sites/behind", { repair: "review" });
  await upload("behind", "a.html", listPage(books(14)));
  await upload("behind", "b.html", tablePage(books(10, 14)));
  await open("behind");
  await count(14).waitFor();

  await page.route("**/behind/records?*", (route) => route.abort());
  await serve.call("PUT", "/v1/sites/behind/wrapper", { version: (await settingsOf("behind")).status.proposal });
  await poll(async () => (await settingsOf("behind")).status).toMatchObject({ records: 24, updating: false });
  await page.getByText(/does not answer/).waitFor();
  await page.locator("h1").getByText("ok", { exact: true }).waitFor();
  await page.unrouteAll();
  await count(24).waitFor();
});

it("says before a typed download which values would stay text", async () => {
  const rows = books(6).map(({ title }, n) => ({ title, weight: `${n + 1}.250` }));
  const { url } = await serve.call("POST", "/v1/sites/doubtful/uploads", {});
  await fetch(url, { method: "PUT", body: JSON.stringify(rows) });
  await page.goto(`${serve.url}/#/sites/doubtful`);
  await button("↓ Other…").click();
  await poll(() => page.getByRole("dialog").innerText()).toContain('column "weight" are left as text');
});
