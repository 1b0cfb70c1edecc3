import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { parsePage, select } from "../../lib/engine/dom/index.ts";
import { testSystem } from "../support/services.ts";
import { books, listPage, shopPage } from "../support/shop.ts";

let system: Awaited<ReturnType<typeof testSystem>>;
beforeAll(async () => {
  system = await testSystem();
});
afterAll(() => system.close());

const card = ({ title, path, price }, n: number) => `<li class="book"><h2><a href="${path}">${title}</a></h2>
  <p class="about">A story of the coast, told over <b class="card__length">${200 + n} pages</b> and bound in cloth.</p>
  <span class="stars" data-rating="${(n % 5) + 1}"><i></i></span><span class="price">${price}</span>
  <span class="stock">${n + 1}</span><span class="orders">${n ? 20 - n : 1}</span><hr></li>`;
const html = shopPage(`<ul>${books().map(card).join("")}</ul><ol><li>Open late</li><li>Dogs welcome</li></ol>`);
const { document } = parsePage({ html });

const inspect = async (options: object) => (await system.call("POST", "/v1/inspect", { html, ...options })).body;
const click = (css: string, options = {}) => inspect({ point: select(document, css)[0].index, ...options });
const added = ({ records, pointed }) => records.map((record) => record[pointed.column]);

describe("a click in a record", () => {
  const schema = ["title"];

  it("takes the clicked one of two values that are equal in that record", async () => {
    expect(added(await click(".orders", { schema })).slice(0, 3)).toEqual(["1", "19", "18"]);
    expect(added(await click(".stock", { schema })).slice(0, 3)).toEqual(["1", "2", "3"]);
  });

  it("takes a part of a text, an icon's value, and the address of a link whose text is a column", async () => {
    expect(added(await click("b", { schema }))[2]).toBe("202 pages");
    expect(added(await click(".stars i", { schema }))[2]).toBe("3");
    expect(added(await click("h2 a", { schema }))[2]).toBe("/book/1002");
  });

  it("names the column that has the value already, and brings back a dropped one", async () => {
    expect((await click(".price")).pointed).toEqual({ column: "price", isNew: false });
    const again = await click(".price", { edits: [{ drop: ["price"] }] });
    expect([again.pointed, added(again)[1]]).toEqual([{ column: "price", isNew: true }, books()[1].price]);
  });

  it("says why it can take nothing", async () => {
    expect((await click(".book")).detail).toMatch(/several values/);
    expect((await click("hr")).detail).toMatch(/no text, picture or link/);
  });
});

it("takes the heading over a group of records as their column", async () => {
  const shelf = (name, n) => `<h2 class="shelf">${name}</h2>${/<ul.*<\/ul>/s.exec(listPage(books(4, 4 * n)))[0]}`;
  const shelves = shopPage(["Fiction", "Travel", "Poetry"].map(shelf).join(""));
  const [{ index: point }] = select(parsePage({ html: shelves }).document, ".shelf");
  const answer = await inspect({ html: shelves, schema: ["title", "price"], point });
  expect(added(answer).slice(3, 5)).toEqual(["Fiction", "Travel"]);
});

it("takes the list around a click elsewhere, and says where there is none", async () => {
  const { records, pointed } = await click("ol li");
  expect(records.flatMap(Object.values)).toEqual(["Open late", "Dogs welcome"]);
  expect((await inspect({ within: pointed.within })).records).toEqual(records);
  expect((await click("h1")).detail).toMatch(/in no list/);
});

it("edits a given wrapper, and counts the rows that it leaves out", async () => {
  const { wrapper } = await inspect({});
  const edits = [{ rename: { price: "cost" } }, { where: "cost < 20" }];
  const { typed, leftOut, html: copy } = await inspect({ wrapper, edits, typed: true, brief: true });
  expect([typed.map(({ cost }) => cost.amount), leftOut, copy]).toEqual([[10.99, 17.5, 12.99, 19.5], 4, ""]);
});

it("gives a saved file back as text that has the same records", async () => {
  const saved = listPage().replace("utf-8", "windows-1252").replace("Harbour", "Caf\xe9");
  const body = gzipSync(Buffer.from(saved, "latin1"));
  const answer = await system.api.request("/v1/source", { method: "POST", body });
  expect((await inspect((await answer.json()).page)).records[0].title).toBe("The Café at Dusk");
});

it("says in plain words what is wrong with each field", async () => {
  const settings = { maxPages: 0, delayMs: "soon", repair: "never", want: "" };
  expect((await system.call("PUT", "/v1/sites/shop", settings)).body.detail).toBe(
    "maxPages: must be at least 1; delayMs: must be a number; repair: must be auto or review; want: must not be empty",
  );
});
