import { describe, expect, it, onTestFinished } from "vitest";
import { syncDeclaredSites } from "../../../lib/service/sites/declared.ts";
import { testSystem } from "../../support/services.ts";
import { books, listPage, shopPage, tablePage } from "../../support/shop.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

async function uploadSite(settings = {}) {
  const system = await testSystem();
  onTestFinished(() => system.close());
  await system.call("PUT", SITE, settings);
  const send = async (method, path, body) => {
    const answer = await system.call(method, SITE + path, body);
    await system.drain();
    return answer;
  };
  return {
    system,
    patch: (body) => send("PATCH", "", body),
    change: (body) => send("PUT", "/wrapper", body),
    table: () => system.get(`${SITE}/records`),
    status: async () => (await system.get(SITE)).status,
  };
}

/** Each book also has an id in an attribute, and two facts in one text. */
const detailedPage = (items = books()) =>
  listPage(items).replace(
    /<li class="book">(.*?\/book\/(\d+).*?)<\/li>/g,
    (_, inner, id) =>
      `<li class="book" data-id="b${id}">${inner}<p class="facts">${id - 800} pages · ${id % 7} in stock</p></li>`,
  );

describe("the schema setting", () => {
  it("gives a run exactly its columns, and the status names one that is not found", async () => {
    const { system, run, status } = await watchedShop({ count: 8, schema: ["price", "title", "salary"] });
    await run();
    const { columns, records } = await system.get(`${SITE}/records`);
    expect(columns).toEqual(["price", "title", "salary"]);
    expect(records[0]).toMatchObject({ price: books()[0].price, title: books()[0].title, salary: null });
    expect(await status()).toMatchObject({
      health: "ok",
      missing: ["salary"],
      notices: ['Column "salary" was asked for and not found, so it is empty.'],
    });
  });

  it.each([[["salary"]], [{ columns: ["title", { name: "salary", required: true }] }]])(
    "publishes nothing under %j, which the page cannot fill, and says so",
    async (schema) => {
      const { system, run, records, status } = await watchedShop({ count: 8 });
      await run();
      await system.call("PATCH", SITE, { schema });
      expect((await status()).notices).toEqual([expect.stringMatching(/^No wrapper could be learned/)]);
      expect((await run()).error.message).toContain('has nothing for "salary"');
      expect([(await status()).health, (await records())[0].title]).toEqual(["failing", books()[0].title]);
    },
  );

  it("holds through a repair, and its key finds the changes", async () => {
    const schema = { columns: ["title", "url", "price"], key: ["title"] };
    const { shop, run, status } = await watchedShop({ count: 8, schema });
    await run();
    shop.design = tablePage;
    expect((await run()).told).toEqual([]);
    expect(await status()).toMatchObject({ columns: schema.columns, key: ["title"], repaired: { version: 2 } });
  });

  it("reaches the records already served when it is changed or taken away", async () => {
    const { system, patch, table } = await uploadSite({ schema: { columns: ["title", "price"], where: "price < 20" } });
    await system.ingest("shop/1.html", listPage());
    expect((await table()).records).toHaveLength(4);
    await patch({ schema: { columns: ["author", "title"] }, key: "author" });
    expect((await table()).columns).toEqual(["author", "title"]);
    expect((await table()).records.map(({ author }) => author)).toEqual(books().map(({ author }) => author));
    await patch({ schema: null });
    expect((await table()).columns).toEqual(["title", "url", "author", "price"]);
  });

  it("reaches every layout of the site when it is changed", async () => {
    const { system, patch, table, status } = await uploadSite({ schema: ["title", "url"] });
    await system.ingest("shop/1.html", listPage());
    await system.ingest("shop/2.html", tablePage(books(8, 8)));
    await patch({ schema: ["title", "url", "price"] });
    expect((await table()).records.map(({ price }) => price)).toEqual(books(16).map(({ price }) => price));
    expect(await status()).toMatchObject({ health: "ok", wrapper: 3 });
  });

  it("reaches the uploads of a site that the stack declares", async () => {
    const { system, table } = await uploadSite();
    await system.ingest("shop/1.html", listPage());
    await syncDeclaredSites(system.services, { shop: { schema: ["price", "title"] } });
    await system.ingest("shop/2.html", listPage(books(8, 8)));
    expect(await table()).toMatchObject({ columns: ["price", "title"], records: { length: 16 } });
  });

  it.each([
    [{ schema: "produce" }, /^schema: A schema is one of/],
    [{ schema: { columns: [{ name: "a", selector: "b" }] } }, /^schema: .*selector/],
    [{ schema: ["title"], key: "url" }, /^key: "url" is not one of/],
    [{ wrapper: { format: "other" } }, /^wrapper: This is not a tpgrid wrapper/],
  ])("refuses %j by name", async (settings, detail) => {
    expect((await (await uploadSite()).patch(settings)).body).toMatchObject({
      status: 400,
      detail: expect.stringMatching(detail),
    });
  });
});

