import { describe, expect, it } from "vitest";
import { parsePage } from "../../../lib/engine/dom/index.ts";
import { editWrapper, extract, learn, locate, readWrapper, toSelectors } from "../../../lib/engine/records/index.ts";
import { framed, GONE_PAGE, LAMPS, lampPage, storyOf, urlOf } from "../../support/lamp-shop.ts";

const pages = LAMPS.map((lamp) => ({ html: lampPage(lamp), url: urlOf(lamp) }));
const samples = pages.slice(0, 3);
const learnItems = (given, schema?) => JSON.parse(JSON.stringify(learn(given, { item: true, schema })));
const alone = (html: string, schema: unknown = "product", options = {}) =>
  extract(learnItems({ html }, schema), { html }, options).records[0];
const linked = (data: object) =>
  `<script type="application/ld+json">${JSON.stringify({ "@type": "Product", name: "Tin Mug", ...data })}</script>`;
const mug = (body: string) => framed("Tin Mug", `<div><h1>Tin Mug</h1>${body}</div>`);

describe("from several pages", () => {
  const wrapper = learnItems(samples);

  it("gives what varies and every specification, and no menu, related item, review or token", () => {
    const [lamp] = LAMPS;
    expect(extract(wrapper, pages[0])).toEqual({
      columns: expect.any(Array),
      records: [
        {
          title: lamp.name,
          url: urlOf(lamp),
          price: "$129.00",
          sku: "004120",
          availability: "In stock",
          image: "https://lamps.example/i/004120-front.jpg",
          images: ["https://lamps.example/i/004120-front.jpg", "https://lamps.example/i/004120-side.jpg"],
          description: storyOf(lamp).join(" "),
          brand: "Ashgrove",
          height: "160 cm",
          material: "Oak",
          battery: null,
          weight: "4.2 kg",
        },
      ],
    });
  });

  it("reads rows by their labels, in any order, and leaves a missing one empty", () => {
    expect(extract(wrapper, pages[3]).records).toMatchObject([{ height: null, material: "Paper", weight: "0.8 kg" }]);
  });

  it("takes the sale price where the old one stands in the usual place", () => {
    const [record] = extract(learnItems(samples, "product"), pages[3], { typed: true }).records;
    expect(record).toMatchObject({
      price: { amount: 45 },
      old_price: { amount: 59 },
      sku: "006001",
      availability: "InStock",
    });
  });

  it("does not give a missing value its neighbour's", () => {
    const talk = (n, room = `<span class="room">Hall ${n}</span>`) => ({
      html: framed(`Talk ${n}`, `<h1>Talk ${n}</h1><div>${room}<span class="speaker">Guest ${"ABCD"[n]}</span></div>`),
    });
    const { records } = extract(
      learnItems(
        [0, 1, 2].map((n) => talk(n)),
        ["room", "speaker"],
      ),
      talk(3, ""),
    );
    expect(records).toEqual([{ room: null, speaker: "Guest D" }]);
  });

  it("cuts the template's words from values, but not words that names share", () => {
    const post = (name, day) => ({
      html: framed(name, `<h1>${name} Lamp</h1><p class="when">Posted ${day} May 2026</p>`),
    });
    const learned = learnItems([post("Red", 3), post("Tall", 14), post("Old", 21)], ["title", "date"]);
    expect(extract(learned, post("New", 9)).records).toEqual([{ title: "New Lamp", date: "9 May 2026" }]);
  });

  it("passes over a repeated page and one whose item is gone", () => {
    expect(learnItems([...samples, samples[0], { html: GONE_PAGE }]).records).toEqual(wrapper.records);
  });

  it("locates cells, exports selectors and takes edits", () => {
    const page = parsePage(pages[4]);
    const [{ cells }] = locate(wrapper, page);
    expect([cells.title, cells.weight].map(([index]) => page.document.elements[index].tag)).toEqual(["h1", "td"]);
    expect(toSelectors(wrapper).columns).toContainEqual({ name: "brand", selector: "p.brand" });
    const edited = editWrapper(
      learnItems(samples, ["title"]),
      { add: [{ name: "weight" }], rename: { title: "lamp" } },
      page,
    );
    expect(extract(edited, page).records).toEqual([{ lamp: "Harbour Sconce", weight: "1.1 kg" }]);
  });
});

