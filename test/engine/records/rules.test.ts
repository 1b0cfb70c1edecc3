import { describe, expect, it } from "vitest";
import type { Page } from "../../../lib/engine/dom/page.ts";
import { carryRules, repair, verify } from "../../../lib/engine/drift/index.ts";
import { BadSchemaError, BadWrapperError } from "../../../lib/engine/errors.ts";
import {
  type ColumnRule,
  displayOrder,
  editWrapper,
  extract,
  learn,
  locate,
  readWrapper,
  type Schema,
  toSelectors,
  type Wrapper,
  type WrapperEdits,
} from "../../../lib/engine/records/index.ts";
import { patternFor } from "../../../lib/engine/records/rules/parts.ts";
import { cut } from "../../../lib/engine/schema/pattern.ts";
import { card, each, pageOf, SITE, type Thing } from "./pages.ts";

const facts = (n: number) => (n === 5 ? "45 kg" : `${n + 1} part${n ? "s" : ""} · ${40 + n} kg`);
const offer = ({ n, name, maker, price }: Thing) => `
  <li class="offer${n === 2 ? " paid" : ""}" data-id="${700 + n}">
    <h3><a href="/p/${n}?utm_source=list&amp;size=2">${name}</a></h3>
    <i class="stars stars-${(n % 5) + 1}" aria-label="${(n % 5) + 1} out of 5"></i>
    <p class="facts">${facts(n)}</p><span class="brand">${maker}</span><span class="price">${price}</span>
  </li>`;
const page = pageOf(`<ul>${each(8, offer)}</ul>`);
const later = pageOf(`<ul>${each(8, offer, 8)}</ul>`);
const stored = (wrapper: Wrapper): Wrapper => JSON.parse(JSON.stringify(wrapper));
const tableOf = (schema: Schema, typed = false) => extract(stored(learn(page, { schema })), page, { typed });
const valuesOf = (rule: ColumnRule, typed = false) =>
  tableOf({ columns: [rule] }, typed).records.map((record) => record[rule.name]);

describe("a schema", () => {
  it("gives exactly its columns in its order, typed, on other pages too", () => {
    const { columns, records } = extract(stored(learn(page, { schema: ["price", "title"] })), later, { typed: true });
    expect(columns).toEqual(["price", "title"]);
    expect(records[0]).toEqual({ price: { amount: 35.18, currency: "$" }, title: "Folding whisk" });
  });

  it("leaves null, and reports, a column that the page lacks", () => {
    const { records, missing } = tableOf(["title", "salary"]);
    expect(records.map(({ salary }) => salary)).toEqual(Array(8).fill(null));
    expect(missing).toEqual(["salary"]);
    expect(tableOf(["title", "price"])).not.toHaveProperty("missing");
  });

  it("may be ready-made", () => {
    const { columns, records } = tableOf("product");
    expect(columns.slice(0, 5)).toEqual(["title", "url", "image", "price", "old_price"]);
    expect(records[0]).toMatchObject({ title: "Copper kettle", brand: "Aldous", price: "$11.10", gtin: null });
  });

  it("helps to choose the list", () => {
    const story = ({ n, name, about, date }: Thing) =>
      `<article class="story"><h2><a href="/s/${n}">On the ${name}</a></h2><time>${date}</time><p>${about}</p></article>`;
    const both = pageOf(`<section>${each(7, story)}</section><ul>${each(7, card, 20)}</ul>`);
    const firstOf = (schema: Schema) => extract(learn(both, { schema }), both).records[0]?.title;
    expect(firstOf(["title", "price", "brand"])).toBe("Enamel abacus");
    expect(firstOf(["title", "date"])).toBe("On the Copper kettle");
  });

  it("does not make a list of the few products beside an article", () => {
    const text = each(9, ({ about }) => `<p>${about} ${about} ${about}</p>`);
    const story = pageOf(
      `<article>${text}</article><aside><h2>You may also like</h2><ul>${each(3, card)}</ul></aside>`,
    );
    expect(() => learn(story, { schema: "product" })).toThrow(/no clear list/);
  });

  it.each([
    ["jobs", /one of product, job/],
    [[], /at least one column/],
    [["a", "a"], /"a" is used twice/],
    [{ columns: [{ name: "a", selector: "b" }] }, /"columns\[0\].selector" is unknown/],
    [{ columns: [{ name: "a", css: "b", value: "c" }] }, /"a": give only one of/],
    [{ columns: [{ name: "a", pattern: "(" }] }, /"\(" is not a valid pattern/],
    [{ columns: [{ name: "a", pattern: "(?<=x)y" }] }, /lookarounds/],
    [
      {
        columns: [
          { name: "a", from: "b" },
          { name: "b", from: "a" },
        ],
      },
      /made from itself/,
    ],
    [{ columns: ["title"], key: ["id"] }, /key names "id"/],
    [{ columns: ["title"], where: "title = 1" }, /write == to compare/],
    [{ columns: ["title"], where: "zzz < 5" }, /"zzz", which is not in the schema or on the page/],
  ])("is refused when it is %j", (schema, message) => {
    expect(() => learn(page, { schema: schema as Schema })).toThrow(message);
    expect(() => learn(page, { schema: schema as Schema })).toThrow(BadSchemaError);
  });
});

