import { describe, expect, it } from "vitest";
import { HOMES, JOBS, listOf, shopOf, tableOf } from "./boards.ts";

describe.each([
  ["job", JOBS],
  ["property", HOMES],
] as const)("a %s list whose classes say nothing", (schema, lists) => {
  it.each(Object.entries(lists))("fills the ready-made schema: %s", (_, [page, first]) => {
    expect(tableOf(page, schema).records[0]).toMatchObject({
      ...first,
      url: "https://lists.example/x/0",
      description: null,
    });
  });

  it.each(Object.entries(lists))("gives the same names unasked: %s", (_, [page, first]) => {
    expect(tableOf(page).records[0]).toMatchObject(first);
  });
});

describe("the price to pay and the former price", () => {
  it.each<[string, Parameters<typeof shopOf>[0]]>([
    ["struck by a tag", (now, was) => (was ? `<del>${was}</del> <ins>${now}</ins>` : `<span>${now}</span>`)],
    [
      "struck by a style",
      (now, was) => `<b>${now}</b>${was ? `<span style="text-decoration:line-through">${was}</span>` : ""}`,
    ],
    ["only dearer", (now, was) => `${was ? `<p class="a7">${was}</p>` : ""}<p class="b8">${now}</p>`],
    ["after a word", (now, was) => `<p class="b8">${now}</p>${was ? `<p class="a7">Was ${was}</p>` : ""}`],
    [
      "in markup of their own",
      (now, was) => (was ? `<p class="a7">${was}</p><h5 class="c9">${now}</h5>` : `<b class="b8">${now}</b>`),
    ],
    [
      "where the usual place holds the former",
      (now, was) => `<p class="price">${was ?? now}</p>${was ? `<h5 class="c9">${now}</h5>` : ""}`,
    ],
    ["beside a saving", (now, was) => `<p class="b8">${now}</p>${was ? `<s>${was}</s><em>Save $10.00</em>` : ""}`],
  ])("are told apart: %s", (_, prices) => {
    for (const schema of [undefined, "product"] as const) {
      const [sale, plain] = tableOf(shopOf(prices), schema).records;
      expect(sale).toMatchObject({
        price: "$20.00",
        old_price: expect.stringContaining("$30.00"),
        reviews: expect.stringContaining("11"),
      });
      expect(plain).toMatchObject({ price: "$23.00", old_price: null, rating: "4.1" });
    }
  });
});

describe("a column that the page lacks", () => {
  const shop = shopOf((now) => now);

  it.each([
    "salary",
    "old_price",
    "date",
    "company",
    "location",
    "author",
    "sku",
    "isbn",
    "description",
    "area",
    "colour",
    "closing_date",
    "pdf_url",
  ])("stays empty in a shop: %s", (name) => {
    expect(tableOf(shop, ["title", name]).missing).toEqual([name]);
  });

  it("is not filled with a rent, a salary or an address", () => {
    expect(tableOf(HOMES["German, on one line"][0], ["title", "salary", "bathrooms"]).missing).toEqual([
      "salary",
      "bathrooms",
    ]);
    expect(tableOf(JOBS.German[0], ["title", "price", "brand", "author"]).missing).toEqual([
      "price",
      "brand",
      "author",
    ]);
  });
});

describe("a user's own names", () => {
  const permits = listOf(
    "Permits",
    (p, n) =>
      `<h3><a href="/x/${n}">${p("Garden wall;Loft window;Shop front;Car port;Roof terrace")}</a></h3><p><b>Case No.:</b> B-${400 + n}</p>
     <p><b>Ward:</b> ${p("North;Harbour;Old Town")}</p><p class="frontage">${4 + n} m</p><p>${n + 2} objections</p>
     <p><b>Closing date:</b> 2026-05-${10 + n}</p><p><b>Date:</b> 2026-03-${10 + n}</p><p><a href="/files/${n}.pdf">Plans</a></p>`,
  );

  it.each([
    ["a label, however it is abbreviated", { name: "case_number" }, "B-400"],
    ["an alias", { name: "quarter_of_town", aliases: ["ward"] }, "North"],
    ["a class", { name: "frontage" }, "4 m"],
    ["a unit", { name: "objections" }, "2 objections"],
    ["an example", { name: "ref", example: "B-403" }, "B-400"],
    ["a label that qualifies a well-known word", { name: "Closing Date" }, "2026-05-10"],
    ["the plainer of two labels", { name: "date" }, "2026-03-10"],
    ["a well-known column in another language", { name: "Titel" }, "Garden wall"],
    ["the kind of file that a link leads to", { name: "pdf_url" }, "https://lists.example/files/0.pdf"],
  ])("are found by %s", (_, rule, value) => {
    expect(tableOf(permits, { columns: [rule] }).records[0]).toEqual({ [rule.name]: value });
  });
});

describe("the page's own data", () => {
  const [towns, firms] = ["Soria;Lugo;Teruel;Zamora", "Verdeal;Orsel;Batiloire"];
  const cards = (p, n) =>
    `<h3><a href="/x/${n}">Opening number ${n + 1}</a></h3><p>${p(towns)}</p><div>${p(firms)}</div>`;
  const postings = [0, 1, 2, 3].map((n) => ({
    hiringOrganization: { "@type": "Organization", name: firms.split(";")[n % 3] },
    jobLocation: { address: { addressLocality: towns.split(";")[n] } },
  }));

  it.each([
    ["JSON-LD", `<script type="application/ld+json">${JSON.stringify(postings, null, 1)}</script>`],
    ["state in a string", `<script>push(${JSON.stringify(JSON.stringify(postings))})</script>`],
  ])("names what the markup does not: %s", (_, script) => {
    expect(tableOf(listOf("Openings", cards, script)).records[0]).toMatchObject({
      location: "Soria",
      company: "Verdeal",
    });
  });
});

it("joins a date that is set in pieces", () => {
  const page = listOf(
    "What's on",
    (p, n) => `<div><b>${p("May;June")}</b><p>${n + 3}</p></div><h3><a href="/x/${n}">Concert number ${n}</a></h3>`,
  );
  expect(tableOf(page, "event").records[1]).toMatchObject({ date: "June 4" });
});
