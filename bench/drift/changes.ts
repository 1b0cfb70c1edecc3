// Changes to the whole of a page's layout.
import { childElements, classesOf, closest, contains, textOf } from "../../lib/engine/dom/query.ts";
import { escapeHtml, serialize } from "../../lib/engine/dom/serialize.ts";
import type { Element } from "../../lib/engine/dom/tree.ts";
import type { Reading } from "../../lib/engine/schema/types.ts";
import type { Random } from "../../scripts/fit/random.ts";
import {
  apply,
  areApart,
  type Change,
  type ChangedPage,
  columnOf,
  contentFor,
  type Edits,
  inner,
  rowsOf,
  type SteadyField,
  steadyFields,
  withContent,
} from "./edits.ts";

export const HARMLESS: Record<string, Change> = {
  "renamed classes": (reading, random) => renameClasses(reading, random, 1),
  "some classes": (reading, random) => renameClasses(reading, random, 0.3),
  "added wrappers": addWrappers,
  "new menus": addMenus,
};

export const BREAKING: Record<string, Change> = {
  "added field": addField,
  "swapped fields": swapFields,
  "removed field": removeField,
  "table to cards": tableToCards,
};

/** A new build of a site renames its generated classes, and keeps the others. */
function renameClasses({ page }: Reading, random: Random, share: number): ChangedPage {
  const names = new Map<string, string>();
  const renamed = (name: string): string => {
    if (!names.has(name)) names.set(name, share === 1 || random.chance(share) ? random.className() : name);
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
  return apply(reading, edits);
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
  return { ...apply(reading, edits), exempt: victim.id };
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
