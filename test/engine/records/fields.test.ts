import { describe, expect, it } from "vitest";
import { extract, learn, type Row } from "../../../lib/engine/records/index.ts";
import { each, pageOf, recordsOf, SITE, type Thing, things } from "./pages.ts";

type Render = (thing: Thing) => string;

function list(render: Render, count = 12): string {
  return `<ul>${each(count, (t) => `<li class="card"><h3><a href="/p/${t.n}">${t.name}</a></h3>${render(t)}</li>`)}</ul>`;
}

function table(head: string, render: Render): Row[] {
  return recordsOf(`<table><thead><tr>${head}</thead><tbody>${each(9, render)}</tbody></table>`);
}

/** Expects some column to hold just these values, whatever it is called. */
function expectColumn(records: Row[], wanted: (thing: Thing) => unknown): void {
  const columns = Object.keys(records[0] ?? {}).map((name) => records.map((record) => record[name]));
  expect(columns).toContainEqual(things(records.length).map(wanted));
}

const dollars = (t: Thing): number => 11 + 3 * t.n;
const cents = (t: Thing): number => 10 + t.n;
const former = (t: Thing): string => `$${dollars(t) + 20}.00`;
const isOnSale = (t: Thing): boolean => t.n % 3 !== 1;

describe("a price in pieces", () => {
  it.each<[string, Render]>([
    ["raised cents", (t) => `<span>$${dollars(t)}</span><sup class="s">${cents(t)}</sup>`],
    ["cents raised by a style sheet", (t) => `<b>$</b><span>${dollars(t)}</span><span class="x1">${cents(t)}</span>`],
    ["cents in a block", (t) => `<div class="whole">$${dollars(t)}</div><div class="cents">${cents(t)}</div>`],
  ])("is whole with %s", (_, pieces) => {
    const records = recordsOf(list((t) => `<div class="price">${pieces(t)}</div>`));
    expect(records).toEqual(things(12).map((t) => ({ title: t.name, url: `${SITE}/p/${t.n}`, price: t.price })));
  });
});

it.each(["35<span>€90</span>", "<span>35</span><sup>€90</sup>"])("reads %s as one price", (pieces) => {
  const [first] = recordsOf(list((t) => `<p class="price">${pieces.replace("35", `${35 + t.n}`)}</p>`));
  expect(first.price).toBe("35€90");
});

describe("a sale", () => {
  const plain: Render = (t) => `<span class="price">${t.price}</span>`;
  const sales: [string, Render][] = [
    ["del and ins", (t) => `<span class="price"><del>${former(t)}</del> <ins>${t.price}</ins></span>`],
    ["a struck price before loose text", (t) => `<span class="price"><s>${former(t)}</s> ${t.price}</span>`],
    ["classes", (t) => `<span class="price was">${former(t)}</span> <span class="price now">${t.price}</span>`],
    [
      "a style",
      (t) => `<span class="price" style="text-decoration:line-through">${former(t)}</span> <b>${t.price}</b>`,
    ],
    [
      "a style sheet alone",
      (t) => `<span class="price k4">${former(t)}</span> <span class="price z9">${t.price}</span>`,
    ],
    ["the former price last", (t) => `<b class="hot">${t.price}</b> <span class="price"><s>${former(t)}</s></span>`],
    ["words", (t) => `<span class="price">Was ${former(t)} Now ${t.price}</span>`],
  ];
  const shop = (sale: Render): string => list((t) => `<div class="cost">${(isOnSale(t) ? sale : plain)(t)}</div>`);

  it.each(sales)("shown by %s gives two fields", (_, sale) => {
    const records = recordsOf(shop(sale));
    expectColumn(records, (t) => t.price);
    expectColumn(records, (t) => (isOnSale(t) ? former(t) : null));
  });

  it.each(sales)("shown by %s leaves a stored wrapper with the price to pay", (_, sale) => {
    const { records } = extract(learn(pageOf(shop(plain))), pageOf(shop(sale)));
    expect(records.map(({ price }) => price)).toEqual(things(12).map(({ price }) => price));
  });

  it.each<[string, Render]>([
    ["a saving", (t) => `${plain(t)} <span class="cut">Save $${t.n + 3}.00</span>`],
    ["a range", (t) => `<span class="from">$9.00</span> – ${plain(t)}`],
  ])("is not seen in %s", (_, other) => {
    const { records } = extract(learn(pageOf(shop(plain))), pageOf(shop(other)));
    expect(records.map(({ price }) => price)).toEqual(things(12).map(({ price }) => price));
  });
});