describe("the wrapper setting", () => {
  const wrapper = {
    format: "tpgrid-wrapper",
    version: 2,
    records: { css: "li.book" },
    columns: [
      { name: "name", css: "h2" },
      { name: "cost", css: ".price" },
    ],
  };

  it("is the first version, however many uploads come at once", async () => {
    const { system, table, status } = await uploadSite();
    await syncDeclaredSites(system.services, { shop: { wrapper } });
    await Promise.all([1, 2, 3].map((n) => system.deliver(system.drop(`shop/${n}.html`, listPage(books(8, n))))));
    expect([(await table()).columns, (await status()).wrapper]).toEqual([["name", "cost"], 1]);
  });

  it("leaves the site drifted, with its records, if it fits none of the served pages", async () => {
    const { system, patch, table, status } = await uploadSite();
    await system.ingest("shop/1.html", tablePage());
    await patch({ wrapper });
    expect([(await status()).health, (await table()).records[0].title]).toEqual(["drifted", books()[0].title]);
  });

  it("undoes no edit when the site is sent back as it was read", async () => {
    const { system, change, status } = await uploadSite({ wrapper });
    await change({ rename: { cost: "price" } });
    expect((await system.call("PUT", SITE, await system.get(SITE))).status).toBe(200);
    expect((await status()).columns).toEqual(["name", "price"]);
  });
});

describe("rules", () => {
  it("reach the records already served, and survive relearning", async () => {
    const { system, change, table } = await uploadSite({ schema: ["title", "price"] });
    await system.ingest("shop/1.html", detailedPage());
    await change({
      add: [
        { name: "id", example: "b1003" },
        { name: "facts", css: ".facts" },
      ],
    });
    await change({ split: { facts: ["pages", "stock"] }, where: "price > 40", key: ["id"] });
    const expected = books().flatMap(({ price }, n) =>
      Number(price.slice(1)) > 40 ? { id: `b${1000 + n}`, pages: `${200 + n} pages` } : [],
    );
    expect(await table()).toMatchObject({ columns: ["title", "price", "id", "pages", "stock"], records: expected });
    await change({ relearn: true });
    expect(await table()).toMatchObject({ records: expected.map((record) => ({ ...record, _wrapper: 4 })) });
  });

  it("may leave whole pages with no record, which neither ends the list nor passes for a loss", async () => {
    const { shop, system, run, records } = await watchedShop({ count: 32 });
    shop.books[31].price = "$99.00";
    await run();
    await system.call("PUT", `${SITE}/wrapper`, { where: "price > 90" });
    await system.drain();
    expect(await run()).toMatchObject({ pages: 4, published: true, complete: true, told: [] });
    expect((await records()).map(({ price }) => price)).toEqual(["$99.00"]);
  });

  it("are refused with the cause, and make no version", async () => {
    const { system, change, status } = await uploadSite();
    await system.ingest("shop/1.html", listPage());
    const { body } = await change({ add: [{ name: "isbn", example: "978-0" }] });
    expect([body.status, body.detail, (await status()).wrapper]).toEqual([
      422,
      expect.stringContaining('no record shows "978-0"'),
      1,
    ]);
  });

  it("carry key and ignore through a rename and its undoing, with no false change", async () => {
    const { shop, system, run } = await watchedShop({ count: 8, key: "title", ignore: ["price"] });
    await run();
    await system.call("PUT", `${SITE}/wrapper`, { rename: { title: "price", price: "title" } });
    expect(await system.get(SITE)).toMatchObject({ key: "price", ignore: ["title"], status: { key: ["price"] } });
    shop.books[0].price = "$1.00";
    expect((await run()).told).toEqual([]);
    await system.call("PUT", `${SITE}/wrapper`, { version: 1 });
    expect(await system.get(SITE)).toMatchObject({ key: "title", ignore: ["price"] });
    expect((await run()).told).toEqual([]);
  });
});

