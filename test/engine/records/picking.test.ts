import { describe, expect, it } from "vitest";
import { extract, findCollections, learn } from "../../../lib/engine/records/index.ts";
import { card, cardRow, each, pageOf, recordsOf, type Thing, things, valuesOf } from "./pages.ts";

const table = (headers: string, rows: string): string => `<table class="data"><tr>${headers}</tr>${rows}</table>`;
const goods = (count: number, from = 0): string =>
  table(
    "<th>Name<th>Maker<th>Price",
    each(count, (t) => `<tr><td>${t.name}<td>${t.maker}<td>${t.price}`, from),
  );
const visits = table(
  "<th>Day<th>Visitors<th>Sales",
  each(6, (t) => `<tr><td>${t.date}<td>${400 + t.n}<td>${30 + t.n}`),
);
const visitRows = things(6).map((t) => [t.date, `${400 + t.n}`, `${30 + t.n}`]);

describe("two like tables", () => {
  const page = pageOf(`<h2>Stock</h2>${goods(14)}<h2>Footfall</h2>${visits}`);

  it.each([
    { collection: 2 },
    { want: "2026-03-12" },
    { want: "footfall" },
    { want: "Visitors" },
    { within: "table:last-child" },
  ])("give the second for %j", (options) => {
    expect(valuesOf(recordsOf(page, options))).toEqual(visitRows);
  });

  it("are one list where they have the same headers", () => {
    expect(recordsOf(`${goods(5)}${goods(4, 5)}`)).toHaveLength(9);
  });

  it("are searched for a text even on a page of a few words", () => {
    expect(valuesOf(recordsOf({ html: goods(3) + visits }, { want: "402" }))).toEqual(visitRows);
  });
});

describe("twin lists", () => {
  const twins = (first: number, second: number) =>
    pageOf(`<h2>New</h2><ul>${each(first, card)}</ul><h2>Reduced</h2><ul>${each(second, card, 20)}</ul>`);
  const page = twins(4, 6);

  it("are one list unless one is asked for", () => {
    expect(recordsOf(page)).toHaveLength(10);
    expect(recordsOf(page, { want: "Aldous" })).toHaveLength(10);
  });

  it("are each offered, but never taken unasked", () => {
    const offered = findCollections(page).filter(({ columns }) => columns.includes("price"));
    expect(offered.map(({ count, confident }) => `${count} ${confident}`).sort()).toEqual([
      "10 true",
      "4 false",
      "6 false",
    ]);
    const collection = offered.find(({ count }) => count === 4)?.rank;
    expect(recordsOf(page, { collection })).toEqual(things(4).map(cardRow));
  });

  it.each(["Reduced", things(1, 21)[0].name])("give one for the text %j, on later pages too", (want) => {
    expect(extract(learn(page, { want }), twins(7, 3)).records).toEqual(things(3, 20).map(cardRow));
  });

  it("stay one list where there are more than two", () => {
    const sections = [0, 10, 20].map((from) => `<h2>Aisle ${"ABC"[from / 10]}</h2><ul>${each(4, card, from)}</ul>`);
    expect(recordsOf(sections.join(""), { want: "Copper kettle" })).toHaveLength(12);
    expect(recordsOf(sections.join(""), { want: "Aisle B" })).toEqual(things(4, 10).map(cardRow));
  });
});

describe("a list inside the records", () => {
  const ware = (t: Thing): string =>
    `<li><span class="ware">${t.name}</span> <span class="price">${t.price}</span></li>`;
  const stall = (t: Thing): string =>
    `<div class="stall"><h2><a href="/stall/${t.n}">${t.maker}</a></h2><p class="since">${t.date}</p>
     <p class="about">${t.about}</p><ul>${each(3, ware, 20 + 3 * t.n)}</ul></div>`;
  const page = pageOf(each(6, stall));

  it.each([{ collection: 2 }, { want: things(1, 24)[0].name }, { within: ".stall ul" }, { within: ".stall li" }])(
    "gives the records for %j",
    (options) => {
      expect(recordsOf(page, options).map(({ price }) => price)).toEqual(things(18, 20).map(({ price }) => price));
    },
  );

  it("is not meant by a text of the outer record, or by one of its labelled values", () => {
    expect(recordsOf(page, { want: "Corvina" })).toHaveLength(6);
    const facts = (t: Thing): string =>
      `<ul>${Object.entries({ Maker: t.maker, Price: t.price, Made: t.date })
        .map(([label, value]) => `<li><b>${label}</b> ${value}</li>`)
        .join("")}</ul>`;
    const cards = each(8, (t) => `<div class="card"><h3><a href="/p/${t.n}">${t.name}</a></h3>${facts(t)}</div>`);
    expect(recordsOf(cards, { want: "Corvina" })).toHaveLength(8);
  });
});

describe("a table in a comment", () => {
  const page = pageOf(`${goods(4)}<div id="later"><!-- ${visits} --></div>`);

  it("is read when asked for", () => {
    for (const options of [{ want: "402" }, { within: "#later" }])
      expect(valuesOf(recordsOf(page, options))).toEqual(visitRows);
  });

  it("is never taken unasked, nor for the table that the page once showed", () => {
    expect(recordsOf(page)).toHaveLength(4);
    expect(() => learn(pageOf(`<!-- ${goods(30)} -->`))).toThrow(/no clear list/);
    expect(recordsOf(`${goods(4)}<!-- ${goods(9, 10)} -->`)).toHaveLength(4);
    expect(extract(learn(pageOf(goods(9))), pageOf(`<p>Closed.</p><!-- ${goods(9)} -->`)).records).toEqual([]);
  });
});
