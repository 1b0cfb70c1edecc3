import { attribute, childElements, classesOf, closest, contains, textOf } from "../../lib/engine/dom/query.ts";
import { escapeHtml, serialize } from "../../lib/engine/dom/serialize.ts";
import type { Element, Node } from "../../lib/engine/dom/tree.ts";
import type { Reading } from "../../lib/engine/schema/types.ts";
import type { Random } from "./random.ts";

export interface ChangedPage {
  html: string;
  /** The id of a field that the page no longer has. */
  removed?: string;
  /** Set where two fields changed places. */
  swapped?: true;
}

/** Rewrites a page, given what its wrapper reads there. Undefined where the page has nothing of the kind to change. */
type Change = (reading: Reading, random: Random) => ChangedPage | undefined;

/** Markup to put in place of elements. */
type Edits = Map<Element, string>;

export const HARMLESS: Record<string, Change> = {
  "renamed classes": renameClasses,
  "added wrappers": addWrappers,
  "new menus": addMenus,
};

export const BREAKING: Record<string, Change> = {
  "swapped fields": swapFields,
  "added field": addField,
  "removed field": removeField,
  "table to cards": tableToCards,
};

function renameClasses({ page }: Reading, random: Random): ChangedPage {
  const names = new Map<string, string>();
  const renamed = (name: string): string => {
    if (!names.has(name)) names.set(name, random.className());
    return names.get(name) ?? name;
  };
  const html = serialize(page.document, (node) => {
    if (node.kind !== "element") return node;
    const value = classesOf(node).map(renamed).join(" ");
    return { ...node, attributes: node.attributes.map((each) => (each.name === "class" ? { ...each, value } : each)) };
  });
  return { html };
}

function addWrappers(reading: Reading, random: Random): ChangedPage | undefined {
  const outer = closest(reading.records[0]?.elements[0]?.parent ?? null, (element) => {
    const holdsAll = reading.records.every(({ elements }) => elements.every((each) => contains(element, each)));
    return holdsAll && !/^(?:t[rdh]|tbody|thead|li|d[dt]|body|html)$/.test(element.tag);
  });
  if (!outer) return undefined;
  const html = `<div class="${random.className()}"><section class="shell">${serialize(outer)}</section></div>`;
  return apply(reading, new Map([[outer, html]]));
}

function addMenus(reading: Reading, random: Random): ChangedPage {
  const { body } = reading.page.document;
  const items = Array.from({ length: 5 + random.below(20) }, (_, n) => `<li><a href="/topic/${n}">Topic ${n}</a></li>`);
  const menu = `<nav class="mega"><ul>${items.join("")}</ul></nav><div class="banner"><p>We use cookies.</p></div>`;
  return apply(
    reading,
    new Map([[body, withContent(body, `${menu}${inner(body)}<footer><ul>${items.join("")}</ul></footer>`)]]),
  );
}

/** In a table, two whole columns change places. Elsewhere two values do, while the markup around them stays. */
function swapFields(reading: Reading, random: Random): ChangedPage | undefined {
  const fields = steadyFields(reading);
  const first = random.pick(fields);
  const second = first && random.pick(fields.filter((other) => areApart(first, other)));
  if (!first || !second) return undefined;
  const edits: Edits = new Map();
  const columns = [columnOf(reading, first), columnOf(reading, second)];
  const pairs =
    columns.includes(-1) || columns[0] === columns[1]
      ? undefined
      : rowsOf(reading).map((row) => columns.map((n) => row[n]));
  for (const [a, b] of pairs ?? first.elements.map((element, n) => [element, second.elements[n]])) {
    if (!a || !b) continue;
    edits.set(a, pairs ? serialize(b) : withContent(a, contentFor(a, b)));
    edits.set(b, pairs ? serialize(a) : withContent(b, contentFor(b, a)));
  }
  return { ...apply(reading, edits), swapped: true };
}

function addField(reading: Reading, random: Random): ChangedPage | undefined {
  const neighbour = random.pick(steadyFields(reading));
  if (!neighbour) return undefined;
  const value = (): string => `REF-${1000 + random.below(9000)}`;
  const column = columnOf(reading, neighbour);
  const edits: Edits = new Map();
  const start = reading.records[0]?.elements[0]?.index ?? 0;
  for (const cell of column < 0 ? neighbour.elements : rowsOf(reading).map((row) => row[column])) {
    if (!cell) continue;
    const tag = /^t[dh]$/.test(cell.tag) ? cell.tag : "span";
    edits.set(
      cell,
      `<${tag} class="reference">${cell.index < start ? "Reference" : value()}</${tag}> ${serialize(cell)}`,
    );
  }
  return apply(reading, edits);
}

