import { shownText } from "../../dom/content.ts";
import { collapseSpace, contains } from "../../dom/query.ts";
import { select } from "../../dom/select.ts";
import type { Element } from "../../dom/tree.ts";
import { NoCollectionError } from "../../errors.ts";
import type { LearnOptions } from "../../schema/types.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import type { RecordBlock } from "./blocks.ts";
import type { Ranking } from "./rank.ts";

/** The blocks that a user's `within` and `want` leave. */
export function pointedBlocks(ranking: Ranking, { within, want }: LearnOptions): RecordBlock[] {
  const blocks = within === undefined ? ranking.blocks : blocksWithin(ranking, within);
  return want === undefined ? blocks : blocksShowing(blocks, ranking, want);
}

function blocksWithin({ page: { document }, blocks }: Ranking, selector: string): RecordBlock[] {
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

function blocksShowing(blocks: RecordBlock[], { page: { document }, outline }: Ranking, want: string): RecordBlock[] {
  const plain = (text: string): string => collapseSpace(text).normalize("NFKC").toLowerCase();
  const wanted = plain(want);
  // Only the smallest elements long enough to hold the text are searched, which keeps this linear.
  const reach = 4 * wanted.length + 400;
  const isSmall = (element: Element | null): boolean => element !== null && outline.text(element) <= reach;
  const shows = (nodes: Span): boolean => plain(shownText(nodes)).includes(wanted);
  const holders = document.elements
    .filter((element) => {
      if (outline.text(element) === 0) return false;
      return isSmall(element)
        ? !isSmall(element.parent) && shows([element])
        : shows(element.children.filter((node) => node.kind === "text" || (node.kind === "element" && isSmall(node))));
    })
    .slice(0, 50);

  const isNear = (span: Span): boolean =>
    holders.some(
      (holder) =>
        span[0]?.parent === holder ||
        elementsOf(span).some((element) => contains(element, holder) || contains(holder, element)),
    );
  return blocks.filter(({ spans }) => spans.some((span) => isNear(span) && shows(span)));
}
