import { encodeQuery } from "../dom/address.ts";
import { type PageInput, type ParsedPage, parsePage, resolveLink } from "../dom/page.ts";
import { attribute, childElements, textOf, withTag } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { leadsBack, looksPaged } from "./addresses.ts";
import { linksAfterCurrent, type Span, spanOf } from "./numbered.ts";
import { type Direction, directionOf, mayLeadOn } from "./wording.ts";

/** What speaks for a link being the next page's. The signals of all links to one address add up, each once. */
const WEIGHTS = {
  /** `rel="next"`, on a link or in the head. */
  rel: 6,
  "next-page": 5,
  next: 4,
  /** "More" also opens single items, and an arrow anything at all. */
  more: 2,
  arrow: 2.5,
  /** As often the last page as the next. */
  "double-arrow": 2,
  /** Its class or id says "next". */
  named: 2.5,
  /** The number after the current page's. Calendars and ratings have those too. */
  successor: 3,
  /** It stands in something called a pager. */
  inPager: 1.5,
  /** Its address holds a page number, an offset or a cursor. */
  paged: 2,
  /** It is the last entry of a list that makes up most of the page. */
  closesList: 2,
} as const;
const ENOUGH = 4;
/** A page has a pager above and below its list; a link that comes more often belongs to each record. */
const MOST_PAGERS = 3;
const LINK_ELEMENTS = 12;
const WORDING_LENGTH = 40;
const LONG_LIST = 10;
const NAMING: ReadonlySet<string> = new Set(["class", "id", "data-testid"]);

type Signal = keyof typeof WEIGHTS;

export const NEXT_NAME = /(?<![a-z])next(?![a-z])|[a-z]Next|next_?(?:page|link|btn|button)|(?:page|pn|pager|btn)next/;
export const PAGER_NAME = /pagina|pager|paging|page-?(?:nav|numbers|links|list)|nav-links/i;
export const OTHER_WIDGET = /carousel|slider|slick|swiper|lightbox|datepicker/i;

/** The address of the page that continues this one's list. Never the page itself, nor one before it. */
export function findNextLink(input: PageInput): string | undefined {
  const page = parsePage(input);
  const signals = new Map<Element, Signal[]>();
  const numbered = new Map<Element, Span>();
  for (const link of withTag(page.document, "a", "link")) {
    if (attribute(link, "href") === undefined) continue;
    const text = link.end - link.index <= LINK_ELEMENTS ? textOf(link) : undefined;
    const span = text && spanOf(text);
    if (span) numbered.set(link, span);
    const found = ownSignals(page, link, text);
    if (found.length > 0) signals.set(link, found);
  }
  const successors = linksAfterCurrent(numbered, (link) => targetOf(page, link) === undefined);
  for (const link of successors) signals.set(link, [...(signals.get(link) ?? []), "successor"]);
  return bestTarget(page, signals);
}

function ownSignals(page: ParsedPage, link: Element, text: string | undefined): Signal[] {
  const rel = attribute(link, "rel") ?? "";
  const signals: Signal[] = rel && /(?:^|\s)next(?:\s|$)/i.test(rel) ? ["rel"] : [];
  if (link.tag === "link" || text === undefined || text.length > WORDING_LENGTH) return signals;
  const holder = link.parent && link.parent.end - link.parent.index <= link.end - link.index + 1 ? link.parent : null;
  const icon = text === "" && link.end > link.index + 1 ? page.document.elements[link.index + 1] : null;
  const isNamed = isNamedNext(link) || isNamedNext(holder) || isNamedNext(icon);
  if (!isNamed && !mayLeadOn(text)) return signals;
  const direction = directionOfLink(page, link, text);
  if (direction === "elsewhere" || /\b(?:prev|last)/i.test(rel)) return signals;
  if (direction) signals.push(direction);
  if (direction === "more" && closesMainList(page, link)) signals.push("closesList");
  if (isNamed) signals.push("named");
  else if (icon && !direction && /(?:chevron|angle|arrow|caret)[-_]right/.test(namesOf(icon))) signals.push("arrow");
  return signals;
}

function isNamedNext(element: Element | null | undefined): boolean {
  // Every link is asked, so its names are put together only if one of them could be it.
  const mayBe = element?.attributes.some(({ name, value }) => NAMING.has(name) && value.includes("ext"));
  return Boolean(element && mayBe && NEXT_NAME.test(namesOf(element)));
}

