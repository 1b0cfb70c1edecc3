import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { type Page, parsePage } from "../../../lib/engine/dom/page.ts";
import { textOf } from "../../../lib/engine/dom/query.ts";
import { explainGrid, extract, findCollections, learn, locate } from "../../../lib/engine/records/index.ts";
import { learnAndExtract } from "../../../lib/engine/records/learn.ts";
import { card, cardRow, cardsPage, each, links, pageOf, recordsOf, SITE, type Thing, things } from "./pages.ts";

const example = (name: string): Page => ({ html: readFileSync(`examples/${name}.html`) });
const failure = (code: string, message: RegExp): unknown =>
  expect.objectContaining({ name: "NoCollectionError", code, message: expect.stringMatching(message) });

describe("choosing a collection", () => {
  const news = `<aside><ol>${each(4, (t) => `<li><a href="/n/${t.n}">News of ${t.maker}</a> <time>${t.date}</time></li>`)}</ol></aside>`;
  const filters = `<div class="filters">${links(...things(40).map(({ name }) => name.toUpperCase()))}</div>`;
  const page = pageOf(`${filters}<ul class="cards">${each(5, card)}</ul>${news}`);

  it("prefers results to longer menus and filters", () => {
    expect(recordsOf(page)).toEqual(things(5).map(cardRow));
  });

  it("ranks all collections, and is confident only of the results", () => {
    const collections = findCollections(page);
    expect(collections[0]).toMatchObject({ rank: 1, count: 5, confident: true, sample: things(3).map(cardRow) });
    expect(collections.map(({ count }) => count)).toEqual(expect.arrayContaining([4, 40, 8]));
    expect(collections.slice(1).filter(({ confident }) => confident)).toEqual([]);
    expect(findCollections(page, { limit: 2 })).toHaveLength(2);
  });

  it("takes another by rank, by a text or by a selector", () => {
    const collection = findCollections(page).find(({ columns }) => columns.includes("date"))?.rank;
    for (const options of [{ collection }, { want: "news of  corvina" }, { within: "aside" }, { within: "aside li" }]) {
      expect(recordsOf(page, options).map(({ date }) => date)).toEqual(things(4).map(({ date }) => date));
    }
  });

  it("keeps to one of two identical lists when pointed at it", () => {
    const twins = pageOf(`<ul>${each(4, card)}</ul><ul>${each(3, card, 4)}</ul>`);
    expect(recordsOf(twins, { within: "#content > ul:last-child" })).toEqual(things(3, 4).map(cardRow));
  });

  it("says why a choice finds nothing", () => {
    expect(() => learn(page, { collection: 50 })).toThrow(failure("no-collection", /no collection 50/));
    expect(() => learn(page, { want: "zebra" })).toThrow(
      failure("no-collection", /No list of records shows the text "zebra"/),
    );
    expect(() => learn(page, { within: ".none" })).toThrow(failure("no-collection", /matches the selector/));
  });

  it("uses embedded data where the page shows no list", () => {
    const items = things(6).map(({ n, name }) => ({
      "@type": "Product",
      name,
      url: `/p/${n}`,
      offers: { price: `${n + 5}.00` },
    }));
    const data = JSON.stringify({ "@type": "ItemList", itemListElement: items });
    const records = recordsOf(`<script type="application/ld+json">${data}</script>`);
    expect(records.map((record) => Object.values(record).slice(0, 2))).toEqual(
      things(6).map(({ n, name }) => [name, `${SITE}/p/${n}`]),
    );
  });
});

describe("a short list", () => {
  const results = `<ul class="cards">${each(3, card)}</ul>`;
  const pager = '<div class="pagination"><a href="?page=1">1</a> <b>2</b></div>';
  const tile = (t: Thing): string =>
    `<p class="tile"><a href="/t/${t.n}">${t.name}</a> <b>${t.maker}</b> <i>${t.date}</i></p>`;
  const tiles = (name: string, count: number): string => `<div class="${name}">${each(count, tile, 20)}</div>`;

  const heading = `<h2>${"All of our things. ".repeat(5)}</h2>`;

  it.each([
    ["scores of choices", `<form>${links(...things(70).map(({ name }) => name))}</form>${results}`],
    ["a longer showcase", `${tiles("featured-picks", 4)}${results}`],
    ["a longer list with no pager", `${tiles("more", 4)}${heading}${results}${pager}`],
    ["a longer list above its upper pager", `${tiles("more", 4)}${pager}${heading}${results}${pager}`],
  ])("is taken before %s", (_, content) => {
    expect(recordsOf(content)).toEqual(things(3).map(cardRow));
  });

  it("is confident above a long text", () => {
    const blurb = each(8, ({ about }) => `<p>${about}</p>`);
    expect(recordsOf(`${results}${pager}<div>${blurb}</div>`)).toEqual(things(3).map(cardRow));
  });
});

