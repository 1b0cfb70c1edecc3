import { isShown, textIn } from "../../dom/content.ts";
import { attribute, childElements, classesOf } from "../../dom/query.ts";
import { headersOf, tableOf } from "../../dom/tables.ts";
import type { Element, Node } from "../../dom/tree.ts";
import type { PlacedPair } from "../../grid/pairs.ts";
import { collect, flatten, sum } from "../../model/statistics.ts";
import { itemsOf, spread } from "../../values/cells.ts";
import type { Reading, RecordReading } from "../types.ts";
import { type Areas, ownerOf } from "./areas.ts";
import { isNotice } from "./messages.ts";

const JUDGED_RECORDS = 40;
/** A text that this share of the records show is a label or a button, not a value. */
const BOILERPLATE_SHARE = 0.6;

/** A value is a field once this share of at least so many records has it. */
const FIELD_SHARE = 0.85;
const FIELD_RECORDS = 3;
const JUDGED_PAIRS = 200;
const LOADING_MARK = /skeleton|shimmer|spinner|(?<!lazy.?)load(?:ing|er)\b|animate-pulse|placeholder-(?:glow|wave)/i;

/** A record, with the values in it that no field took. */
export interface Leftovers {
  record: RecordReading;
  pairs: PlacedPair[];
}

