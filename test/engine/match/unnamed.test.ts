import { describe, expect, it } from "vitest";
import type { Row } from "../../../lib/engine/records/index.ts";
import { each, recordsOf, type Thing } from "../records/pages.ts";

const TOWNS = ["Leeds", "Otley", "Bristol", "Frome", "Glasgow", "Ayr"];
const PEOPLE = ["Sarah Quill", "Ngozi Okafor", "Tom van Dijk", "Elena Rossi", "Yuto Mori", "David Kim"];
const HALLS = ["Town Hall", "Royal Theatre", "Corn Exchange", "Central Library", "The Granary", "Arts Centre"];

const of = (list: string[], t: Thing): string => list[t.n % list.length] ?? "";
const title = (t: Thing): string => `<h3><a href="/p/${t.n}">${t.name}</a></h3>`;
const picture = (t: Thing): string => `<img src="/i/${t.n}.jpg">`;
const date = (t: Thing): string => `<div class="xd">March ${t.n + 1}, 2026</div>`;
const plain = (text: string): string => `<div class="xa">${text}</div>`;

function firstOf(render: (thing: Thing) => string): Row | undefined {
  return recordsOf(`<ul>${each(12, (t) => `<li class="xx">${render(t)}</li>`)}</ul>`)[0];
}

describe("a field that no class or label names", () => {
  it.each<[string, (thing: Thing) => string, Row]>([
    ["towns, of which some are known", (t) => title(t) + plain(of(TOWNS, t)), { location: "Leeds" }],
    ["a street and its number", (t) => title(t) + plain(`Molenweg ${t.n + 1}`), { location: "Molenweg 1" }],
    ["halls beside dates", (t) => title(t) + date(t) + plain(of(HALLS, t)), { location: "Town Hall" }],
    ["people", (t) => title(t) + plain(of(PEOPLE, t)) + date(t), { author: "Sarah Quill" }],
    [
      "a byline",
      (t) => title(t) + plain(`Posted on March ${t.n + 1}, 2026 by ${of(PEOPLE, t)} in Local News`),
      { date: "Posted on March 1, 2026 by Sarah Quill in Local News", author: "Sarah Quill" },
    ],
    ["a month and year", (t) => title(t) + plain(`May ${2010 + t.n}`), { date: "May 2010" }],
    [
      "a name before a product's, which its address repeats",
      (t) =>
        `${picture(t)}${plain(t.maker)}<h3><a href="/product/${t.maker}-${t.n}">${t.name}</a></h3><b>${t.price}</b>`,
      { brand: "Aldous", title: "Copper kettle" },
    ],
    ["whole crowns", (t) => title(t) + plain(`1 ${295 + t.n}:-`), { price: "1 295:-" }],
    ["cents without a sign", (t) => picture(t) + title(t) + plain(`${20 + t.n},95`), { price: "20,95" }],
    [
      "a price with its terms",
      (t) => title(t) + plain(`ab ${20 + t.n},00 € zzgl. Versand`),
      { price: "ab 20,00 € zzgl. Versand" },
    ],
    [
      "a brief summary",
      (t) => title(t) + plain(`Made by hand in the ${t.name} shed`),
      { description: "Made by hand in the Copper kettle shed" },
    ],
    [
      "a day and its hours",
      (t) => title(t) + plain(`Friday ${t.n + 1} May 2026 at 10:00am to Sunday ${t.n + 3} May 2026 at 4:00pm`),
      { date: expect.stringMatching(/^Friday 1 May/) },
    ],
    ["a score beside a picture", (t) => picture(t) + title(t) + plain(`8.${t.n % 10}`), { rating: "8.0" }],
    ["prices among free things", (t) => title(t) + plain(t.n % 3 ? "Free" : t.price), { price: "$11.10" }],
    ["a grade after a star", (t) => title(t) + plain(`★ 4.${t.n % 10}`), { rating: "★ 4.0" }],
    ["a telephone number", (t) => title(t) + plain(`(555) 010-22${10 + t.n}`), { phone: "(555) 010-2210" }],
  ])("is known by %s", (_, render, row) => {
    expect(firstOf(render)).toMatchObject(row);
  });

  it("is a post's author, and no title, where it links to a profile", () => {
    const row = firstOf((t) => `<a href="/u/oak${t.n}">oak${t.n}</a>${date(t)}<p>${t.about}</p>`);
    expect(row).toMatchObject({ author: "oak0" });
    expect(row).not.toHaveProperty("title");
  });

  it("stays the title in a list of people", () => {
    const row = firstOf((t) => `${picture(t)}<h3><a href="/people/${t.n}">${of(PEOPLE, t)}</a></h3>${plain(t.maker)}`);
    expect(row).toMatchObject({ title: "Sarah Quill" });
  });
});

