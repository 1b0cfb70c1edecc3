import { describe, expect, it } from "vitest";
import { card, each, recordsOf, SITE, type Thing } from "./pages.ts";

describe("a table's cell", () => {
  it("stays one value where words follow its link", () => {
    const row = (t: Thing): string => `<tr><td><a href="/p/${t.n}">${t.name}</a>, made by ${t.maker}<td>${t.price}`;
    const [first] = recordsOf(`<table><tr><th>Lot<th>Price${each(8, row)}</table>`);
    expect(first).toEqual({ lot: "Copper kettle, made by Aldous", url: `${SITE}/p/0`, price: "$11.10" });
  });
});

describe("a blank header that no row has a cell for", () => {
  const row = (t: Thing): string => `<tr><td><a href="/p/${t.n}">${t.name}</a><td>${t.n + 2}<td>${100 + t.n}`;

  it("does not move the later headers to other values", () => {
    const [first] = recordsOf(`<table><tr><th>Topic<th><th>Replies<th>Views${each(8, row)}</table>`);
    expect(first).toMatchObject({ topic: "Copper kettle", replies: "2", views: "100" });
  });

  it("is told from one that stands over a column", () => {
    const [first] = recordsOf(`<table><tr><th>Topic<th><th>Views${each(8, row)}</table>`);
    expect(first).toMatchObject({ topic: "Copper kettle", views: "100" });
  });
});

describe("a box at the end of each group", () => {
  it("gives no column of headings", () => {
    const group = (name: string, n: number): string =>
      `<h2>${name}</h2><ul>${each(4, card, 4 * n)}</ul><div class="tip"><h3>Caring for the ${name}</h3></div>`;
    const [first = {}] = recordsOf(["Kitchen", "Garden", "Workshop", "Attic"].map(group).join(""));
    expect(Object.keys(first)).toEqual(["group", "title", "url", "brand", "price"]);
  });
});