describe("a corrected mapping", () => {
  const preview = async (system, body = {}) => (await system.call("POST", `${SITE}/repair-preview`, body)).body;
  const fieldOf = ({ repair }, name) => repair.mapping.find(({ column }) => column === name).field?.id;

  it("is stored, shown, kept by the next, and applied to the published run with no false change", async () => {
    const { shop, system, run, records } = await watchedShop({ count: 8 });
    await run();
    shop.design = tablePage;
    await run();
    const proposed = await preview(system);
    const mapping = { title: fieldOf(proposed, "author"), author: fieldOf(proposed, "title") };
    await system.call("PUT", `${SITE}/wrapper`, { version: 2, mapping });
    expect(await preview(system, { version: 3 })).toMatchObject({ mapping, corrects: 3, rollsBackTo: 1 });
    await system.call("PUT", `${SITE}/wrapper`, { version: 2, mapping: { price: null } });
    await system.drain();
    expect((await system.get(`${SITE}/wrappers/4`)).repair.mapping).toEqual({ ...mapping, price: null });
    expect((await records())[0]).toMatchObject({
      title: books()[0].author,
      author: books()[0].title,
      price: null,
      _wrapper: 4,
    });
    expect((await run()).told).toEqual([]);
  });

  it("keeps the edits made since the repair, for both layouts", async () => {
    const { system, change, table } = await uploadSite();
    await system.ingest("shop/1.html", listPage());
    await system.ingest("shop/2.html", tablePage(books(8, 8)));
    await change({ rename: { price: "cost" } });
    await change({ version: 2, mapping: { author: null } });
    const { columns, records } = await table();
    expect(columns.slice(0, 4)).toEqual(["title", "url", "author", "cost"]);
    expect(records).toMatchObject(
      books(16).map(({ author, price }, n) => ({ author: n < 8 ? author : null, cost: price })),
    );
  });
});

describe("a site's status", () => {
  it("tells of a repair, a lost column and a cut list", async () => {
    const { shop, run, status } = await watchedShop({ maxPages: 1 });
    await run();
    shop.design = (items) => tablePage(items).replace(/<t[hd]>[^<]*<\/t[hd]><\/tr>/g, "</tr>");
    await run();
    expect(await status()).toMatchObject({
      health: "ok",
      lastRun: { repaired: true, cut: "maxPages" },
      repaired: { version: 2, lost: ["author"] },
      notices: [/version 2 repaired it/, /"author" was lost/, /after maxPages/].map((text) =>
        expect.stringMatching(text),
      ),
    });
  });

  it("tells of a column that an upload's verdict emptied, until it is back", async () => {
    const { system, status } = await uploadSite();
    await system.ingest("shop/1.html", detailedPage());
    await system.ingest("shop/1.html", detailedPage().replace(/(<p class="facts">)[^<]*/g, "$1{{ book.facts }}"));
    expect(await status()).toMatchObject({
      health: "ok",
      notices: expect.arrayContaining([expect.stringMatching(/^Column "/)]),
    });
    await system.ingest("shop/1.html", detailedPage());
    expect((await status()).notices).toEqual([]);
  });
});

it("keeps a site's baseline, which grows with each accepted page and with no other", async () => {
  const { system } = await uploadSite();
  const baseline = () => system.objects.get("state/site=shop/baselines/1-0.json")?.toString();
  await system.ingest("shop/1.html", listPage());
  await system.ingest("shop/2.html", listPage(books(8, 8)));
  const grown = baseline();
  await system.ingest("shop/3.html", shopPage("<p>No results found.</p>"));
  await system.call("POST", `${SITE}/extractions`);
  await system.drain();
  expect([typeof grown, baseline()]).toEqual(["string", grown]);
  await system.ingest("shop/4.html", listPage(books(8, 16)));
  expect(baseline()).toContain('"records":24');
});

it("takes a schema on the extract and inspect routes, in the query or in JSON", async () => {
  const { system } = await uploadSite();
  const init = { method: "POST", body: listPage(), headers: { "content-type": "text/html" } };
  const inQuery = await (await system.api.request("/v1/inspect?schema=price,%20title,salary", init)).json();
  expect(inQuery).toMatchObject({ columns: ["price", "title", "salary"], missing: ["salary"] });
  const { body } = await system.call("POST", "/v1/extract", { html: listPage(), schema: "article" });
  expect(body.records[0]).toMatchObject({ author: books()[0].author, date: null });
  expect((await system.call("POST", "/v1/extract", { html: listPage(), schema: [] })).body.code).toBe("bad-schema");
});
