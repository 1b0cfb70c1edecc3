import { describe, expect, it } from "vitest";
import type { Page } from "../../../lib/engine/dom/page.ts";
import { formatGridDiff, verify, verifyAndExtract } from "../../../lib/engine/drift/index.ts";
import { editWrapper, extract, learn } from "../../../lib/engine/records/index.ts";
import { books, card, cards, site, table, tiles, USUAL } from "./pages.ts";

const listed = learn(site(cards(books(12))));
const tabled = learn(site(table(books(12))));
const later = books(10, 50);
const edited = (page: Page, edit: (html: string) => string): Page => ({ ...page, html: edit(String(page.html)) });
const bare = (title: string, body: string): Page => ({
  html: `<html><head><title>${title}</title></head><body>${body}</body></html>`,
});

describe("unchanged", () => {
  it.each([1, 2, 12, 400])("with %i other records", (count) => {
    expect(verify(listed, site(cards(books(count, 50))))).toMatchObject({ status: "unchanged", reasons: [] });
    expect(verify(tabled, site(table(books(count, 50))))).toMatchObject({ status: "unchanged", reasons: [] });
  });

  it("as a rarely filled field comes and goes", () => {
    const badged = site(
      cards(books(12), (book, n) => card(book, n % 4 ? "" : `<em class="badge">Save ${n + 5}%</em>`)),
    );
    expect(verify(listed, badged).status).toBe("unchanged");
    expect(verify(learn(badged), site(cards(later))).status).toBe("unchanged");
  });

  it("when a few prices are words", () => {
    const items = later.map((book, n) => (n % 4 ? book : { ...book, price: "Sold out" }));
    expect(verify(listed, site(cards(items))).status).toBe("unchanged");
  });

  it("when a record's own words sound like an error", () => {
    const items = books(1).map((book) => ({ ...book, title: "No Results Found and Other Stories" }));
    expect(verify(listed, site(cards(items))).status).toBe("unchanged");
  });

  it("without its optional end tags", () => {
    expect(
      verify(
        listed,
        edited(site(cards(later)), (html) => html.replace("</body></html>", "")),
      ).status,
    ).toBe("unchanged");
  });

  it("when only a dropped column changes", () => {
    const page = edited(site(cards(later)), (html) => html.replace(/<time.*?<\/time>/g, ""));
    const dropped = listed.columns.filter(({ type }) => type === "date").map(({ name }) => name);
    expect(verify(listed, page).status).toBe("drifted");
    expect(verify(editWrapper(listed, { drop: dropped }), page).status).toMatch(/unchanged|cosmetic/);
  });
});

describe("cosmetic", () => {
  it.each([
    ["a banner", site(cards(later), "<aside><b>Sale</b> this week</aside>"), /outside the records/],
    [
      "a menu entry",
      edited(site(cards(later)), (html) => html.replace("<nav><ul>", '<nav><ul><li><a href="/new">New</a></li>')),
      /menus/,
    ],
    ["an outer wrapper", site(`<div class="shell">${cards(later)}</div>`), /around the records/],
    [
      "generated class names",
      site(cards(later).replace(/class="(\w)(\w)\w*"/g, 'class="css-1$1x9$2k"')),
      /Class names/,
    ],
    ["a fragment", { html: cards(later), url: "https://books.example/catalogue" }, /outside the records/],
  ])("with %s", (_, page, reason) => {
    const { verdict, extraction } = verifyAndExtract(listed, page);
    expect(verdict.status).toBe("cosmetic");
    expect(verdict.reasons.join(" ")).toMatch(reason);
    expect(extraction.records).toEqual(extract(listed, site(cards(later))).records);
  });
});

