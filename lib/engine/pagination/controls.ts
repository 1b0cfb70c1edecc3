// What leads on from a list where no link does: a "Load more", a pager of scripts or buttons, an infinite scroll's marker.
import { isHidden, textIn } from "../dom/content.ts";
import type { ParsedPage } from "../dom/page.ts";
import { attribute, closest, contains, ownText, textOf } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { addressIn, requestOf, requestTo } from "./actions.ts";
import { leadsBack, looksPaged } from "./addresses.ts";
import {
  directionOfLink,
  isFetchable,
  NEXT_NAME,
  namesOf,
  OTHER_WIDGET,
  PAGER_NAME,
  surroundings,
} from "./next-link.ts";
import { linksAfterCurrent, type Span, spanOf } from "./numbered.ts";
import type { Further, Trail } from "./types.ts";

type Ends = readonly [first: Element, last: Element];

/** How far from its list a control may stand, in elements. */
const REACH = 150;
/** With more text than this between them, a "Show more" or a "Next" belongs to something else. */
const MOST_TEXT_BETWEEN = 120;
const CONTROL_ELEMENTS = 12;
const WORDING_LENGTH = 40;

const LOAD_MORE_NAME = /load[-_]?more|infinite[-_]?scroll/i;
const OTHER_THING = /filter|facet|refine|dropdown|modal|cookie|calendar|read[-_]?more|collaps|truncat|sidebar/i;
const MARKER_ATTRIBUTE = /^data-.*(?:next|more)|^(?:data-)?hx-get$/;
const RANGE =
  /(?<![\d.,])(\d[\d,.]*) ?(?:[-–—]|to|bis|à|a) ?(\d[\d,.]*) (?:\p{L}+ )?(?:of|out of|von|sur|de|di|van) (?:about )?(\d[\d,.]*)/iu;
const SHARE = /(?:showing|viewed|displaying) (\d[\d,.]*) (?:of|out of) (\d[\d,.]*)/i;
const PAGE_OF = /(?:page|seite|p[aá]gina) (\d+) (?:of|von|sur|de|di|van) (\d+)/i;

export function findControl(page: ParsedPage, ends: Ends, count: number, trail: Trail): Further | undefined {
  const [first, last] = ends;
  const { elements, body } = page.document;
  const before = elements.slice(Math.max(body.index + 1, first.index - REACH), first.index);
  const after = elements.slice(last.end, last.end + REACH);
  const tally = tallyIn([...after, ...before], count);
  if (tally && !tally.goesOn) return undefined;
  const controls = leadingOn(page, before, after, ends);
  const signOf = (control: Element): string => {
    const wording = wordingOf(control);
    return /\p{L}{2}/u.test(wording) ? JSON.stringify(wording.slice(0, WORDING_LENGTH)) : "a pager";
  };
  const counted = tally && ({ isCounted: true, total: tally.total } as const);
  for (const control of controls) {
    const request = requestOf(page, control, trail);
    if (request) return { kind: "inferred", request, sign: signOf(control), ...counted };
  }
  const marked = markedAddress(page, after, last);
  if (marked)
    return { kind: "inferred", request: requestTo(page, marked), sign: "a marker that loads more", ...counted };
  const sign = controls[0] ? signOf(controls[0]) : tally && JSON.stringify(tally.text);
  return sign ? { kind: "unreachable", sign, ...counted } : undefined;
}

/** The controls that lead to more records, likeliest first. */
function leadingOn(page: ParsedPage, before: Element[], after: Element[], [first, last]: Ends): Element[] {
  const isUsable = (element: Element): boolean => isControl(element) && !isOff(element, first);
  const [above, below] = [before.filter(isUsable), after.filter(isUsable)];
  const isAdjacent = (control: Element): boolean =>
    control.index > last.index &&
    after.reduce(
      (length, one) =>
        length +
        (one.end <= control.index && !/^(?:script|style|option)$/.test(one.tag) ? ownText(one).trim().length : 0),
      0,
    ) <= MOST_TEXT_BETWEEN;
  const worded = [...below, ...above].filter((control) => {
    const wording = wordingOf(control);
    if (wording.length > WORDING_LENGTH) return false;
    const direction = directionOfLink(page, control, wording);
    const isInPager =
      PAGER_NAME.test(surroundings(control).join(" ")) || /Page\$Next/.test(attribute(control, "href") ?? "");
    if (direction === "next-page") return true;
    if (direction === "elsewhere") return false;
    if (LOAD_MORE_NAME.test(namesOf(control))) return control.index > last.index;
    if (direction === "more") return isAdjacent(control) && wording.toLowerCase() !== "more";
    if (direction === "next") return isInPager || isAdjacent(control);
    return isInPager && (direction === "arrow" || NEXT_NAME.test(namesOf(control)));
  });
  const numbered = [...linksAfterCurrent(spansOf([...below, ...above]), () => false)];
  return [...numbered, ...worded];
}

