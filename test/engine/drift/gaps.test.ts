import { describe, expect, it } from "vitest";
import { verifyAndExtract } from "../../../lib/engine/drift/index.ts";
import { learn } from "../../../lib/engine/records/index.ts";
import { type Book, books, card, cards, site } from "./pages.ts";

const wrapper = learn(site(cards(books(20))));
const mixed = (items: Book[], isOdd: (n: number) => boolean, render: (book: Book) => string) =>
  site(cards(items, (book, n) => (isOdd(n) ? render(book) : card(book))));

describe("a page with one price that its wrapper does not read", () => {
  const odd = (book: Book): string =>
    card(book).replace(book.price, "").replace("</li>", `<p><i>${book.price}</i></p></li>`);
  const pageWith = (isOdd: (n: number) => boolean) => mixed(books(30), isOdd, odd);

  it("is accepted with a null, where the sample page had as many gaps", () => {
    const sample = mixed(
      books(30),
      (n) => n === 3,
      (book) => card(book).replace(book.price, ""),
    );
    const { verdict, extraction } = verifyAndExtract(
      learn(sample),
      pageWith((n) => n === 7),
    );
    expect([verdict.status, extraction.records[7]?.price]).toEqual(["unchanged", null]);
  });

  it("is held where the sample had every price", () => {
    expect(
      verifyAndExtract(
        wrapper,
        pageWith((n) => n === 7),
      ).verdict.status,
    ).toBe("drifted");
  });
});

it("holds a short list that has lost every price", () => {
  const short = learn(site(cards(books(3))));
  const blank = site(cards(books(3, 40), (book) => card(book).replace(book.price, "")));
  expect(verifyAndExtract(short, blank).verdict.status).toBe("drifted");
});