describe("a rule", () => {
  it.each<[string, ColumnRule, unknown[]]>([
    ["an attribute", { name: "id", attribute: "data-id" }, ["700", "701"]],
    ["a selector", { name: "x", css: ".brand" }, ["Aldous", "Brandt & Sons"]],
    ["a selector from the record", { name: "x", css: "> span" }, ["Aldous", "Brandt & Sons"]],
    ["every match", { name: "x", css: "span", list: true }, [["Aldous", "$11.10"]]],
    ["a label for screen readers", { name: "rating", css: ".stars", attribute: "aria-label" }, [1, 2]],
    ["a class", { name: "x", css: "i", attribute: "class", pattern: "stars-(\\d)" }, [1, 2]],
    ["a link", { name: "x", css: "a", attribute: "href", stripTracking: true }, [`${SITE}/p/0?size=2`]],
    ["a constant", { name: "x", value: "north" }, ["north", "north"]],
    ["a join", { name: "x", from: ["brand", "title"] }, ["Aldous Copper kettle"]],
    ["a cut of another column", { name: "x", from: "url", pattern: "/p/(\\d+)" }, [0, 1]],
    ["a cut of its own field", { name: "title", pattern: "\\w+$" }, ["kettle", "ladder"]],
    ["an example of a field", { name: "x", example: "corvina" }, ["Aldous", "Brandt & Sons"]],
    [
      "an example of a relative link",
      { name: "x", example: "/p/1?utm_source=list&size=2" },
      [`${SITE}/p/0?utm_source=list&size=2`],
    ],
    ["an example in an attribute", { name: "id", example: "703" }, ["700", "701"]],
    ["an example of a label", { name: "x", example: "2 out of 5" }, ["1 out of 5", "2 out of 5"]],
    ["an example of a class", { name: "x", example: "stars-3" }, ["stars-1", "stars-2"]],
    ["an example of what a pattern gives", { name: "x", example: "lantern", pattern: " (.+)" }, ["kettle", "ladder"]],
    ["an example of a part", { name: "x", example: "41 kg" }, [40, 41, 42, 43, 44, 45]],
  ])("reads %s", (_, rule, first) => {
    expect(valuesOf(rule, true).slice(0, first.length)).toEqual(first);
  });

  it("knows a number by its unit, where the words before it vary", () => {
    const lines = ["Ada Lind, 200 pages", "Bram Okafor, 201 pages", "Dev Raman, 1 200 pages", "Edith Varga, 2 maps"];
    const pattern = patternFor("201", lines[1], lines);
    expect(lines.map((line) => cut(pattern, line, 1)[0])).toEqual(["200", "201", undefined, undefined]);
  });

  it("reports a selector or a pattern that finds nothing", () => {
    const columns = [{ name: "title" }, { name: "a", css: ".gone" }, { name: "b", from: "title", pattern: "\\d" }];
    expect(tableOf({ columns }).missing).toEqual(["a", "b"]);
  });

  it("filters rows by columns that the table does not show, and `locate` follows", () => {
    const advert = { name: "advert", css: ".paid", attribute: "class", hidden: true };
    const wrapper = learn(page, {
      schema: { columns: [{ name: "title" }, advert], where: "empty(advert) and price < 22" },
    });
    const { columns, records } = extract(wrapper, page);
    expect(columns).toEqual(["title"]);
    expect(records).toEqual([{ title: "Copper kettle" }, { title: "Folding ladder" }, { title: "Striped hammock" }]);
    expect(locate(wrapper, page)).toHaveLength(3);
    expect(verify(wrapper, page).status).toBe("unchanged");
  });

  it("runs a pattern that would backtrack for years", () => {
    const long = pageOf(`<ul>${each(8, (thing) => card({ ...thing, maker: `${"a".repeat(200 + thing.n)}!` }))}</ul>`);
    const columns = [{ name: "title" }, { name: "x", css: ".brand", pattern: "^(a+)+$" }];
    expect(extract(learn(long, { schema: { columns, where: 'not x ~= "(a*)*b"' } }), long).missing).toEqual(["x"]);
  });
});

