import { attribute } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { Block } from "./blocks.ts";
import { entryOf } from "./collections.ts";
import { HINT } from "./hints.ts";
import type { Layout, Total } from "./layout.ts";

/** The part that each block would play in a message: its stamp (who and when), somebody's words, or furniture. */
export interface Roles {
  readonly isDate: (block: Block) => boolean;
  readonly isStamp: (block: Block) => boolean;
  readonly isSpeech: (block: Block) => boolean;
  /** Buttons, signatures, forms and the like: never part of a message, even within its body. */
  readonly isFurniture: (block: Block) => boolean;
  readonly isQuoted: (block: Block) => boolean;
  /** In how many places the page shows a block's text. Quotations and an author's own refrains do not count. */
  readonly copies: (block: Block) => number;
  readonly dates: Total;
  readonly authors: Total;
  /** Words of speech. */
  readonly speech: Total;
}

const LONGEST_STAMP = 16;
const LONGEST_LABEL = 6;
/** A text shown this often is the template's, not a person's. */
const TEMPLATE_COPIES = 3;
const MOST_FORM_BLOCKS = 20;

/** Only a cheap likeness: the dates area does the reading. */
const LOOKS_DATED = new RegExp(
  [
    /\d[./-]\d\d?[./-]\d|\d:\d\d/,
    /\d(?:st|nd|rd|th|\.)?,? (?:de )?\S{3,10},? (?:de )?(?:19|20)\d\d/,
    /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d/,
    /\b(?:ago|yesterday|gestern)\b|назад|\b(?:vor|il y a|hace|há) \d/,
    /\d ?[年月년]|[天时時間分日]前/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);
const SIGNED =
  /^(?:by|von|par|por) \S|\s(?:says|said|wrote|writes|sagte?|schreibt|schrieb|meint|dit|dice|dijo) ?(?:[:…]|\.\.\.)?$/i;
const PROFILE_LINK = /\/(?:u|users?|members?|profiles?|people)(?:[/?.]|list)/i;
const FURNITURE_TAGS = new Set(["button", "label", "aside"]);
const FURNITURE_HINTS = HINT.signature | HINT.share | HINT.screenReader;

export function readRoles(layout: Layout): Roles {
  const quoted = layout.inherit(({ tag }) => Number(tag === "blockquote"));
  const isQuoted = (block: Block): boolean => quoted(block.box) > 0;
  const copiesByBlock = countCopies(layout.blocks, isQuoted);
  const copies = ({ index }: Block): number => copiesByBlock[index] ?? 0;

  const furniture = layout.inherit((element) => Number(isFurnitureElement(element, layout)));
  const isControl = (block: Block): boolean =>
    block.linkWords > 0 && block.words <= LONGEST_LABEL && copies(block) >= TEMPLATE_COPIES;
  const isFurniture = (block: Block): boolean => furniture(block.element) > 0 || isControl(block);

  // Only a small element's name tells what its text is: a whole comment may have the class "by-author".
  const labels = layout.inherit((element) => (layout.size(element) <= 2 ? layout.hints(element) : 0));
  const inForm = layout.inherit((element) => Number(isSmallForm(element, layout)));
  const stamps = layout.blocks.map((block) =>
    inForm(block.element) ? 0 : stampOf(block, labels(block.element), layout),
  );
  const isDate = ({ index }: Block): boolean => ((stamps[index] ?? 0) & HINT.date) !== 0;
  const isSigned = ({ index }: Block): boolean => ((stamps[index] ?? 0) & HINT.author) !== 0;
  const isStamp = ({ index }: Block): boolean => stamps[index] !== 0;

  // A signature repeats as the template does, but comments have none.
  const inComment = layout.inherit((element) => layout.hints(element) & HINT.comment);
  const isTemplate = (block: Block): boolean =>
    copies(block) >= TEMPLATE_COPIES && (block.words <= LONGEST_LABEL || !inComment(block.element));
  const spoken = layout.blocks.map(
    (block) =>
      block.linkWords < 0.7 * block.words &&
      !isTemplate(block) &&
      !isStamp(block) &&
      !isFurniture(block) &&
      /\p{L}/u.test(block.text),
  );
  const isSpeech = ({ index }: Block): boolean => spoken[index] === true;
  return {
    isDate,
    isStamp,
    isSpeech,
    isFurniture,
    isQuoted,
    copies,
    dates: layout.total((block) => Number(isDate(block))),
    authors: layout.total((block) => Number(isSigned(block))),
    speech: layout.total((block) => (isSpeech(block) ? block.words : 0)),
  };
}

export function isProfileLink(element: Element): boolean {
  return element.tag === "a" && PROFILE_LINK.test(attribute(element, "href") ?? "");
}

function countCopies(blocks: readonly Block[], isQuoted: (block: Block) => boolean): number[] {
  const tallies = new Map<string, { places: number; last?: Element | null }>();
  const own = blocks.map((block) => {
    const tally = entryOf(tallies, block.text, () => ({ places: 0, last: undefined }));
    const place = block.box.tag === "p" ? block.box.parent : block.box;
    if (!isQuoted(block) && tally.last !== place) tally.places++;
    tally.last = place;
    return tally;
  });
  return own.map(({ places }) => places);
}

/** The hints `date` and `author`, where a block gives these. */
function stampOf({ text, words, leaves, box }: Block, labels: number, layout: Layout): number {
  if (words === 0 || words > (labels & (HINT.meta | HINT.date) ? 2 * LONGEST_STAMP : LONGEST_STAMP)) return 0;
  let hints = labels;
  let timed = false;
  for (const { parent } of leaves) {
    for (let inline = parent; inline && inline !== box; inline = inline.parent) {
      if (layout.size(inline) <= 2) hints |= layout.hints(inline);
      if (inline.tag === "time") timed = true;
      if (inline.tag === "cite" || isProfileLink(inline)) hints |= HINT.author;
    }
  }
  if (text.startsWith("@") && words > 1 && !(hints & HINT.date)) return 0;
  const sentence = (words > LONGEST_LABEL && /[a-z]{3}\.$/.test(text)) || (words > 3 && /[!?。！？]$/.test(text));
  const dated = hints & HINT.date ? timed || /\d|day|ago/i.test(text) : !sentence && LOOKS_DATED.test(text);
  const signed = !sentence && (hints & HINT.author || SIGNED.test(text));
  return (dated ? HINT.date : 0) | (signed ? HINT.author : 0);
}

/** Some forums wrap a whole thread in a form. */
function isSmallForm(element: Element, layout: Layout): boolean {
  const isForm =
    element.tag === "form" || (layout.hints(element) & HINT.reply && attribute(element, "id") === "respond");
  return (
    Boolean(isForm) && layout.size(element) < MOST_FORM_BLOCKS && layout.prose(element) < layout.prose(layout.body) / 2
  );
}

function isFurnitureElement(element: Element, layout: Layout): boolean {
  const marked = FURNITURE_TAGS.has(element.tag) || (layout.hints(element) & FURNITURE_HINTS) !== 0;
  return (marked && layout.words(element) < layout.words(layout.body) / 4) || isSmallForm(element, layout);
}
