/**
 * Made-up pages of the plain sorts that the corpus lacks. Its lists are all rich and its pages all large, so that
 * models fitted to it alone would refuse a page that shows nothing but a few names, and take a form for a list.
 */
import type { Page } from "../../lib/engine/dom/page.ts";

export interface Drill {
  /** Drills of one shape stand or fall together in cross-validation. */
  shape: string;
  page: Page;
  /** The texts of each record. A page with no list has none. */
  records: string[][];
}

const WORDS =
  "amber birch cedar delta ember fjord grove heath inlet jetty knoll larch marsh north orchard pier quay".split(" ");

const times = <T>(count: number, make: (n: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n));
const words = (count: number, seed: number): string =>
  times(count, (n) => WORDS[(seed * (n + 1) + n * n + (seed >> 4)) % WORDS.length]).join(" ");
const tag = (name: string, ...inner: string[]): string => `<${name}>${inner.join("")}</${name.split(" ")[0]}>`;
const link = (text: string): string => tag(`a href="/${text.replaceAll(" ", "-")}"`, text);
const menu = (count: number, seed: number): string =>
  tag("ul", ...times(count, (n) => tag("li", link(words(1, seed + n)))));
const prose = (count: number, seed: number): string =>
  times(count, (n) => tag("p", words(25 + 9 * (n % 4), seed + n))).join("");

/** What a record has after its name. */
const FIELDS: ((n: number) => string)[][] = [
  [],
  [(n) => words(1, n + 3)],
  [(n) => `${7 * n + 2}`],
  [(n) => words(14, n + 5)],
  [(n) => words(2, n + 7), (n) => `$${n + 4}.50`],
  [(n) => words(1, n + 4), (n) => `${n + 1} June 2024`],
  [(n) => words(1, n + 2), (n) => `2024-05-${10 + n}`, (n) => words(12, n + 9)],
];

const spans = (texts: string[]): string =>
  texts
    .map((text, n) => text && tag(`span class="f${"abc"[n]}"`, n === 1 ? tag("b", "Also: ") + tag("i", text) : text))
    .join(" ");
const cells = (name: string, texts: string[]): string => tag("tr", ...texts.map((text) => tag(name, text)));
type Row = [name: string, ...rest: string[]];

const LISTS: Record<string, (rows: Row[]) => string> = {
  items: (rows) => tag("ul", ...rows.map(([name, ...rest]) => tag("li", name, " ", spans(rest)))),
  cards: (rows) => rows.map(([name, ...rest]) => tag('div class="card"', tag("h3", name), spans(rest))).join(""),
  grid: (rows) =>
    times(Math.ceil(rows.length / 3), (n) =>
      tag('div class="row"', LISTS.cards?.(rows.slice(3 * n, 3 * n + 3)) ?? ""),
    ).join(""),
  table: (rows) => tag("table", ...rows.map((row) => cells("td", row))),
  headed: (rows) =>
    tag(
      "table",
      cells(
        "th",
        times(rows[0]?.length ?? 0, (n) => words(1, n)),
      ),
      ...rows.map((row) => cells("td", row)),
    ),
  twoRows: (rows) =>
    tag(
      "table",
      ...rows.map(([name, ...rest]) => tag('tr class="name"', tag("td", tag("h3", name))) + cells("td", [spans(rest)])),
    ),
  terms: (rows) => tag("dl", ...rows.map(([name, ...rest]) => tag("dt", name) + tag("dd", spans(rest)))),
  lines: (rows) => tag("div", ...rows.map(([name, ...rest]) => `${tag("b", name)} ${spans(rest)}<br>`)),
};

/** Lists of one column. */
const COLUMNS: Record<string, (texts: string[]) => string> = {
  bullets: (texts) => tag("ul", ...texts.map((text) => tag("li", text))),
  steps: (texts) => tag("ol", ...texts.map((text) => tag('li class="entry"', text))),
  boxes: (texts) => tag("div", ...texts.map((text) => tag('div class="entry"', text))),
  column: (texts) => tag("table", ...texts.map((text) => cells("td", [text]))),
  loose: (texts) => texts.map((text) => tag('p class="entry"', text)).join(""),
};

