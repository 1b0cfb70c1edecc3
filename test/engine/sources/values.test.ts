// Values in data that could be misread as other, plausible ones.
import { expect, it } from "vitest";
import { extract, learn } from "../../../lib/index.ts";

const FUELS = ["Super Benzin", "Diesel Plus", "Auto Gas", "Heiz Oel", "Ad Blue"];
const page = (html: string) => ({ html, url: "https://fuel.example/p/1" });
const first = (html: string, options = {}) =>
  extract(learn(page(html), options), page(html), { typed: true }).records[0];
const linked = (data: object, body = "") =>
  `<html lang="de"><title>Super Benzin</title><script type="application/ld+json">${JSON.stringify(data)}</script>${body}`;
const fuel = (name: string, n = 0) => ({
  "@type": "Product",
  name,
  url: `/p/${n}`,
  offers: { price: [1.799, 2.799][n % 2], priceCurrency: "EUR" },
  aggregateRating: { ratingValue: 4.125 - n / 4 },
});

it("reads the point of a number in a German list's JSON-LD as a decimal mark", () => {
  expect(first(linked(FUELS.map(fuel)))).toMatchObject({ price: 1.799, aggregate_rating_value: 4.125 });
});

it("does so for an item, and still reads a later page's shown price as German", () => {
  const stated = linked(fuel("Super Benzin"), "<h1>Super Benzin</h1>");
  expect(first(stated, { item: true })).toMatchObject({ price: { amount: 1.799 }, rating_value: 4.125 });
  const shown = page(
    '<html lang="de"><title>Tank</title><h1>Tank</h1><p class="price">1.299 €</p><button>In den Warenkorb</button>',
  );
  expect(extract(learn(page(stated), { item: true }), shown, { typed: true }).records[0].price.amount).toBe(1299);
});

it.each([
  ["title", "Why <script> tags block rendering", "Why <script> tags block rendering"],
  ["body", "<b>Tall</b> mast<script>track(", "Tall mast"],
  ["unit", "/kg", "/kg"],
  ["uptime_ms", 1728000000, 1728000000],
  ["candidate", 1234567890, 1234567890],
])("leaves an answer's %s what it is", (key, value, read) => {
  expect(first(JSON.stringify(FUELS.map((name) => ({ name, [key]: value }))))[key]).toBe(read);
});

it("keeps both of two columns with one heading", () => {
  const answer = { columns: ["name", "value", "value"], rows: FUELS.map((name, n) => [name, n + 1, n + 7]) };
  expect(first(JSON.stringify(answer))).toEqual({ name: FUELS[0], value: 1, value_2: 7 });
});

it("keeps every digit of a negative 64-bit id in a script", () => {
  const items = FUELS.map((name, n) => `{ name: "${name}", url: "/p/${n}", stock: ${n}, id: -123456789012345678${n} }`);
  expect(first(`<script>window.state = { items: [${items}] }</script>`).id).toBe("-1234567890123456780");
});
