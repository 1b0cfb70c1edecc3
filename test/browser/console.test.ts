import { describe, expect, it, onTestFinished } from "vitest";
import { ApiClient } from "../../lib/client/index.ts";
import { consoleProxy } from "../../lib/local/console-proxy.ts";
import { listen } from "../../lib/local/listen.ts";
import {
  button,
  cell,
  choose,
  downloaded,
  headers,
  origin,
  page,
  poll,
  records,
  serve,
  shown,
  upload,
} from "../support/console.ts";
import { startOrigin } from "../support/origin.ts";
import { articlePage, books, listPage, tablePage } from "../support/shop.ts";

describe("the first minute", () => {
  it("goes from an address to edited columns, a download and a scheduled site", async () => {
    const css = { headers: { "content-type": "text/css" }, body: ".price { color: rgb(1, 2, 3) }" };
    const shop = await origin(({ url }) =>
      url === "/shop.css" ? css : { body: listPage(books(), '<link rel="stylesheet" href="/shop.css">') },
    );
    await page.goto(serve.url);
    await page.getByLabel("Or its address").fill(`${shop.url}/books`);
    await page.keyboard.press("Enter");

    await poll(records).toBe(8);
    await cell(books()[2].price).hover();
    const focus = shown().locator("[data-tpgrid-focus]");
    await poll(() => focus.allTextContents()).toEqual([books()[2].price]);
    expect(await focus.evaluate((element) => getComputedStyle(element).color)).toBe("rgb(1, 2, 3)");

    await button("Columns").click();
    await page.getByLabel("Name of price").fill("cost");
    await page.getByLabel("Keep url").uncheck();
    for (let step = 0; step < 2; step++) await button("Move price up").click();
    await button("Apply").click();
    await poll(headers).toEqual(["cost", "title", "author"]);
    await poll(() => page.locator(":focus").allTextContents()).toEqual(["Columns"]);

    expect(await downloaded(button("Download CSV"))).toContain(`${books()[0].price},${books()[0].title},`);

    await button("Save as a site").click();
    await page.getByLabel("Name", { exact: true }).fill("first");
    await page.getByLabel("Fetch it").selectOption("rate(1 hour)");
    await button("Save").click();
    await page.getByText("8 records", { exact: true }).waitFor();
    expect(await headers()).toEqual(["cost", "title", "author"]);
    expect(await serve.call("GET", "/v1/sites/first")).toMatchObject({
      url: `${shop.url}/books`,
      schedule: "rate(1 hour)",
    });
  });

  it("takes another collection at a click in the page", async () => {
    const hours = ["Monday", "Tuesday", "Wednesday", "Thursday"].map(
      (day, n) => `<tr><td>${day}</td><td>${8 + n}:00</td></tr>`,
    );
    await choose(
      listPage().replace("</main>", `<table><tr><th>Day</th><th>Opens</th></tr>${hours.join("")}</table></main>`),
    );
    await cell(books()[0].title).waitFor();
    await poll(records).toBe(8);
    await shown().getByText("Wednesday").dispatchEvent("click");
    await poll(headers).toEqual(["day", "opens"]);
  });

  it("shows a list inside the records item by item, and takes it as the records at a click", async () => {
    const editions = (n) =>
      ["Hardback", "Paperback", "Audio"].map((kind, at) => `<li><b>${kind} ${n}</b> <i>$${20 + n + at}.00</i></li>`);
    let n = 0;
    await choose(
      listPage().replaceAll("</span></li>", () => `</span><ul class="editions">${editions(n++).join("")}</ul></li>`),
    );
    await page.locator(".records .item", { hasText: "Paperback 2" }).waitFor();
    await poll(records).toBe(8);
    await shown().getByText("Paperback 2").dispatchEvent("click");
    await button("Take the list of 24 here").click();
    await page.getByText(/^24 records/).waitFor();
  });

  it("gives the columns that are asked for, and names those that the page lacks", async () => {
    await choose(listPage());
    await poll(headers).toEqual(["title", "url", "price", "author"]);
    await button("Ask for…").click();
    await page.getByLabel("The columns that you want").fill("price, title, salary");
    await button("Find them").click();
    await poll(headers).toEqual(["price", "title", "salary"]);
    await page.getByText("Not found, and left empty: salary.").waitFor();
  });

  it("offers examples, and shows their grid with its holes, linked to the page", async () => {
    await page.goto(serve.url);
    await page.getByRole("link", { name: /A bookshop/ }).click();
    await page.getByRole("link", { name: "grid", exact: true }).click();
    await page.locator(".block .hole").first().waitFor();
    await page.locator(".block td").first().hover();
    await poll(() => shown().locator("[data-tpgrid-focus]").count()).toBe(1);
    expect(await page.locator(".trail circle.marked").count()).toBe(1);
  });

  it("names the cause when a file is no page", async () => {
    await choose("%PDF-1.7 ...", "report.html");
    expect(await page.getByRole("alert").textContent()).toContain("PDF");
  });

  it("draws only the rows in view of 10,000, and reaches the last by keyboard", async () => {
    await choose(tablePage(books(10_000)));
    await page.getByRole("table", { name: "Records" }).press("End");
    await cell(books(1, 9999)[0].title).waitFor();
    expect(await page.locator(".records tbody tr").count()).toBeLessThan(80);
  });

  it("does not fetch an address just because a link names it", async () => {
    const shop = await origin(() => ({ body: listPage() }));
    await page.goto(`${serve.url}/#/?url=${encodeURIComponent(shop.url)}`);
    expect(await page.getByLabel("Or its address").inputValue()).toBe(shop.url);
    expect(shop.connections).toBe(0);
  });
});