/** The "..." after a run of numbers stands for the next one. */
function spansOf(controls: readonly Element[]): Map<Element, Span> {
  const spans = new Map<Element, Span>();
  for (const control of controls) {
    const wording = wordingOf(control);
    const span = /^(?:\.\.\.|…)$/.test(wording) ? spanAfter(control) : spanOf(wording);
    if (span) spans.set(control, span);
  }
  return spans;
}

function spanAfter(ellipsis: Element): Span | undefined {
  const entry = closest(ellipsis, (one) => one.parent !== null && textOf(one.parent) !== textOf(ellipsis));
  const earlier = entry?.parent?.children.slice(0, entry.parent.children.indexOf(entry)).map(textOf);
  const { last } = spanOf(earlier?.findLast(Boolean) ?? "") ?? {};
  return last === undefined ? undefined : { first: last + 1, last: last + 1 };
}

function isControl(element: Element): boolean {
  const { tag, end, index } = element;
  if (end - index > CONTROL_ELEMENTS) return false;
  if (tag === "input") return /^(?:submit|button|image)$/i.test(attribute(element, "type") ?? "");
  if (tag === "button") return true;
  const href = attribute(element, "href")?.trim();
  // A link with an address has been judged as one, and a pager's own page is often an anchor with nothing to do.
  if (tag === "a" && href !== undefined) return !isFetchable(href) && !/^#(?![!/]|page)\w/i.test(href);
  return element.attributes.some(
    ({ name, value }) =>
      /^(?:onclick|hx-get|[@:]click|ng-click|wire:click)/.test(name) ||
      (name === "role" && value === "button") ||
      (name === "class" && end - index <= 2 && LOAD_MORE_NAME.test(value) && /\p{L}/u.test(textOf(element))),
  );
}

/** Disabled, hidden, or part of something that is not the list. */
function isOff(control: Element, record: Element): boolean {
  if (attribute(control, "disabled") !== undefined || attribute(control, "aria-disabled") === "true") return true;
  if (attribute(control, "aria-expanded") ?? attribute(control, "aria-haspopup")) return true;
  for (let element: Element | null = control; element && !contains(element, record); element = element.parent) {
    const names = namesOf(element);
    if (
      isHidden(element) ||
      (/^(?:aside|footer|dialog)$/.test(element.tag) && !PAGER_NAME.test(surroundings(control).join(" ")))
    )
      return true;
    if (/disabled/i.test(names) || OTHER_WIDGET.test(names) || OTHER_THING.test(names)) return true;
  }
  return OTHER_WIDGET.test(surroundings(record).join(" "));
}

function wordingOf(control: Element): string {
  if (control.tag !== "input") return textIn(control) || textOf(control);
  return (attribute(control, "alt") ?? attribute(control, "value") ?? "").trim();
}

/** Infinite scrolls keep the next address on the list, on its last record, or on an empty element after that. */
function markedAddress(page: ParsedPage, after: readonly Element[], last: Element): string | undefined {
  const around: Element[] = [];
  for (let element: Element | null = last; element && around.length < 4; element = element.parent) around.push(element);
  return [...around, ...after.slice(0, CONTROL_ELEMENTS)]
    .map((element) => {
      const isLoader = element.tag === "turbo-frame" || LOAD_MORE_NAME.test(namesOf(element));
      return addressIn(element, isLoader ? /^(?:src$|data-)/ : MARKER_ATTRIBUTE);
    })
    .find((address) => address && looksPaged(address) && !leadsBack(requestTo(page, address).url, page.url));
}

/** "Showing 1–12 of 48", if it counts this list's records, or "Page 1 of 4". */
function tallyIn(
  elements: readonly Element[],
  count: number,
): { text: string; goesOn: boolean; total?: number } | undefined {
  for (const element of elements) {
    if (element.end - element.index > CONTROL_ELEMENTS || !/\b(?:of|von|sur|de|di|van)\b/.test(ownText(element)))
      continue;
    if (/^(?:script|style|option)$/.test(element.tag) || closest(element, isHidden)) continue;
    const text = textOf(element).slice(0, 200);
    const match = RANGE.exec(text) ?? SHARE.exec(text) ?? PAGE_OF.exec(text);
    if (!match) continue;
    const [all = 0, upTo = 0, from = 1] = match
      .slice(1)
      .map((digits) => Number(digits.replace(/\D/g, "")))
      .reverse();
    if (upTo <= all && (upTo - from + 1 === count || PAGE_OF.test(match[0])))
      return { text: match[0], goesOn: upTo < all, total: from === 1 && !PAGE_OF.test(match[0]) ? all : undefined };
  }
  return undefined;
}
