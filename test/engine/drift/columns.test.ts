import { describe, expect, it } from "vitest";
import { isSurprising } from "../../../lib/engine/drift/chance.ts";
import { growBaseline, repair, verify, verifyAndExtract } from "../../../lib/engine/drift/index.ts";
import { editWrapper, extract, learn } from "../../../lib/engine/records/index.ts";
import { books, card, cards, site, table, tiles, USUAL } from "./pages.ts";

const listed = learn(site(cards(books(12))));
const later = books(12, 50);
const without = (markup, items = later) => site(cards(items).replace(markup, ""));
const AUTHOR = /<p class="author">.*?<\/p>/g;
const PRICE = /<span class="price">.*?<\/span>/g;
const healthOf = ({ columns }) => Object.fromEntries(columns.map(({ name, health }) => [name, health]));

describe("what matters", () => {
  it("with no schema is the title, link, price and date", () => {
    expect(verify(listed, without(PRICE)).status).toBe("drifted");
    const verdict = verify(listed, without(AUTHOR));
    expect(verdict).toMatchObject({ status: "cosmetic", notices: [expect.stringContaining('"author"')] });
    expect(healthOf(verdict)).toMatchObject({ title: "ok", author: "emptied", price: "ok" });
  });

  it("with required columns is those alone", () => {
    const wrapper = learn(site(cards(books(12))), {
      schema: { columns: ["title", "price", { name: "author", required: true }] },
    });
    expect(healthOf(verify(wrapper, without(AUTHOR)))).toEqual({ title: "ok", price: "ok", author: "broken" });
    const { verdict, extraction } = verifyAndExtract(
      wrapper,
      site(cards(later.map((book) => ({ ...book, price: "$0.00" })))),
    );
    expect(verdict.status).toBe("cosmetic");
    expect(extraction.records).toEqual(later.map(({ title, author }) => ({ title, price: null, author })));
  });

  it("includes a hidden column that the condition reads", () => {
    const schema = { columns: [{ name: "title", required: true }], where: "price < 30" };
    const verdict = verify(learn(site(cards(books(12))), { schema }), without(PRICE));
    expect(verdict).toMatchObject({
      status: "drifted",
      columns: [{ name: "title" }],
      reasons: [expect.stringContaining('"price"')],
    });
  });

  it("includes a column that the page still shows, which a repair brings back", () => {
    const page = site(
      cards(later).replace(
        /<p class="author">(.*?)<\/p>/g,
        '<div class="by"><cite class="author-name">$1</cite></div>',
      ),
    );
    const { verdict, extraction } = verifyAndExtract(listed, page);
    const records =
      verdict.status === "drifted" ? extract(repair(listed, page).wrapper, page).records : extraction.records;
    expect(records.map(({ author }) => author)).toEqual(later.map(({ author }) => author));
  });
});

describe("a notice, not drift", () => {
  const tabled = learn(site(table(books(12))));

  it.each([
    ["a new column", tabled, table(later, [...USUAL, "Stock"]), /new column, headed "Stock"/],
    [
      "a reworded header",
      tabled,
      table(later, USUAL, ["Title", "Author", "Cost", "Published"]),
      /"Price" now reads "Cost"/,
    ],
    [
      "a new field",
      listed,
      cards(later, (book) => card(book, `<div class="isbn">978-${book.id}</div>`)),
      /no column takes.*978-/,
    ],
  ])("%s", (_, wrapper, content, notice) => {
    const { verdict, extraction } = verifyAndExtract(wrapper, site(content));
    expect(verdict).toMatchObject({ status: "cosmetic", notices: [expect.stringMatching(notice)] });
    expect(extraction.records.map(({ price }) => price)).toEqual(later.map(({ price }) => price));
  });
});

