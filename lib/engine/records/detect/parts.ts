import { closest } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { groupBy, variety } from "../../model/statistics.ts";
import { spread } from "../../values/cells.ts";
import { elementsOf } from "../apply/spans.ts";
import type { RecordBlock } from "./blocks.ts";
import { isHeading } from "./outline.ts";
import type { Survey } from "./survey.ts";

const MOST_SECTIONS = 6;
/** The most texts between a list and its heading: a table's headers, or a few controls. */
const HEADING_REACH = 30;
/** A list inside records has this many items for each, of this many texts, and first texts that vary this much. */
const INNER = { items: 1.5, texts: 2, variety: 0.6 } as const;

/** The heading or caption that a block stands under. */
export function headingOver({ spans }: RecordBlock, { outline }: Survey): string | undefined {
  const first = elementsOf(spans[0] ?? [])[0] ?? spans[0]?.[0]?.parent;
  const at = first ? outline.firstPiece(first) : 0;
  return outline.allPieces.slice(Math.max(0, at - HEADING_REACH), at).findLast(isHeading)?.text;
}

/** The few like lists that a block joins, where each has a heading of its own. */
export function sectionsOf(block: RecordBlock, survey: Survey): RecordBlock[] {
  const sections = [...groupBy(block.spans, (span) => span[0]?.parent).values()].map((spans) => ({ ...block, spans }));
  if (sections.length < 2 || sections.length > MOST_SECTIONS) return [];
  const isUnderOwnHeading = (section: RecordBlock, n: number): boolean => {
    const before = elementsOf(sections[n - 1]?.spans.at(-1) ?? []).at(-1);
    const from = before ? survey.outline.firstPiece(before) + survey.outline.pieces(before) : 0;
    const first = elementsOf(section.spans[0] ?? [])[0];
    return (
      first !== undefined && survey.outline.allPieces.slice(from, survey.outline.firstPiece(first)).some(isHeading)
    );
  };
  return sections.every(isUnderOwnHeading) ? sections.filter(({ spans }) => spans.length > 1) : [];
}

/** Whether one block is a list of things inside the other's records, and not their labelled values or their tags. */
export function isListWithin(inner: RecordBlock, outer: RecordBlock, { outline }: Survey): boolean {
  if (inner.spans.length < INNER.items * outer.spans.length) return false;
  const hosts = new Set<Element | null>(outer.spans.flatMap(elementsOf));
  const items = spread(inner.spans, 60);
  const texts = items.map((span) => outline.piecesIn(span, INNER.texts));
  return (
    items.every(([first]) => closest(first?.parent ?? null, (element) => hosts.has(element))) &&
    texts.every(({ length }) => length === INNER.texts) &&
    variety(texts.map(([first]) => first?.text)) >= INNER.variety
  );
}
