// What a site can be set to do, from the console.
import { expect, it, onTestFinished } from "vitest";
import { button, cell, downloaded, headers, origin, page, poll, records, serve } from "../support/console.ts";
import { factsOf, redesignedBookPage, startDetailShop } from "../support/detail-shop.ts";
import { books, listPage } from "../support/shop.ts";

async function fetchPage(url: string) {
  await page.goto(serve.url);
  await page.getByLabel("Or its address").fill(url);
  await button("Fetch").click();
}

async function run(site: string) {
  const { id } = await serve.call("POST", `/v1/sites/${site}/runs`);
  await poll(async () => (await serve.call("GET", `/v1/sites/${site}/runs/${id}`)).state).toMatch(/done|failed/);
}

it("follows a link column to its detail pages, for a download and as a site, and reviews their drift", async () => {
  const shop = await startDetailShop(5);
  onTestFinished(() => shop.origin.stop());
  await fetchPage(shop.url);
  await button("Column url").click();
  await button("Add values from its pages…").click();
  await page.getByLabel("Name of sku").fill("code");
  for (const box of await page.getByRole("dialog").getByRole("checkbox").all()) await box.uncheck();
  await page.getByLabel("Take sku").check();
  await page.frameLocator('iframe[title="The detail page"]').getByText(factsOf(shop.books[0]).binding).click();
  await button("Add 2 columns").click();
  await cell(factsOf(shop.books[2]).sku).waitFor();
  expect([(await headers()).slice(-2), shop.asked().length]).toEqual([["code", "binding"], 3]);

  const wanted = shop.books.map(factsOf).map(({ sku, binding }) => ({ code: sku, binding }));
  await button("Download JSON").click();
  expect(JSON.parse(await downloaded(button("Fetch all and download")))).toMatchObject(wanted);

  await button("Save as a site").click();
  await page.getByLabel("Name", { exact: true }).fill("followed");
  await button("Save").click();
  await page.getByRole("link", { name: "settings" }).waitFor();
  await cell(wanted[4].code).waitFor();
  const served = await serve.call("GET", "/v1/sites/followed/records");
  expect(served).toMatchObject({ columns: ["title", "url", "author", "price", "code", "binding"], records: wanted });

  shop.detailDesign = redesignedBookPage;
  await serve.call("PATCH", "/v1/sites/followed", { repair: "review", delayMs: 0, follow: { when: "always" } });
  await run("followed");
  await page.getByRole("link", { name: "Review drift" }).click();
  await page.frameLocator('iframe[title="Before"]').locator(".specs").waitFor();
  await button("Approve").click();
  await poll(async () => (await serve.call("GET", "/v1/sites/followed")).status.details).toMatchObject({ wrapper: 2 });
});

it("turns the browser on for a page that its scripts fill", async () => {
  const list = JSON.stringify(/<ul.*<\/ul>/s.exec(listPage())[0]);
  const app = `<!doctype html><title>Shop</title><div id="root"></div><noscript>Please enable JavaScript to use this app.</noscript>
    <script>document.getElementById("root").innerHTML = ${list}</script>`;
  const shop = await origin(() => ({ body: app }));
  await fetchPage(shop.url);
  await page.getByText("This page is filled by its scripts").waitFor();
  await button("Load it in a browser").click();
  await poll(records).toBe(8);
  await button("Save as a site").click();
  await page.getByLabel("Name", { exact: true }).fill("app");
  await button("Save").click();
  await page.getByText("8 records", { exact: true }).waitFor();
});

it("joins a dataset, shows the values that came and went, and a record's history", async () => {
  let items = books();
  const shop = await origin(() => ({ body: listPage(items) }));
  await serve.call("PUT", "/v1/sites/priced", { url: shop.url, delayMs: 0, schema: ["title", "url", "price", "isbn"] });
  await run("priced");
  items = books(8, 1).with(0, { ...books()[1], price: "$14.00" });
  await run("priced");

  await page.goto(`${serve.url}/#/sites`);
  await page.getByRole("link", { name: "1 column not found" }).click();
  await page.getByRole("row", { name: /^isbn not found/ }).waitFor();
  await page.getByRole("link", { name: "changes" }).click();
  expect(await page.getByRole("row", { name: /removed/ }).innerText()).toContain(books()[0].price);
  await page.getByRole("link", { name: "records", exact: true }).click();
  await button("Open record 1").click();
  await page.getByRole("dialog").getByText("(-20%)").waitFor();

  await page.goto(`${serve.url}/#/sites/priced/settings`);
  await page.locator("summary", { hasText: "Records" }).click();
  await page.getByLabel("Dataset").fill("books");
  await button("Save").click();
  await page.getByRole("link", { name: "books", exact: true }).click();
  await cell("$14.00").waitFor();
});

it("sets a login, and refuses a password in plain text beside its field", async () => {
  await serve.call("PUT", "/v1/sites/members", { url: "http://127.0.0.1:9/", render: { scroll: 3, waitFor: "li" } });
  await page.goto(`${serve.url}/#/sites/members/settings`);
  await page.locator("summary", { hasText: "Login" }).click();
  await page.getByLabel("Address of the login form").fill("localhost:9/login");
  await page.getByLabel("What to type").fill("user=ada\npassword=open sesame");
  await button("Save").click();
  await page.locator(".field", { hasText: "What to type" }).getByRole("alert").waitFor();
  await page.getByLabel("What to type").fill("user=ada\npassword={env:SHOP_PASSWORD}");
  await page.getByLabel("Selector to wait for").clear();
  await button("Save").click();
  await page.getByText("Saved.").waitFor();
  const { login, render } = await serve.call("GET", "/v1/sites/members");
  expect({ login, render }).toEqual({
    login: { url: "http://localhost:9/login", form: { user: "ada", password: "{env:SHOP_PASSWORD}" } },
    render: { scroll: 3 },
  });
});

it("adds a webhook, and shows that its test was delivered", async () => {
  const receiver = await origin(() => ({ status: 204 }));
  await serve.call("PUT", "/v1/sites/told", {});
  await page.goto(`${serve.url}/#/sites/told/notifications`);
  await button("Add an address").click();
  await page.getByLabel("To this address").fill(`${receiver.url}/hook`);
  await page.getByLabel("Only for changes where").fill("price = 3");
  await button("Save").click();
  await page.locator(".field", { hasText: "Only for changes" }).getByText(/==/).waitFor();
  await page.getByLabel("Only for changes where").clear();
  await button("Save").click();
  await button("Send a test").click();
  await page.getByText("delivered", { exact: true }).waitFor();
  expect(receiver.requests.map(({ path }) => path)).toEqual(["/hook"]);
});