export function findLeftovers({ records }: Reading, areas: Areas): Leftovers[] {
  const judged = spread([...records.entries()], JUDGED_RECORDS).map(([n, record]) => {
    const taken = flatten(Object.values(record.cells).map(({ value }) => itemsOf(value)));
    const joined = taken.join("\n");
    const isTaken = (text: string): boolean =>
      joined.includes(text) || taken.some((value) => value.length > text.length / 3 && text.includes(value));
    const pairs = (areas.records[n] ?? []).slice(0, JUDGED_PAIRS);
    return { record, pairs: pairs.filter(({ text }) => !isTaken(text) && /[\p{L}\p{N}]/u.test(text)) };
  });
  const counts = new Map<string, number>();
  for (const { pairs } of judged) {
    for (const text of new Set(pairs.map((pair) => pair.text))) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  const isValue = ({ text }: PlacedPair): boolean => (counts.get(text) ?? 0) < BOILERPLATE_SHARE * judged.length;
  return judged.map(({ record, pairs }) => ({ record, pairs: pairs.filter(isValue) }));
}

/** A sample of each kind of leftover that nearly every record has, with values of its own. */
export function findUnreadFields(leftovers: readonly Leftovers[]): string[] {
  const kinds = new Map<string, string[]>();
  for (const { pairs } of leftovers) {
    const own = new Map(
      pairs.map(({ element, text }) => [`${element.tag}.${attribute(element, "class") ?? ""}`, text]),
    );
    for (const [kind, text] of own) kinds.set(kind, [...(kinds.get(kind) ?? []), text]);
  }
  const needed = Math.max(FIELD_RECORDS, FIELD_SHARE * leftovers.length);
  const fields = [...kinds.values()].filter(
    (texts) => texts.length >= needed && new Set(texts).size > texts.length / 2,
  );
  return fields.map(([sample = ""]) => sample);
}

/** Something of a record's size that was not read as one. */
export interface Stray {
  element: Element;
  texts: string[];
}

/** The things that look like records but were not read: beside the records, or in a twin list. */
export function findStrays({ page, records }: Reading, areas: Areas): Stray[] {
  const { elements } = page.document;
  const firsts = collect(records, (record) => record.elements[0]);
  const model = firsts[firsts.length >> 1];
  if (!model) return [];
  const judged = spread([...records.entries()], JUDGED_RECORDS);
  const usualTexts = median(judged.map(([n]) => areas.records[n]?.length ?? 0));
  const usualLinks = median(judged.map(([, record]) => sum(record.elements, (top) => linksIn(elements, top).length)));
  const siblingsEach = median(judged.map(([, record]) => record.elements.length));

  const candidates = new Set(flatten([...new Set(collect(firsts, ({ parent }) => parent))].map(childElements)));
  const [classes, parentClasses] = [attribute(model, "class"), model.parent && attribute(model.parent, "class")];
  for (const element of elements) {
    if (element.tag !== model.tag || element.depth !== model.depth || attribute(element, "class") !== classes) continue;
    if (classes || (parentClasses && element.parent && attribute(element.parent, "class") === parentClasses))
      candidates.add(element);
  }

  for (const row of rowsUnderSameHeaders(model, elements)) candidates.add(row);

  const unread = [...candidates].filter((element) => !ownerOf(areas, element));
  const strays = textsByElement(unread, areas.all, elements.length).filter(([element, texts]) => {
    const fits = texts.length * siblingsEach >= 0.6 * usualTexts && texts.length <= 2 * usualTexts;
    const isHeader = childElements(element).length > 0 && childElements(element).every(({ tag }) => tag === "th");
    return fits && !isHeader && (usualLinks === 0 || linksIn(elements, element).length > 0);
  });
  // A header repeated among the rows is one thing, however often it comes.
  const distinct = new Map(strays.map(([element, texts]) => [texts.join(" "), { element, texts }]));
  return [...distinct.values()].filter((_, n) => n % siblingsEach === 0);
}

/** Whatever stands unread beside the records, or beside their parents where each has its own, at any size. */
export function findNeighbours({ page, records }: Reading, areas: Areas): Stray[] {
  const parents = new Set(collect(records, ({ elements }) => elements[0]?.parent));
  const outer = parents.size > records.length / 2 ? collect(parents, ({ parent }) => parent) : [];
  const unread = flatten([...new Set([...parents, ...outer])].map(childElements)).filter(
    (element) => !ownerOf(areas, element),
  );
  return textsByElement(unread, areas.all, page.document.elements.length).map(([element, texts]) => ({
    element,
    texts,
  }));
}

/** The skeleton cards and spinners that stand among the records or just after their list. */
export function findPending({ page, records }: Reading, areas: Areas): Element[] {
  const model = records.at(-1)?.elements[0];
  const list = model?.parent;
  if (!model || !list) return [];
  const after = list.parent ? childElements(list.parent).filter(({ index }) => index > list.index) : [];
  const isPending = (element: Element): boolean => {
    const text = textIn(element);
    if (text !== "") return isNotice("loading", text);
    const inside = page.document.elements.slice(element.index, element.end);
    if (inside.some((part) => isShown(part) && LOADING_MARK.test(`${attribute(part, "class")}`))) return true;
    if (attribute(element, "aria-busy") === "true") return true;
    // An element with nothing in it only fills out a grid's last row.
    const isCard = element.tag === model.tag && classesOf(element)[0] === classesOf(model)[0] && element.tag !== "tr";
    return isCard && inside.length > 2 && !inside.some(({ tag }) => /^(?:a|img|iframe|ins|script)$/.test(tag));
  };
  return [...childElements(list), ...after.slice(0, 2)].filter(
    (element) => areas.owners[element.index] === 0 && isShown(element) && isPending(element),
  );
}

/** A second table with the same headers holds more of the same, wherever it stands. */
function rowsUnderSameHeaders(model: Element, elements: readonly Element[]): Element[] {
  const headers = headersOf(model);
  if (headers === "") return [];
  const firstRows = collect(elements, (element) =>
    element.tag === "tbody" ? element.children.find(isRow) : undefined,
  );
  const twins = [...new Set(firstRows.filter((row) => headersOf(row) === headers).map(tableOf))];
  return twins.flatMap(({ cells, headerRows }) => [...cells.keys()].filter((row) => !headerRows.has(row)));
}

function isRow(node: Node): node is Element {
  return node.kind === "element" && node.tag === "tr";
}

function textsByElement(tops: readonly Element[], pairs: readonly PlacedPair[], size: number): [Element, string[]][] {
  if (tops.length === 0) return [];
  const owners = new Int32Array(size).fill(-1);
  const texts = tops.map((top, n): [Element, string[]] => {
    owners.fill(n, top.index, top.end);
    return [top, []];
  });
  for (const { element, text } of pairs) texts[owners[element.index] ?? -1]?.[1].push(text);
  return texts.filter(([, own]) => own.length > 0);
}

function linksIn(elements: readonly Element[], { index, end }: Element): Element[] {
  return elements.slice(index, end).filter(({ tag }) => tag === "a");
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}
