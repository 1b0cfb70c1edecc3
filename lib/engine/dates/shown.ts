import { attribute, closest, textOf } from "../dom/query.ts";
import type { Document, Element } from "../dom/tree.ts";
import { schemaLabel } from "./declared.ts";
import { labelAfter, labelBefore, labelOfName, namesOf, speaksOfDate } from "./labels.ts";
import { isLaidOut, type Line, type LineLayout, layOut } from "./lines.ts";
import { readDate, readStamp, scanDates } from "./read.ts";
import { isNamedDay } from "./relative.ts";
import type { Label, Sighting } from "./sighting.ts";
import type { DateSource, DateValue, ReadDateOptions } from "./types.ts";

const CONTEXT_REACH = 40;
/** A line this short, just above a date, is its label. */
const LABEL_LINE = 24;
/** How many ancestors' classes can speak for a date. */
const NAME_REACH = 3;
/** A date set as a calendar leaf has a few elements at most. */
const LEAF_ELEMENTS = 6;
/** Characters besides dates that make a line prose. */
const PROSE_CLUTTER = { sentence: 20, other: 120 };
const BYLINE =
  /^(?:by|von|par|por|door|posted|published|written|autor|author|this (?:article|story|post|entry|page) was)\b/i;
/** What follows the date in "BERLIN, 4 March 2026 (Reuters) - The story". */
const DATELINE_END = /^[.)]{0,2} ?[-–—|:/(]/;
const STAMP_ATTRIBUTE = /^data-.*(?:date|time|publish|created)/;
/** Microdata types whose dates are not the page's. */
const PART_TYPE = /(?:Comment|Answer|Review|ImageObject|VideoObject|Event|Offer|Person|UserComments)$/;

/** A date in the body, before its surroundings are read. */
interface Spot {
  value: DateValue;
  source: DateSource;
  element: Element;
  line: number;
  start: number;
  end: number;
  /** Where the text that may label it begins. */
  lead: number;
  /** Characters that dates take up on its line. */
  dated: number;
}

/** The dates in a page's body, in order: in its text, in `<time>`, in microdata and in attributes. */
export function shownDates(document: Document, headline: Element | undefined, options: ReadDateOptions): Sighting[] {
  const layout = layOut(document.body, document.elements.length);
  const inText = layout.lines.flatMap((line, at) => textSpots(line, at, options));
  const spots = [...inText, ...elementSpots(document, layout, inText, options)];
  const headlineOffset = headline && offsetOf(layout, headline);
  return spots
    .sort((a, b) => a.line - b.line || a.start - b.start)
    .map((spot) => describe(spot, layout, headlineOffset));
}

function offsetOf({ lines, lineOf, columnOf }: LineLayout, { index }: Element): number {
  return (lines[lineOf[index] ?? 0]?.offset ?? 0) + (columnOf[index] ?? 0);
}

function textSpots({ text, starts, owners }: Line, line: number, options: ReadDateOptions): Spot[] {
  const matches = scanDates(text, options);
  const dated = matches.reduce((sum, { start, end }) => sum + end - start, 0);
  let owner = 0;
  return matches.flatMap(({ start, end, value }, at) => {
    while ((starts[owner + 1] ?? end) <= start) owner++;
    const element = owners[owner];
    const source = element?.tag === "time" && attribute(element, "datetime") === undefined ? "time" : "body";
    return element ? { value, source, element, line, start, end, lead: matches[at - 1]?.end ?? 0, dated } : [];
  });
}

function elementSpots(document: Document, layout: LineLayout, inText: Spot[], options: ReadDateOptions): Spot[] {
  const { elements, body } = document;
  const textSpotIn = spotsByElement(inText, elements.length);
  const spots: Spot[] = [];
  for (let element = elements[body.index + 1]; element; ) {
    const shown = textSpotIn[element.index];
    const found = element.attributes.length > 0 ? readElement(element, shown, options) : undefined;
    if (found) {
      const start = layout.columnOf[element.index] ?? 0;
      const line = layout.lineOf[element.index] ?? 0;
      const where = shown?.line === line ? shown : { line, start, end: start, lead: 0, dated: 0 };
      spots.push({ ...where, ...found, element });
    }
    element = elements[isLaidOut(element) ? element.index + 1 : element.end];
  }
  return spots;
}

/** For each element, the first date in its text. */
function spotsByElement(spots: readonly Spot[], elementCount: number): (Spot | undefined)[] {
  const first = new Array<Spot | undefined>(elementCount);
  for (const spot of spots) {
    for (let at: Element | null = spot.element; at && !first[at.index]; at = at.parent) first[at.index] = spot;
  }
  return first;
}

function readElement(
  element: Element,
  shown: Spot | undefined,
  options: ReadDateOptions,
): Pick<Spot, "value" | "source"> | undefined {
  let source: DateSource = element.tag === "time" ? "time" : "body";
  let value: DateValue | undefined;
  let isLeaf = false;
  const isSmall = element.end - element.index <= LEAF_ELEMENTS;
  for (const { name, value: text } of element.attributes) {
    if (name === "itemprop" && /date/i.test(text)) source = "microdata";
    else if (name === "datetime") value = readStamp(text, options) ?? value;
    else if (name === "class") isLeaf = isSmall && !shown && element.children.length > 1 && /date/i.test(text);
    else if (name === "title" ? element.tag !== "img" && /\d\d/.test(text) : STAMP_ATTRIBUTE.test(name)) {
      const stamp = isSmall ? readStamp(text, options) : undefined;
      if (stamp && stamp.raw.length * 2 > text.length) value ??= stamp;
    }
  }
  if (source === "microdata") value = readStamp(attribute(element, "content") ?? "", options) ?? value ?? shown?.value;
  if (isLeaf) value ??= readDate(textOf(element), options);
  return value && { value, source };
}

function describe(spot: Spot, { lines }: LineLayout, headlineOffset: number | undefined): Sighting {
  const { value, source, element, start, end } = spot;
  const { text = "", offset = 0 } = lines[spot.line] ?? {};
  const above = lines[spot.line - 1]?.text ?? "";
  const lead = start === 0 && above.length <= LABEL_LINE && !/\d/.test(above) ? `${above} ` : "";
  const before = lead + text.slice(Math.max(spot.lead, start - CONTEXT_REACH), start);
  const property = source === "microdata" ? attribute(element, "itemprop") : undefined;
  const names = nearbyNames(element);
  const stated = property ? microdataLabel(element, property) : undefined;
  return {
    value,
    source,
    context: property ?? (lead + text.slice(Math.max(0, start - CONTEXT_REACH), end + CONTEXT_REACH)).trim(),
    label:
      stated ??
      labelBefore(before) ??
      labelAfter(text.slice(end, end + CONTEXT_REACH)) ??
      names.map(labelOfName).find(Boolean),
    standard: /date(?:Published|Modified)/.test(property ?? ""),
    place: {
      element,
      fromHeadline: headlineOffset === undefined ? undefined : offset + start - headlineOffset,
      inProse: source === "body" && isProse(text, spot),
      marked: names.some(speaksOfDate) || BYLINE.test(text),
    },
  };
}

function isProse(line: string, { value, start, end, dated }: Spot): boolean {
  // "Order today" is not a date line; "Posted today" is.
  if (isNamedDay(value)) return line.trim().length > dated && !labelBefore(line.slice(0, start)) && !BYLINE.test(line);
  const isDateline = start < CONTEXT_REACH && DATELINE_END.test(line.slice(end, end + 4));
  const isSentence = /[.!?。]["”]? ?$/.test(line.slice(-3)) && !BYLINE.test(line);
  return !isDateline && line.length - dated > (isSentence ? PROSE_CLUTTER.sentence : PROSE_CLUTTER.other);
}

/** The classes and ids of an element and its closest ancestors, while they are small enough to be about the date. */
function nearbyNames(element: Element): string[] {
  const names = [attribute(element, "pubdate") === undefined ? "" : "pubdate"];
  for (let at: Element | null = element; at && names.length <= NAME_REACH && at.end - at.index < 40; at = at.parent) {
    names.push(namesOf(at));
  }
  return names;
}

function microdataLabel(element: Element, property: string): Label | undefined {
  const item = closest(element.parent, (candidate) => attribute(candidate, "itemtype") !== undefined);
  if (item && PART_TYPE.test(attribute(item, "itemtype") ?? "")) return "other";
  const labels = property.split(/\s+/).map(schemaLabel);
  return labels.includes("published") ? "published" : labels.find(Boolean);
}
