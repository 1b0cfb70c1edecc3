// Finds where a user's example of a value stands: in a field, an element or an attribute, whole or as a part.
import { textIn } from "../../dom/content.ts";
import { attribute, classesOf, collapseSpace } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { best, share, variety } from "../../model/statistics.ts";
import { cut, escapePattern } from "../../schema/pattern.ts";
import type { DraftColumn } from "../../schema/rules.ts";
import type { Field, Reading, RecordReading } from "../../schema/types.ts";
import { firstOf, isAddress, itemsOf, spread } from "../../values/index.ts";
import { patternFor } from "./parts.ts";
import { elementsIn, withPicked } from "./picked.ts";

/** What a rule needs to read from somewhere. */
type Place = Pick<DraftColumn, "fields" | "css" | "attribute" | "pattern">;

interface Occurrence {
  place: Place;
  /** The whole text in which the example was seen. */
  text: string;
  /** The texts at that place, by record. */
  texts: () => (string | undefined)[];
}

const JUDGED_RECORDS = 30;
const MOST_SIGHTINGS = 12;
const LONGEST_TEXT = 300;
const PLAIN_NAME = /^[a-z][\w-]*$/i;

/** A whole value is preferred to a part of one, and a field to markup that no field reads. */
export function findExample(example: string, reading: Reading): Place | undefined {
  const wanted = collapseSpace(example);
  const isWhole = (text: string): boolean => text.toLowerCase() === wanted.toLowerCase();
  const word = new RegExp(`(?<![\\p{L}\\d]|\\d[.,])${escapePattern(wanted)}(?![\\p{L}\\d]|[.,]\\d)`, "u");
  const isPart = (text: string): boolean => text.length <= LONGEST_TEXT && word.test(text);
  if (wanted === "") return undefined;
  return (
    likeliest(inFields(reading, isWhole, wanted)) ??
    likeliest(inMarkup(reading, isWhole)) ??
    likeliest(asParts(wanted, [...inFields(reading, isPart), ...inMarkup(reading, isPart)]))
  );
}

/** The place that most records fill, and with the most varied values. */
function likeliest(sightings: Occurrence[]): Place | undefined {
  return best(sightings, ({ texts }) => {
    const values = texts();
    return share(values, Boolean) + variety(values) / 10;
  })?.place;
}

/** `link` is an address as the markup may have it, not resolved. */
function inFields({ fields, records }: Reading, holds: (text: string) => boolean, link?: string): Occurrence[] {
  return fields.flatMap(({ id, source }) => {
    const isIt = (text: string): boolean =>
      holds(text) || (isAddress(source) && link?.includes("/") === true && text.endsWith(link));
    const text = records.flatMap(({ cells }) => itemsOf(cells[id]?.value ?? null)).find(isIt);
    return text === undefined ? [] : { place: { fields: [id] }, text, texts: () => textsOf(id, records) };
  });
}

function inMarkup(reading: Reading, holds: (text: string) => boolean): Occurrence[] {
  const sightings = new Map<string, Occurrence>();
  const judged = { ...reading, records: [...spread(reading.records, JUDGED_RECORDS)] };
  const see = (place: Place, text: string): void => {
    const field: Field = { id: "seen", name: "", source: "text", type: "text", fill: 0, ...place };
    const texts = (): (string | undefined)[] => textsOf(field.id, withPicked(judged, [field]).records);
    if (sightings.size < MOST_SIGHTINGS) sightings.set(JSON.stringify(place), { place, text, texts });
  };
  for (const record of reading.records) {
    const elements = elementsIn(record.elements, reading.page);
    for (const element of elements) {
      const css = (): string => selectorOf(element, record, judged);
      const isInnermost = !element.children.some((child) => child.kind === "element" && holds(textIn(child)));
      if (isInnermost && holds(textIn(element))) see({ css: css() }, textIn(element));
      for (const { name, value } of element.attributes) {
        if (!holds(collapseSpace(value))) continue;
        const isFirst = name !== "class" && elements.find((other) => attribute(other, name)) === element;
        const isOwn = element === elements[0] || (isFirst && name.startsWith("data-"));
        see({ ...(!isOwn && { css: css() }), attribute: name }, collapseSpace(value));
      }
    }
    if (sightings.size >= MOST_SIGHTINGS) break;
  }
  return [...sightings.values()];
}

function asParts(part: string, sightings: Occurrence[]): Occurrence[] {
  return sightings.flatMap(({ place, text, texts }) => {
    const wholes = texts();
    const pattern = patternFor(
      part,
      text,
      wholes.filter((whole) => whole !== undefined),
    );
    if (pattern === undefined) return [];
    return { place: { ...place, pattern }, text, texts: () => wholes.map((whole = "") => cut(pattern, whole, 1)[0]) };
  });
}

function textsOf(id: string, records: readonly RecordReading[]): (string | undefined)[] {
  return spread(records, JUDGED_RECORDS).map(({ cells }) => firstOf(cells[id]?.value ?? null));
}

/** By the class that tells it from the rest of its record and that most records have, else by its place. */
export function selectorOf(element: Element, record: RecordReading, { page, records }: Reading): string {
  if (element === record.elements[0]) return ":scope";
  const firstWith = (name: string, { elements }: RecordReading): Element | undefined =>
    elementsIn(elements, page).find((other) => classesOf(other).includes(name));
  const own = classesOf(element).filter((name) => PLAIN_NAME.test(name) && firstWith(name, record) === element);
  const name = best(own, (one) => share(records, (other) => firstWith(one, other)));
  if (name) return `.${name}`;
  const tag = PLAIN_NAME.test(element.tag) ? element.tag : "*";
  const sibling = record.elements.indexOf(element);
  if (sibling > 0 || !element.parent) return `:scope${" + *".repeat(sibling)}`;
  const alike = element.parent.children.filter((node) => node.kind === "element" && node.tag === element.tag);
  const place = alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : "";
  return `${selectorOf(element.parent, record, { page, records, fields: [] })} > ${tag}${place}`;
}
