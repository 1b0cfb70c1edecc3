// Fields that a user's selector or attribute points at, beside those that the template reads.
import { findIn, imageOf, linkOf, shownText } from "../../dom/content.ts";
import { type ParsedPage, resolveLink } from "../../dom/page.ts";
import { attribute, collapseSpace, contains, textOf } from "../../dom/query.ts";
import { select } from "../../dom/select.ts";
import type { Element } from "../../dom/tree.ts";
import type { Cell, Field, Reading } from "../../schema/types.ts";

const BOOLEAN_ATTRIBUTE = /^(?:checked|disabled|selected|open|hidden)$/i;

export function isPicked({ css, attribute }: Field): boolean {
  return (css ?? attribute) !== undefined;
}

/** The records of a wrapper written by hand. One that gives no value at all, such as a header row, is none. */
export function readSelected(css: string, fields: Field[], page: ParsedPage): Reading {
  const outermost: Element[] = [];
  for (const element of select(page.document, css)) {
    const last = outermost.at(-1);
    if (!last || !contains(last, element)) outermost.push(element);
  }
  const bare = outermost.map((element) => ({ elements: [element], cells: {} }));
  const { records } = withPicked({ page, fields: [], records: bare }, fields);
  return { page, fields, records: records.filter(({ cells }) => Object.keys(cells).length > 0) };
}

/** A reading of all of `fields`, from one that may lack the picked ones. */
export function withPicked(reading: Reading, fields: Field[]): Reading {
  const picked = fields.filter(isPicked);
  if (picked.length === 0) return { ...reading, fields };
  const { page } = reading;
  const records = reading.records.map((record) => ({ ...record, cells: { ...record.cells } }));
  const scopes = records.flatMap(({ elements }) => elements.slice(0, 1));
  for (const field of picked) {
    const selected = field.css === undefined ? undefined : new Set(select(page.document, scoped(field.css), scopes));
    for (const { elements, cells } of records) {
      const inside = elementsIn(elements, page);
      const cell = readCell(field, selected ? inside.filter((element) => selected.has(element)) : inside, page);
      if (cell) cells[field.id] = cell;
    }
  }
  return { ...reading, fields, records };
}

/** A record's own elements and all that they hold, in page order. */
export function elementsIn(record: readonly Element[], { document }: ParsedPage): Element[] {
  return record.flatMap(({ index, end }) => document.elements.slice(index, end));
}

function scoped(css: string): string {
  return /^\s*[>+~]/.test(css) ? `:scope ${css}` : css;
}

function readCell(field: Field, elements: Element[], page: ParsedPage): Cell | undefined {
  const found: { element: Element; value: string }[] = [];
  for (const element of elements) {
    const value = readValue(field, element);
    if (value) found.push({ element, value: field.source === "text" ? value : resolveLink(page, value) });
    if (value && !field.list) return found[0];
  }
  const [element, ...more] = found.map((item) => item.element);
  return element && { value: found.map(({ value }) => value), element, more };
}

function readValue({ attribute: name, source }: Field, element: Element): string | undefined {
  if (name !== undefined) {
    const value = attribute(element, name.toLowerCase());
    // An attribute such as `disabled` says all by being there.
    return value === "" && BOOLEAN_ATTRIBUTE.test(name) ? "true" : value && collapseSpace(value);
  }
  if (source !== "text") return findIn([element], source === "link" ? linkOf : imageOf);
  // What a user points at is wanted, even if it is hidden.
  return shownText(element.children) || collapseSpace(textOf(element)) || attribute(element, "content");
}
