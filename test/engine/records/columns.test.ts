import { describe, expect, it } from "vitest";
import type { Row } from "../../../lib/engine/records/index.ts";
import { each, recordsOf, SITE, type Thing, things } from "./pages.ts";

/** Twelve cards, each with a linked title and the given markup. */
function cards(render: (thing: Thing) => string): Row[] {
  const card = (t: Thing): string => `<li class="card"><h3><a href="/p/${t.n}">${t.name}</a></h3>${render(t)}</li>`;
  return recordsOf(`<ul>${each(12, card)}</ul>`);
}

/** The columns after `title` and `url`. */
function namesOf(render: (thing: Thing) => string): string[] {
  return Object.keys(cards(render)[0] ?? {}).slice(2);
}

const price = (t: Thing): string => `<div class="price">${t.price}</div>`;

describe("columns that are no data", () => {
  it.each<[string, (thing: Thing) => string]>([
    ["a call to action in plain markup", () => '<div class="x">Compare</div><p>Anbieter kontaktieren</p>'],
    ["a button's link", (t) => `<div><a href="/form?item=${t.n}">Apply now</a></div>`],
    ["a link into the record's own page", (t) => `<div><a href="/p/${t.n}/watch">Keep an eye on it</a></div>`],
    [
      "a topic's pager",
      (t) => (t.n % 3 ? "" : `<div class="pager"><a href="/t/${t.n}/1">1</a> <a href="/t/${t.n}/2">2</a></div>`),
    ],
    [
      "a form in every record",
      () =>
        `<div>${[6, 12, 24, 36, 48].map((n) => `<label class="over-${"x".repeat(n / 6)}">${n} months</label>`).join("")}</div>`,
    ],
    [
      "a widget in one record",
      (t) => (t.n === 4 ? "<div><h5>Listen</h5><p>Side one</p><pre>3:10</pre><address>Studio B</address></div>" : ""),
    ],
  ])("drops %s", (_, render) => {
    expect(namesOf((t) => price(t) + render(t))).toEqual(["price"]);
  });

  it("keeps a badge and an old price that one record has", () => {
    const records = cards((t) => (t.n === 4 ? '<p class="badge">Sale</p><del>$99.00</del>' : "") + price(t));
    expect(records[4]).toMatchObject({ badge: "Sale", old_price: "$99.00" });
  });

  it("keeps a link to a record's file", () => {
    const [first] = cards((t) => `${price(t)}<div><a href="/p/${t.n}/manual.pdf">Manual</a></div>`);
    expect(first?.manual_url).toBe(`${SITE}/p/0/manual.pdf`);
  });

  it("keeps a button's link where it is the only one", () => {
    const row = (t: Thing): string => `<li><h3>${t.name}</h3>${price(t)}<a href="/form/${t.n}">Apply now</a></li>`;
    expect(recordsOf(`<ul>${each(12, row)}</ul>`)[0]?.url).toBe(`${SITE}/form/0`);
  });

  it("keeps advice under a header that reads like a button", () => {
    const rows = each(8, (t) => `<tr><td>${t.maker}<td>${t.price}<td>Buy`);
    expect(recordsOf(`<table><tr><th>Share<th>Target<th>Advice${rows}</table>`)[0]?.advice).toBe("Buy");
  });

  it("cuts a dash from the end of a value", () => {
    expect(cards((t) => `<div class="price">${t.price} –</div>`)[0]?.price).toBe("$11.10");
  });

  it("does not take the colons of a qualified name for a label", () => {
    const uses = (t: Thing): string[] => [`Net::${t.maker}`, `File::${t.name}`, `Net::${t.name}`];
    const records = cards((t) => `<ul class="tags"><li>${uses(t).join("<li>")}</ul>`);
    expect(records.map(({ tags }) => tags)).toEqual(things(12).map(uses));
  });
});

it("keeps all that the dates of one event have in common", () => {
  const common = ["Harbour Park", "Bring a hat", "All ages", "No booking needed"];
  const parts = common.map((text, n) => `<p class="part-${"abcd"[n]}">${text}</p>`).join("");
  const event = (t: Thing): string =>
    `<div class="event"><time>${t.date}</time><h3><a href="/e/${t.n}">Morning walk by the sea</a></h3>${parts}</div>`;
  const [first = {}] = recordsOf(each(6, event));
  expect(Object.values(first)).toEqual(expect.arrayContaining(["Morning walk by the sea", ...common]));
});
