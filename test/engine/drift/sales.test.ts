import { describe, expect, it } from "vitest";
import { repair } from "../../../lib/engine/drift/index.ts";
import { type Column, extract, learn } from "../../../lib/engine/records/index.ts";
import { books, cards, site } from "./pages.ts";

/** Every third book is on sale. `names` are the classes of the usual, the former and the sale price. */
function shop(names: string[], captions: string[], first = 0) {
  const [usual, former, sale] = names;
  const line = (name = "", caption = "", amount: number): string =>
    `<p class="${name}"><span class="lead">${caption}:</span> <span class="sum">$${amount}.90</span></p>`;
  return site(
    cards(books(12, first), ({ id, title }, n) => {
      const prices =
        n % 3 === 1
          ? line(former, captions[0], 40 + n) + line(sale, captions[1], 20 + n)
          : `<span class="${usual}"><span class="sum">$${30 + n}.90</span></span>`;
      return `<li class="book"><h2><a href="/book/${id}">${title}</a></h2><div class="box">${prices}</div></li>`;
    }),
  );
}

const HASHED = ["x1a", "x2b", "x3c"];
const PRICES = [
  { price: "$30.90", old_price: null },
  { price: "$21.90", old_price: "$41.90" },
];

describe("sale prices that only their captions mark", () => {
  it("are learned as the price to pay", () => {
    const page = shop(HASHED, ["Price", "Special price"]);
    expect(extract(learn(page), page).records.slice(0, 2)).toMatchObject(PRICES);
  });

  function repaired(captions: string[], edit = (column: Column) => column) {
    const learned = learn(shop(["regular-price", "old-price", "special-price"], captions));
    const old = { ...learned, columns: learned.columns.map(edit) };
    const page = shop(HASHED, captions, 40);
    const { wrapper = old, confident, reasons } = repair(old, page);
    return { confident, reasons, records: extract(wrapper, page).records.slice(0, 2) };
  }

  it("are found by a repair", () => {
    expect(repaired(["Price", "Special price"])).toMatchObject({ confident: true, records: PRICES });
  });

  it("hold a repair where the columns state no meaning", () => {
    const { reasons } = repaired(["Price", "Special price"], ({ meaning: _, ...column }) => column);
    expect(reasons).toEqual(['Column "price" would be higher than "old_price".']);
  });

  it("hold a repair that would put them in the former price's column", () => {
    const { confident, reasons } = repaired(["Price", "Price this week"]);
    expect([confident, reasons]).toEqual([false, ['Column "price" would be higher than "old_price".']]);
  });
});
