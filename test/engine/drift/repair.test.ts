import { describe, expect, it } from "vitest";
import type { Page } from "../../../lib/engine/dom/page.ts";
import { repair, verify } from "../../../lib/engine/drift/index.ts";
import { BadWrapperError } from "../../../lib/engine/errors.ts";
import { editWrapper, extract, learn, readWrapper } from "../../../lib/engine/records/index.ts";
import type { Row, Wrapper } from "../../../lib/engine/schema/types.ts";
import { type Book, books, card, cards, type Part, site, table, tiles, USUAL } from "./pages.ts";

const tabled = learn(site(table(books(12))));
const later = books(10, 50);
const names = ({ columns }: Wrapper): string[] => columns.map(({ name }) => name);
const rows = (wrapper: Wrapper | undefined, page: Page): Row[] =>
  extract(readWrapper(JSON.parse(JSON.stringify(wrapper))), page).records;

describe("a confident repair", () => {
  it.each([
    ["a table turned into cards", cards(later)],
    ["a table turned into reordered tiles", tiles(later)],
    ["reordered columns", table(later, ["Published", "Price", "Author", "Title"])],
    ["reworded headers", table(later, USUAL, ["Book", "Written by", "Cost", "Out on"])],
  ])("follows %s", (_, content) => {
    const result = repair(tabled, site(content));
    expect(result).toMatchObject({ confident: true, reasons: [], kept: names(tabled), added: [], lost: [] });
    expect(rows(result.wrapper, site(content))).toEqual(rows(tabled, site(table(later))));
    expect(result.wrapper && verify(result.wrapper, site(content)).status).toBe("unchanged");
  });

  it("may lose a minor column to a redesign", () => {
    const result = repair(tabled, site(tiles(later, ["Price", "Title", "Published"])));
    expect(result).toMatchObject({ confident: true, lost: ["author"] });
  });

  it("may lose the columns that the site has stopped showing, and says so", () => {
    const wrapper = learn(site(table(books(12), ["Author", "Price", "Stock", "Sold"])));
    const { confident, lost, notices } = repair(wrapper, site(tiles(later, ["Author", "Price"])));
    expect({ confident, lost }).toEqual({ confident: true, lost: ["stock", "sold"] });
    expect(notices).toEqual(lost.map((name) => expect.stringContaining(`"${name}" has no clear match`)));
  });

  it("tells look-alike fields apart by what the old wrapper still reads", () => {
    const counts = (book: Book): string => `<i>${book.stock}</i><u>${book.sold}</u>`;
    const wrapper = learn(site(cards(books(12), (book) => card(book, counts(book)))));
    const page = site(cards(later, (book) => card(book, `${counts(book)}<p class="isbn">ISBN-${book.id}</p>`)));
    const result = repair(wrapper, page);
    expect(result).toMatchObject({ confident: true, lost: [], added: [expect.any(String)] });
    expect(result.mapping.at(-1)?.evidence).toContain("still read by the old wrapper");
    expect(rows(result.wrapper, page)).toMatchObject(rows(wrapper, page));
  });

  it("appends new fields", () => {
    const { wrapper, confident, added } = repair(tabled, site(table(later, ["Stock", ...USUAL])));
    expect({ confident, added }).toEqual({ confident: true, added: ["stock"] });
    expect(wrapper && names(wrapper)).toEqual([...names(tabled), "stock"]);
  });

  it("keeps the user's names, order and drops, through two repairs", () => {
    const mine = editWrapper(tabled, { rename: { price: "cost" }, drop: ["author"], order: ["cost"] });
    const once = repair(mine, site(tiles(later))).wrapper;
    const twice = once && repair(once, site(cards(later))).wrapper;
    expect(twice && names(twice)).toEqual(names(mine));
    expect(rows(twice, site(cards(later)))).toEqual(rows(mine, site(table(later))));
  });

  it("tells look-alike columns apart by records seen on both pages", () => {
    const wrapper = learn(site(table(books(12), ["Title", "Stock", "Sold"])));
    const page = site(tiles(books(12, 6), ["Sold", "Title", "Stock"]));
    const result = repair(wrapper, page);
    expect(result.confident).toBe(true);
    expect(rows(result.wrapper, page).map(({ stock }) => Number(stock))).toEqual(
      books(12, 6).map(({ stock }) => stock),
    );
  });

  it("leaves the old wrapper as it was", () => {
    const before = JSON.stringify(tabled);
    repair(tabled, site(tiles(later)));
    expect(JSON.stringify(tabled)).toBe(before);
  });
});

