import { load } from "cheerio";
import { describe, expect, it } from "vitest";
import { BadWrapperError } from "../../../lib/engine/errors.ts";
import { editWrapper, extract, learn, readWrapper, toSelectors } from "../../../lib/engine/records/index.ts";
import { cardsPage, each, pageOf, SITE, things } from "./pages.ts";

const page = cardsPage(6);
const wrapper = learn(page);

describe("editWrapper", () => {
  it("renames, drops and reorders, leaving the original alone", () => {
    const edited = editWrapper(wrapper, {
      rename: { title: "Product name" },
      drop: ["url"],
      order: ["price", "title"],
    });
    expect(Object.entries(extract(edited, page).records[0] ?? {})).toEqual([
      ["price", "$11.10"],
      ["Product name", "Copper kettle"],
      ["brand", "Aldous"],
    ]);
    expect(extract(wrapper, page).columns).toEqual(["title", "url", "brand", "price"]);
  });

  it("swaps two names", () => {
    const edited = editWrapper(wrapper, { rename: { title: "brand", brand: "title" } });
    expect(extract(edited, page).records[0]).toMatchObject({ title: "Aldous", brand: "Copper kettle" });
  });

  it.each([
    [{ drop: ["colour"] }, /no column "colour". It has: title, url, brand, price/],
    [{ rename: { title: "price" } }, /used twice/],
    [{ rename: { title: "__proto__" } }, /starts with "_"/],
    [{ rename: { title: " " } }, /is empty/],
    [{ drop: ["title", "url", "brand", "price"] }, /at least one column/],
  ])("refuses %j", (edits, message) => {
    expect(() => editWrapper(wrapper, edits)).toThrow(message);
  });
});

describe("readWrapper", () => {
  const damaged = (from: string | RegExp, to: string): unknown => JSON.parse(JSON.stringify(wrapper).replace(from, to));

  it("accepts what learn wrote", () => {
    expect(readWrapper(JSON.parse(JSON.stringify(wrapper)))).toEqual(wrapper);
  });

  it.each<[string, unknown, RegExp]>([
    ["null", null, /not a tpgrid wrapper/],
    ["other JSON", { name: "x" }, /not a tpgrid wrapper/],
    ["a later version", { ...wrapper, version: 3 }, /version is 3/],
    ["no columns", { ...wrapper, columns: undefined }, /columns is missing/],
    ["an unknown type", damaged('"type":"money"', '"type":"cash"'), /columns\[3\]\.type must be one of/],
    ["an unknown field", damaged('["f1"]', '["f99"]'), /columns\[0\]\.fields\[0\] must be the id/],
    ["a reserved name", damaged('"name":"title"', '"name":"_url"'), /kept for provenance/],
    ["a broken slot", damaged('"match":"h3"', '"match":3'), /records\.template\[0\]\.children\[0\]\.match/],
    ["a broken fingerprint", { ...wrapper, fingerprint: {} }, /fingerprint must be/],
  ])("names the fault in %s", (_, value, message) => {
    expect(() => readWrapper(value)).toThrow(BadWrapperError);
    expect(() => readWrapper(value)).toThrow(message);
  });
});

describe("toSelectors", () => {
  it.each([
    ["cards", page],
    [
      "a table",
      pageOf(
        `<table><tr><th>Name<th>Price</tr>${each(5, (t) => `<tr><td><a href="/p/${t.n}">${t.name}</a><td>${t.price}`)}</table>`,
      ),
    ],
    [
      "terms",
      pageOf(`<dl>${each(5, (t) => `<dt>${t.name}</dt><dd><span>${t.maker}</span><span>${t.price}</span></dd>`)}</dl>`),
    ],
  ])("gives selectors with which cheerio reads the same %s", (_, sample) => {
    const learned = learn(sample);
    const { record, columns } = toSelectors(learned);
    const $ = load(String(sample.html));
    const rows = $(record ?? "")
      .toArray()
      .map((element) =>
        columns.map(({ name, selector, attribute }) => {
          const found = $(element).find(selector ?? "");
          return [name, attribute ? SITE + found.attr(attribute) : found.text().trim()];
        }),
      );
    expect(rows.map((row) => Object.fromEntries(row))).toEqual(extract(learned, sample).records);
    expect(rows.length).toBeGreaterThanOrEqual(things(5).length);
  });

  it("says what CSS cannot express", () => {
    const loose = learn(
      pageOf(`<ul>${each(6, (t) => `<li><a href="/p/${t.n}">${t.name}</a> ${t.maker} <i>${t.price}</i></li>`)}</ul>`),
    );
    expect(toSelectors(loose).columns[1]).toMatchObject({ selector: null, note: expect.stringMatching(/loose text/) });
  });
});
