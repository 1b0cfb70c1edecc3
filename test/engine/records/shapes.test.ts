import { describe, expect, it } from "vitest";
import { extract, learn } from "../../../lib/engine/records/index.ts";
import { card, cardRow, each, pageOf, recordsOf, SITE, type Thing, things, valuesOf } from "./pages.ts";

const plain = ({ name, maker, price }: Thing): string[] => [name, maker, price];

describe("records that span siblings", () => {
  it.each<[string, string]>([
    [
      "two table rows",
      `<table>${each(6, (t) => `<tr><td colspan=2><b>${t.name}</b></td></tr><tr><td>${t.maker}</td><td>${t.price}</td></tr>`)}</table>`,
    ],
    [
      "a term and its definitions",
      `<dl>${each(6, (t) => `<dt>${t.name}</dt><dd>${t.maker}</dd><dd>${t.price}</dd>`)}</dl>`,
    ],
    ["a heading and its paragraphs", each(6, (t) => `<h3>${t.name}</h3><p>${t.maker}</p><p>${t.price}</p>`)],
    ["lines between double breaks", `<p>${each(6, (t) => `${t.name}<br>${t.maker}<br>${t.price}<br><br>`)}</p>`],
    ["lines between rules", `<div>${each(6, (t) => `${t.name}<br>${t.maker}<br>${t.price}<hr>`)}</div>`],
    ["one line each", `<p>${each(6, (t) => `<b>${t.name}</b> - ${t.maker} <i>${t.price}</i><br>`)}</p>`],
  ])("reads %s", (_, content) => {
    expect(valuesOf(recordsOf(content))).toEqual(things(6).map(plain));
  });

  it("pairs rows that have the same cells and take turns", () => {
    const rows = each(
      6,
      (t) => `<tr><td><a href="/p/${t.n}">${t.name}</a><td>${t.price}<tr><td>${t.maker}<td>${t.date}`,
    );
    expect(valuesOf(recordsOf(`<table>${rows}</table>`))).toEqual(
      things(6).map((t) => [t.name, `${SITE}/p/${t.n}`, t.price, t.maker, t.date]),
    );
  });

  it("keeps a varying number of paragraphs together", () => {
    const paragraphs = (t: Thing): string[] => things(1 + (t.n % 3), t.n).map(({ about }) => about);
    const records = recordsOf(
      each(6, (t) => `<h3><a href="/p/${t.n}">${t.name}</a></h3><p>${paragraphs(t).join("</p><p>")}</p>`),
    );
    expect(records.map(({ description }) => description)).toEqual(things(6).map(paragraphs));
  });

  it("does not give the last record what follows the list", () => {
    const rows = each(6, (t) => `<h3>${t.name}</h3><p>${t.maker}</p><p>${t.price}</p>`);
    expect(valuesOf(recordsOf(`${rows}<p>Prices include tax.</p>`))).toEqual(things(6).map(plain));
  });
});

describe("grids", () => {
  const rowsOf = (render: (from: number) => string): string => [0, 3, 6, 9].map(render).join("");

  it("reads several records a row, with a short last row", () => {
    const content = rowsOf((from) => `<ul class="row">${each(from === 9 ? 2 : 3, card, from)}</ul>`);
    expect(recordsOf(content)).toEqual(things(11).map(cardRow));
  });

  it("reads the cells of a layout table", () => {
    const cell = (t: Thing): string => `<td><b>${t.name}</b><br>${t.maker}<br><font>${t.price}</font></td>`;
    const grid = `<table>${rowsOf((from) => `<tr>${each(3, cell, from)}</tr>`)}</table>`;
    const content = `<table><tr><td><a href="/a">Left</a><br><a href="/b">Menu</a></td><td>${grid}</td></tr></table>`;
    expect(valuesOf(recordsOf(content))).toEqual(things(12).map(plain));
  });

  it("titles pictures by their descriptions where there are no words", () => {
    const html = each(12, (t) => `<a href="/p/${t.n}"><img src="/${t.n}.jpg" alt="${t.name}"></a>`);
    expect(recordsOf({ html })).toEqual(
      things(12).map(({ n, name }) => ({ url: `/p/${n}`, image: `/${n}.jpg`, title: name })),
    );
  });

  it("joins two columns of the same cards", () => {
    const content = `<div><ul class="left">${each(5, card)}</ul><ul class="right">${each(4, card, 5)}</ul></div>`;
    expect(recordsOf(content)).toEqual(things(9).map(cardRow));
  });
});

