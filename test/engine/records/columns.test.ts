import { describe, expect, it } from "vitest";
import type { Row } from "../../../lib/engine/records/index.ts";
import { each, recordsOf, SITE, type Thing, things } from "./pages.ts";

/** Twelve cards, each with a linked title and the given markup. */
function cards(render: (thing: Thing) => string): Row[] {
  const card = (t: Thing): string => `<li class="card"><h3><a href="/p/${t.n}">${t.name}</a></h3>${render(t)}</li>`;
  return recordsOf(`<ul>${each(12, card)}</ul>`);
}

/** The columns after `title` and `url`. */
function namesOf(render: (thing: Thing) => string): string[] {
  return Object.keys(cards(render)[0] ?? {}).slice(2);
}

const price = (t: Thing): string => `<div class="price">${t.price}</div>`;

describe("column names", () => {
  it.each<[string, (thing: Thing) => string, string[]]>([
    ["a town after a postcode", (t) => `<div>${24103 + t.n} ${t.n === 3 ? "Laboe" : "Kiel"}</div>`, ["location"]],
    ["a unit", (t) => `<div>${t.n * 7} points</div>`, ["points"]],
    ["a tooltip that repeats the value", (t) => `<div class="model" title="Fenn">Fenn ${t.maker}</div>`, ["model"]],
    ["a styling class", (t) => `<div class="font-garamond">${t.n % 2 ? "Oak" : "Ash"}</div>`, ["label"]],
    ["a class with a hash", (t) => `<div class="finish_JxQb7Lem">${t.n % 2 ? "Oiled" : "Waxed"}</div>`, ["finish"]],
    ["a compound class", (t) => `<div class="userrating">4.${t.n % 10}</div>`, ["rating"]],
    ["an icon", (t) => `<div><i class="icon-pin-gray"></i> ${t.maker}</div>`, ["location"]],
    ["a class that the values belie", (t) => `<div class="date">${t.n + 1}:30 pm</div>`, ["time"]],
    ["words in a date's class", (t) => `<div class="date">${t.n % 2 ? "Oak" : "Ash"}</div>`, ["label"]],
    ["a link's folder", (t) => `<div><a href="/brand/b${t.n % 8}">${t.maker}</a></div>`, ["brand", "brand_url"]],
    [
      "a date in pieces",
      (t) => `<div class="date"><p>${t.n + 9}</p><div>${t.n % 2 ? "May" : "June"}</div><h6>${2010 + t.n}</h6></div>`,
      ["day", "month", "year"],
    ],
    [
      "a higher price that some records have",
      (t) => `${t.n % 3 ? "" : `<p>$${20 + 4 * t.n}.00</p>`}${price(t)}`,
      ["old_price", "price"],
    ],
    [
      "two fields of one kind",
      (t) => `<div class="author">${t.maker}</div><p class="translation"><b class="author">Ito ${t.name}</b></p>`,
      ["author", "translation_author"],
    ],
    [
      "a lesser namesake that comes first",
      (t) => `${t.n % 4 ? "" : `<p class="location">Hall ${t.name}</p>`}<div class="location">${t.maker}</div>`,
      ["other_location", "location"],
    ],
  ])("reads %s", (_, render, names) => {
    expect(namesOf(render)).toEqual(names);
  });

  it.each([
    ["date", ["6 March", "5 March", "4 March"]],
    ["month", ["March", "April", "May"]],
    ["group", ["Kitchen", "Garden", "Travel"]],
  ])("calls a heading %s", (name, headings) => {
    const item = (t: Thing): string => `<li><a href="/p/${t.n}">${t.name}</a>${price(t)}</li>`;
    const [first] = recordsOf(headings.map((text, n) => `<h2>${text}</h2><ul>${each(4, item, 4 * n)}</ul>`).join(""));
    expect(first?.[name]).toBe(headings[0]);
  });
});

describe("columns that are no data", () => {
  it.each<[string, (thing: Thing) => string]>([
    ["a call to action in plain markup", () => '<div class="x">Compare</div><p>Anbieter kontaktieren</p>'],
    ["a button's link", (t) => `<div><a href="/form?item=${t.n}">Apply now</a></div>`],
    ["a link into the record's own page", (t) => `<div><a href="/p/${t.n}/watch">Keep an eye on it</a></div>`],
    [
      "a topic's pager",
      (t) => (t.n % 3 ? "" : `<div class="pager"><a href="/t/${t.n}/1">1</a> <a href="/t/${t.n}/2">2</a></div>`),
    ],
    [
      "a form in every record",
      () =>
        `<div>${[6, 12, 24, 36, 48].map((n) => `<p class="over-${"x".repeat(n / 6)}">${n} months</p>`).join("")}</div>`,
    ],
    [
      "a widget in one record",
      (t) => (t.n === 4 ? "<div><h5>Listen</h5><p>Side one</p><pre>3:10</pre><address>Studio B</address></div>" : ""),
    ],
  ])("drops %s", (_, render) => {
    expect(namesOf((t) => price(t) + render(t))).toEqual(["price"]);
  });

  it("keeps a badge and an old price that one record has", () => {
    const records = cards((t) => (t.n === 4 ? '<p class="badge">Sale</p><del>$99.00</del>' : "") + price(t));
    expect(records[4]).toMatchObject({ badge: "Sale", old_price: "$99.00" });
  });

  it("keeps a link to a record's file", () => {
    const [first] = cards((t) => `${price(t)}<div><a href="/p/${t.n}/manual.pdf">Manual</a></div>`);
    expect(first?.manual_url).toBe(`${SITE}/p/0/manual.pdf`);
  });

  it("keeps a button's link where it is the only one", () => {
    const row = (t: Thing): string => `<li><h3>${t.name}</h3>${price(t)}<a href="/form/${t.n}">Apply now</a></li>`;
    expect(recordsOf(`<ul>${each(12, row)}</ul>`)[0]?.url).toBe(`${SITE}/form/0`);
  });

  it("keeps advice under a header that reads like a button", () => {
    const rows = each(8, (t) => `<tr><td>${t.maker}<td>${t.price}<td>Buy`);
    expect(recordsOf(`<table><tr><th>Share<th>Target<th>Advice${rows}</table>`)[0]?.advice).toBe("Buy");
  });

  it("cuts a dash from the end of a value", () => {
    expect(cards((t) => `<div class="price">${t.price} –</div>`)[0]?.price).toBe("$11.10");
  });

  it("does not take the colons of a qualified name for a label", () => {
    const uses = (t: Thing): string[] => [`Net::${t.maker}`, `File::${t.name}`, `Net::${t.name}`];
    const records = cards((t) => `<ul class="tags"><li>${uses(t).join("<li>")}</ul>`);
    expect(records.map(({ tags }) => tags)).toEqual(things(12).map(uses));
  });
});

it("keeps all that the dates of one event have in common", () => {
  const common = ["Harbour Park", "Bring a hat", "All ages", "No booking needed"];
  const parts = common.map((text, n) => `<p class="part-${"abcd"[n]}">${text}</p>`).join("");
  const event = (t: Thing): string =>
    `<div class="event"><time>${t.date}</time><h3><a href="/e/${t.n}">Morning walk by the sea</a></h3>${parts}</div>`;
  const [first = {}] = recordsOf(each(6, event));
  expect(Object.values(first)).toEqual(expect.arrayContaining(["Morning walk by the sea", ...common]));
});
