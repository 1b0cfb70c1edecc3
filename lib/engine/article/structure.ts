import { contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { Block } from "./blocks.ts";
import { entryOf, share } from "./collections.ts";
import { HINT } from "./hints.ts";
import type { Layout } from "./layout.ts";
import { shapeOf } from "./repetition.ts";

/** How the parts of a page relate to each other. */
export interface Structure {
  /** The hints of an element and its ancestors. */
  readonly around: (element: Element) => number;
  /** The nearest ancestor with more words than an element's own: wrappers around one thing are skipped. */
  readonly wider: (element: Element) => Element;
  /** A number for a block's tag path. Blocks that share it fill the same slot of a template. */
  readonly pathOf: (block: Block) => number;
  /** A measure summed over all the blocks with a block's path. */
  readonly pathTotal: (measure: (block: Block) => number) => (block: Block) => number;
}

/** The share of the page's prose from which an element is a wrapper of the layout, with and without the headline. */
const WRAPPER_SHARE = { titled: 0.2, untitled: 0.7 } as const;
/** What still counts on a wrapper: one called "with-sidebar" says nothing of the article in it. */
const WRAPPER_HINTS = HINT.main | HINT.article | HINT.product;
/** Terms and privacy notices can be longer than the page that they cover. */
const NOTICE_HINTS = HINT.consent | HINT.overlay | HINT.footer;

export function readStructure(layout: Layout, headline: Element | undefined): Structure {
  return { around: hintsAround(layout, headline), wider: widening(layout), ...pathsOf(layout) };
}

/** For each element, its common ancestor with `target`. */
export function meetingWith(layout: Layout, target: Element): (element: Element) => Element {
  return descend(layout, (element, above) => (contains(element, target) ? element : above));
}

function hintsAround(layout: Layout, headline: Element | undefined): Structure["around"] {
  const pageProse = layout.prose(layout.body);
  return layout.inherit((element) => {
    const hints = layout.hints(element);
    if (hints === 0 || contains(element, layout.body)) return 0;
    const titled = headline !== undefined && contains(element, headline);
    if (share(layout.prose(element), pageProse) <= WRAPPER_SHARE[titled ? "titled" : "untitled"]) return hints;
    return hints & (titled || !headline ? WRAPPER_HINTS : WRAPPER_HINTS | NOTICE_HINTS);
  });
}

function widening(layout: Layout): Structure["wider"] {
  return descend(layout, (element, above) => {
    const parent = element.parent ?? element;
    return layout.words(parent) === layout.words(element) ? above : parent;
  });
}

/** Relates each element to another, given what its parent is related to. */
function descend(layout: Layout, relate: (element: Element, above: Element) => Element): (element: Element) => Element {
  const { elements } = layout.page.document;
  const related = new Int32Array(elements.length);
  const relatedTo = (element: Element): Element => elements[related[element.index] ?? 0] ?? element;
  for (const element of layout.holders)
    related[element.index] = relate(element, relatedTo(element.parent ?? element)).index;
  return relatedTo;
}

function pathsOf(layout: Layout): Pick<Structure, "pathOf" | "pathTotal"> {
  const shapes = new Map<string, number>();
  const numbers = new Map<number, number>();
  const { length } = layout.page.document.elements;
  const paths = new Int32Array(length);
  for (const element of layout.holders) {
    const shape = entryOf(shapes, element.tag === "p" ? "p" : shapeOf(element), () => shapes.size);
    const step = shape * (length + 1) + (paths[element.parent?.index ?? 0] ?? 0);
    paths[element.index] = entryOf(numbers, step, () => numbers.size + 1);
  }
  const pathOf = ({ box }: Block): number => paths[box.index] ?? 0;
  const pathTotal: Structure["pathTotal"] = (measure) => {
    const totals = new Float64Array(numbers.size + 1);
    for (const block of layout.blocks) totals[pathOf(block)] = (totals[pathOf(block)] ?? 0) + measure(block);
    return (block) => totals[pathOf(block)] ?? 0;
  };
  return { pathOf, pathTotal };
}
