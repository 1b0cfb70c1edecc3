import { describe, expect, it } from "vitest";
import { repair, verifyAndExtract } from "../../../lib/engine/drift/index.ts";
import { learn } from "../../../lib/engine/records/index.ts";
import { type Book, books, cards, site } from "./pages.ts";

const wrapper = learn(site(cards(books(20))));
const covers = (items: Book[], name: (book: Book) => string) => {
  const cover = (book: Book): string =>
    `<article class="cover"><a href="/book/${book.id}" aria-label="${name(book)}"></a>
      <b class="cost">${book.price}</b><div class="by">${book.author}</div><div class="day">${book.published}</div></article>`;
  return site(`<section>${items.map(cover).join("")}</section>`);
};

describe("a title that only screen readers are now given", () => {
  it.each([
    ["alone", ({ title }: Book) => title],
    ["before the card's other values", ({ title, price, author }: Book) => `${title}, ${price}, ${author}`],
  ])("is found %s", (_, name) => {
    const { wrapper: repaired = wrapper, confident } = repair(wrapper, covers(books(12, 40), name));
    const later = books(12, 70).map((book) => ({ ...book, title: book.title.replace(" at ", ", at ") }));
    const { verdict, extraction } = verifyAndExtract(JSON.parse(JSON.stringify(repaired)), covers(later, name));
    expect([confident, verdict.status]).toEqual([true, "unchanged"]);
    expect(extraction.records.map(({ title }) => title)).toEqual(later.map(({ title }) => title));
  });

  it.each([
    ["stock words", ({ title }: Book) => `Open ${title}`],
    ["values that cannot be cut off", ({ title, author }: Book) => `${title}, ${author}`],
    ["nothing of the record", () => "Details"],
  ])("is not taken from a name with %s", (_, name) => {
    expect(repair(wrapper, covers(books(12, 40), name))).toMatchObject({ confident: false, lost: ["title"] });
  });
});