describe("data tables", () => {
  const row = (t: Thing): string => `<tr><td>${t.name}</td><td>${t.maker}</td><td>${t.price}</td></tr>`;
  const named = (t: Thing): object => ({ product: t.name, made_by: t.maker, unit_price: t.price });
  const header = (tag: string): string =>
    `<tr><${tag}>Product</${tag}><${tag}>Made by</${tag}><${tag}>Unit price</${tag}></tr>`;

  it.each(["th", "td"])("names columns after a header row of <%s>, and skips its repeats", (tag) => {
    const content = `<table>${header(tag)}${each(5, row)}${header(tag)}${each(4, row, 5)}</table>`;
    expect(recordsOf(content)).toEqual(things(9).map(named));
  });

  it("carries a cell down the rows that it spans, and leaves a hole under one that spans columns", () => {
    const content = `<table><thead><tr><th rowspan=2>Room<th colspan=2>Open<th colspan=2>Closed</tr><tr><th>From<th>To<th>From<th>To</tr></thead>
      <tr><td rowspan=2>Hall<td>1<td>2<td>3<td>4</tr><tr><td>5<td>6<td>7<td>8</tr>
      <tr><td>Attic<td colspan=2>9<td>10<td>11</tr><tr><td>Yard<td>12<td>13<td><td>15</tr></table>`;
    const records = recordsOf(content);
    expect(Object.keys(records[0] ?? {})).toEqual(["room", "open_from", "open_to", "closed_from", "closed_to"]);
    expect(valuesOf(records)).toEqual([
      ["Hall", "1", "2", "3", "4"],
      ["Hall", "5", "6", "7", "8"],
      ["Attic", "9", null, "10", "11"],
      ["Yard", "12", "13", null, "15"],
    ]);
  });

  it("follows headers when another page orders the columns differently", () => {
    const wrapper = learn(pageOf(`<table>${header("th")}${each(5, row)}</table>`));
    const moved = each(3, (t) => `<tr><td>${t.price}<td>new<td>${t.name}<td>${t.maker}</tr>`);
    const page = pageOf(`<table><tr><th>Unit price<th>Note<th>Product<th>Made by</tr>${moved}</table>`);
    expect(extract(wrapper, page).records).toEqual(things(3).map(named));
  });

  it("reads a table built of <div>s, and one with a single row", () => {
    const line = (role: string, ...cells: string[]): string =>
      `<div>${cells.map((cell) => `<div role="${role}">${cell}</div>`).join("")}</div>`;
    const content =
      line("columnheader", "Product", "Made by", "Unit price") + each(6, (t) => line("cell", ...plain(t)));
    expect(recordsOf(content)).toEqual(things(6).map(named));
    expect(recordsOf({ html: `<table>${header("th")}${each(1, row)}</table>` })).toEqual(things(1).map(named));
  });

  it("takes a row across the table for a heading", () => {
    const group = (name: string, from: number): string => `<tr><td colspan=3>${name}</td></tr>${each(3, row, from)}`;
    const records = recordsOf(`<table>${header("th")}${group("Indoors", 0)}${group("Outdoors", 3)}</table>`);
    expect(records).toEqual(things(6).map((t) => ({ group: t.n < 3 ? "Indoors" : "Outdoors", ...named(t) })));
  });

  it("reads a cell that is only sometimes a link or bold", () => {
    const dress = (t: Thing): string =>
      [t.maker, `<b>${t.maker}</b>`, `<a href="/m/${t.n}"><i>${t.maker}</i></a>`][t.n % 3] ?? "";
    const records = recordsOf(`<table>${header("th")}${each(6, (t) => row({ ...t, maker: dress(t) }))}</table>`);
    expect(records).toMatchObject(things(6).map(named));
  });
});

