import { describe, expect, it } from "vitest";
import { repair, verify } from "../../../lib/engine/drift/index.ts";
import { extract, learn } from "../../../lib/engine/records/index.ts";
import { type Book, books, card, cards, site, table, tiles } from "./pages.ts";

const listed = learn(site(cards(books(12))));
const later = books(12, 50);
const columnOf = (wrapper, page, name: string) => extract(wrapper, page).records.map((record) => record[name]);

describe("a price", () => {
  const row = (book: Book, price: string): string =>
    `<li><h2><a href="/book/${book.id}">${book.title}</a></h2><div class="box">${price}</div></li>`;
  const plain = (book: Book): string =>
    row(book, `<span class="usual"><span class="price">${book.price}</span></span>`);
  const reduced = (book: Book): string =>
    row(
      book,
      `<p class="old-price"><span class="label">Price:</span> <span class="price">$${book.stock + 60}.00</span></p>
      <p class="special"><span class="label">Offer:</span> <span class="price">${book.price}</span></p>`,
    );

  it("is not the label of one that is left unread", () => {
    const bare = (book: Book, price: string): string => row(book, `<span>${price}</span>`);
    const wrapper = learn(site(cards(books(12), (book) => bare(book, book.price))));
    const page = site(
      cards(later, (book, n) => (n % 3 ? bare(book, book.price) : row(book, `<span>Offer</span><b>${book.price}</b>`))),
    );
    expect(verify(wrapper, page).reasons.join()).toMatch(/"price" holds "Offer" in records that show/);
  });

  it("is repaired with confidence beside a former one", () => {
    const page = site(cards(later, (book, n) => (n % 3 ? plain : reduced)(book)).replace(/(?<=<\/?)li/g, "article"));
    const { wrapper, confident } = repair(learn(site(table(books(12), ["Title", "Price"]))), page);
    expect([confident, columnOf(wrapper, page, "price")]).toEqual([true, later.map(({ price }) => price)]);
  });

  it("is not repaired onto a button that stands in for it in some records", () => {
    const tile = (book: Book, n: number): string =>
      `<article><h3><a href="/book/${book.id}">${book.title}</a></h3><p>${n % 6 ? book.price : "Details"}</p>${n % 6 ? "<u>Details</u>" : ""}</article>`;
    const { reasons } = repair(listed, site(`<section>${later.map(tile).join("")}</section>`));
    expect(reasons).toContain('Column "price" holds "Details", which the other records show beside their prices.');
  });
});

it("finds a flaw in the second part of a joined field", () => {
  const parted = (family: (name: string, n: number) => string) => {
    let n = 0;
    const html = tiles(books(12, 3)).replace(
      /<div class="t-aut">(\w+) (\w+)<\/div>/g,
      (_, given, name) => `<div class="t-giv">${given}</div><div class="t-fam">${family(name, n++)}</div>`,
    );
    return repair(listed, site(html)).reasons;
  };
  expect(parted((name) => name)).toEqual([]);
  expect(parted((name, n) => (n === 11 ? "{{ family }}" : name))).toEqual([
    expect.stringMatching(/"author" holds a template's placeholder/),
  ]);
});

it("keeps all of an element that the old wrapper read whole", () => {
  const role = (n: number): string => (n % 2 ? (["(editor)", "(translator)", "(compiler)"][n % 3] ?? "") : "");
  const tile = (book: Book, n: number): string =>
    `<article class="tile"><b>${book.price}</b><h3><a href="/book/${book.id}">${book.title}</a></h3><time>${book.published}</time>
      <section><p class="author">${book.author} ${role(n) && `<small class="role" style="display:block">${role(n)}</small>`}</p></section></article>`;
  const page = site(`<div>${later.map(tile).join("")}</div>`.replace(/(?<=<\/?)p\b/g, "div").replace(/small/g, "div"));
  const wrapper = learn(site(cards(books(12)).replace(/(?<=<\/?)p\b/g, "div")));
  expect(columnOf(repair(wrapper, page).wrapper, page, "author")).toEqual(
    later.map(({ author }, n) => `${author} ${role(n)}`.trim()),
  );
});

it("does not hold a page for the hidden copy of its list that renamed classes reveal", () => {
  const twice = (items: Book[]): string =>
    `<div data-testid="list">${cards(items)}</div><div data-testid="grid" class="d-none">${cards(items)}</div>`;
  const page = site(twice(later).replace(/class="([\w-]+)"/g, (_, name) => `class="x${[...name].reverse().join("")}"`));
  expect(verify(learn(site(twice(books(12)))), page).status).toBe("cosmetic");
});

describe("what a page may lose", () => {
  it("is a counter, in a list with no titles", () => {
    const flat = (book: Book, counter: string): string =>
      `<li class="flat"><a href="/book/${book.id}"><img src="/${book.id}.jpg"></a>${counter}<b class="price">${book.price}</b></li>`;
    const wrapper = learn(site(cards(books(12), (book) => flat(book, `<i class="count">1 / ${book.stock}</i>`))));
    expect(verify(wrapper, site(cards(later, (book) => flat(book, "")))).status).toBe("cosmetic");
  });

  it("is a date that a third of the records lacked", () => {
    const undated = (book: Book): string => card(book).replace(/<time.*<\/time>/, "");
    const wrapper = learn(site(cards(books(12), (book, n) => (n % 3 ? card(book) : undated(book)))));
    expect(repair(wrapper, site(tiles(later, ["Price", "Title", "Author"])))).toMatchObject({
      confident: true,
      lost: ["date"],
    });
  });
});

it.each(["Can't find what you need?", "この商品は返品の対象ではありません"])(
  "does not take %s for a page with no results",
  (text) => {
    expect(verify(listed, site(`<article><p>${text}</p></article>`)).status).toBe("drifted");
  },
);

it("does not publish another list that only has the records' shape", () => {
  const row = (mark: string, title: string, href: string, note: string): string =>
    `<li class="${mark}"><h2 class="${mark}-head"><a href="${href}">${title}</a></h2><p class="${mark}-note">${note}</p></li>`;
  const wrapper = learn(site(cards(books(12), ({ id, title, author }) => row("book", title, `/book/${id}`, author))));
  const posts = later.map(({ id, sold }) =>
    row(
      "post",
      `Release notes ${sold}`,
      `https://news.example/archive/notes-${id}.html`,
      `Update ${id} for our readers`,
    ),
  );
  expect(verify(wrapper, site(`<ul class="feed">${posts.join("")}</ul>`)).reasons.join()).toMatch(/of another kind/);
});

it("does not ask which list is meant where one repeats the other's records", () => {
  const shown = (items: Book[]) =>
    site(`${tiles(later)}<h2>As a table</h2>${table(items, ["Title", "Author", "Price", "Published"], [])}`);
  expect(repair(listed, shown(later)).reasons).toEqual([]);
  expect(repair(listed, shown(books(12, 80))).reasons).toEqual([expect.stringMatching(/^Another list/)]);
});

it("does not take a fee for a lower price", () => {
  const page = site(cards(later, (book, n) => card(book, n % 4 ? "" : `<small>+ $${7 + (n % 3)}.90</small>`)));
  expect(verify(listed, page).status).toMatch(/unchanged|cosmetic/);
});