describe("with a schema", () => {
  it("names what the page lacks, and fills it on a page that has the label", () => {
    const wrapper = learnItems(samples, ["title", "voltage", "salary"]);
    expect(extract(wrapper, pages[0]).missing).toEqual(["voltage", "salary"]);
    expect(extract(wrapper, pages[4]).records).toEqual([{ title: "Harbour Sconce", voltage: "230 V", salary: null }]);
  });

  it("follows rules and conditions", () => {
    const columns = [
      { name: "wood", example: "Oak" },
      { name: "kilos", aliases: ["weight"], pattern: "[\\d.]+" },
      { name: "token", css: "input", attribute: "value" },
    ];
    const wrapper = learnItems(samples, { columns, where: "price < 100" });
    expect(extract(wrapper, pages[4], { typed: true }).records).toEqual([
      { wood: "Brass", kilos: 1.1, token: "token-006550" },
    ]);
    expect(extract(wrapper, pages[0]).records).toEqual([]);
  });
});

describe("from one page", () => {
  const offer = linked({
    sku: 7001,
    brand: { name: "Kettleby" },
    offers: { price: 12, priceCurrency: "EUR", availability: "https://schema.org/InStock" },
  });

  it("fills in from JSON-LD what the page does not show", () => {
    expect(alone(mug(offer), "product", { typed: true })).toMatchObject({
      price: { amount: 12, currency: "EUR" },
      sku: "7001",
      brand: "Kettleby",
      availability: "InStock",
    });
  });

  it.each([
    ["another price", "<p>€9.50</p>", { price: "€9.50" }],
    ["the stated price struck out", "<p><s>€12.00</s> <b>€9.50</b></p>", { price: "€9.50", old_price: "€12.00" }],
    ["no stock", "<p>€12.00</p><p>Sold out</p><button disabled>Add to cart</button>", { availability: "Sold out" }],
  ])("believes a page that shows %s", (_, shown, expected) => {
    expect(alone(mug(offer + shown))).toMatchObject(expected);
  });

  it("takes no shipping fee or related item for a price", () => {
    const cards = [1, 2, 3].map((n) => `<li><a href="/${n}">Cup ${n}</a> <b class="price">$${n}.00</b></li>`);
    expect(alone(mug(`<p>Free shipping over <b>$50.00</b></p><ul>${cards.join("")}</ul>`)).price).toBeNull();
  });

  it("reads embedded state, and a JSON answer", () => {
    const product = { title: "Tin Mug", sku: "TM-204", price: 12.5 };
    const shell = `<title>Tin Mug</title><div id="app"></div><script>window.DATA = ${JSON.stringify({ product })}</script>`;
    for (const html of [shell, JSON.stringify({ product })])
      expect(alone(html)).toMatchObject({ title: "Tin Mug", sku: "TM-204", price: "12.5" });
  });

  it("gives a description with its folded part", () => {
    const [start, rest] = [
      "A mug of pressed tin for the camp fire, with a rolled rim and a wide handle.",
      "It holds half a litre, stacks with its fellows, and may go in the dishwasher.",
    ];
    expect(
      alone(mug(`<div class="description">${start} <span hidden>${rest}</span> <a href="#">Read more</a></div>`))
        .description,
    ).toBe(`${start} ${rest}`);
  });

  it.each([
    ["<dl><dt>Glaze</dt><dd>Matt</dd></dl>"],
    ["<p><b>Glaze:</b> Matt <a href='/g'>Learn more</a><br>Rim: Rolled</p>"],
    ["<table><tr><th>Rim</th><th>Glaze</th></tr><tr><td>Rolled</td><td>Matt</td></tr></table>"],
    ["<div><span class='spec-label'>Glaze</span><span>Matt</span></div>"],
  ])("finds the labelled value in %s", (markup) => {
    expect(alone(mug(markup), ["glaze"])).toEqual({ glaze: "Matt" });
  });
});

it("refuses what has no item, a choice of list, and a place for no field", () => {
  expect(() => learnItems({ html: framed("Page not found", "<h1>Page not found</h1>") })).toThrow(/shows no item/);
  expect(() => learn(samples, { item: true, want: "Oak" })).toThrow(/no list to choose/);
  const wrapper = learnItems(samples);
  wrapper.records.places.f99 = { at: ["label x"] };
  expect(() => readWrapper(wrapper)).toThrow(/records.places/);
});