describe("a baseline", () => {
  const thinned = (from, gaps) =>
    site(cards(books(12, from), (book, n) => (n < gaps ? card(book).replace(PRICE, "") : card(book))));

  it("learns from accepted pages that a column has gaps", () => {
    const grown = [20, 40, 60, 80].reduce((wrapper, from) => growBaseline(wrapper, thinned(from, 3)), listed);
    expect([listed, grown].map((wrapper) => verify(wrapper, thinned(100, 7)).status)).toEqual(["drifted", "unchanged"]);
  });

  it("learns nothing from a page that is held", () => {
    expect(growBaseline(listed, without(PRICE))).toBe(listed);
  });

  it("allows for the size of both samples", () => {
    expect([isSurprising(1, 2, 0, 30), isSurprising(10, 20, 0, 30), isSurprising(10, 20, 0, 2)]).toEqual([
      false,
      true,
      false,
    ]);
  });

  it("of format 1, which counts no flaws, still shows them", () => {
    const old = JSON.parse(
      JSON.stringify(listed, (key, value) => (key === "flaws" || key === "pending" ? undefined : value)),
    );
    expect(verify(old, site(cards(later))).status).toBe("unchanged");
    expect(verify(old, site(cards(later.map((book) => ({ ...book, price: "$0.00" }))))).status).toBe("drifted");
  });
});

describe("a wrapper written by hand", () => {
  const written = {
    format: "tpgrid-wrapper",
    version: 2,
    records: { css: "li.book" },
    columns: [
      { name: "title", css: "h2" },
      { name: "price", css: ".price" },
      { name: "note", css: ".note" },
    ],
  };

  it.each([
    ["unchanged", site(cards(later, (book) => card(book, `<p class="note">Copy ${book.id}</p>`)))],
    ["cosmetic", site(cards(later))],
    ["drifted", without(PRICE)],
    ["drifted", site(cards(later.map((book) => ({ ...book, price: book.author }))))],
    ["drifted", site(cards(later.map((book) => ({ ...book, title: "{{ name }}" }))))],
    ["drifted", site(tiles(later))],
    ["empty", site("<p>No results found.</p>")],
    ["blocked", site("<h2>Something went wrong</h2>")],
  ])("finds a page %s (%#)", (status, page) => {
    expect(verify(written, page).status).toBe(status);
  });
});

describe("a repair", () => {
  it("keeps renames, patterns, constants, the key and the condition", () => {
    const mine = editWrapper(listed, {
      rename: { price: "cost" },
      add: [
        { name: "id", from: "url", pattern: "book/(\\d+)", type: "text" },
        { name: "shop", value: "High Street" },
      ],
      key: ["id"],
      where: "cost < 30",
    });
    const { wrapper, confident, lost } = repair(mine, site(tiles(later)));
    expect({ confident, lost, key: wrapper.key }).toEqual({ confident: true, lost: [], key: ["id"] });
    expect(extract(wrapper, site(tiles(later))).records).toEqual(extract(mine, site(cards(later))).records);
  });

  it("is not confident where two fields could be the price", () => {
    const page = site(
      tiles(later).replace(
        /<div class="t-pri">\$(\d+)(.*?)<\/div>/g,
        (all, n, rest) => `${all}<div class="t-oth">$${59 - n}${rest}</div>`,
      ),
    );
    expect(repair(listed, page)).toMatchObject({
      confident: false,
      reasons: [expect.stringMatching(/"price" could be/)],
    });
  });

  it("joins a value that the new layout parts in two", () => {
    const known = books(12, 3);
    const page = site(
      tiles(known).replace(
        /<div class="t-aut">(\w+) (\w+)<\/div>/g,
        '<div class="t-giv">$1</div><div class="t-fam">$2</div>',
      ),
    );
    expect(extract(repair(listed, page).wrapper, page).records.map(({ author }) => author)).toEqual(
      known.map(({ author }) => author),
    );
  });

  it("takes a person's field for a column that an earlier repair lost", () => {
    const page = site(tiles(later));
    const first = repair(listed, page, { mapping: { author: null } });
    const { id } = first.fields.find(({ samples }) => samples[0] === later[0].author);
    const lost = editWrapper(first.wrapper, { drop: first.added });
    const { wrapper, added } = repair(lost, page, { mapping: { author: id } });
    expect(added).toEqual([]);
    expect(extract(wrapper, page).records[0].author).toBe(later[0].author);
  });
});