describe("no confidence", () => {
  it("when an important column is lost, which stays as nulls", () => {
    const page = site(tiles(later, ["Title", "Author", "Published"]));
    const result = repair(tabled, page);
    expect(result).toMatchObject({ confident: false, lost: ["price"], reasons: [expect.stringContaining('"price"')] });
    expect(rows(result.wrapper, page)[0]).toMatchObject({ price: null, author: later[0]?.author });
  });

  it("when the title vanishes from an otherwise unchanged layout", () => {
    const shelf = (title: (book: Book) => string): Page =>
      site(
        cards(
          later,
          (book) => `<li class="book">${title(book)}<p class="author">${book.author}</p>
        <p class="price">${book.price}</p><a class="reviews" href="/book/${book.id}#reviews">${book.sold} reviews</a></li>`,
        ),
      );
    const wrapper = learn(shelf((book) => `<h2 class="title">${book.title}</h2>`));
    expect(
      repair(
        wrapper,
        shelf(() => ""),
      ),
    ).toMatchObject({ confident: false, lost: ["title"] });
  });

  it("when known records gainsay the headers", () => {
    const wrapper = learn(site(table(books(12), ["Title", "Stock", "Sold"])));
    const page = site(table(books(12), ["Title", "Sold", "Stock"], ["Title", "Stock", "Sold"]));
    expect(repair(wrapper, page).reasons.join(" ")).toMatch(/"stock" had the values that/);
  });

  it("in another site's list of the same kind", () => {
    const html = String(site(tiles(later)).html).replaceAll("/book/", "/films/watch?id=");
    expect(repair(tabled, { html, url: "https://films.example/" })).toMatchObject({
      confident: false,
      reasons: [expect.stringMatching(/another list/)],
    });
  });

  it("in a page with too few records", () => {
    expect(repair(tabled, site(tiles(books(2, 50)))).confident).toBe(false);
  });

  it.each([
    ["empty", site("<p>No results found.</p>")],
    ["blocked", { html: String(site(tiles(later)).html).slice(0, 1500) }],
    ["without a list", site("<p>We have moved to a new address.</p>")],
  ])("and no wrapper from a page that is %s", (_, page) => {
    const { wrapper, confident, reasons } = repair(tabled, page);
    expect({ wrapper, confident, reasons: reasons.length }).toEqual({
      wrapper: undefined,
      confident: false,
      reasons: 1,
    });
  });
});

describe("columns that nothing tells apart", () => {
  const parts: Part[] = ["Title", "Stock", "Sold"];
  const wrapper = learn(site(table(books(12), parts)));
  const page = site(tiles(later, ["Title", "Sold", "Stock"]));
  const proposal = repair(wrapper, page);
  const idOf = (sample: unknown): string =>
    proposal.fields.find(({ samples }) => samples[0] === String(sample))?.id ?? "";

  it("wait for a person, who is shown both layouts' values", () => {
    expect(proposal.confident).toBe(false);
    expect(proposal.reasons.join(" ")).toMatch(/"stock" could be/);
    expect(proposal.mapping.find(({ column }) => column === "stock")).toMatchObject({
      sure: false,
      samples: books(3).map(({ stock }) => String(stock)),
      field: { type: "number" },
    });
  });

  it("are settled by one correction", () => {
    const result = repair(wrapper, page, { mapping: { stock: idOf(later[0]?.stock) } });
    expect(result.confident).toBe(true);
    expect(rows(result.wrapper, page)).toEqual(rows(wrapper, site(table(later, parts))));
  });

  it("can be declared gone", () => {
    const result = repair(wrapper, page, { mapping: { stock: null, sold: idOf(later[0]?.sold) } });
    expect(result).toMatchObject({ confident: true, lost: ["stock"], added: [expect.any(String)] });
  });

  it("refuse a correction that makes no sense", () => {
    const id = idOf(later[0]?.stock);
    const mappings: Record<string, string>[] = [{ nope: id }, { stock: "nope" }, { stock: id, sold: id }];
    for (const mapping of mappings) expect(() => repair(wrapper, page, { mapping })).toThrow(BadWrapperError);
  });
});

