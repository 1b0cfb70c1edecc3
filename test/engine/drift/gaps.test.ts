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

describe("what the sample page had already", () => {
  it("is no drift, where a dash stands for some prices and beside the others", () => {
    const dashed = (book: Book): string => card(book, `<span class="note">-</span>`);
    const page = site(cards(books(20), (book, n) => dashed(n % 10 === 3 ? { ...book, price: "-" } : book)));
    const wrapper = learn(site(cards(books(20))));
    const { patterns } = Object.values(wrapper.fingerprint.fields).find(({ samples }) => samples[0]?.startsWith("$"));
    expect(verifyAndExtract(wrapper, page).verdict.status).toBe("drifted");
    patterns["-"] = 0.1;
    expect(verifyAndExtract(wrapper, page).verdict.status).not.toBe("drifted");
  });

  it("is no drift for a baseline that counted no flaws, where its samples are garbled too", () => {
    const garbled = site(cards(books(20).map((book) => ({ ...book, title: `CafÃ© ${book.title}` }))));
    const statuses = [garbled, site(cards(books(20)))].map((sample) => {
      const old = learn(sample);
      for (const profile of Object.values(old.fingerprint.fields)) delete profile.flaws;
      return verifyAndExtract(old, garbled).verdict.status;
    });
    expect(statuses).toEqual(["unchanged", "drifted"]);
  });
});
