import { describe, expect, it } from "vitest";
import { adaptToAnswer } from "../../../lib/engine/drift/index.ts";
import {
  extract,
  findCollections,
  learn,
  parsePage,
  repair,
  toXtm,
  verify,
  verifyAndExtract,
} from "../../../lib/index.ts";
import { cards, framed, goods, rows, rss } from "../../support/answers.ts";

const url = "https://shed.example/api/goods";
const page = (value: unknown) => ({ html: typeof value === "string" ? value : JSON.stringify(value), url });
const read = (value: unknown, options = {}, typed = false) =>
  extract(learn(page(value), options), page(value), { typed }).records;
const names = (list = goods(6)) => list.map(({ name }) => name);
const six = goods(6);
const json = JSON.stringify(six);
const facets = Array.from({ length: 40 }, (_, n) => ({ label: `Shade ${n}`, count: n, on: false }));

describe("a JSON answer", () => {
  it("gives a column for each key, under the key's name", () => {
    expect(read({ items: six })[1]).toEqual({
      id: "501",
      name: "Birch Stool",
      price: "49.25",
      stock: "7",
      url: "https://shed.example/goods/501",
    });
  });

  it.each([
    ["a bare array", six],
    ["a wrapped list", { ok: true, response: { meta: { took: 3 }, goods: six } }],
    ["GraphQL edges", { data: { shop: { goods: { edges: six.map((node) => ({ cursor: `c${node.id}`, node })) } } } }],
    ["objects keyed by id", { goods: Object.fromEntries(six.map(({ id, ...good }) => [id, good])) }],
    ["objects keyed by name", Object.fromEntries(six.map((good) => [good.name.toLowerCase(), good]))],
    ["search hits", { hits: { hits: six.map((_source) => ({ _score: 1.5, _source })) }, facets }],
    ["a batch of searches", { results: [{ query: "", page: 0, index: "goods", took: 1, hits: six }] }],
    ["resources and what they include", { data: six.map((attributes) => ({ attributes })), included: goods(30, 6) }],
    ["groups", { groups: [0, 3].map((n) => ({ label: `Row ${n}`, members: six.slice(n, n + 3) })) }],
    ["rows under headers", { columns: Object.keys(six[0]), rows: six.map(Object.values) }],
    ["JSON Lines", `${six.map((good) => JSON.stringify(good)).join("\r\n")}\r\n`],
    [
      "Python's and a person's liberties",
      `[${six.map((good) => JSON.stringify(good).replace("}", ', "w": NaN, }'))},]`,
    ],
    ["JSONP", `/**/ show_12(${json});`],
    ["a guarded answer", `)]}',\n${json}`],
    ["a byte order mark", `\ufeff\n${json}`],
    ["records with HTML in them", six.map((good) => ({ ...good, body: `<ul>${cards(goods(9))}</ul>` }))],
    ["records with lists in them", six.map((good) => ({ ...good, variants: goods(9) }))],
  ])("finds the records in %s", (_, value) => {
    expect(read(value).map(({ name }) => name)).toEqual(names());
  });

  it("takes a list of one, and keeps the key that a record is filed under", () => {
    expect(read({ results: [{ ...six[0], tags: [{ word: "new" }, { word: "wood" }] }] })).toMatchObject([
      { name: "Alder Lamp", tags_word: ["new", "wood"] },
    ]);
    expect(read({ 17: { name: "A" }, 18: { name: "B" } })[1]).toEqual({ key: "18", name: "B" });
  });

  it("keeps big integers, codes and tiny numbers whole", () => {
    const text = `[{"n":9007199254740993,"zip":"01067","w":1e-7,"t":"a \\" [9007199254740993"},{"n":-9007199254740995,"zip":"80331","w":2}]`;
    expect(read(text, {}, true)).toEqual([
      { n: "9007199254740993", zip: "01067", w: 1e-7, t: 'a " [9007199254740993' },
      { n: "-9007199254740995", zip: "80331", w: 2, t: null },
    ]);
  });

  it("reads the point of a number as its decimal mark", () => {
    const weights = [14.232, 623, 33.989999999999995].map((weight) => ({ name: "Sack", weight }));
    expect(read(weights, {}, true).map(({ weight }) => weight)).toEqual([14.232, 623, 33.99]);
  });

  it("reads a Unix time as a time, and no other large number", () => {
    const [first] = read([{ created_at: 1767225600, seenAt: 1767225600000, views: 1767225600 }], {}, true);
    expect(first).toEqual({ created_at: "2026-01-01T00:00:00Z", seen_at: "2026-01-01T00:00:00Z", views: 1767225600 });
  });

  it("is mapped as its text, which no escaped end tag can nest too deeply", () => {
    const html = JSON.stringify({ html: "<div>x</div>".repeat(1200) }).replaceAll("/", "\\/");
    expect(toXtm({ html })).toContain('{"html":"&lt;div&gt;x');
  });

  it("is UTF-8 or UTF-16 whatever it is served as", () => {
    const text = '[{"name":"Bänk €"},{"name":"Stühle"}]';
    const headers = { "content-type": "text/html; charset=iso-8859-1" };
    for (const html of [
      Buffer.from(text),
      Buffer.from(`\ufeff${text}`, "utf16le"),
      Buffer.from(text.replace(" €", ""), "latin1"),
    ]) {
      expect(extract(learn({ html, headers }), { html, headers }).records[1]).toEqual({ name: "Stühle" });
    }
  });

  it("takes a path where the guess is wrong, and names the paths that there are", () => {
    const answer = page({ items: six, facets });
    expect(findCollections(answer).map(({ path }) => path)).toEqual(["items", "facets"]);
    for (const within of ["facets", "$.facets[*]", '.["facets"][]'])
      expect(read(answer.html, { within })).toHaveLength(40);
    expect(() => learn(answer, { within: "data.goods" })).toThrow(/no records at the path "data.goods".*"items"/);
  });

  it("fills a schema by keys, paths and meanings", () => {
    const answer = six.map(({ name, price, url }) => ({
      productName: name,
      cost: { net: 1, gross: price },
      link: url,
    }));
    const schema = {
      columns: [{ name: "title" }, { name: "pay", aliases: ["cost.gross"] }, { name: "url" }, { name: "brand" }],
    };
    expect(read(answer, { schema }, true)[0]).toEqual({
      title: "Alder Lamp",
      pay: 12.25,
      url: "https://shed.example/goods/500",
      brand: null,
    });
  });

  it.each([
    ["cut off", json.slice(0, -9), /damaged or cut off/],
    ["an error", { errors: [{ message: "No such shop", code: 4 }] }, /no list/],
    ["only filters", { items: [], facets }, /no clear list/],
    ["too deep", `${"[".repeat(5000)}${"]".repeat(5000)}`, /nested/],
  ])("is refused where it is %s", (_, value, message) => expect(() => learn(page(value))).toThrow(message));

  it("leaves alone a page that only begins like one", () => {
    expect(read(`{"debug":1}${framed(`<ul>${cards(six)}</ul>`)}`)).toHaveLength(6);
  });
});

