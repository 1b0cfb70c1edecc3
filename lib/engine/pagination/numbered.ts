import { attribute, textOf } from "../dom/query.ts";
import type { Element, Node } from "../dom/tree.ts";

/** A pager's entry: one page number, or a range of records such as "26-50". */
export interface Span {
  first: number;
  last: number;
}

const PAGER_ELEMENTS = 120;
const PAGER_LEVELS = 4;
const CURRENT_CLASS = /(?<![a-z])(?:is-?)?(?:active|current|selected|cur|on)(?:page)?(?![a-z])/i;

/** Reads "7", "[7]", "Page 7" and "26-50". */
export function spanOf(text: string): Span | undefined {
  const match = /^(?:(?:page|seite|p[aá]gina) ?)?[[(]? ?([1-9]\d{0,4})(?: ?[-–] ?(\d{1,5}))? ?[\]),|]?$/i.exec(text);
  return match ? { first: Number(match[1]), last: Number(match[2] ?? match[1]) } : undefined;
}

/** The links that directly follow the current page's number in a row of page numbers. `isBehind` knows those that lead no further. */
export function linksAfterCurrent(
  links: ReadonlyMap<Element, Span>,
  isBehind: (link: Element) => boolean,
): Set<Element> {
  const pagers = new Map<Element, Element | undefined>();
  // A link is met again in each element around it.
  const verdicts = new Map<Element, boolean>();
  const isKnownBehind = (link: Element): boolean => {
    if (!verdicts.has(link)) verdicts.set(link, isBehind(link));
    return verdicts.get(link) === true;
  };
  for (const link of links.keys()) {
    let pager = link.parent;
    for (let level = 0; pager && level < PAGER_LEVELS && pager.end - pager.index <= PAGER_ELEMENTS; level++) {
      if (pager.children.length > PAGER_ELEMENTS) break;
      if (!pagers.has(pager)) pagers.set(pager, successorIn(pager, links, isKnownBehind));
      if (pagers.get(pager)) break;
      pager = pager.parent;
    }
  }
  return new Set([...pagers.values()].filter((link) => link !== undefined));
}

function successorIn(
  pager: Element,
  links: ReadonlyMap<Element, Span>,
  isBehind: (link: Element) => boolean,
): Element | undefined {
  let current: number | undefined;
  let successor: Element | undefined;
  const visit = (node: Node): void => {
    if (successor || node.kind === "comment" || node.kind === "doctype") return;
    const span = node.kind === "element" ? links.get(node) : undefined;
    if (node.kind === "text") {
      // The current page may be bare text among separators: "| 2 |".
      const bare =
        node.text.length < 200 && /\d/.test(node.text)
          ? /(?:^|[\s[(|:–-])(\d{1,5})[\s\])|,·-]*$/.exec(node.text)?.[1]
          : undefined;
      if (bare) current = Number(bare);
    } else if (span === undefined) {
      if (node.tag !== "select" && node.tag !== "script") node.children.forEach(visit);
    } else if (isBehind(node) || isMarkedCurrent(node, pager)) current = span.last;
    else if (current === span.first - 1) successor = node;
    else current = undefined;
  };
  visit(pager);
  return successor;
}

function isMarkedCurrent(link: Element, pager: Element): boolean {
  const holder = link.parent === pager ? null : link.parent;
  const marked = (element: Element): boolean =>
    (attribute(element, "aria-current") ?? "false") !== "false" ||
    CURRENT_CLASS.test(attribute(element, "class") ?? "");
  return marked(link) || (holder !== null && marked(holder) && textOf(holder) === textOf(link));
}
