import { attribute, childElements } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { headingLevel } from "./blocks.ts";
import { entryOf, sum } from "./collections.ts";
import type { Layout } from "./layout.ts";

/** Siblings of one shape, each of several blocks: the rows that repeat in the page's tpGrid. */
export interface Run {
  readonly items: readonly Element[];
  /** Whether the items mostly stand for other pages. */
  readonly teasers: boolean;
}

const SHORTEST_RUN = 3;
const LONGEST_TEASER = 150;
const LARGEST_ITEM_SHARE = 0.55;
const TEASER_SHARE = 0.7;

export function findRuns(layout: Layout): Run[] {
  const leads = layout.total(({ words, linkWords, box, element }) => {
    const linked = linkWords >= 0.8 * words && words >= (headingLevel(box) ? 1 : 2);
    return Number(linked && !attribute(element, "href")?.startsWith("#"));
  });
  const isTeaser = (item: Element): boolean => leads(item) > 0 && layout.words(item) <= LONGEST_TEASER;

  const runs: Run[] = [];
  for (const parent of layout.holders) {
    if (layout.size(parent) < 2 * SHORTEST_RUN || parent.children.length < SHORTEST_RUN) continue;
    const byShape = new Map<string, Element[]>();
    for (const child of childElements(parent)) {
      if (layout.size(child) >= 2) entryOf(byShape, shapeOf(child), () => []).push(child);
    }
    for (const items of byShape.values()) {
      if (items.length < SHORTEST_RUN || !isEven(items, layout)) continue;
      runs.push({ items, teasers: items.filter(isTeaser).length >= TEASER_SHARE * items.length });
    }
  }
  return runs;
}

/** A page's header, body and footer may be siblings of one shape too, but one of them outweighs the rest. */
function isEven(items: readonly Element[], layout: Layout): boolean {
  const words = sum(items, layout.words);
  return items.every((item) => layout.words(item) <= LARGEST_ITEM_SHARE * words);
}

/** A tag with its first class, numbers aside: later classes tend to tell items apart. */
export function shapeOf(element: Element): string {
  return `${element.tag}.${/[^\s\d]+/.exec(attribute(element, "class") ?? "")?.[0] ?? ""}`;
}

/**
 * Groups elements by each name that they share, wherever they stand: replies nest, and the posts of a thread often
 * have wrappers of their own. Names are classes, ids without their numbers, microdata types, and tags by parent.
 */
export function groupByName(elements: Iterable<Element>): Map<string, Element[]> {
  const groups = new Map<string, Element[]>();
  const classNames = new Map<string, string[]>();
  for (const element of elements) {
    const join = (name: string): void => {
      const group = entryOf(groups, name, () => []);
      if (group.at(-1) !== element) group.push(element);
    };
    let classed = false;
    for (const { name, value } of element.attributes) {
      if (name === "class") {
        classed = value !== "";
        for (const token of entryOf(classNames, value, () => value.split(/\s+/))) join(`${element.tag}.${token}`);
      } else if (name === "id") join(`${element.tag}#${value.replace(/\d.*/, "")}`);
      else if (name === "itemprop" || name === "itemtype" || name === "data-testid") join(`[${value}]`);
    }
    if (element.tag.includes("-")) join(element.tag);
    else if (!classed && element.parent) join(`${shapeOf(element.parent)}>${element.tag}`);
  }
  return groups;
}