describe("records under headings", () => {
  const shelf = (name: string, count: number, from: number): string =>
    `<h4>${name}</h4><ul>${each(count, card, from)}</ul>`;
  const page = pageOf(`
    <section><h2>North</h2><div><h3>Ground</h3>${shelf("A", 2, 0)}${shelf("B", 1, 2)}<h3>First</h3>${shelf("C", 2, 3)}</div></section>
    <section><h2>South</h2><div><h3>Cellar</h3>${shelf("D", 3, 5)}</div></section>`);

  it("come out flat, with a column for each level", () => {
    const paths = recordsOf(page).map((record) => Object.values(record).slice(0, 3).join("/"));
    expect(paths).toEqual([
      ...["North/Ground/A", "North/Ground/A", "North/Ground/B", "North/First/C", "North/First/C"],
      ...["South/Cellar/D", "South/Cellar/D", "South/Cellar/D"],
    ]);
  });

  it("come out as a tree on request", () => {
    const { columns, records } = extract(learn(page), page, { tree: true });
    expect(columns).toEqual(["group", "records"]);
    const shelves = [{ subgroup_2: "D", records: things(3, 5).map(cardRow) }];
    expect(records[1]).toEqual({ group: "South", records: [{ subgroup: "Cellar", records: shelves }] });
  });

  it("may be the headings' own siblings, one or two to each", () => {
    const heading = (t: Thing): string => (t.n % 3 === 2 ? "" : `<li class="day">${t.date}</li>`);
    const records = recordsOf(`<ul>${each(9, (t) => heading(t) + card(t))}</ul>`);
    const dates = things(9).map(({ n }) => things(1, n % 3 === 2 ? n - 1 : n)[0]?.date);
    expect(records).toEqual(things(9).map((t) => ({ date: dates[t.n], ...cardRow(t) })));
  });

  it("stay headings when each has a single record in the sample", () => {
    const day = (t: Thing): string => `<h2>${t.date}</h2>`;
    const box = (t: Thing): string => card(t).replace(/\bli\b/g, "div");
    const wrapper = learn(pageOf(each(6, (t) => day(t) + box(t))));
    const { records } = extract(wrapper, pageOf(each(1, day) + each(3, box)));
    expect(records).toEqual(things(3).map((t) => ({ date: "2026-03-10", ...cardRow(t) })));
  });

  it("may be nested lists of uneven depth", () => {
    const branch = (name: string, inner: string): string => `<li><span>${name}</span><ul>${inner}</ul></li>`;
    const tree =
      branch("Tools", branch("Hand", each(3, card)) + branch("Power", each(2, card, 3))) +
      branch("Toys", each(3, card, 5));
    const records = recordsOf(`<ul>${tree}</ul>`);
    expect(records).toMatchObject(things(8).map(cardRow));
    expect(records.map(({ group }) => group)).toEqual(things(8).map(({ n }) => (n < 5 ? "Tools" : "Toys")));
    expect(records.map(({ subgroup }) => subgroup)).toEqual([
      "Hand",
      "Hand",
      "Hand",
      "Power",
      "Power",
      null,
      null,
      null,
    ]);
  });
});