describe("editWrapper", () => {
  const wrapper = editWrapper(learn(page), { add: [{ name: "spec", css: ".facts" }] }, page);
  const edited = (edits: WrapperEdits) => extract(stored(editWrapper(wrapper, edits)), page, { typed: true });

  it("splits by unit, so that a missing part shifts no other", () => {
    const { columns, records } = edited({ split: { spec: ["parts", "weight"] } });
    expect(columns.slice(-2)).toEqual(["parts", "weight"]);
    expect(columns).not.toContain("spec");
    expect([0, 1, 5].map((n) => [records[n]?.parts, records[n]?.weight])).toEqual([
      [1, 40],
      [2, 41],
      [null, 45],
    ]);
  });

  it("splits words by their places, and lets a part keep the name", () => {
    expect(edited({ split: { title: ["style", "title"] } }).records[0]).toMatchObject({
      style: "Copper",
      title: "kettle",
    });
  });

  it("carries a rename into the key, the condition and other rules", () => {
    const add = [{ name: "code", from: ["brand", "title"] }];
    const ruled = editWrapper(wrapper, { add, key: ["title"], where: 'title != "title" and price < 15' });
    const renamed = editWrapper(ruled, { rename: { title: "name", price: "net price" } });
    expect(renamed).toMatchObject({ key: ["name"], where: 'name != "title" and column("net price") < 15' });
    expect(extract(renamed, page).records.map(({ code }) => code)).toEqual([
      "Aldous Copper kettle",
      "Brandt & Sons Folding ladder",
    ]);
  });

  it("hides a dropped column that the condition reads, and brings a dropped one back by name", () => {
    const without = editWrapper(wrapper, { where: 'brand == "Corvina"', drop: ["brand", "price"] });
    expect(extract(without, page).records).toEqual([expect.not.objectContaining({ brand: "Corvina" })]);
    const back = editWrapper(without, { add: [{ name: "price" }, { name: "brand" }], where: "" }, page);
    expect(extract(back, page).records[0]).toMatchObject({ price: "$11.10", brand: "Aldous" });
  });

  it("makes a format 1 wrapper format 2 only when it needs to", () => {
    const { fields, columns, ...rest } = learn(pageOf(`<ul>${each(8, card)}</ul>`));
    const old = {
      ...rest,
      version: 1,
      fields,
      columns: columns.map(({ name, type, fields }) => ({ name, type, fields })),
    } as const;
    expect(editWrapper(old, { rename: { title: "name" } }).version).toBe(1);
    expect(editWrapper(old, { key: ["url"] }).version).toBe(2);
  });

  it.each<[WrapperEdits, RegExp]>([
    [{ add: [{ name: "x", example: "703" }] }, /no record shows "703". Give a page/],
    [{ add: [{ name: "zzz" }] }, /no field fits this name/],
    [{ add: [{ name: "x", from: "zzz" }] }, /no column "zzz"/],
    [{ split: { price: ["a", "b"] } }, /cannot be split in 2. It holds "\$11.10"/],
    [{ key: ["url"], drop: ["url"] }, /"url" is in the key/],
    [{ where: "zzz > 1" }, /no column "zzz"/],
    [{ remove: ["url"] } as WrapperEdits, /"remove" is unknown/],
  ])("refuses %j", (edits, message) => {
    expect(() => editWrapper(wrapper, edits)).toThrow(message);
    expect(() => editWrapper(wrapper, edits)).toThrow(BadWrapperError);
  });
});

