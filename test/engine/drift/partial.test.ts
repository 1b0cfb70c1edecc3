import { describe, expect, it } from "vitest";
import { repair, verify, verifyAndExtract } from "../../../lib/engine/drift/index.ts";
import { extract, learn } from "../../../lib/engine/records/index.ts";
import { books, card, cards, site, table } from "./pages.ts";

const listed = learn(site(cards(books(12))));
const later = books(12, 50);
const right = extract(listed, site(cards(later))).records;

/** Changes the price of every `step`th card. */
const priced = (step, markup) =>
  site(
    cards(later, (book, n) =>
      n % step ? card(book) : card(book).replace(/<span class="price">.*?<\/span>/, () => markup(book)),
    ),
  );

/** What a site that repairs itself publishes, if anything. */
function published(wrapper, page) {
  const first = verifyAndExtract(wrapper, page);
  const mended = first.verdict.status === "drifted" ? repair(wrapper, page) : undefined;
  const { verdict, extraction } = mended?.confident ? verifyAndExtract(mended.wrapper, page) : first;
  return /unchanged|cosmetic/.test(verdict.status) ? extraction.records : undefined;
}

describe("is read rightly or held", () => {
  const tile = (book) =>
    `<li class="promo"><a href="/book/${book.id}"><b>${book.title}</b></a><div><i>${book.author}</i><em>${book.price}</em><small>${book.published}</small></div></li>`;

  it.each([
    [
      "a struck price first",
      priced(2, ({ price }) => `<span class="price was"><s>$99.00</s></span><span class="price now">${price}</span>`),
    ],
    ["del and ins", priced(3, ({ price }) => `<span class="price"><del>$99.00</del> <ins>${price}</ins></span>`)],
    ["a sale on one card", priced(12, ({ price }) => `<span class="price"><s>$99.00</s></span><b>${price}</b>`)],
    [
      "a sale that only a style sheet shows",
      priced(3, ({ price }) => `<span class="price">$59.00</span><span class="hot">${price}</span>`),
    ],
    ["a price in another place", priced(6, ({ price }) => `<p class="buy"><strong>${price}</strong></p>`)],
    ...[12, 4, 2].map((step) => [
      `every ${step}th card in other markup`,
      site(cards(later, (book, n) => (n % step ? card(book) : tile(book)))),
    ]),
    ["most cards in other markup", site(cards(later, (book, n) => (n % 4 ? tile(book) : card(book))))],
  ])("%s", (_, page) => {
    expect(published(listed, page) ?? right).toMatchObject(right);
  });
});

describe("is held, naming the column, and not repaired", () => {
  it.each([
    ["zero prices", priced(1, () => '<span class="price">$0.00</span>'), /"price" holds prices of zero/],
    ["template text", priced(6, () => '<span class="price">{{ item.cost }}</span>'), /"price" holds a template/],
    ["a script's missing value", priced(4, () => '<span class="price">$NaN</span>'), /"price" holds a template/],
    ["blank prices", priced(2, () => '<span class="price"></span>'), /"price" is empty in 6 of 12/],
    [
      "a wrong encoding",
      site(cards(later).replace("Harbour", "H\ufffdvre")),
      /"title" holds text that was decoded wrongly/,
    ],
    [
      "UTF-8 read as windows-1252",
      site(cards(later).replace("Harbour", "CafÃ©")),
      /"title" holds text that was decoded wrongly/,
    ],
  ])("%s", (_, page, reason) => {
    const { status, reasons, columns } = verify(listed, page);
    expect({ status, reasons }).toEqual({ status: "drifted", reasons: [expect.stringMatching(reason)] });
    expect(columns.filter(({ health }) => health === "broken")).toHaveLength(1);
    expect(repair(listed, page).confident).toBe(false);
  });
});

describe("is no drift", () => {
  it.each([
    ["every price sold out", priced(1, () => '<span class="price">Sold out</span>')],
    ["half the prices in words that we have never met", priced(2, () => '<span class="price">Loppuunmyyty</span>')],
    ["sold out in markup of its own", priced(2, () => '<strong class="gone">Sold out</strong>')],
    ["one free book", priced(12, () => '<span class="price">$0.00</span>')],
    ["one missing price", priced(12, () => "")],
    ["a saving beside the price", priced(3, ({ price }) => `<span class="price">${price}</span><em>Save $9.00</em>`)],
    ["a title about templates", site(cards(later).replace("Harbour", "{{ mustache }} in depth"))],
    [
      "an advertisement among the cards",
      site(
        cards(
          later,
          (book, n) =>
            card(book) +
            (n === 3
              ? '<li class="ad"><a href="https://ads.example/c?x=1">Visit Norway</a><p>Fjords</p><p>Book today</p></li>'
              : ""),
        ),
      ),
    ],
  ])("%s", (_, page) => {
    expect(verify(listed, page)).toMatchObject({ status: expect.stringMatching(/unchanged|cosmetic/), notices: [] });
  });
});