describe("fields", () => {
  const list = (count: number, inner: (thing: Thing) => string): string =>
    `<ul>${each(count, (t) => `<li class="card"><h3>${t.name}</h3>${inner(t)}</li>`)}</ul>`;

  it("makes a list of one that repeats", () => {
    const tags = ({ n }: Thing): string[] => ["red", "wood", "small", "gift"].slice(n % 2, 2 + (n % 3));
    const records = recordsOf(
      list(
        8,
        (t) =>
          `<p class="tags">${tags(t)
            .map((tag) => `<span>${tag}</span>`)
            .join(", ")}</p><i>${t.price}</i>`,
      ),
    );
    expect(records).toEqual(things(8).map((t) => ({ title: t.name, tags: tags(t), price: t.price })));
  });

  it("leaves holes for optional ones, and follows reordered ones", () => {
    const parts = (t: Thing): string[] => [
      t.n % 3 ? `<span class="brand">${t.maker}</span>` : "",
      `<span class="price">${t.price}</span>`,
    ];
    const records = recordsOf(list(9, (t) => (t.n % 2 ? parts(t) : parts(t).reverse()).join("")));
    expect(records).toEqual(things(9).map((t) => ({ title: t.name, brand: t.n % 3 ? t.maker : null, price: t.price })));
  });

  it.each<[string, (label: string, value: string) => string]>([
    ["in the same text", (label, value) => `<p>${label}: ${value}</p>`],
    ["in bold", (label, value) => `<b>${label}:</b> ${value}<br>`],
    ["as terms", (label, value) => `<dl><dt>${label}</dt><dd>${value}</dd></dl>`],
    ["in a pair of spans", (label, value) => `<div><span>${label}</span> <span>${value}</span></div>`],
  ])("tells look-alikes apart by labels %s", (_, fact) => {
    const facts = (t: Thing): string[] => [
      t.n % 3 ? fact("Maker", t.maker) : "",
      t.n % 4 ? fact("Added", t.date) : "",
      fact("Cost", t.price),
    ];
    const records = recordsOf(list(10, (t) => `<div>${(t.n === 5 ? facts(t).reverse() : facts(t)).join("")}</div>`));
    expect(records).toEqual(
      things(10).map((t) => ({
        title: t.name,
        brand: t.n % 3 ? t.maker : null,
        date: t.n % 4 ? t.date : null,
        price: t.price,
      })),
    );
  });

  it("keeps highlighted terms in their text", () => {
    const highlight = (text: string, tag: string): string =>
      text.replace(/Copper|kettle|ladder|made|Quiet/gi, `<${tag}>$&</${tag}>`);
    const hit = (t: Thing): string =>
      `<div><a href="/p/${t.n}">${highlight(t.name, "b")}</a><p>${highlight(t.about, "em")}</p></div>`;
    expect(recordsOf(each(8, hit))).toEqual(
      things(8).map((t) => ({ title: t.name, url: `${SITE}/p/${t.n}`, description: t.about })),
    );
  });

  it.each([
    "<span>$$</span><span>$1</span><span>.$2</span>",
    "$$<b>$1</b><sup>$2</sup>",
    '<span class="sign">$$</span><span class="whole">$1<span>.</span></span><span class="fraction">$2</span>',
  ])("keeps a price whole when it is split as %s", (pieces) => {
    const records = recordsOf(list(6, (t) => `<div>${t.price.replace(/\$(\d+)\.(\d+)/, pieces)}</div>`));
    expect(records).toEqual(things(6).map((t) => ({ title: t.name, price: t.price })));
  });

  it("takes an image's lazy address only where its src is a placeholder, against <base>", () => {
    const sources = [
      'src="data:image/gif;base64,R0lG" data-src="#.jpg"',
      'src="/blank.gif" data-original="#.jpg"',
      'src="#.jpg" data-src="big.jpg"',
    ];
    const content = list(6, (t) => `<img ${sources[t.n % 3]?.replace("#", `${t.n}`)}><i>${t.price}</i>`);
    const records = recordsOf(pageOf(content, '<base href="https://cdn.example/a/">'));
    expect(records.map(({ image }) => image)).toEqual(things(6).map(({ n }) => `https://cdn.example/a/${n}.jpg`));
  });

  it("drops labels, separators, buttons, hidden text and duplicate links, and keeps a value that never varies", () => {
    const item = (t: Thing): string => `<div class="item"><a href="/p/${t.n}"><img src="/${t.n}.jpg"></a>
      <h3><a href="/p/${t.n}">${t.name}</a></h3><span>Price:</span> <span>${t.price}</span> <span>|</span>
      <span class="status">Available</span><span hidden>${t.n}</span><button>Buy</button><a href="/p/${t.n}#more">Read more</a></div>`;
    const row = (t: Thing): object => ({
      image: `${SITE}/${t.n}.jpg`,
      title: t.name,
      url: `${SITE}/p/${t.n}`,
      price: t.price,
      status: "Available",
    });
    expect(recordsOf(each(6, item))).toEqual(things(6).map(row));
  });

  it("names columns after microdata, units and the values themselves", () => {
    const records = recordsOf(
      list(6, (t) => `<p itemprop="material">${t.maker}</p><p>${t.n + 2} reviews</p><p>${t.date}</p><p>${t.price}</p>`),
    );
    expect(Object.keys(records[0] ?? {})).toEqual(["title", "material", "reviews", "date", "price"]);
  });

  it("never gives a name that is reserved or unusable", () => {
    const content = `<table><tr><th>__proto__<th>_url<th>2024<th>Größe<th>Größe</tr>${each(5, (t) => `<tr><td>${t.name}<td>${t.maker}<td>${t.price}<td>${t.date}<td>${t.n}`)}</table>`;
    expect(Object.keys(recordsOf(content)[0] ?? {})).toEqual(["proto", "url", "n_2024", "größe", "größe_2"]);
  });
});

describe("things among the records", () => {
  it.each([
    [
      "an advertisement",
      '<li class="ad"><h3><a href="https://ads.example/1">Win a holiday</a></h3><span>Sponsored</span></li>',
    ],
    ["a promotion", '<li><div class="signup"><p>Get our newsletter</p><button>Join</button></div></li>'],
  ])("leaves out %s", (_, extra) => {
    expect(recordsOf(`<ul>${each(9, (t) => card(t) + (t.n % 3 === 1 ? extra : ""))}</ul>`)).toEqual(
      things(9).map(cardRow),
    );
  });

  it("keeps a featured record in the same columns", () => {
    const featured = (t: Thing): string =>
      card(t).replace('"card">', '"card featured"><div class="frame">').replace("</li>", "</div></li>");
    expect(recordsOf(`<ul>${each(8, (t) => (t.n === 2 ? featured(t) : card(t)))}</ul>`)).toEqual(
      things(8).map(cardRow),
    );
  });
});
