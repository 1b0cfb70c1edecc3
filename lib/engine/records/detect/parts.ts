import { closest } from "../../dom/query.ts";
import { groupBy, variety } from "../../model/statistics.ts";
import { spread } from "../../values/cells.ts";
import { elementsOf } from "../apply/spans.ts";
import type { RecordBlock } from "./blocks.ts";
import { isHeading, type Outline, type Piece } from "./outline.ts";

const MOST_SECTIONS = 6;
/** The most texts between a list and its heading: a table's headers, or a few controls. */
const HEADING_REACH = 30;
/** A list inside records has this many items for each, of this many texts, and first texts that vary this much. */
const INNER = { items: 1.5, texts: 2, variety: 0.6, sample: 60 } as const;

/** The heading or caption that a block stands under, then the texts after that, such as a table's headers. */
export function textsOver({ spans }: RecordBlock, outline: Outline): Piece[] {
  const [first] = elementsOf(spans[0] ?? []);
  const at = first ? outline.of(first).firstPiece : 0;
  const before = outline.pieces.slice(Math.max(0, at - HEADING_REACH), at);
  const heading = before.findLastIndex(isHeading);
  return before.filter(
    ({ element }, n) => n === heading || (n > heading && closest(element, ({ tag }) => tag === "th")),
  );
}

/** The few like lists that a block joins, where each has a heading of its own. */
export function sectionsOf(block: RecordBlock, outline: Outline): RecordBlock[] {
  const sections = [...groupBy(block.spans, (span) => span[0]?.parent).values()].map((spans) => ({ ...block, spans }));
  if (sections.length < 2 || sections.length > MOST_SECTIONS) return [];
  const hasOwnHeading = (section: RecordBlock, n: number): boolean => {
    const [heading] = textsOver(section, outline);
    const before = elementsOf(sections[n - 1]?.spans.at(-1) ?? []).at(-1);
    return heading !== undefined && isHeading(heading) && heading.element.index >= (before?.end ?? 0);
  };
  return sections.every(hasOwnHeading) ? sections.filter(({ spans }) => spans.length > 1) : [];
}

/** Whether one block is a list of things inside the other's records, and not their labelled values or their tags. */
export function isListWithin(inner: RecordBlock, outer: RecordBlock, outline: Outline): boolean {
  if (inner.spans.length < INNER.items * outer.spans.length) return false;
  const hosts = new Set(outer.spans.flatMap(elementsOf));
  const items = spread(inner.spans, INNER.sample);
  const texts = items.map((span) => outline.piecesIn(span, INNER.texts));
  return (
    items.every(([first]) => closest(first?.parent ?? null, (element) => hosts.has(element))) &&
    texts.every(({ length }) => length === INNER.texts) &&
    variety(texts.map(([first]) => first?.text)) >= INNER.variety
  );
}