function removeField(reading: Reading, random: Random): ChangedPage | undefined {
  const fields = steadyFields(reading);
  const column = (field: SteadyField): number => columnOf(reading, field);
  const victim = fields.length > 2 ? random.pick(fields) : undefined;
  if (!victim) return undefined;
  const ownsColumn =
    column(victim) >= 0 && fields.every((other) => other === victim || column(other) !== column(victim));
  const elements = ownsColumn ? rowsOf(reading).map((row) => row[column(victim)]) : victim.elements;
  const edits: Edits = new Map(elements.flatMap((element) => (element ? [[element, ""]] : [])));
  return { ...apply(reading, edits), removed: victim.id };
}

function tableToCards(reading: Reading): ChangedPage | undefined {
  const rows = rowsOf(reading);
  const table = closest(rows[0]?.[0] ?? null, ({ tag }) => tag === "table");
  if (!table || !reading.records.every(({ elements }) => elements.every((row) => contains(table, row))))
    return undefined;
  const headers = rows.find((row) => row.every(({ tag }) => tag === "th"))?.map(textOf) ?? [];
  const part = (cell: Element, n: number): string =>
    `<div class="card-part-${"abcdefghijklmnopqrstuvwxyz"[n % 26]}">${headers[n] ? `<b>${escapeHtml(headers[n])}:</b> ` : ""}<div>${inner(cell)}</div></div>`;
  const cards = reading.records.map(
    ({ elements }) => `<article class="card">${elements.flatMap(childElements).map(part).join("")}</article>`,
  );
  return apply(reading, new Map([[table, `<div class="cards">${cards.join("")}</div>`]]));
}

/** A text field that every record has, in an element of its own. */
interface SteadyField {
  id: string;
  elements: Element[];
}

function steadyFields({ fields, records }: Reading): SteadyField[] {
  return fields.flatMap(({ id, source, heading }) => {
    const elements = records.flatMap(({ cells, elements: tops }) => {
      const { element, value } = cells[id] ?? {};
      return element && !tops.includes(element) && textOf(element) === value ? [element] : [];
    });
    return source === "text" && !heading && elements.length === records.length ? [{ id, elements }] : [];
  });
}

function areApart(a: SteadyField, b: SteadyField): boolean {
  const pairs = a.elements.map((element, n) => [element, b.elements[n] ?? element] as const);
  const differing = pairs.filter(([x, y]) => textOf(x) !== textOf(y)).length;
  return differing > pairs.length / 2 && pairs.every(([x, y]) => !contains(x, y) && !contains(y, x));
}

/** The cells of every full row of the records' tables, headers included. None unless each record is one row. */
function rowsOf({ records, page }: Reading): Element[][] {
  const rows = records.flatMap(({ elements }) => (elements.length === 1 && elements[0]?.tag === "tr" ? elements : []));
  if (!rows[0] || rows.length < records.length) return [];
  const tables = new Set(rows.map((row) => row.parent?.parent));
  const width = childElements(rows[0]).length;
  return page.document.elements
    .filter((element) => element.tag === "tr" && tables.has(element.parent?.parent))
    .map(childElements)
    .filter((cells) => cells.length === width && cells.every((cell) => (attribute(cell, "colspan") ?? "1") === "1"));
}

function columnOf(reading: Reading, { elements: [element] }: SteadyField): number {
  const row = element && rowsOf(reading).find((cells) => cells.some((cell) => contains(cell, element)));
  return row?.findIndex((cell) => element && contains(cell, element)) ?? -1;
}

/** A value's markup for its new place. Links cannot nest, so inside one it is only text. */
function contentFor(place: Element, value: Element): string {
  return closest(place, ({ tag }) => tag === "a") ? escapeHtml(textOf(value)) : inner(value);
}

function inner(element: Element): string {
  return element.children.map((child) => serialize(child)).join("");
}

function withContent(element: Element, html: string): string {
  return serialize({ ...element, children: [] }).replace(/<\/[^<]+$/, (endTag) => html + endTag);
}

function apply({ page }: Reading, edits: Edits): ChangedPage {
  const mark = (node: Node): Node =>
    node.kind === "element" && edits.has(node)
      ? { kind: "comment", text: `edit:${node.index}`, parent: node.parent }
      : node;
  const markup = new Map([...edits].map(([{ index }, html]) => [String(index), html]));
  return { html: serialize(page.document, mark).replace(/<!--edit:(\d+)-->/g, (_, index) => markup.get(index) ?? "") };
}