it("follows a site's uploads and edits without a reload", async () => {
  await upload("live", "report.html", "%PDF-1.7 ...");
  await page.goto(`${serve.url}/#/sites/live`);
  await page.getByText(/gave none.*PDF/).waitFor();
  await upload("live", "1.html", listPage());
  await page.getByText("8 records", { exact: true }).waitFor();
  await page
    .getByLabel("Upload pages")
    .setInputFiles({ name: "2.html", mimeType: "text/html", buffer: Buffer.from(listPage(books(3, 8))) });
  await page.getByRole("link", { name: "live/2.html" }).waitFor();
  await page.getByRole("link", { name: "records", exact: true }).click();
  await page.getByText("11 records", { exact: true }).waitFor();
  await button("Columns").click();
  await page.getByLabel("Keep url").uncheck();
  await button("Apply").click();
  await poll(headers).toEqual(["title", "price", "author"]);
  await button("Add a column").click();
  await page.getByLabel("Name", { exact: true }).fill("link");
  await page.getByLabel("One of its values").fill("/book/1001");
  await button("Add").click();
  await cell("/book/1010").waitFor();

  await serve.call("PATCH", "/v1/sites/live", { schema: ["title", "salary"] });
  await page
    .getByRole("list", { name: "Notices" })
    .getByText(/"salary" was asked for/)
    .waitFor();
  await poll(headers).toEqual(["title", "salary"]);
});

it("keeps a site's page, and what is typed in it, while the server does not answer", async () => {
  await serve.call("PUT", "/v1/sites/flaky", { paused: true });
  await page.goto(`${serve.url}/#/sites/flaky/settings`);
  await page.getByLabel("Pages a run").fill("0");
  await page.route("**/v1/sites/flaky", (route) => route.abort());
  await page.getByText(/may be out of date/).waitFor();
  await page.unrouteAll();
  await page.getByText(/may be out of date/).waitFor({ state: "detached" });
  await button("Save").click();
  await page.locator(".field", { hasText: "Pages a run" }).getByText("This must be at least 1.").waitFor();
  await button("Resume").click();
  await poll(async () => (await serve.call("GET", "/v1/sites/flaky")).paused).toBe(false);
});

it("walks a drift review: evidence, a correction, approval and a rollback", async () => {
  await serve.call("PUT", "/v1/sites/review", { repair: "review" });
  await upload("review", "old.html", listPage());
  await upload("review", "new.html", tablePage(books(8, 4)));
  await page.goto(`${serve.url}/#/sites`);
  expect(
    await page
      .getByRole("row", { name: /^review/ })
      .locator(".counts")
      .innerText(),
  ).toBe("8");
  await page.getByRole("link", { name: "Review drift" }).click();
  await page.frameLocator('iframe[title="Before"]').locator("li[data-tpgrid-record]").first().waitFor();
  await page.frameLocator('iframe[title="After"]').locator("tr[data-tpgrid-record]").first().waitFor();
  expect(await page.locator(".reasons li").count()).toBeGreaterThan(0);
  expect(await page.locator(".diff li.bad").count()).toBeGreaterThan(0);

  await page.getByLabel("Field for author").selectOption("");
  await page.getByText("lost", { exact: true }).waitFor();
  await button("Approve with corrections").click();
  const served = async () => (await serve.call("GET", "/v1/sites/review/records")).records;
  await poll(async () => (await served()).length).toBe(16);
  expect((await served())[0]).toMatchObject({ title: books(1, 4)[0].title, author: null, _wrapper: 3 });

  await page.getByRole("row", { name: /^1 / }).getByRole("button", { name: "Roll back to this" }).click();
  await page.getByText(/It does not fit the latest page/).waitFor();
  expect(await served()).toHaveLength(16);
  await button("Roll back").click();
  await poll(async () => (await served()).length).toBe(8);

  await page.getByRole("link", { name: "Review drift" }).click();
  await button("Dismiss").click();
  await page.getByText(/It repairs nothing/).waitFor();
  await button("Dismiss it").click();
  await page.getByRole("link", { name: "1 upload gave no records" }).waitFor();
  expect(await page.locator("h1").innerText()).not.toMatch(/\bok\b/);
});