describe("look-alike siblings", () => {
  it("are fields of their own where their forms differ", () => {
    const pay = (t: Thing): string | null => (t.n % 3 ? `$${40 + t.n}k - $${60 + t.n}k` : null);
    const hours = (t: Thing): string | null => (t.n % 4 ? (t.n % 2 ? "Full-time" : "Contract") : null);
    const badges = (t: Thing): string[] => [pay(t), hours(t), t.maker].flatMap((text) => text ?? []);
    const records = recordsOf(
      list(
        (t) =>
          `<p>${badges(t)
            .map((text) => `<span class="pill">${text}</span>`)
            .join("")}</p>`,
      ),
    );
    for (const wanted of [pay, hours, (t: Thing) => t.maker]) expectColumn(records, wanted);
  });

  it("are told apart by their icons", () => {
    const beds = (t: Thing): string | null => (t.n % 4 ? `${1 + (t.n % 5)}` : null);
    const baths = (t: Thing): string | null => (t.n % 5 ? `${1 + (t.n % 3)}` : null);
    const fact = (icon: string, value: string | null): string =>
      value ? `<span class="fact"><svg><use href="#${icon}"/></svg>${value}</span>` : "";
    const records = recordsOf(list((t) => `<p>${fact("bed", beds(t))}${fact("bath", baths(t))}</p>`));
    expectColumn(records, beds);
    expectColumn(records, baths);
  });

  it("are one list after a caption", () => {
    const makers = (t: Thing): string[] => things(1 + (t.n % 3), t.n).map(({ maker }) => maker);
    const links = (t: Thing): string[] => makers(t).map((maker) => `<a href="/by/${maker[0]}">${maker}</a>`);
    expectColumn(recordsOf(list((t) => `<p>Sold by: ${links(t).join(", ")}</p>`)), makers);
  });

  it("give a list for each field of a list inside the records", () => {
    const parts = (t: Thing): Thing[] => things(2 + (t.n % 3), 20 + t.n);
    const part = (p: Thing): string =>
      `<li><span class="part">${p.name} ${p.n}</span> <span class="fee">${p.price}</span></li>`;
    const render: Render = (t) => `<p class="about">${t.about}</p><ul>${parts(t).map(part).join("")}</ul>`;
    const records = recordsOf(list(render), { want: things(1)[0]?.about });
    expectColumn(records, (t) => parts(t).map((p) => `${p.name} ${p.n}`));
    expectColumn(records, (t) => parts(t).map((p) => p.price));
  });
});

describe("labels inside one text", () => {
  it.each([", ", " | ", " "])("part it where %j stands between them", (gap) => {
    const stock = (t: Thing): string | null => (t.n % 4 ? `${t.n * 3}` : null);
    const records = recordsOf(list((t) => `<p>Maker: ${t.maker}${stock(t) ? `${gap}Left: ${stock(t)}` : ""}</p>`));
    expectColumn(records, (t) => t.maker);
    expectColumn(records, stock);
  });

  it("end a value even where the wrapper has never met them", () => {
    const wrapper = learn(pageOf(list((t) => `<p>Maker: ${t.maker}, Left: ${t.n}</p>`)));
    const { records } = extract(wrapper, pageOf(list((t) => `<p>Maker: ${t.maker}, Colour: red, Left: ${t.n}</p>`)));
    expectColumn(records, (t) => t.maker);
  });
});

describe("a cell", () => {
  it("keeps its power, and loses its footnote mark", () => {
    const note = (t: Thing): string => (t.n === 2 ? '<sup><a href="#n1">1</a></sup>' : "");
    const records = table(
      "<th>Maker<th>Floor<th>Dust<th>Staff",
      (t) => `<tr><td>${t.name}<td>${40 + t.n} m<sup>2</sup><td>${t.n + 1} × 10<sup>-3</sup><td>${120 + t.n}${note(t)}`,
    );
    expect(records[2]).toEqual({ maker: "Quiet lantern", floor: "42 m²", dust: "3 × 10⁻³", staff: "122" });
  });

  it.each<[string, (words: string) => string]>([
    ["starts", (words) => `<a href="/x">${words}</a>, now sold out`],
    ["interrupts", (words) => `once <a href="/x">${words}</a> but no longer`],
    ["ends", (words) => `see also <a href="/x">${words}</a>`],
  ])("stays whole where a link %s it", (_, linked) => {
    const remark = (t: Thing): string => (t.n === 4 ? linked(t.maker) : `made by ${t.maker}`);
    const records = table("<th>Item<th>Remark", (t) => `<tr><td>${t.name}<td>${remark(t)}`);
    expect(records.map((record) => record.remark)).toEqual(things(9).map((t) => remark(t).replace(/<.*?>/g, "")));
  });
});

