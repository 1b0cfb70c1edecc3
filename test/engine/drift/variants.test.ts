import { describe, expect, it } from "vitest";
import { repair, verifyAndExtract } from "../../../lib/engine/drift/index.ts";
import { extract, learn, toSelectors } from "../../../lib/engine/records/index.ts";
import { type Book, books, card, cards, site } from "./pages.ts";

const wrapper = learn(site(cards(books(20))));
const tile = ({ id, title, author, price, published }: Book, more = ""): string =>
  `<li class="tile"><b class="cost">${price}</b>${more}<a class="name" href="/book/${id}">${title}</a>
    <div class="day">${published}</div><div class="by">${author}</div></li>`;
const mixed = (items: Book[], isTile: (n: number) => boolean, render: (book: Book) => string = tile) =>
  site(cards(items, (book, n) => (isTile(n) ? render(book) : card(book))));
const recordsOf = (items: Book[]) => extract(wrapper, site(cards(items))).records;

describe("cards in a second markup", () => {
  const { wrapper: repaired = wrapper, ...result } = repair(
    wrapper,
    mixed(books(24, 40), (n) => n % 3 === 1),
  );

  it("are added to the wrapper, with confidence", () => {
    expect(result).toMatchObject({ confident: true, lost: [], added: [] });
  });

  it.each([
    ["some", (n: number) => n % 2 === 0],
    ["one", (n: number) => n === 5],
    ["none", () => false],
    ["all", () => true],
  ])("are then read in page order, where %s of the cards have it", (_, isTile) => {
    const { verdict, extraction } = verifyAndExtract(
      JSON.parse(JSON.stringify(repaired)),
      mixed(books(18, 90), isTile),
    );
    expect(verdict.status).toMatch(/unchanged|cosmetic/);
    expect(extraction.records).toEqual(recordsOf(books(18, 90)));
  });

  it("have no selectors, rather than ones that miss them", () => {
    expect(toSelectors(repaired).record).toBeNull();
  });

  it.each([
    ["lack the price", (book: Book) => tile({ ...book, price: "" })],
    ["have two prices", (book: Book) => tile(book, `<b class="other">$${book.stock}.50</b>`)],
  ])("are left to a person if they %s", (_, render) => {
    const page = mixed(books(24, 40), (n) => n % 3 === 1, render);
    expect(repair(wrapper, page).confident).toBe(false);
  });
});