describe("carryRules", () => {
  const row = ({ n, name, maker, price }: Thing) =>
    `<tr data-id="${700 + n}"><td>${price}<td>${maker}<td><a href="/p/${n}">${name}</a><td>2026-03-1${n}`;
  const redesign = pageOf(`<table><tr><th>Price<th>Brand<th>Title<th>Date${each(8, row)}</table>`);
  const add = [
    { name: "id", attribute: "data-id" },
    { name: "kind", from: "name", pattern: "\\w+$" },
  ];
  const edits = { rename: { title: "name", price: "cost" }, add, key: ["id"], where: "cost > 12", drop: ["brand"] };

  it("keeps names, rules, key and condition on a new layout, and adds its new fields", () => {
    const carried = carryRules(editWrapper(learn(page), edits, page), learn(redesign), redesign);
    const { columns, records } = extract(stored(carried), redesign);
    expect(records[0]).toMatchObject({ name: "Folding ladder", cost: "$14.11", id: "701", kind: "ladder" });
    expect([columns.includes("brand"), columns.at(-1), carried.key]).toEqual([false, "date", ["id"]]);
    expect(verify(carried, redesign).status).toBe("unchanged");
  });

  it("is what a repair does too", () => {
    const { wrapper = learn(page) } = repair(editWrapper(learn(page), edits, page), redesign);
    expect(extract(wrapper, redesign).records[0]).toMatchObject({ name: "Folding ladder", id: "701", kind: "ladder" });
  });

  it("adds nothing to a schema, and fills a column that only the new layout has", () => {
    const carried = carryRules(learn(page, { schema: ["date", "title"] }), learn(redesign), redesign);
    expect(extract(carried, redesign).records[0]).toEqual({ date: "2026-03-10", title: "Copper kettle" });
  });

  it("changes nothing when the same page is learned again", () => {
    const old = editWrapper(learn(page), edits, page);
    expect(extract(carryRules(old, learn(page), page), later)).toEqual(extract(old, later));
  });
});

describe("a value inside a larger field", () => {
  const flat =
    (facts: (n: number) => string) =>
    ({ n, name, price }: Thing) =>
      `<li class="flat"><h3><a href="/p/${n}">${name} house</a></h3>${facts(n)}<span class="price">${price}</span></li>`;
  const joined = pageOf(
    `<ul>${each(
      8,
      flat((n) => `<p class="facts">${n + 1} rooms · ${50 + n} m²</p>`),
    )}</ul>`,
  );
  const table = each(8, ({ n, name }) => `<tr><td><a href="/p/${n}">${name} house</a><td>${50 + n} m²<td>${n + 1}`);
  const apart = pageOf(`<table><tr><th>Title<th>Area<th>Rooms${table}</table>`);

  it("is what the user's pattern is applied to", () => {
    const rule = { name: "area", pattern: "\\d+" };
    expect(extract(learn(joined, { schema: { columns: [rule] } }), joined).records[0]).toEqual({ area: "50" });
    const edited = editWrapper(learn(joined, { schema: ["area"] }), { add: [rule] });
    expect(extract(edited, joined).records[0]).toEqual({ area: "50" });
  });

  it("is found again when it gets a field of its own, and the reverse", () => {
    const rowAfter = (before: Page, after: Page) => {
      const old = editWrapper(learn(before, { schema: ["title", "rooms", "area"] }), { rename: { area: "size" } });
      return extract(stored(carryRules(old, learn(after), after)), after, { typed: true }).records[0];
    };
    expect(rowAfter(joined, apart)).toEqual({ title: "Copper kettle house", rooms: 1, size: 50 });
    expect(rowAfter(apart, joined)).toEqual({ title: "Copper kettle house", rooms: 1, size: 50 });
  });
});

describe("a wrapper written by hand", () => {
  const columns = [
    { name: "title", css: "h3" },
    { name: "url", css: "h3" },
    { name: "price", css: ".price" },
  ];
  const written = { format: "tpgrid-wrapper", version: 2, records: { css: "li.offer" }, columns };

  it("needs only selectors", () => {
    const wrapper = readWrapper(written);
    expect(extract(wrapper, page, { typed: true }).records[0]).toEqual({
      title: "Copper kettle",
      url: `${SITE}/p/0?utm_source=list&size=2`,
      price: { amount: 11.1, currency: "$" },
    });
    expect([verify(wrapper, page).status, verify(wrapper, pageOf(`<ul>${each(8, card)}</ul>`)).status]).toEqual([
      "unchanged",
      "drifted",
    ]);
    expect(toSelectors(wrapper)).toMatchObject({ record: "li.offer", columns: [{ selector: "h3" }, {}, {}] });
  });

  it("is refused for a key that the format lacks", () => {
    expect(() => readWrapper({ ...written, colums: [] })).toThrow('key "colums" is unknown');
  });
});

it("shows title, link and price first, unless the user chose the order", () => {
  const priceFirst = ({ n, name, maker, price }: Thing) =>
    `<li><span class="brand">${maker}</span><span class="price">${price}</span><h3><a href="/p/${n}">${name}</a></h3></li>`;
  const list = pageOf(`<ul>${each(8, priceFirst)}</ul>`);
  expect(displayOrder(learn(list))).toEqual(["title", "url", "price", "brand"]);
  expect(displayOrder(editWrapper(learn(list), { order: ["url"] }))).toEqual(["url", "brand", "price", "title"]);
  expect(displayOrder(learn(list, { schema: ["brand", "title"] }))).toEqual(["brand", "title"]);
});
