import { landmarksOf, wordsOf } from "../../dom/marks.ts";
import type { Element } from "../../dom/tree.ts";
import { OTHER_WIDGET, PAGER_NAME } from "../../pagination/next-link.ts";
import { remembering } from "../../text/remember.ts";
import { elementsOf } from "../apply/spans.ts";
import type { RecordBlock } from "./blocks.ts";
import type { Outline } from "./outline.ts";

/** How a page presents a block: with a pager under it, plainly, or as a pick of things listed elsewhere. */
export const BILLING = { paged: 2, plain: 1, showcase: 0.5 } as const;

/** In characters: the most between a list and its pager, and the most in a pager. */
const PAGER = { gap: 150, text: 300 } as const;
const MOST_PAGERS = 8;
const SHOWCASE_LEVELS = 4;
const SHOWCASE_WORDS: ReadonlySet<string> = new Set(
  "featured feature features hero promo promos banner banners spotlight highlights widget recent top".split(" "),
);

const namesPager = remembering((mark) => PAGER_NAME.test(mark) && !OTHER_WIDGET.test(mark));
const namesShowcase = remembering((mark) => wordsOf(mark).some((word) => SHOWCASE_WORDS.has(word)));

/** Gives the billing of each block of one page. */
export function readBillings(outline: Outline): (block: RecordBlock) => number {
  const pagers = findPagers(outline).map((pager) => outline.offset(pager));
  return ({ spans }) => {
    const last = elementsOf(spans.at(-1) ?? []).at(-1);
    const end = last ? outline.offset(last) + outline.text(last) : Number.POSITIVE_INFINITY;
    if (pagers.some((start) => start >= end && start - end < PAGER.gap)) return BILLING.paged;
    // The first record may be a featured one among the rest.
    return isShowcased(elementsOf(spans[spans.length >> 1] ?? [])[0]) ? BILLING.showcase : BILLING.plain;
  };
}

function findPagers(outline: Outline): Element[] {
  const { elements } = outline.document;
  const pagers: Element[] = [];
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index] as Element;
    const text = outline.text(element);
    if (text === 0 || text > PAGER.text || outline.links(element) === 0 || !landmarksOf(element).some(namesPager))
      continue;
    pagers.push(element);
    index = element.end - 1;
  }
  // Where records have pagers of their own, as long topics do, only the last can be the list's.
  if (pagers.length > MOST_PAGERS) return pagers.slice(-1);
  // Of two alike, the first is above the list, where it follows the filters.
  return [...new Map(pagers.map((pager) => [outline.text(pager), pager])).values()];
}

function isShowcased(record: Element | undefined): boolean {
  let element = record ?? null;
  for (let level = 0; element && element.depth > 1 && level < SHOWCASE_LEVELS; level++, element = element.parent) {
    if (landmarksOf(element).some(namesShowcase)) return true;
  }
  return false;
}
