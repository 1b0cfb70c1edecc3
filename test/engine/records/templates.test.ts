import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { escapeHtml } from "../../../lib/engine/dom/serialize.ts";
import { extract, learn } from "../../../lib/engine/records/index.ts";
import { pageOf, SITE, type Thing, things, valuesOf } from "./pages.ts";

const VALUES = {
  maker: ({ maker }: Thing) => maker,
  price: ({ price }: Thing) => price,
  date: ({ date }: Thing) => date,
  about: ({ about }: Thing) => about,
  code: ({ n }: Thing) => `XK-${1000 + 37 * n}`,
  topics: ({ n }: Thing) => ["oak", "tin", "wool", "glass", "clay"].slice(n % 2, 2 + (n % 4)),
};
type Key = keyof typeof VALUES;

const field = fc.record({
  tag: fc.constantFrom("span", "div", "p", "em", "small"),
  /** Every record whose number this divides lacks the field. */
  gaps: fc.constantFrom(0, 0, 3, 4),
  wrappers: fc.nat(2),
  labelled: fc.boolean(),
});

const template = fc.record({
  frame: fc.constantFrom("list", "cards", "grid", "table", "terms", "rows"),
  title: fc.constantFrom("h2", "h3", "div"),
  keys: fc.shuffledSubarray(Object.keys(VALUES) as Key[], { minLength: 2 }),
  fields: fc.array(field, { minLength: 6, maxLength: 6 }),
  classes: fc.constantFrom("plain", "generated"),
  space: fc.constantFrom("", "\n    "),
  zebra: fc.boolean(),
  button: fc.boolean(),
});
type Template = typeof template extends fc.Arbitrary<infer T> ? T : never;

function cellsOf({ keys, fields }: Template, thing: Thing): (string | string[] | null)[] {
  return keys.map((key, n) => (fields[n]?.gaps && thing.n % fields[n].gaps === n % 3 ? null : VALUES[key](thing)));
}

function render(shape: Template, records: Thing[]): string {
  const className = (name: string): string =>
    shape.classes === "plain" ? name : `css-${Buffer.from(name).toString("hex").slice(0, 8)}`;
  const parts = (thing: Thing): string[] =>
    cellsOf(shape, thing).map((value, n) => {
      const { tag = "", wrappers = 0, labelled = false } = shape.fields[n] ?? {};
      const key = shape.keys[n] ?? "";
      if (value === null) return "";
      const text = Array.isArray(value)
        ? value.map((item) => `<i class="${className("tag")}">${item}</i>`).join(" ")
        : escapeHtml(value);
      const inner = `${labelled ? `<b>The ${key}:</b> ` : ""}<${tag} class="${className(key)}">${text}</${tag}>`;
      return `<div class="${className(`in-${key}`)}">`.repeat(wrappers) + inner + "</div>".repeat(wrappers);
    });
  const title = ({ n, name }: Thing): string =>
    `<${shape.title} class="${className("title")}"><a href="/p/${n}">${name}</a></${shape.title}>`;
  const body = (thing: Thing): string => parts(thing).join(shape.space) + (shape.button ? "<button>Add</button>" : "");
  const open = (tag: string, { n }: Thing): string =>
    `<${tag} class="${className("record")}${shape.zebra ? (n % 2 ? " odd" : " even") : ""}">`;
  const all = (one: (thing: Thing) => string, some = records): string => some.map(one).join(shape.space);
  const box = (tag: string) => (thing: Thing) =>
    `${open(tag, thing)}${title(thing)}${shape.space}${body(thing)}</${tag}>`;
  const threes = records.flatMap((_, n) => (n % 3 ? [] : [records.slice(n, n + 3)]));
  return {
    list: () => `<ol>${all(box("li"))}</ol>`,
    cards: () => `<section>${all(box("article"))}</section>`,
    grid: () => threes.map((three) => `<div class="${className("line")}">${all(box("div"), three)}</div>`).join(""),
    table: () =>
      `<table>${all((thing) => `${open("tr", thing)}<td>${[title(thing), ...parts(thing)].join("</td><td>")}</td></tr>`)}</table>`,
    terms: () => `<dl>${all((thing) => `<dt>${title(thing)}</dt><dd>${body(thing)}</dd>`)}</dl>`,
    rows: () =>
      `<table>${all((thing) => `${open("tr", thing)}<td>${title(thing)}</td></tr><tr><td>${body(thing)}</td></tr>`)}</table>`,
  }[shape.frame]();
}

/** Columns are compared as sets: fields that no record shows together have no order. */
function columnsOf(rows: unknown[][]): string[] {
  return (rows[0] ?? []).map((_, column) => JSON.stringify(rows.map((row) => row[column]))).sort();
}

describe("records rendered through a random template", () => {
  it("come back exactly, from the sample page and from another", () => {
    const counts = fc.tuple(fc.integer({ min: 8, max: 30 }), fc.integer({ min: 1, max: 40 }), fc.nat(200));
    const property = fc.property(template, counts, (shape, [sampled, count, from]) => {
      const wrapper = learn(pageOf(render(shape, things(sampled))));
      for (const records of [things(sampled), things(count, from)]) {
        const expected = records.map((thing) => [thing.name, `${SITE}/p/${thing.n}`, ...cellsOf(shape, thing)]);
        expect(columnsOf(valuesOf(extract(wrapper, pageOf(render(shape, records))).records))).toEqual(
          columnsOf(expected),
        );
      }
    });
    fc.assert(property, { seed: 2004, numRuns: 100 });
  }, 120_000);
});
