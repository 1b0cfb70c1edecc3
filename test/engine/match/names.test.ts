import { describe, expect, it } from "vitest";
import type { Row } from "../../../lib/engine/records/index.ts";
import { each, recordsOf, type Thing } from "../records/pages.ts";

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
    ["facts on one line", (t) => `<div>${1 + (t.n % 4)} Zi. · ${50 + t.n} m²</div>`, ["details", "area", "rooms"]],
    ["a unit", (t) => `<div>${t.n * 7} points</div>`, ["points"]],
    ["a tooltip that repeats the value", (t) => `<div class="model" title="Fenn">Fenn ${t.maker}</div>`, ["model"]],
    ["a styling class", (t) => `<div class="font-garamond">${t.n % 2 ? "Oak" : "Ash"}</div>`, ["label"]],
    ["a class with a hash", (t) => `<div class="material_JxQb7Lem">${t.n % 2 ? "Oak" : "Ash"}</div>`, ["material"]],
    ["a class that is no word", (t) => `<div class="ofesi copyStyled">${t.n % 2 ? "Oak" : "Ash"}</div>`, ["label"]],
    ["a word for a count on words", (t) => `<div class="votes">${t.n % 2 ? "Oak" : "Ash"}</div>`, ["label"]],
    ["a compound class", (t) => `<div class="userrating">4.${t.n % 10}</div>`, ["rating"]],
    ["an icon", (t) => `<div><i class="icon-pin-gray"></i> ${t.maker}</div>`, ["location"]],
    ["a class that the values belie", (t) => `<div class="date">${t.n + 1}:30 pm</div>`, ["time"]],
    ["words in a date's class", (t) => `<div class="date">${t.n % 2 ? "Oak" : "Ash"}</div>`, ["label"]],
    [
      "a link's folder",
      (t) => `<div><a href="/brand/b${t.n % 8}">${t.maker}</a></div>${price(t)}`,
      ["brand", "brand_url", "price"],
    ],
    [
      "a date in pieces",
      (t) => `<div class="date"><p>${t.n + 9}</p><div>${t.n % 2 ? "May" : "June"}</div><h6>${2010 + t.n}</h6></div>`,
      ["day", "date", "month", "year"],
    ],
    [
      "a higher price that some records have",
      (t) => `${t.n % 3 ? "" : `<p>$${20 + 4 * t.n}.00</p>`}${price(t)}`,
      ["old_price", "price"],
    ],
    [
      "two fields of one kind",
      (t) => `<div class="author">${t.maker}</div><p class="translation"><b class="author">Ito ${t.name}</b></p>`,
      ["author", "other_author"],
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