function closesMainList({ document: { body } }: ParsedPage, link: Element): boolean {
  let entry = link;
  while (entry.parent && entry.parent.end - entry.parent.index <= LINK_ELEMENTS) entry = entry.parent;
  const list = entry.parent;
  if (!list || list === body || list.end !== entry.end || textOf(entry) !== textOf(link)) return false;
  return childElements(list).length >= LONG_LIST && list.end - list.index > (body.end - body.index) / 2;
}

/** Words outrank an arrow wherever they stand: `<a title="Last page">»</a>` leads elsewhere. */
export function directionOfLink(page: ParsedPage, link: Element, text: string): Direction | undefined {
  const image = link.end > link.index + 1 ? page.document.elements[link.index + 1] : undefined;
  const shown = text ? directionOf(text) : undefined;
  if (shown ? !shown.endsWith("arrow") : text.length > 2) return shown;
  for (const label of [attribute(link, "aria-label"), attribute(link, "title"), image && attribute(image, "alt")]) {
    const direction = label && label.length <= WORDING_LENGTH ? directionOf(label.trim()) : undefined;
    if (direction) return direction;
  }
  return shown;
}

function bestTarget(page: ParsedPage, signals: ReadonlyMap<Element, Signal[]>): string | undefined {
  const targets = new Map<string, Set<Signal>>();
  for (const [link, own] of signals) {
    const around = surroundings(link);
    const target = /disabled/.test(around[0] + (around[1] ?? "")) ? undefined : targetOf(page, link);
    const names = around.join(" ");
    if (target === undefined || (OTHER_WIDGET.test(names) && !looksPaged(target))) continue;
    const found = targets.get(target) ?? new Set(looksPaged(target) ? (["paged"] as const) : []);
    for (const signal of own) found.add(signal);
    if (PAGER_NAME.test(names)) found.add("inPager");
    targets.set(target, found);
  }
  dropRepeated([...targets.values()]);

  let best: { target?: string; score: number } = { score: ENOUGH - 0.1 };
  for (const [target, found] of targets) {
    const score = [...found].reduce((sum, signal) => sum + WEIGHTS[signal], 0);
    if (score > best.score) best = { target, score };
  }
  return best.target;
}

/** Forgets a signal that many addresses share, such as the "1 2 3" of each thread in a forum. */
function dropRepeated(targets: readonly Set<Signal>[]): void {
  for (const signal of ["successor", "more", "arrow", "double-arrow", "next", "named"] as const) {
    const holders = targets.filter((found) => found.has(signal));
    if (holders.length > MOST_PAGERS) for (const found of holders) found.delete(signal);
  }
}

/** Where a link leads, if that is another page and not an earlier one. */
function targetOf(page: ParsedPage, link: Element): string | undefined {
  const href = ["href", "data-href", "data-url"].map((name) => attribute(link, name)?.trim() ?? "").find(isFetchable);
  if (!href || attribute(link, "aria-disabled") === "true") return undefined;
  const target = resolveLink(page, encodeQuery(href, page.encoding)).replace(/#.*/, "");
  return leadsBack(target, page.url) ? undefined : target;
}

export function isFetchable(href: string): boolean {
  return href !== "" && !href.startsWith("#") && !/^(?!https?:)[a-z][a-z\d+.-]*:/i.test(href.replace(/\s/g, ""));
}

/** The names of a link and of its nearest ancestors. */
export function surroundings(link: Element): [string, ...string[]] {
  const names: [string, ...string[]] = [namesOf(link)];
  for (let element = link.parent; element && element.depth > 1 && names.length < 5; element = element.parent) {
    names.push(`${namesOf(element)} ${attribute(element, "aria-label") ?? ""}`);
  }
  return names;
}

/** Classes and ids, without utility classes for a state that the element is not in, such as `disabled:opacity-50`. */
export function namesOf(element: Element): string {
  const classes = attribute(element, "class") ?? "";
  const plain = classes.includes(":") ? classes.split(" ").filter((name) => !name.includes(":")) : [classes];
  return `${plain.join(" ")} ${attribute(element, "id") ?? ""} ${attribute(element, "data-testid") ?? ""}`;
}