it("is not confident of a layout that shows every record twice", () => {
  const wrapper = learn(site(table(books(12))));
  const { confident, reasons } = repair(wrapper, site(cards([...books(8, 30), ...books(8, 30)])));
  expect([confident, reasons]).toEqual([false, ['Column "url" would have each of its links twice.']]);
});

it("numbers an added column once, after the old ones of its name", () => {
  const wrapper = editWrapper(learn(site(table(books(12)))), { rename: { author: "image", published: "image_2" } });
  const pictures = (book) =>
    `<img class="front" src="/f/${book.id}.jpg"><p><img class="back" src="/b/${book.id}.png"></p>`;
  const { added } = repair(wrapper, site(cards(books(12), (book) => card(book, pictures(book)))));
  expect(added).toEqual(["image_3", "image_4"]);
});

it("is not confident of a title that would lose its first words in every known record", () => {
  const wrapper = learn(site(table(books(12))));
  const shortened = books(12).map((book) => ({ ...book, title: book.title.replace(/^The \w+ /, "") }));
  const { confident, reasons } = repair(wrapper, site(cards(shortened)));
  expect([confident, reasons]).toEqual([false, [expect.stringMatching(/"title" would change in every record/)]]);
});

it("is not confident of a layout that takes cards in a second markup for parts of their neighbours", () => {
  const usual = (book) => card(book).replace(/(?<=<\/?)li/g, "div");
  const tile = ({ id, title, author, price, published }) =>
    `<section><a href="/book/${id}"></a>${[title, author, price, published].map((text) => `<div>${text}</div>`).join("")}</section>`;
  const wrapper = learn(site(`<div>${books(20).map(usual).join("")}</div>`));
  const items = books(24, 40).map((book, n) => ([3, 5, 7].includes(n % 8) ? tile : usual)(book));
  const { confident, reasons } = repair(wrapper, site(`<div>${items.join("")}</div>`));
  expect([confident, reasons]).toEqual([
    false,
    [expect.stringMatching(/makes 15 records of what the old one takes for 24/)],
  ]);
});

it("is not confident of a layout that takes each shelf for a record", () => {
  const usual = ({ id, title }) => `<li><span class="no">${id}</span> <a href="/book/${id}">${title}</a></li>`;
  const tile = ({ id, title }) =>
    `<li class="tile"><div class="a">${id}</div><div class="b">${title}</div><a href="/book/${id}"></a></li>`;
  const shelf = (n, render) =>
    `<li><div><b><a href="/shelf/${n}">Shelf of room ${n}</a></b><ul>${books(6, 6 * n)
      .map(render)
      .join("")}</ul></div></li>`;
  const shelves = (render) =>
    site(`<ul class="shelves">${Array.from({ length: 10 }, (_, n) => shelf(n, render)).join("")}</ul>`);
  const wrapper = learn(shelves(usual));
  for (const kept of [2, 3, 5]) {
    const page = shelves((book) => ((book.id * 7) % 11 < kept ? usual : tile)(book));
    const result = repair(wrapper, page);
    expect(!result.confident || extract(result.wrapper, page).records.length === 60).toBe(true);
  }
});
