import { attribute, childElements, closest, contains, textOf } from "../../lib/engine/dom/query.ts";
import { escapeHtml, serialize } from "../../lib/engine/dom/serialize.ts";
import type { Element, Node } from "../../lib/engine/dom/tree.ts";
import type { Reading } from "../../lib/engine/schema/types.ts";
import type { Random } from "../../scripts/fit/random.ts";

export interface ChangedPage {
  html: string;
  /** The id of a field whose values the site has really changed or taken away. Null or any value will do there. */
  exempt?: string;
  /** Set where the page says that it has no results. */
  isEmpty?: true;
}

/** Rewrites a page, given what its wrapper reads there. Undefined where the page has nothing of the kind to change. */
export type Change = (reading: Reading, random: Random) => ChangedPage | undefined;

/** Markup to put in place of elements. */
export type Edits = Map<Element, string>;

/** A text field that every record has, in an element of its own. */
export interface SteadyField {
  id: string;
  elements: Element[];
}

export function steadyFields({ fields, records }: Reading): SteadyField[] {
  return fields.flatMap(({ id, source, heading }) => {
    const elements = records.flatMap(({ cells, elements: tops }) => {
      const { element, value } = cells[id] ?? {};
      return element && !tops.includes(element) && textOf(element) === value ? [element] : [];
    });
    return source === "text" && !heading && elements.length === records.length ? [{ id, elements }] : [];
  });
}

export function areApart(a: SteadyField, b: SteadyField): boolean {
  const pairs = a.elements.map((element, n) => [element, b.elements[n] ?? element] as const);
  const differing = pairs.filter(([x, y]) => textOf(x) !== textOf(y)).length;
  return differing > pairs.length / 2 && pairs.every(([x, y]) => !contains(x, y) && !contains(y, x));
}

/** The cells of every full row of the records' tables, headers included. None unless each record is one row. */
export function rowsOf({ records, page }: Reading): Element[][] {
  const rows = records.flatMap(({ elements }) => (elements.length === 1 && elements[0]?.tag === "tr" ? elements : []));
  if (!rows[0] || rows.length < records.length) return [];
  const tables = new Set(rows.map((row) => row.parent?.parent));
  const width = childElements(rows[0]).length;
  return page.document.elements
    .filter((element) => element.tag === "tr" && tables.has(element.parent?.parent))
    .map(childElements)
    .filter((cells) => cells.length === width && cells.every((cell) => (attribute(cell, "colspan") ?? "1") === "1"));
}

export function columnOf(reading: Reading, { elements: [element] }: SteadyField): number {
  const row = element && rowsOf(reading).find((cells) => cells.some((cell) => contains(cell, element)));
  return row?.findIndex((cell) => element && contains(cell, element)) ?? -1;
}

/** A value's markup for its new place. Links cannot nest, so inside one it is only text. */
export function contentFor(place: Element, value: Element): string {
  return closest(place, ({ tag }) => tag === "a") ? escapeHtml(textOf(value)) : inner(value);
}

export function inner(element: Element): string {
  return element.children.map((child) => serialize(child)).join("");
}

export function withContent(element: Element, html: string): string {
  return serialize({ ...element, children: [] }).replace(/<\/[^<]+$/, (endTag) => html + endTag);
}

export function apply({ page }: Reading, edits: Edits): ChangedPage {
  const mark = (node: Node): Node =>
    node.kind === "element" && edits.has(node)
      ? { kind: "comment", text: `edit:${node.index}`, parent: node.parent }
      : node;
  const markup = new Map([...edits].map(([{ index }, html]) => [String(index), html]));
  return { html: serialize(page.document, mark).replace(/<!--edit:(\d+)-->/g, (_, index) => markup.get(index) ?? "") };
}