describe("empty", () => {
  it.each([
    "<p>No results found for “zzz”.</p>",
    "<div>Your search did not match any books.</div>",
    "<p>Leider keine Treffer.</p>",
    "<p>Aucun résultat</p>",
    "<h1>Not found</h1><p>Sorry, nothing matched your search.</p>",
    '<ul class="results"><li class="book">No books found</li></ul>',
    '<ul class="results"></ul>',
    `<p>No results. You may like these:</p>${tiles(later)}`,
  ])("%s", (content) => {
    const { verdict, extraction } = verifyAndExtract(listed, site(content));
    expect(verdict.status).toBe("empty");
    expect(extraction.records).toEqual([]);
  });

  it("a table of headers alone, or with a message for a row", () => {
    expect(verify(tabled, site(table([]))).status).toBe("empty");
    const message = table([]).replace("<tbody>", '<tbody><tr><td colspan="4">No matching records</td></tr>');
    expect(verify(tabled, site(message)).status).toBe("empty");
  });

  it("a message in the list's place, though a sidebar has the same cards", () => {
    const sidebar = `<aside>${cards(books(5, 90)).replace("results", "popular")}</aside>`;
    expect(verify(listed, site('<ul class="results"><p>No results.</p></ul>', sidebar)).status).toBe("empty");
  });

  it("but not a redesign that carries a message for later use", () => {
    expect(verify(listed, site(`<p hidden>No results found</p>${tiles(later)}`)).status).toBe("drifted");
    const spare = '<p class="if-none">No results found</p>';
    expect(verify(learn(site(spare + cards(later))), site(spare + tiles(later))).status).toBe("drifted");
  });

  it("but not a page that now leaves its list to a script", () => {
    expect(verify(listed, site('<div id="app"></div><script src="app.js"></script>')).status).toBe("drifted");
  });
});

describe("blocked", () => {
  const whole = String(site(cards(later)).html);

  it.each([
    ["a captcha", bare("Just a moment...", "<p>Checking your browser</p>"), /captcha/],
    ["a wordless challenge", bare("books.example", '<div class="g-recaptcha"></div>'), /captcha/],
    ["a login wall", site('<form><input name="user"><input type="password"><button>Go</button></form>'), /login/],
    ["an error page", bare("503 Service Unavailable", "<h1>Service Unavailable</h1>"), /error page/],
    ["an error in the site's frame", site("<h2>Something went wrong</h2>"), /error page/],
    ["a download cut inside a tag", { html: whole.slice(0, whole.lastIndexOf("<li") + 6) }, /cut off/],
    ["a download cut between records", { html: whole.slice(0, whole.lastIndexOf("<li")) }, /cut off/],
    ["a download cut before the records", { html: whole.slice(0, whole.indexOf("Books") + 2) }, /cut off/],
    ["an API's answer", { html: '{"error": "quota exceeded"}' }, /is an error: it says "quota exceeded"/],
    ["no bytes", { html: "" }, /blank/],
  ])("by %s", (_, page, reason) => {
    expect(verify(listed, page)).toMatchObject({ status: "blocked", reasons: [expect.stringMatching(reason)] });
  });

  it("but not by an error's template below a short list in another layout", () => {
    const row = (n: number) => `<tr><td>${6 + n}:15</td><td>Platform ${n}</td><td>${40 + n * 3} km</td></tr>`;
    const timetable = `<table><tr><th>Departs</th><th>From</th><th>Distance</th></tr>${[1, 2, 3, 4].map(row).join("")}</table>`;
    expect(verify(listed, site(`${timetable}<div class="flash">Something went wrong.</div>`)).status).toBe("drifted");
  });

  it("but not by a login box beside the records, old or new", () => {
    const box = '<form><h3>Sign in</h3><input type="password"><div class="g-recaptcha"></div></form>';
    expect(verify(listed, site(cards(later), box)).status).toBe("cosmetic");
    expect(verify(listed, site(tiles(later), box)).status).toBe("drifted");
  });
});