describe("among jobs", () => {
  const ROLES = ["Payroll Clerk", "Head Chef", "Site Manager", "Care Worker", "Data Analyst", "Night Porter"];
  const role = (t: Thing): string => `<a href="/jobs/${t.n}">${of(ROLES, t)}</a>`;

  it("the first name that nothing explains is the company", () => {
    const row = firstOf((t) => `<h3>${role(t)}</h3><p>${of(TOWNS, t)}</p>${date(t)}${plain(t.maker)}`);
    expect(row).toMatchObject({ title: "Payroll Clerk", location: "Leeds", company: "Aldous" });
  });

  it("the role is the title, though the employer has the heading", () => {
    const row = firstOf((t) => `<h3><a href="/c/${t.n % 8}">${t.maker}</a></h3>${plain(role(t))}`);
    expect(row).toMatchObject({ title: "Payroll Clerk", company: "Aldous" });
  });

  it("a closing date is not the date", () => {
    const dates = (t: Thing): string => `${plain(`Closes: ${t.n + 9} June 2026`)}<p>Placed on: ${t.n + 1} May 2026</p>`;
    expect(firstOf((t) => `<h3>${role(t)}</h3>${dates(t)}`)).toMatchObject({
      deadline: "9 June 2026",
      date: "1 May 2026",
    });
  });
});

describe("among goods", () => {
  it("what you pay is no salary", () => {
    const offer = (t: Thing): string =>
      `<h3><a href="/product/${t.n}">${t.name}</a></h3><b class="product-price">${t.price}</b>${plain(`You pay $${9 + t.n}.00`)}`;
    expect(firstOf(offer)).not.toHaveProperty("salary");
  });
});

describe("among homes", () => {
  const home = (t: Thing): string => `<h3><a href="/property/${t.n}">${t.name}</a></h3><p>${50 + t.n} m²</p>`;

  it("a yearly rent is the price", () => {
    expect(firstOf((t) => home(t) + plain(`AED ${80 + t.n},000/year`))).toMatchObject({ price: "AED 80,000/year" });
  });

  it("a second, higher amount is no former price", () => {
    const row = firstOf((t) => `${home(t)}${plain(`${500 + t.n} €`)}<div class="xb">${650 + t.n} €</div>`);
    expect(row).toMatchObject({ price: "500 €" });
    expect(row).not.toHaveProperty("old_price");
  });
});

describe("a field that its markup names", () => {
  it("is joined with the other pieces of its address", () => {
    const address = (t: Thing): string =>
      `<p><span class="street">${t.n + 1} ${t.maker} Road</span>, <span class="city">${of(TOWNS, t)}</span></p>`;
    expect(firstOf((t) => title(t) + address(t))).toMatchObject({ location: "1 Aldous Road Leeds", city: "Leeds" });
  });

  it("goes by its label rather than by a lesser column's class", () => {
    const weight = (t: Thing): string => `<p class="sku"><b>Weight:</b> <span>${12 + t.n} lbs</span></p>`;
    expect(firstOf((t) => title(t) + weight(t))).toMatchObject({ weight: "12 lbs" });
  });

  it("is no telephone number for being hidden on phones", () => {
    const row = firstOf((t) => `${title(t)}<div class="hidden-phone">${110 + t.n}</div>`);
    expect(row).toMatchObject({ number: "110" });
  });
});

describe("a value that only looks like a well-known column's", () => {
  it("is no postcode where a unit follows it", () => {
    const first = firstOf((t) => `${title(t)}${plain(`${2700 + 100 * t.n} Kelvin`)}<b>${t.price}</b>`);
    expect(first).not.toHaveProperty("location");
  });

  it("is not the author where it is whoever wrote last", () => {
    const member = (name: string): string => `<a class="username" href="/members/${name}">${name}</a>`;
    const first = firstOf(
      (t) =>
        `<div class="main">${title(t)}${member(`stitcher${t.n}`)}${date(t)}</div>
         <div class="latest"><time>April ${t.n + 1}, 2026</time><div>${member(of(PEOPLE, t))}</div></div>`,
    );
    expect(first).toMatchObject({ author: "stitcher0" });
  });
});