const NO_LISTS: Record<string, (size: number) => string> = {
  notice: (size) => tag("p", words(size, 1)),
  text: (size) => prose(size, 1),
  sections: (size) =>
    times(2 + (size >> 1), (n) => tag("h2", words(3, n + 1)) + prose(1 + ((n * size) % 3), n)).join(""),
  teasers: (size) =>
    prose(size + 6, 1) + LISTS.cards?.(times(3, (n): Row => [link(words(5, n + 1)), `May ${n + 1}, 2024`])),
  story: (size) =>
    `<meta property="og:type" content="article">${tag("h1", words(8, size))}${prose(4 + (size % 4), 1)}${LISTS.cards?.(
      times(size + 2, (n): Row => [link(words(5, n + 1)), `May ${n + 1}, 2024`, words(14, n + 5)]),
    )}`,
  placeholders: (size) =>
    tag(size % 2 ? "div" : "p", tag(size % 3 ? "div" : "span", words(1 + (size % 4), 1))).repeat(size ** 2),
  form: (size) =>
    tag(
      "form",
      ...times(2 + (size % 4), (n) =>
        tag("div", tag("label", words(1, n)), "<input>", tag("small", words(size % 3, n + 1))),
      ),
    ),
};

const FRAMES: ((content: string) => string)[] = [
  (content) => content,
  (content) => tag("nav", menu(6, 1)) + tag("main", tag("h1", words(2, 3)), content) + tag("footer", menu(4, 8)),
  (content) =>
    tag("div", menu(5, 2)) + tag("h1", words(2, 5)) + prose(1, 4) + tag("div", content) + tag("p", words(4, 6)),
];

export function* makeDrills(): Generator<Drill> {
  let turn = 0;
  const framed = (content: string): Page => ({ html: FRAMES[turn++ % FRAMES.length]?.(content) ?? "" });
  for (const [shape, render] of Object.entries(LISTS)) {
    for (const fields of FIELDS.slice(shape === "items" || shape === "cards" ? 0 : 1)) {
      for (const count of fields.length === 0 ? [12, 30] : [4, 6, 9, 16]) {
        const hasHoles = fields.length > 1 && count > 6;
        const records = times(
          count,
          (n): Row => [words(3, n + 1), ...fields.map((field, at) => (hasHoles && n % 3 === at ? "" : field(n)))],
        );
        const isLinked = fields.length === 0 || turn % 5 > 1;
        yield {
          shape,
          records,
          page: framed(render(records.map(([name, ...rest]) => [isLinked ? link(name) : name, ...rest]))),
        };
      }
    }
  }
  for (const count of [8, 12, 16, 24, 30, 40]) {
    const records = times(count, (n) => [words(3, n + 1)]);
    const pictures = records.map(([name], n) => tag(`a href="/${n}"`, `<img src="/${n}.jpg" alt="${name}">`));
    yield { shape: "gallery", records, page: framed(tag("div", ...pictures)) };
  }
  for (const [shape, render] of Object.entries(NO_LISTS)) {
    for (let size = 3; size < 15; size++) yield { shape, records: [], page: framed(render(size)) };
  }
  for (const [shape, render] of Object.entries(COLUMNS)) {
    for (const count of [3, 4, 5, 7]) {
      for (const size of [1, 2, 5]) {
        const names = times(count, (n) => words(size, n + 1));
        const list = render(++turn % 4 === 0 ? names.map(link) : names);
        const html = (turn % 5 > 1 ? tag("h1", words(count - 2, 3)) : "") + list;
        yield { shape, records: names.map((name) => [name]), page: { html } };
      }
    }
  }
}
