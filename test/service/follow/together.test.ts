// Following beside a site's other settings.
import { expect, it } from "vitest";
import { factsOf } from "../../support/detail-shop.ts";
import { followedShop, SITE } from "./followed-shop.ts";

it("fetches pages and files in the login's session, and only marks a page that even members may not see", async () => {
  const { shop, system, run, column } = await followedShop({ download: "image" });
  const shopHandler = shop.origin.handler;
  shop.origin.handler = (request, response) => {
    if (request.url === "/login") {
      const form = '<form method="post"><input name="user"><input type="password" name="password"></form>';
      const welcome = { status: 303, headers: { location: "/books", "set-cookie": "member=yes; Path=/" } };
      return request.method === "POST" ? welcome : { body: form };
    }
    const isAllowed = request.headers.cookie?.includes("member=yes") && request.url !== shop.books[1].path;
    return isAllowed ? shopHandler(request, response) : { status: 302, headers: { location: "/login" } };
  };
  system.secrets.set("env:PASSWORD", "open sesame");
  const login = { url: `${shop.origin.url}/login`, form: { user: "ada", password: "{env:PASSWORD}" } };
  await system.call("PATCH", SITE, { login });
  expect(await run()).toMatchObject({ state: "done", details: { failed: 1 }, files: { fetched: 5, failed: 0 } });
  expect(await column("sku")).toEqual(shop.books.map((book, at) => (at === 1 ? null : factsOf(book).sku)));
});

it("gives a dataset the typed details, also of the records that have left the list", async () => {
  const follow = { schema: ["sku", "price"] };
  const { shop, system, run } = await followedShop({
    follow,
    schema: ["title", "url"],
    dataset: "books",
    appendOnly: true,
  });
  await run();
  const sold = shop.books.pop();
  await run();
  const { records } = await system.get("/v1/datasets/books/records?typed=true");
  expect(records.at(-1)).toMatchObject({ sku: factsOf(sold).sku, price: { amount: 45.5 }, _detail_state: "ok" });
});

it("learns the detail wrapper again from its kept pages when asked, with its columns", async () => {
  const { shop, system, run, settle, column, status } = await followedShop();
  await run();
  expect((await system.call("PUT", `${SITE}/details/wrapper`, { relearn: true })).body).toMatchObject({ current: 2 });
  expect(await settle()).toMatchObject({ asked: [], told: [] });
  expect(await column("sku")).toEqual(shop.books.map((book) => factsOf(book).sku));
  expect((await status()).details).toMatchObject({ columns: ["sku", "pages", "image"], missing: [] });
});
