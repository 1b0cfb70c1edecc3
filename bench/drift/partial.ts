// Everyday changes to some of a page's records, which leave its layout as it was.
import { closest, textOf } from "../../lib/engine/dom/query.ts";
import { escapeHtml, serialize } from "../../lib/engine/dom/serialize.ts";
import type { Element } from "../../lib/engine/dom/tree.ts";
import { readHeaders } from "../../lib/engine/schema/baseline/headers.ts";
import type { Reading, RecordReading } from "../../lib/engine/schema/types.ts";
import { itemsOf } from "../../lib/engine/values/index.ts";
import type { Random } from "../../scripts/fit/random.ts";
import {
  apply,
  type Change,
  type ChangedPage,
  columnOf,
  type Edits,
  inner,
  rowsOf,
  type SteadyField,
  steadyFields,
  withContent,
} from "./edits.ts";

type Rewrite = (element: Element) => string;

export const HARMLESS_PARTIAL: Record<string, Change> = {
  "sold out": (reading, random) => {
    const changed = rewritePrices(reading, some(reading, random), (price) => withContent(price, "Sold out"));
    return changed && { ...changed, exempt: priceOf(reading)?.id ?? "" };
  },
};

export const PARTIAL: Record<string, Change> = {
  "sale prices": (reading, random) => rewritePrices(reading, some(reading, random), random.pick(SALES) as Rewrite),
  "zero prices": (reading) =>
    rewritePrices(reading, reading.records, (price) =>
      withContent(price, escapeHtml(textOf(price).replace(/\d[\d.,\s]*\d|\d/g, "0.00"))),
    ),
  "blank prices": (reading) =>
    rewritePrices(
      reading,
      reading.records.filter((_, n) => n % 5 > 0),
      (price) => withContent(price, ""),
    ),
  "moved prices": (reading, random) =>
    rewritePrices(reading, some(reading, random), (price) =>
      price.tag === "td" ? serialize(price) : `<output class="buy">${inner(price)}</output>`,
    ),
  "template text": (reading, random) =>
    rewriteText(reading, random, (element) => withContent(element, "{{ item.name }}")),
  "wrong encoding": (reading, random) =>
    rewriteText(reading, random, (element) =>
      withContent(element, escapeHtml(textOf(element).replace(/^(.)./u, "$1\ufffd"))),
    ),
  "second markup": secondMarkup,
  "skeleton cards": (reading) => cutShort(reading, (top) => skeletonOf(top)),
  "half loaded": (reading) => cutShort(reading, (top, n) => (n === 0 ? spinnerFor(top) : "")),
  "no results": noResults,
  "number column": addNumberColumn,
};

const SALES: Rewrite[] = [
  (price) => withContent(price, `<del>${dearer(price)}</del> <ins>${inner(price)}</ins>`),
  (price) => withContent(price, `<span style="text-decoration: line-through">${dearer(price)}</span> ${inner(price)}`),
  (price) => (price.tag === "td" ? serialize(price) : withContent(price, `<s>${dearer(price)}</s>`) + serialize(price)),
];

function dearer(price: Element): string {
  return escapeHtml(textOf(price).replace(/\d+/, (digits) => String(Math.ceil(1.3 * Number(digits)) + 1)));
}

/** From a sixth of the records to five sixths. */
function some({ records }: Reading, random: Random): RecordReading[] {
  return random.shuffled(records).slice(0, Math.ceil((records.length * (1 + random.below(5))) / 6));
}

function priceOf(reading: Reading): SteadyField | undefined {
  return steadyFields(reading).find(({ id }) =>
    reading.fields.some((field) => field.id === id && field.name === "price" && field.type === "money"),
  );
}

function rewritePrices(reading: Reading, records: readonly RecordReading[], rewrite: Rewrite): ChangedPage | undefined {
  return rewriteField(reading, priceOf(reading), records, rewrite);
}

function rewriteText(reading: Reading, random: Random, rewrite: Rewrite): ChangedPage | undefined {
  return rewriteField(reading, random.pick(steadyFields(reading)), some(reading, random), rewrite);
}