describe("a list that has not finished loading", () => {
  const few = books(5, 50);
  const ending = (tail, items = few) => site(cards(items).replace("</ul>", `${tail}</ul>`));

  it.each([
    '<li class="book"><h2 class="title"></h2><p class="author"></p><span class="price"></span></li>'.repeat(7),
    '<li class="shimmer"></li>'.repeat(7),
    "<li>Wird geladen…</li>",
  ])("is blocked: %s", (tail) => {
    expect(verify(listed, ending(tail))).toMatchObject({
      status: "blocked",
      reasons: [expect.stringMatching(/not finished loading/)],
    });
  });

  it("is not an endless list, nor a short one with fillers", () => {
    const spinner = "<li>Loading…</li>";
    expect(verify(learn(ending(spinner, books(12))), ending(spinner)).status).toBe("unchanged");
    expect(verify(listed, ending('<li class="book"></li>')).status).toBe("unchanged");
  });
});

describe("no results", () => {
  it.each([
    "<p>No books found for “zzz”.</p><h2>You may also like</h2>",
    "<p>Ничего не нашли</p>",
    "<h2>Nie znaleziono produktów</h2>",
    '<div class="search-empty">Engar niðurstöður</div>',
  ])("%s, with and without suggestions in the usual cards", (message) => {
    for (const rest of [cards(books(4, 70)), ""]) {
      const { verdict, extraction } = verifyAndExtract(listed, site(message + rest));
      expect([verdict.status, extraction.records]).toEqual(["empty", []]);
    }
  });

  it("is seen inside a form that wraps the list, but not in one beside it", () => {
    const message = "<p>No results found</p>";
    expect(verify(listed, site(`<form>${message}${cards(books(4, 70))}</form>`)).status).toBe("empty");
    expect(verify(listed, site(`<form>${message}</form>${cards(books(4, 70))}`)).status).toBe("cosmetic");
  });

  it("is not an empty basket, or a message that the site always keeps ready", () => {
    const ready = '<p class="no-results">No results found</p>';
    expect(verify(listed, site(`<p>No items in your cart</p>${cards(books(4, 70))}`)).status).toBe("cosmetic");
    expect(verify(learn(site(ready + cards(later))), site(ready + cards(books(4, 70)))).status).toBe("unchanged");
  });
});

it("does not take a button that slides into an empty price for a word such as Sold out", () => {
  const row = (book, price) =>
    `<li><h2><a href="/book/${book.id}">${book.title}</a></h2>${price && `<div>${price}</div>`}<div>Details</div></li>`;
  const wrapper = learn(site(cards(books(12), (book) => row(book, book.price))));
  const records = published(wrapper, site(cards(later, (book, n) => row(book, n % 3 ? book.price : "")))) ?? [];
  expect(records.map(({ price }) => price)).not.toContain("Details");
});

it("holds a short list whose prices are all zero", () => {
  const free = books(2, 50).map((book) => ({ ...book, price: "$0.00" }));
  expect(verify(learn(site(cards(books(3)))), site(cards(free))).reasons.join()).toMatch(/prices of zero/);
});

it("finds one placeholder anywhere in a long list", () => {
  for (const at of [301, 302, 303]) {
    const page = site(cards(books(600).map((book, n) => (n === at ? { ...book, title: "{{ name }}" } : book))));
    expect(verify(listed, page).status).toBe("drifted");
  }
});

it("does not repair a price onto a struck one that an empty price leaves alone", () => {
  const sale = (price) => `<span class="price"><del>$99.00</del> <span class="now"> ${price} </span></span>`;
  const blank = priced(2, () => sale(""));
  expect(JSON.stringify(published(listed, blank) ?? [])).not.toContain('"price":"$99.00"');
  expect(verify(listed, blank).status).toBe("drifted");
});

it("does not take 429 among the data for an error page", () => {
  const page = site(
    table(
      books(4, 50).map((book) => ({ ...book, stock: 429 })),
      ["Stock", "Sold"],
    ),
  );
  expect(verify(listed, page).status).toBe("drifted");
});

it.each([
  ["before", ["Title", "Sold", "Stock"]],
  ["after", ["Title", "Stock", "Sold"]],
])("asks which is which where a table with no headers gains a number column %s its own", (_, parts) => {
  const wrapper = learn(site(table(books(12), ["Title", "Stock"], [])));
  expect(published(wrapper, site(table(later, parts, [])))).toBeUndefined();
  const known = books(12, 2);
  expect(published(wrapper, site(table(known, parts, [])))).toMatchObject(
    extract(wrapper, site(table(known, ["Title", "Stock"], []))).records,
  );
});

it("does not take the words of a record in a new layout for the page's own message", () => {
  const rows = Array.from(
    { length: 9 },
    (_, n) =>
      `<tr><td><a href="/f/${n}">Board ${n + 11}</a></td><td>${n * 37 + 5}</td><td>${n === 4 ? "No posts found" : `by user${n}`}</td></tr>`,
  );
  const html = `<html><body><table><tr><th>Board</th><th>Posts</th><th>Latest</th></tr>${rows.join("")}</table></body></html>`;
  expect(verify(listed, { html, url: "https://books.example/catalogue" }).status).toBe("drifted");
});