describe.each([3, 4, 12])("a page that is only a column of %i texts", (count) => {
  const names = "Oslo Lima Cairo Quito Hanoi Bern Accra Riga Doha Suva Rome Baku".split(" ").slice(0, count);
  const all = (render: (name: string) => string) => names.map(render).join("");
  const bullets = `<ul>${all((name) => `<li>${name}</li>`)}</ul>`;

  it.each([
    ["bare", bullets],
    ["under a heading", `<h1>Capitals that we fly to</h1>${bullets}`],
    ["beside a menu", `<nav><a href="/">Home</a> <a href="/help">Help</a></nav><h1>Capitals</h1>${bullets}`],
    ["of links", `<ol>${all((name) => `<li><a href="/${name}">${name}</a></li>`)}</ol>`],
    ["in boxes", `<h2>Capitals</h2>${all((name) => `<div class="city">${name}</div>`)}`],
    ["in a table", `<table>${all((name) => `<tr><td>${name}</td></tr>`)}</table>`],
  ])("is taken: %s", (_, html) => {
    expect(recordsOf({ html }).map((record) => Object.values(record)[0])).toEqual(names);
  });
});

describe("pages without a collection", () => {
  const paragraphs = (count: number, from: number): string =>
    each(count, (t) => `<p>${t.about} ${t.about.toLowerCase()} So it goes.</p>`, from);

  it.each([
    ["an article", `<article>${paragraphs(12, 0)}</article>`],
    [
      "an article in sections",
      `<article>${[3, 2, 4, 1, 3].map((count, n) => `<h2>Part ${"ABCDE"[n]}</h2>${paragraphs(count, 4 * n)}`).join("")}</article>`,
    ],
    ["an article with teasers", `<article>${paragraphs(14, 0)}</article><ul>${each(4, card)}</ul>`],
    [
      "a login page",
      `<form>${["Name", "Password", "Code"].map((label) => `<div><label>${label}</label><input type="password"><small>Your ${label}</small></div>`).join("")}</form>`,
    ],
  ])("refuses %s", (_, content) => {
    expect(() => learn(pageOf(content))).toThrow(failure("no-collection", /no (clear )?list of records/));
    expect(findCollections(pageOf(content)).filter(({ confident }) => confident)).toEqual([]);
  });

  it("says when a page needs JavaScript", () => {
    const html = '<div id="root"></div><noscript>Turn on JavaScript.</noscript><script src="/app.js"></script>';
    expect(() => learn({ html })).toThrow(failure("needs-javascript", /needs JavaScript/));
  });

  it("names the browser where a script may bring the list into a finished frame", () => {
    const frame =
      "<h1>Offers</h1><ul></ul><footer>We deliver on every working day, and take returns for a month.</footer>";
    expect(() => learn({ html: `${frame}<script src="/list.js"></script>` })).toThrow(/--render/);
    expect(() => learn({ html: frame })).toThrow(/records\.$/);
  });
});