function rewriteField(
  reading: Reading,
  field: SteadyField | undefined,
  records: readonly RecordReading[],
  rewrite: Rewrite,
): ChangedPage | undefined {
  const elements = field?.elements.filter((_, n) => records.includes(reading.records[n] as RecordReading));
  return elements && apply(reading, new Map(elements.map((element) => [element, rewrite(element)])));
}

/** Each record is one element, and there are enough of them to change some. */
function areCards({ records }: Reading): boolean {
  return records.length >= 6 && records.every(({ elements }) => elements.length === 1);
}

function secondMarkup(reading: Reading, random: Random): ChangedPage | undefined {
  if (!areCards(reading) || rowsOf(reading).length > 0) return undefined;
  const tile = ({ elements: [top], cells }: RecordReading): [Element, string] => {
    const parts = reading.fields.flatMap(({ id, source, heading }, n) =>
      itemsOf(heading ? null : (cells[id]?.value ?? null))
        .map(escapeHtml)
        .map((value) => {
          if (source === "text") return `<div class="tile-${"abcdefghijklmnopqrstuvwxyz"[n % 26]}">${value}</div>`;
          return source === "link" ? `<a class="tile-link" href="${value}"></a>` : `<img src="${value}">`;
        }),
    );
    const tag = top?.tag === "li" ? "li" : "section";
    return [top as Element, `<${tag} class="tile-v2">${parts.join("")}</${tag}>`];
  };
  return reading.records[0]?.elements[0]?.tag === "tr"
    ? undefined
    : apply(reading, new Map(some(reading, random).map(tile)));
}

/** Puts something else in the place of the later half of the records. */
function cutShort(reading: Reading, replace: (top: Element, n: number) => string): ChangedPage | undefined {
  const later = reading.records.slice(reading.records.length >> 1).flatMap(({ elements }) => elements);
  const list = reading.records[(reading.records.length >> 1) - 1]?.elements[0]?.parent;
  if (!areCards(reading) || later[0]?.parent !== list) return undefined;
  return apply(reading, new Map(later.map((top, n) => [top, replace(top, n)])));
}

function skeletonOf({ tag }: Element): string {
  const bars = '<div class="skeleton-line"></div><div class="skeleton-line"></div>';
  return tag === "tr" ? `<tr><td>${bars}</td></tr>` : `<${tag} class="card">${bars}</${tag}>`;
}

function spinnerFor({ tag }: Element): string {
  return tag === "tr" ? "<tr><td>Loading…</td></tr>" : "<div>Loading…</div>";
}

function noResults(reading: Reading, random: Random): ChangedPage | undefined {
  const first = reading.records[0]?.elements[0];
  if (!first || !areCards(reading) || closest(first, ({ tag }) => tag === "table")) return undefined;
  const message = random.pick([
    "No results found for “xq”.",
    "Leider keine Treffer für „xq“.",
    "Aucun résultat pour « xq ».",
    "No se encontraron resultados.",
  ]);
  const edits: Edits = new Map(reading.records.slice(4).flatMap(({ elements }) => elements.map((top) => [top, ""])));
  edits.set(first, `<p>${message}</p><h2>You may also like</h2>${serialize(first)}`);
  return { ...apply(reading, edits), isEmpty: true };
}

/** A table with no headers gains a column of numbers like those of its neighbour. */
function addNumberColumn(reading: Reading, random: Random): ChangedPage | undefined {
  const numbers = steadyFields(reading).filter(({ id }) =>
    reading.fields.some((field) => field.id === id && field.type === "number"),
  );
  const neighbour = random.pick(numbers);
  const column = neighbour ? columnOf(reading, neighbour) : -1;
  if (column < 0 || readHeaders(reading).row.length > 0) return undefined;
  const cells = rowsOf(reading).flatMap((row) => row[column] ?? []);
  const other = (cell: Element): string => escapeHtml(textOf(cell).replace(/\d/g, () => String(1 + random.below(9))));
  return apply(reading, new Map(cells.map((cell) => [cell, `<td>${other(cell)}</td>${serialize(cell)}`])));
}