it("crawls a site, and replays it and its map once the site is gone", async () => {
  const pages = { "/": '<title>Start</title><a href="/story">Read the story</a>', "/story": articlePage() };
  const site = await startOrigin(({ url }) => (pages[url] ? { body: pages[url] } : { status: 404 }));
  await page.goto(`${serve.url}/#/archive`);
  await page.getByLabel("Start page").fill(`${site.url}/`);
  await button("Start a crawl").click();
  await page.getByText("done", { exact: true }).waitFor();
  await site.stop();

  const replay = page.frameLocator('iframe[title="Replay"]');
  await replay.getByRole("link", { name: "Read the story" }).click();
  await replay.getByRole("heading", { name: "Why the harbour froze" }).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button("↓ WARC").click()]);
  expect(download.suggestedFilename()).toMatch(/\.warc/);
  await page.getByRole("link", { name: "map", exact: true }).click();
  await poll(() => page.locator(".graph circle").count()).toBe(2);

  await page.getByRole("link", { name: "Pages", exact: true }).click();
  await page.getByLabel("Words in the title").fill("harbour");
  await button("Search").click();
  await page.getByRole("link", { name: "Why the harbour froze" }).click();
  expect(await page.locator(".evidence").first().textContent()).toContain("2026-03-12");
});

it("keeps a page full of scripts inert, and its text as text", async () => {
  const spy = await origin(() => ({ body: "" }));
  const { url } = spy;
  const run = `top.document.title='ran';document.documentElement.dataset.ran=1;fetch('${url}/script')`;
  const head = `<script>${run}</script><script src="${url}/a.js"></script><meta http-equiv="refresh" content="0;${url}/refresh">
    <link rel="stylesheet" href="${url}/a.css"><link rel="preconnect" href="${url}"><base href="${url}/" target="_top">
    <style>@import "${url}/b.css"; body { background: url(${url}/bg.png) }</style>`;
  const body = `<img src="${url}/x.png" onerror="${run}"><svg onload="${run}"><image href="${url}/y.png"/></svg>
    <iframe src="${url}/frame"></iframe><object data="${url}/object"></object><video autoplay src="${url}/v.mp4"></video>
    <noscript><img src="${url}/n.png"></noscript><a id="script-link" href="javascript:${run}">Run</a>`;
  const markup = "<img src=x onerror=alert(1)> and more";
  const items = books().map((book, n) => (n ? book : { ...book, author: markup.replace("<", "&lt;") }));
  const hostile = listPage(items, head).replace("</main>", `</main>${body}`);

  await choose(hostile);
  await cell(markup).waitFor();
  await poll(records).toBe(8);
  for (const link of ["#script-link", ".title a"]) await shown().locator(link).first().dispatchEvent("click");
  expect(await shown().locator("html").getAttribute("data-ran")).toBeNull();

  await page.waitForTimeout(1000);
  expect([await page.title(), spy.connections]).toEqual(["Extract · tpgrid", 0]);

  await upload("hostile", "page.html", hostile);
  await page.goto(`${serve.url}/#/snapshots?site=hostile`);
  const replay = page.frameLocator('iframe[title="Replay"]');
  await replay.locator("#script-link").click();
  await page.waitForTimeout(1000);
  expect(await replay.locator("html").getAttribute("data-ran")).toBeNull();
  expect([await page.title(), spy.connections]).toEqual(["Archive · tpgrid", 0]);
});

it("works through the proxy for a deployed stack, uploads included", async () => {
  const credentials = { accessKeyId: "testing", secretAccessKey: "testing" };
  const proxy = await listen(
    consoleProxy(new ApiClient(serve.url, { sign: true, region: "us-east-1", credentials })).fetch,
    0,
  );
  onTestFinished(() => proxy.close());
  await choose(listPage(), "proxied.html", proxy.url);
  await button("Save as a site").click();
  await button("Save").click();
  await page.getByText("8 records", { exact: true }).waitFor();
  expect((await fetch(`${proxy.url}/v1/sites`, { headers: { origin: "https://other.example" } })).status).toBe(403);
});

it("fits a phone", async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  for (const [address, landmark] of [
    ["", ".dropzone"],
    ["?example=rivers", ".records"],
    ["pages", "form"],
    ["archive", "form"],
  ]) {
    await page.goto(`${serve.url}/#/${address}`);
    await page.locator(landmark).waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(375);
  }
});