describe("a wrapper on other pages", () => {
  const wrapper = learn(cardsPage(8));
  const changed = (change: (html: string) => string): Page => ({
    ...cardsPage(5, 20),
    html: change(String(cardsPage(5, 20).html)),
  });

  it.each([0, 1, 2, 5000])("reads %i records", (count) => {
    expect(extract(wrapper, cardsPage(count, 30)).records).toEqual(things(count, 30).map(cardRow));
  });

  it.each<[string, (html: string) => string]>([
    [
      "generated class names",
      (html) => html.replace(/class="(\w+)"/g, (_, name) => `class="css-${Buffer.from(name).toString("hex")}"`),
    ],
    [
      "zebra striping",
      (html) =>
        html.split('class="card"').reduce((all, part, n) => `${all}class="card ${n % 2 ? "odd" : "shaded"}"${part}`),
    ],
    [
      "new outer wrappers",
      (html) =>
        html.replace('<ul class="cards">', '<main><div class="frame">$&').replace("</div><footer>", "</div></main>$&"),
    ],
    [
      "a wrapper inside each record",
      (html) =>
        html.replace(/<span class="brand">.*?<\/li>/g, (inner) => `<div>${inner.replace("</li>", "</div></li>")}`),
    ],
    ["a new menu", (html) => html.replace("<h1>", `${links("New", "Sale", "Gifts")}<h1>`)],
    [
      "a sidebar of the same cards",
      (html) => html.replace("<footer>", `<aside><ul class="cards">${each(9, card)}</ul></aside><footer>`),
    ],
  ])("does not care about %s", (_, change) => {
    expect(extract(wrapper, changed(change)).records).toEqual(things(5, 20).map(cardRow));
  });

  it("does not take a sidebar's cards when the list is empty", () => {
    expect(
      extract(wrapper, pageOf(`<p>No results.</p><aside><ul class="cards">${each(3, card)}</ul></aside>`)).records,
    ).toEqual([]);
  });

  it("does not care whether <tbody> is written", () => {
    const rows = each(5, (t) => `<tr><td>${t.name}<td>${t.maker}<td>${t.price}`);
    const tableWrapper = learn(pageOf(`<table><tbody>${rows}</tbody></table>`));
    expect(extract(tableWrapper, pageOf(`<table>${rows}</table>`)).records).toHaveLength(5);
  });

  it("learns from several samples a field that the first lacks", () => {
    const dated = pageOf(
      `<ul class="cards">${each(4, (t) => card(t).replace("</li>", `<time>${t.date}</time></li>`))}</ul>`,
    );
    expect(extract(wrapper, dated).columns).not.toContain("date");
    expect(extract(learn([cardsPage(8), dated]), dated).records[0]).toMatchObject({ date: "2026-03-10" });
  });

  it("learns from a later sample when the first has no records", () => {
    expect(learn([cardsPage(0), cardsPage(8)]).columns).toEqual(wrapper.columns);
  });
});

describe("the example pages", () => {
  const wrapper = learn(example("books"));

  it("gives the shop's books and its next page", () => {
    const { records, next } = extract(wrapper, example("books"));
    expect(next).toBe("https://books.example/books-page-2.html");
    expect(records[2]).toEqual({
      title: "A Grammar of Bees",
      url: "https://books.example/books/a-grammar-of-bees",
      author: "Hana Lindqvist",
      description: null,
      tags: ["Nature", "Science", "Illustrated"],
      price: "£18.00",
      date: "9 February 2026",
      availability: "Two left",
    });
    expect(extract(wrapper, example("books-page-2")).records).toHaveLength(6);
  });

  it("gives typed values, with dates from datetime attributes", () => {
    const html = String(example("books").html).replace(">3 March 2026<", ">last Tuesday<");
    const [first] = extract(wrapper, { html }, { typed: true }).records;
    expect(first).toMatchObject({ price: { amount: 14.99, currency: "GBP" }, date: "2026-03-03" });
  });

  it.each(["books", "rivers", "catalogue"])("learns and extracts %s in one step with the same result", (name) => {
    const page = parsePage(example(name));
    const both = learnAndExtract(page);
    expect(both.wrapper()).toEqual(learn(page));
    expect(both.extraction).toEqual(extract(learn(page), page));
  });

  it("locates records and cells", () => {
    const page = parsePage(example("books"));
    const texts = (indexes: number[] = []): string[] =>
      indexes.flatMap((index) => page.document.elements[index] ?? []).map(textOf);
    const [first] = locate(wrapper, page);
    expect(texts(first?.cells.tags)).toEqual(["Fiction", "Sea"]);
    expect(texts(first?.elements)[0]).toMatch(/^The Salt Cartographer.*basket$/);
  });

  it("explains the block, its holes and the runners-up", () => {
    const { block, runnersUp } = explainGrid(example("books"));
    expect(block?.holes).toEqual([2, 6].map((record) => ({ record, column: "description" })));
    expect(runnersUp.map(({ count }) => count)).toContain(4);
  });

  it.each([
    ["rivers", ["region", "river", "station", "url", "level_m", "flow_l_s", "trend"], 7],
    ["catalogue", ["group", "department", "title", "url", "artist", "year"], 9],
  ])("reads %s", (name, columns, count) => {
    const result = extract(learn(example(name)), example(name));
    expect([result.columns, result.records.length]).toEqual([columns, count]);
  });
});
