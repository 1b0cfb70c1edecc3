import { readDate } from "../dates/read.ts";
import { attribute, textOf } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { cleanName } from "./author.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { HINT } from "./hints.ts";
import type { Layout } from "./layout.ts";
import { isProfileLink, type Roles } from "./roles.ts";

/** Who wrote a message, and when. */
export interface Stamp {
  readonly author: string | undefined;
  /** Texts that may give its date, the most exact first. */
  readonly dates: readonly string[];
  /** Its date as the page shows it. */
  readonly shownDate: string | undefined;
}

const NOT_POSTING_DATE = /\b(?:joined|join date|registered|registriert|since|edited|dabei|inscri)/i;
const DAY = /^(?:yesterday|today|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)$/i;
const MOST_NAME_WORDS = 20;

export function readStamp(blocks: readonly Block[], name: Block | undefined, layout: Layout, roles: Roles): Stamp {
  const author = findWriter(blocks, layout, roles) ?? cleanName(name?.text ?? "");
  const dated = blocks.filter((block) => roles.isDate(block) && !NOT_POSTING_DATE.test(block.text));
  const timeIn = (block: Block): Element | undefined =>
    [...elementsOf(block)].find((element) => element !== block.box && layout.hints(element) & HINT.date);
  const block = dated.find(timeIn) ?? dated[0];
  if (!block) return { author, dates: [], shownDate: undefined };
  const time = timeIn(block);
  const shown = time ? textOf(time) : block.text;
  const exact = [...elementsOf(block)].flatMap(
    (element) => attribute(element, "datetime") ?? attribute(element, "title") ?? [],
  );
  // A line that also holds the name, or the post's number, is cut down to its date.
  const isMixed = !time && (shown.includes("#") || (author !== undefined && shown.includes(author)));
  return { author, dates: [...exact, shown, block.text], shownDate: (isMixed && readDate(shown)?.raw) || shown };
}

/** A name that nothing marks as one: a few words that open a message, before its date or in bold. */
export function unmarkedName(blocks: readonly Block[], roles: Roles): Block | undefined {
  const [first, second, third] = blocks.filter(({ text }) => text);
  if (!first || !second || first.words > 4 || roles.isStamp(first) || /[!?,]$/.test(first.text)) return undefined;
  const stressed = first.element.tag === "b" || first.element.tag === "strong" || headingLevel(first.box) > 0;
  return (third && roles.isDate(second)) || (stressed && !blocks.some(roles.isStamp)) ? first : undefined;
}

/** The stamps on either side of a body that has no wrapper. */
export function stampsAround(element: Element, layout: Layout, roles: Roles): Block[] {
  const near = [layout.blocks[layout.start(element) - 1], layout.blocks[layout.end(element)]];
  return near.filter((block): block is Block => block !== undefined && roles.isStamp(block));
}

/** The elements that show a block's text, innermost first, up to its box. */
function elementsOf(block: Block): Set<Element> {
  const elements = new Set<Element>();
  for (const leaf of block.leaves) {
    if (leaf.kind !== "text" || !leaf.text.trim()) continue;
    for (let element = leaf.parent; element && element !== block.box; element = element.parent) elements.add(element);
  }
  return elements.add(block.box);
}

/** A link to a profile is the surest sign, then a name such as "author", then bold type, then the line itself. */
function findWriter(blocks: readonly Block[], layout: Layout, roles: Roles): string | undefined {
  // An avatar may show the writer's initial as text.
  const isAvatar = (element: Element): boolean => /avatar/i.test(attribute(element, "class") ?? "");
  const elements = blocks
    .map((block) => [...elementsOf(block)])
    .filter((shown) => !shown.slice(0, -1).some(isAvatar))
    .flat()
    .filter((element) => layout.words(element) < MOST_NAME_WORDS);
  const candidates = [
    ...elements.filter(isProfileLink),
    ...elements.filter((element) => layout.hints(element) & HINT.author),
    ...elements.filter(({ tag }) => tag === "cite" || tag === "b" || tag === "strong"),
    ...blocks.filter(roles.isStamp),
  ];
  for (const candidate of candidates) {
    const name = cleanName("tag" in candidate ? textOf(candidate) : candidate.text);
    if (name && !DAY.test(name) && !/^[A-Z]$/.test(name)) return name;
  }
  return undefined;
}