describe("drifted", () => {
  const reasonsFor = (wrapper: typeof listed, content: string): string => {
    const { status, reasons } = verify(wrapper, site(content));
    expect(status).toBe("drifted");
    return reasons.join(" ");
  };

  it("by a redesign, with the two grids' difference", () => {
    const { status, diff } = verify(tabled, site(tiles(later)));
    expect(status).toBe("drifted");
    expect(diff.records).toEqual({ before: 12, after: 10 });
    expect(diff.data.removed).toContainEqual(expect.objectContaining({ tagSet: "</td><td>", count: 24 }));
    expect(diff.elsewhere).toMatchObject({ added: [], removed: [{ tagSet: "</th><th>" }, { sample: "Title" }] });
    expect(diff.data.added).toContainEqual(expect.objectContaining({ tagSet: "</div><div>" }));
    expect(formatGridDiff(diff).join("\n")).toMatch(/- +24 × <\/td><td>/);
  });

  it("but not by swapped columns that the wrapper follows by their headers", () => {
    const wrapper = learn(site(table(books(12), ["Title", "Stock", "Sold"])));
    const { verdict, extraction } = verifyAndExtract(wrapper, site(table(later, ["Title", "Sold", "Stock"])));
    expect(verdict).toMatchObject({ status: "cosmetic", notices: [expect.stringMatching(/not in their old places/)] });
    expect(extraction.records.map(({ stock }) => Number(stock))).toEqual(later.map(({ stock }) => stock));
  });

  it("by swapped columns that only their values tell apart", () => {
    expect(reasonsFor(tabled, table(later, ["Title", "Author", "Published", "Price"], USUAL))).toMatch(
      /"price" held prices and now holds dates/,
    );
    const swapped = later.map((book) => ({ ...book, title: book.author, author: book.title }));
    expect(reasonsFor(listed, cards(swapped))).toMatch(/"title" now holds what "author" held/);
  });

  it("by swapped columns that only known records tell apart", () => {
    const wrapper = learn(site(table(books(12), ["Title", "Stock", "Sold"], [])));
    expect(reasonsFor(wrapper, table(books(12, 4), ["Title", "Sold", "Stock"], []))).toMatch(/now holds what/);
  });

  it("by a page on which the wrapper finds one stray thing", () => {
    const page = bare(
      "News",
      '<p>Welcome</p><div><ul><li class="book"><h2 class="title"><a href="/x">All</a></h2></li></ul></div>',
    );
    expect(verify(listed, page).status).toBe("drifted");
  });

  it("by a price removed from cards", () => {
    expect(reasonsFor(listed, cards(later).replace(/<span class="price">.*?<\/span>/g, ""))).toMatch(
      /"price" is empty in 10 of 10/,
    );
  });

  it("but not by a minor column that thins out to other values", () => {
    const page = cards(later, (book, n) =>
      n % 2 ? card(book).replace(/<p class="author">.*?<\/p>/, "") : card({ ...book, author: `#${book.id}` }),
    );
    const { verdict, extraction } = verifyAndExtract(listed, site(page));
    expect(verdict).toMatchObject({
      status: "cosmetic",
      notices: [expect.stringMatching(/"author" holds another kind of value/)],
    });
    expect(extraction.records.map(({ author }) => author)).toEqual(later.map(() => null));
  });

  it("by another type of value", () => {
    expect(reasonsFor(listed, cards(later.map((book) => ({ ...book, price: "See basket" }))))).toMatch(
      /"price".*"See basket"/,
    );
  });

  it("by records that the wrapper no longer reaches", () => {
    const mixed = cards(later, (book, n) => (n % 2 ? card(book) : tiles([book])));
    expect(reasonsFor(listed, mixed)).toMatch(/reads 5 records but does not reach 5 more/);
  });

  it("by a second table with the same headers, in a place of its own", () => {
    const more = `<details><div class="older">${table(books(10, 70))}</div></details>`;
    expect(reasonsFor(tabled, table(later) + more)).toMatch(/does not reach 10 more/);
  });

  it("and keeps a page's control characters out of its reasons", () => {
    expect(reasonsFor(listed, cards(later.map((book) => ({ ...book, price: "See\u001b[2J basket" }))))).not.toContain(
      "\u001b",
    );
  });
});

describe("with every class renamed", () => {
  const renamed = (html: string): string => html.replace(/class="(\w)(\w)\w*"/g, 'class="css-1$1x9$2k"');

  it("a rare notice keeps to the records that show its wording", () => {
    const extra = (n: number) =>
      n % 4 === 0
        ? '<div class="notice"><p>Signed copies are limited</p></div>'
        : n % 4 === 1
          ? `<div class="remark"><p>Shelf ${n} upstairs</p></div>`
          : "";
    const list = cards(books(16), (book, n) => card(book, extra(n)));
    const wrapper = learn(site(list));
    expect(extract(wrapper, site(renamed(list)))).toEqual(extract(wrapper, site(list)));
  });
});
