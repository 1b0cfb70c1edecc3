import { isHidden, shownText } from "../../dom/content.ts";
import { collapseSpace, contains } from "../../dom/query.ts";
import { select } from "../../dom/select.ts";
import type { Element } from "../../dom/tree.ts";
import { NoCollectionError } from "../../errors.ts";
import type { LearnOptions } from "../../schema/types.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import type { RecordBlock } from "./blocks.ts";
import { isListWithin, sectionsOf, textsOver } from "./parts.ts";
import { overlapTest, type RankedBlock, rankBlocks } from "./rank.ts";
import type { Survey } from "./survey.ts";

/** The blocks that a user's `within` and `want` leave, best first. */
export function pointedBlocks(survey: Survey, { within, want }: LearnOptions): RankedBlock[] {
  const blocks = within === undefined ? survey.blocks : blocksWithin(survey, within);
  if (want === undefined) return rankBlocks(blocks, survey, true);
  const { outline } = survey;
  const wanted = plain(want);
  const shows = showingTest(survey, wanted);
  const showing = rankBlocks(blocks.filter(shows), survey, true);
  const [top] = showing;
  // The text may as well be a list's heading, which only a block around that list, or one of headings, shows.
  const isUnder = (block: RecordBlock): boolean =>
    textsOver(block, outline).some(({ text }) => plain(text).includes(wanted));
  const lists = blocks.flatMap((block) => {
    const sections = sectionsOf(block, outline);
    return sections.length > 0 ? sections : block;
  });
  const [under] = rankBlocks(lists.filter(isUnder), survey, true);
  if (
    under &&
    (!top || (under.odds > top.odds && (top.features.oneField === 1 || overlapTest(top, outline.document)(under))))
  )
    return [under];
  if (!top) return [];
  // The narrowest list that shows the text is meant. But more than two sections are one list, under headings.
  const inner = showing.find((block) => isListWithin(block, top, outline));
  if (inner) return [inner, ...showing];
  const twins = sectionsOf(top, outline);
  const own = twins.length === 2 ? twins.filter(shows) : [];
  return own.length === 1 ? [...rankBlocks(own, survey, true), ...showing] : showing;
}

function plain(text: string): string {
  return collapseSpace(text).normalize("NFKC").toLowerCase();
}

function blocksWithin({ page: { document }, blocks }: Survey, selector: string): RecordBlock[] {
  const selected = select(document, selector);
  if (selected.length === 0)
    throw new NoCollectionError(`Nothing on the page matches the selector ${JSON.stringify(selector)}.`);
  const inside = new Uint8Array(document.elements.length);
  const outermost = selected.filter(({ index, end }) => inside[index] === 0 && inside.fill(1, index, end));
  const isInside = ([first]: Span): boolean =>
    inside[(first?.kind === "element" ? first : first?.parent)?.index ?? 0] === 1;
  const narrowed = blocks
    .map((block) => ({ ...block, spans: block.spans.filter(isInside) }))
    .filter(({ spans }) => spans.length > 1);
  const isOneSort = outermost.every(({ tag }) => tag === outermost[0]?.tag);
  const asRecords = { spans: outermost.map((element) => [element]) };
  return isOneSort && (outermost.length > 1 || narrowed.length === 0) ? [...narrowed, asRecords] : narrowed;
}

function showingTest({ page: { document }, outline }: Survey, wanted: string): (block: RecordBlock) => boolean {
  // Only the smallest elements long enough to hold the text are searched, which keeps this linear.
  const reach = 4 * wanted.length + 400;
  const isSmall = (element: Element | null): boolean =>
    element !== null && element.depth > 0 && outline.of(element).text <= reach;
  const shows = (nodes: Span): boolean => plain(shownText(nodes)).includes(wanted);
  const holders = document.elements
    .filter((element) => {
      if (outline.of(element).text === 0) return false;
      return isSmall(element)
        ? (!isSmall(element.parent) || (element.parent && isHidden(element.parent))) && shows([element])
        : shows(element.children.filter((node) => node.kind === "text" || (node.kind === "element" && isSmall(node))));
    })
    .slice(0, 50);

  const isNear = (span: Span): boolean =>
    holders.some(
      (holder) =>
        span[0]?.parent === holder ||
        elementsOf(span).some((element) => contains(element, holder) || contains(holder, element)),
    );
  return ({ spans }) => spans.some((span) => isNear(span) && shows(span));
}