describe("HTML inside JSON", () => {
  it.each([
    ["a string", { html: `<ul>${cards(six)}</ul>`, count: 6 }],
    ["a string for each record", { items: six.map((good) => cards([good])) }],
    [
      "commands",
      [
        { command: "settings", merge: true },
        { command: "insert", method: "append", data: cards(six) },
      ],
    ],
  ])("is read from %s", (_, value) => {
    expect(read(value)[0]).toMatchObject({
      title: "Alder Lamp",
      url: "https://shed.example/goods/500",
      price: "$12.25",
    });
  });

  it("may be bare rows, or be chosen by its path", () => {
    expect(Object.values(read({ rows: rows(six) })[1])).toEqual(["Birch Stool", "$49.25", "7"]);
    expect(read({ list: cards(goods(12)), more: { seen: cards(six) } }, { within: "more.seen" })).toHaveLength(6);
  });
});

describe("a feed", () => {
  it("gives each entry's title, link and date", () => {
    expect(read(rss(six), {}, true)[1]).toEqual({
      title: "Birch Stool",
      url: "https://shed.example/goods/501",
      date: "2026-01-02T09:00:00Z",
    });
  });

  it("reads CDATA, HTML's entities, bare ampersands and elements of the site's own", () => {
    const feed = `\n<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?><!-- made --><rss><channel><item>
      <title>Tar &amp; rope&nbsp;&eacute; & more</title><guid>https://shed.example/?a=1&b=2</guid><dc:creator>Ana Roe</dc:creator>
      <description><![CDATA[<style>p{}</style><img src="/a.jpg"><p>One &amp; all</p><p>Two</p>]]></description>
      <category>Sea</category><category>Land</category><job:salary>€41,000</job:salary></item></channel></rss>`;
    expect(read(feed)).toEqual([
      {
        title: "Tar & rope é & more",
        url: "https://shed.example/?a=1&b=2",
        author: "Ana Roe",
        description: "One & all Two",
        categories: ["Sea", "Land"],
        image: "https://shed.example/a.jpg",
        id: "https://shed.example/?a=1&b=2",
        job_salary: "€41,000",
      },
    ]);
  });

  it("reads Atom", () => {
    const feed = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://log.example/a/"><entry><id>urn:1</id>
      <title type="xhtml"><div>A <b>bold</b> step</div></title><link rel="edit" href="edit"/><link href="one"/>
      <updated>2026-02-03T04:05:06Z</updated><author><name>Bo Lind</name><email>b@log.example</email></author></entry></feed>`;
    expect(read(feed)).toEqual([
      {
        title: "A bold step",
        url: "https://log.example/a/one",
        date: "2026-02-03T04:05:06Z",
        author: "Bo Lind",
        id: "urn:1",
      },
    ]);
  });

  it("reads RSS 1.0 in the encoding that it declares", () => {
    const feed = `<?xml version="1.0" encoding="ISO-8859-15"?><rdf:RDF xmlns="http://purl.org/rss/1.0/"><channel><title>N</title></channel>
      <item rdf:about="https://n.example/1"><title>Bänk für 5 \xa4</title><dc:date>2026-02-03</dc:date></item></rdf:RDF>`;
    const html = Buffer.from(feed, "latin1");
    expect(extract(learn({ html }), { html }).records).toEqual([
      { title: "Bänk für 5 €", url: "https://n.example/1", date: "2026-02-03" },
    ]);
  });

  it("is empty with no entries, and refused when cut off", () => {
    expect(verify(learn(page(rss(six))), page(rss([]))).status).toBe("empty");
    expect(() => learn(page(rss(six).slice(0, -200)))).toThrow(/damaged or cut off/);
  });
});

describe("drift in an answer", () => {
  const wrapper = learn(page({ items: goods(12) }));
  const renamed = (list, changes) =>
    list.map((good) => Object.fromEntries(Object.entries(good).map(([key, value]) => [changes[key] ?? key, value])));

  it.each([
    ["unchanged", { items: goods(12, 12) }],
    ["unchanged", { items: goods(1, 40), took: 3 }],
    ["cosmetic", { items: goods(12).map((good) => ({ ...good, shade: "red" })) }],
    ["empty", { items: [] }],
    ["empty", { items: null }],
    ["empty", { totalItems: 0 }],
    ["blocked", { error: { message: "Slow down" } }],
    ["blocked", { items: [], success: false, message: "Slow down" }],
    ["blocked", { message: "Forbidden" }],
    ["blocked", framed("<p>Back soon.</p>")],
    ["drifted", { goods: goods(12) }],
  ])("is %s for %j", (status, value) => expect(verify(wrapper, page(value)).status).toBe(status));

  it.each(
    [0, 30].flatMap((first) => [
      [{ name: "label" }, first],
      [{ price: "cost" }, first],
      [{ stock: "onHand" }, first],
      [{ url: "href", id: "ref" }, first],
    ]),
  )("repairs the renaming %j, from record %i", (changes, first) => {
    const after = page({ items: renamed(goods(12, first), changes) });
    expect(verify(wrapper, after).status).toBe("drifted");
    const repaired = repair(wrapper, after);
    expect(repaired).toMatchObject({ confident: true, lost: [], added: [] });
    expect(extract(repaired.wrapper, after)).toEqual(extract(wrapper, page({ items: goods(12, first) })));
  });

  it("goes by the keys where only the values are surprising, and keeps a column for a key that was null", () => {
    const release = (good, n) => ({
      ...good,
      version: n < 12 ? `${n % 4}` : "1.2 beta",
      closed: n < 12 ? null : "yes",
    });
    const known = learn(page(goods(12).map(release)));
    const later = goods(24).map(release).slice(12);
    expect(verifyAndExtract(known, page(later))).toMatchObject({
      verdict: { status: "unchanged" },
      extraction: { records: { 0: { version: "1.2 beta", closed: "yes" } } },
    });
    const after = page(renamed(later, { stock: "left" }));
    expect(extract(repair(known, after).wrapper, after)).toEqual(extract(known, page(later)));
  });

  it("holds back prices that have turned into something else under their key", () => {
    const after = page({ items: goods(12, 12).map((good) => ({ ...good, price: `tier ${"ABC"[good.id % 3]}` })) });
    expect([verify(wrapper, after).status, repair(wrapper, after).confident]).toEqual(["drifted", false]);
  });

  it("follows a list that has moved", () => {
    const after = page({ data: { edges: goods(12, 5).map((node) => ({ node })) } });
    const repaired = repair(wrapper, after);
    expect(repaired.confident).toBe(true);
    expect(extract(repaired.wrapper, after)).toEqual(extract(wrapper, page({ items: goods(12, 5) })));
  });
});

describe("the answer to a page's Load more", () => {
  const shop = learn(page(framed(`<div class="main"><ul class="goods">${cards(goods(12))}</ul></div>`)));
  const table = learn(page(framed(`<table id="t"><tr><th>Name<th>Price<th>Stock</tr>${rows(goods(12))}</table>`)));

  it.each([12, 1])("is read by that page's wrapper, with %i records and nothing around them", (count) => {
    for (const [wrapper, html] of [
      [shop, cards(goods(count, 12))],
      [table, rows(goods(count, 12))],
    ] as const) {
      const stream = `<turbo-stream action="append"><template>${html}</template></turbo-stream>`;
      for (const answer of [html, stream, { html, more: true }]) {
        const { verdict, extraction } = verifyAndExtract(wrapper, page(answer));
        expect([verdict.status, extraction.records.length]).toEqual(["cosmetic", count]);
      }
    }
    expect(verify(shop, page({ html: "", more: false })).status).toBe("empty");
  });

  it("gives the page's columns from records in JSON, without amounts in cents", () => {
    const answer = parsePage(page(goods(9, 12).map((good) => ({ ...good, price: good.price * 100 }))));
    const { wrapper, lost } = adaptToAnswer(shop, answer);
    expect(lost).toEqual(["image", "price"]);
    expect(extract(wrapper, answer).records[0]).toEqual({
      image: null,
      title: "Oak Clock",
      url: "https://shed.example/goods/512",
      price: null,
    });
    expect(
      adaptToAnswer(
        shop,
        parsePage(
          page([
            { n: 1, on: true },
            { n: 2, on: false },
          ]),
        ),
      ),
    ).toBeUndefined();
  });
});