describe("a record's link", () => {
  it.each(["report", "print", "vote", "compare"])("may lead to /%s/", (folder) => {
    const records = recordsOf(each(8, (t) => `<div><a href="/${folder}/${t.n}">${t.name}</a><p>${t.about}</p></div>`));
    expect(records[3]?.url).toBe(`${SITE}/${folder}/3`);
  });

  it.each([
    (n: number) => `mailto:?body=${SITE}/p/${n}`,
    (n: number) => `https://social.example/post?url=${encodeURIComponent(`${SITE}/p/${n}`)}`,
  ])("is never one that shares it", (share) => {
    const row: Render = (t) =>
      `<article><h2>${t.name}</h2><p>${t.about}</p><a href="${share(t.n)}"><i></i></a></article>`;
    expect(Object.keys(recordsOf(each(8, row))[0] ?? {})).toEqual(["title", "description"]);
  });

  it.each([(n: number) => `data-url="/p/${n}"`, (n: number) => `onclick="window.location='/p/${n}'"`])(
    "may be the row's own",
    (click) => {
      expect(table("<th>Item<th>Maker", (t) => `<tr ${click(t.n)}><td>${t.name}<td>${t.maker}`)[3]?.url).toBe(
        `${SITE}/p/3`,
      );
    },
  );
});

describe("cards in two markups", () => {
  const usual: Render = (t) =>
    `<li class="card"><h3><a href="/p/${t.n}">${t.name}</a></h3><span class="brand">${t.maker}</span><span class="price">${t.price}</span></li>`;
  const other: Render = (t) =>
    `<li class="tile"><a class="go" href="/p/${t.n}"><div class="name">${t.name}</div></a><p><em>${t.maker}</em><b>${t.price}</b></p></li>`;

  it.each([2, 3, 4])("fill the same columns where one in %i differs", (period) => {
    const records = recordsOf(`<ul>${each(16, (t) => (t.n % period ? usual : other)(t))}</ul>`);
    expect(records).toHaveLength(16);
    for (const key of ["name", "maker", "price"] as const) expectColumn(records, (t) => t[key]);
    expectColumn(records, (t) => `${SITE}/p/${t.n}`);
  });
});

it("reads optional look-alikes as before when every class is renamed", () => {
  const html = list(
    (t) =>
      `${t.n % 2 ? `<p class="note small">${t.maker}</p>` : ""}${t.n % 3 ? `<p class="colour">${things(1, t.n + 3)[0]?.maker}</p>` : ""}`,
  );
  const wrapper = learn(pageOf(html));
  const renamed = html.replace(/(?<=class=")[^"]+/g, (names) =>
    names.replace(/\w+/g, (name) => `x${name.length}${name[1]}`),
  );
  expect(extract(wrapper, pageOf(renamed)).records).toEqual(extract(wrapper, pageOf(html)).records);
});

describe("a table's rows", () => {
  const row: Render = (t) => `<tr><td>${t.name}<td>${t.n + 10}<td>${t.n + 30}`;
  const names = (records: Row[]): unknown[] => records.map((record) => Object.values(record)[0]);

  it.each([
    ["a footer", "<tfoot><tr><td>All<td>126<td>306</tfoot>"],
    ["a last row that is called a total", "<tr><td>Total<td>1<td>2"],
    ["a hidden row", '<tr style="display:none"><td>Template<td>0<td>0'],
  ])("do not include %s", (_, extra) => {
    const records = recordsOf(`<table><tr><th>Item<th>In<th>Out${each(9, row)}${extra}</table>`);
    expect(names(records)).toEqual(things(9).map(({ name }) => name));
  });

  it.each([
    ["keep a plain last row that happens to add up", "Fig", 4],
    ["leave out a bold last row that adds up", "<b>All fruit</b>", 3],
  ])("%s", (_, last, count) => {
    const rows = `<tr><td>Quince<td>2<td>20<tr><td>Pear<td>3<td>30<tr><td>Plum<td>4<td>40<tr><td>${last}<td>9<td>90`;
    expect(recordsOf(`<table><tr><th>Item<th>In<th>Out${rows}</table>`)).toHaveLength(count);
  });

  it("have no column for hidden cells", () => {
    const records = table(
      "<th>Item<th hidden>Key<th>Maker",
      (t) => `<tr><td>${t.name}<td hidden>k${t.n}<td>${t.maker}`,
    );
    expect(records[1]).toEqual({ item: "Folding ladder", maker: "Brandt & Sons" });
  });

  it("are named by two rows of plain cells, which are no records where they come again", () => {
    const head = '<tr><td rowspan="2">Item<td colspan="2">Crates<tr><td>in<td>out';
    const records = recordsOf(`<table>${head}${each(6, row)}${head}${each(6, row, 6)}</table>`);
    expect(records).toEqual(
      things(12).map((t) => ({ item: t.name, crates_in: `${t.n + 10}`, crates_out: `${t.n + 30}` })),
    );
  });
});

it("takes a picture from the <noscript> beside its placeholder", () => {
  const records = recordsOf(list((t) => `<img src="data:,"><noscript><img src="/i/${t.n}.jpg"></noscript>${t.price}`));
  expectColumn(records, (t) => `${SITE}/i/${t.n}.jpg`);
});
