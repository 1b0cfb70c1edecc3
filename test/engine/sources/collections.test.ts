import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Page } from "../../../lib/engine/dom/page.ts";
import {
  findEmbeddedCollections,
  isEmbeddedLocator,
  readEmbedded,
} from "../../../lib/engine/sources/embedded/index.ts";
import { readLiteral } from "../../../lib/engine/sources/embedded/literal.ts";

const page = (html: string): Page => ({ html: `${html}<div id="app"></div>`, url: "https://example.org/shop" });
const script = (attributes: string, data: unknown): string => `<script ${attributes}>${JSON.stringify(data)}</script>`;
const products = (count: number, from = 0): object[] =>
  Array.from({ length: count }, (_, n) => ({
    name: `Blue kettle ${from + n}`,
    url: `/p/${from + n}`,
    offers: { price: 10 + from + n },
    tags: ["home", `range ${n}`],
  }));

function rows(html: string): Record<string, unknown>[] {
  const [best] = findEmbeddedCollections(page(html));
  return (best?.records ?? []).map((record) =>
    Object.fromEntries((best?.fields ?? []).map(({ key, name }) => [name, record[key]])),
  );
}

const FIRST = { title: "Blue kettle 0", url: "https://example.org/p/0", price: "10", tags: ["home", "range 0"] };
const LD = 'type="application/ld+json"';

describe("findEmbeddedCollections", () => {
  const crumbs = {
    "@type": "BreadcrumbList",
    itemListElement: [{ item: { name: "Home" } }, { item: { name: "Shop" } }],
  };
  const menu = Array.from({ length: 12 }, (_, n) => ({ label: `Menu entry ${n}`, href: `/m/${n}` }));
  const cache = Object.fromEntries(products(6).map((item, n) => [`Product:${n}`, { __typename: "Product", ...item }]));

  it.each([
    [
      "an ItemList beside breadcrumbs",
      script(LD, [crumbs, { "@type": "ItemList", itemListElement: products(6).map((item) => ({ item })) }]),
    ],
    [
      "one script for each thing",
      products(6)
        .map((item) => script(LD, { "@type": "Product", ...item }))
        .join(""),
    ],
    [
      "a @graph",
      script(LD, {
        "@graph": [
          { "@type": "WebSite", name: "Shop" },
          ...products(6).map((item) => ({ "@type": "Product", ...item })),
        ],
      }),
    ],
    [
      "__NEXT_DATA__, past its menu",
      script('id="__NEXT_DATA__" type="application/json"', { props: { menu, results: products(6) } }),
    ],
    [
      "an assignment",
      `<script>var a = 1; window.__STATE__ = ${JSON.stringify({ list: products(6) })}; start();</script>`,
    ],
    ["JSON.parse", `<script>window["s"] = JSON.parse(${JSON.stringify(JSON.stringify(products(6)))})</script>`],
    ["a cache keyed by id", `<script>window.__APOLLO_STATE__=${JSON.stringify(cache)}</script>`],
    ["an attribute", `<div data-page='${JSON.stringify({ props: { items: products(6) } })}'></div>`],
  ])("reads %s", (_, html) => {
    expect(rows(html)).toHaveLength(6);
    expect(rows(html)[0]).toEqual(FIRST);
  });

  it("has little confidence in a menu", () => {
    expect(findEmbeddedCollections(page(script('type="application/json"', { menu })))[0]?.confidence).toBeLessThan(0.5);
  });

  it("gives markup and entities as text, and long ids exactly", () => {
    const item = (n: number): string => `{"id":900719925474099${n}1,"text":"<b>Salt<\\/b> &amp; pepper ${n}"}`;
    expect(rows(`<script type="application/json">[${item(3)},${item(4)}]</script>`)[0]).toEqual({
      id: "90071992547409931",
      text: "Salt & pepper 3",
    });
  });

  it("passes over broken and bottomless data", () => {
    expect(rows(`<script ${LD}>{"a": [</script><script>x = ${"[".repeat(100_000)}</script>`)).toEqual([]);
    expect(rows(`<script type="application/json">${'{"a":'.repeat(5000)}1${"}".repeat(5000)}</script>`)).toEqual([]);
  });
});

it("reads another page by a stored locator, even with one record or none", () => {
  const html = (items: object[]): Page =>
    page(script('id="data" type="application/json"', { search: { hits: items } }));
  const [found] = findEmbeddedCollections(html(products(5)));
  const locator: unknown = JSON.parse(JSON.stringify(found?.locator));
  if (!found || !isEmbeddedLocator(locator)) throw new Error("No locator");
  expect(readEmbedded(html(products(1, 40)), locator, found.fields).map(Object.fromEntries)).toMatchObject([
    { name: { value: "Blue kettle 40" }, "offers.price": { value: "50", isNumber: true } },
  ]);
  expect(readEmbedded(page("<p>Gone</p>"), locator, found.fields)).toEqual([]);
});

describe("readLiteral", () => {
  it("reads JavaScript's spellings", () => {
    const source = "{a: 'it\\'s \\u00e9', /* note */ b: !0, c: undefined, // more\n d: [1, .5,],}";
    expect(readLiteral(source, 0).value).toEqual({ a: "it's é", b: true, c: null, d: [1, 0.5] });
  });

  it("gives up at code", () => {
    expect(readLiteral("{a: run()}", 0).value).toBeUndefined();
    expect(readLiteral("{a: 1 + 1}", 0).value).toBeUndefined();
  });

  it("ends where the JSON does, whatever its strings hold", () => {
    const json = '{"a":"}\\"=[","id":12345678901234567890}';
    expect(readLiteral(`x = ${json}; y = [1]`, 4)).toEqual({
      value: { a: '}"=[', id: "12345678901234567890" },
      end: 4 + json.length,
    });
    expect(readLiteral('["]"]; y = [1]', 0)).toEqual({ value: ["]"], end: 5 });
    expect(readLiteral("[1, 2].map(run)", 0).value).toBeUndefined();
  });

  it("agrees with JSON.parse", () => {
    const data = fc.dictionary(fc.string(), fc.array(fc.oneof(fc.string(), fc.integer(), fc.boolean())));
    const agrees = (value: unknown): void => {
      const json = JSON.stringify(value);
      expect(JSON.stringify(readLiteral(json, 0).value)).toBe(json);
    };
    fc.assert(fc.property(data, agrees), { seed: 1 });
  });
});
