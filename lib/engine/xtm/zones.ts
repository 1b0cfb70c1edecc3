import { outlinePage } from "../article/read.ts";
import type { ParsedPage } from "../dom/page.ts";
import { attribute } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { elementsOf } from "../records/apply/spans.ts";
import { findMainList } from "../records/detect/discover.ts";

export interface Zone {
  kind: "navigation" | "content" | "collection";
  /** Each an `Element.index`. A collection has the elements of its records. */
  elements: number[];
}

/** Beyond this, reading a page for its text and its records would take more memory than writing its map. */
const MAX_READ_ELEMENTS = 60_000;
const NAVIGATION_NAME =
  /(?:^|[\s_-])(?:(?:main|top|site|sub)?(?:nav|menu)|navbar|navigation|breadcrumbs?|pagination|pager)(?:$|[\s_-])/i;
/** An element named like a menu that holds more of the page than this is a wrapper, as in `class="has-menu"`. */
const MAX_NAMED_SHARE = 0.5;

/** The paper's zoning: the page's menus, its main text, and its main list of records. */
export function findZones(page: ParsedPage): Zone[] {
  const isReadable = page.document.elements.length <= MAX_READ_ELEMENTS;
  const content = (isReadable ? mainText(page) : undefined) ?? declaredContent(page);
  const zones: Zone[] = [
    ...menus(page).map((menu): Zone => ({ kind: "navigation", elements: [menu.index] })),
    { kind: "content", elements: [content.index] },
    { kind: "collection", elements: isReadable ? recordElements(page) : [] },
  ];
  return zones.filter(({ elements }) => elements.length > 0);
}

/** Only the outermost. */
function menus({ document: { elements, body } }: ParsedPage): Element[] {
  const isMenu = (element: Element): boolean => {
    if (element.tag === "nav" || attribute(element, "role") === "navigation") return true;
    const size = element.end - element.index;
    if (size < 3 || size > MAX_NAMED_SHARE * (body.end - body.index)) return false;
    return NAVIGATION_NAME.test(`${attribute(element, "id") ?? ""} ${attribute(element, "class") ?? ""}`);
  };
  const found: Element[] = [];
  for (const element of elements.slice(body.index + 1, body.end)) {
    if (element.index >= (found.at(-1)?.end ?? 0) && isMenu(element)) found.push(element);
  }
  return found;
}

function mainText(page: ParsedPage): Element | undefined {
  const { content } = outlinePage(page);
  // Text that was found in structured data belongs to another tree.
  return content && page.document.elements[content.index] === content ? content : undefined;
}

function declaredContent({ document: { elements, body } }: ParsedPage): Element {
  return elements.find((element) => element.tag === "main" || attribute(element, "role") === "main") ?? body;
}

function recordElements(page: ParsedPage): number[] {
  return findMainList(page)?.spans.flatMap((span) => elementsOf(span).map(({ index }) => index)) ?? [];
}
