import { describe, expect, it } from "vitest";
import { diffRecords } from "../../../lib/service/changes/diff.ts";
import { parseRecords } from "../../../lib/service/typed/tables.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

const types = { price: { type: "money" }, stock: { type: "number" } } as const;

function movedBetween(before: object, after: object, locales = [{}, {}]) {
  const [first, second] = [before, after].map((cells, at) => ({
    columns: ["id", "price", "stock"],
    records: parseRecords([{ id: "a", price: null, stock: null, ...cells }], types, locales[at]),
    types,
    wrapper: 1,
  }));
  const { baseline } = diffRecords(undefined, first, { complete: true, locale: locales[0] });
  return diffRecords(baseline, second, { complete: true, locale: locales[1] }).changes[0].moved;
}

describe("a change", () => {
  it("says by how much a number moved, with no binary dust", () => {
    expect(movedBetween({ price: "€19.99", stock: "0" }, { price: "€17.49", stock: "3" })).toEqual({
      price: { from: 19.99, to: 17.49, by: -2.5, percent: -12.51, currency: "EUR" },
      stock: { from: 0, to: 3, by: 3, percent: null },
    });
  });

  it.each([
    ["another currency", "€19.99", "£17.49"],
    ["no amount", "€19.99", "Sold out"],
    ["the same amount in other words", "€19.99", "only €19.99"],
  ])("has no movement to %s", (_, from, to) => {
    expect(movedBetween({ price: from }, { price: to })).toBeUndefined();
  });

  it("reads both sides alike after the site's locale was set", () => {
    const moved = movedBetween({ stock: "1,250" }, { stock: "1,500" }, [{}, { locale: "de-DE" }]);
    expect(moved).toEqual({ stock: { from: 1.25, to: 1.5, by: 0.25, percent: 20 } });
  });

  it("is served as text or typed, and the feed tells of the movement", async () => {
    const { shop, system, run } = await watchedShop({ count: 8, currency: "CAD" });
    await run();
    shop.books[0].price = "$8.49";
    await run();
    const [text] = (await system.get(`${SITE}/changes`)).changes;
    const [typed] = (await system.get(`${SITE}/changes?typed=true`)).changes;
    expect([text.before, text.record.price]).toEqual([{ price: "$10.99" }, "$8.49"]);
    expect(text.record).not.toHaveProperty("_typed");
    expect(typed).toMatchObject({
      before: { price: { amount: 10.99, currency: "CAD" } },
      record: { price: { amount: 8.49, currency: "CAD" } },
      moved: { price: { by: -2.5, percent: -22.75 } },
    });
    expect(await system.get(`${SITE}/feed.atom`)).toContain("$8.49, -2.5 (-22.75%)");
  });
});
