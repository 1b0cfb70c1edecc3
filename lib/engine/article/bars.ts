import { closest } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { sum } from "./collections.ts";
import { HINT } from "./hints.ts";
import { proseOf, type Total } from "./layout.ts";
import { pointsElsewhere } from "./phrases.ts";
import type { Survey } from "./survey.ts";

const BARRED_HINTS = HINT.consent | HINT.related | HINT.advert;
const BARRED_TAGS = new Set(["nav", "button"]);
const REQUEST = /\b(?:cookies|consent|newsletters?|inbox|subscribe|sign up|abonn\w+)\b/i;
const RELATED_HEADING =
  /^(?:related(?: (?:articles?|stories|posts?|news|content|products?|reading|coverage))?|you (?:may|might) (?:also )?(?:like|enjoy)|more (?:stories|articles|news|from \S.{0,30})|read (?:next|more)|most (?:read|popular)|recommended(?: for you)?|ähnliche \w+|mehr zum thema|à lire aussi|相关\S{2}|関連記事):?$/i;

/** A part with this share of the likely text is what the page is about, whatever it looks like. */
const MAJOR_SHARE = { named: 0.5, teasers: 0.4, request: 0.3 } as const;
const LONGEST_REQUEST = { words: 90, blocks: 8 } as const;
/** How many blocks after the headline a byline may stand. */
const BYLINE_REACH = 4;

/** What stays out whatever the model says: a reader never takes these for the text. */
export function barTest(survey: Survey, chances: Float64Array): (block: Block) => boolean {
  const { layout } = survey;
  const mass = layout.total(({ index, words }) => words * (chances[index] ?? 0));
  const shareOf: Total = (element) => mass(element) / mass(layout.body);
  const inBox = layout.within([
    ...[...namedBoxes(survey), ...relatedBoxes(survey)].filter((box) => shareOf(box) < MAJOR_SHARE.named),
    ...requests(survey).filter((box) => shareOf(box) < MAJOR_SHARE.request),
    ...teasers(survey, shareOf),
  ]);
  const byline = new Set(bylineOf(survey));
  return (block) =>
    inBox(block.element) ||
    byline.has(block) ||
    isPointer(block) ||
    ((isMenu(block) || isCaption(block)) && shareOf(block.box) < MAJOR_SHARE.named);
}

export function isCaption({ box }: Block): boolean {
  return box.tag === "figcaption" || box.parent?.tag === "figcaption";
}

function namedBoxes({ layout }: Survey): Element[] {
  return layout.holders.filter((element) => layout.hints(element) & BARRED_HINTS || BARRED_TAGS.has(element.tag));
}

/** Boxes of links that open with a heading such as "Related stories". */
function relatedBoxes({ layout }: Survey): Element[] {
  return layout.blocks.flatMap(({ box, text, words, index }) => {
    if (words > 6 || !RELATED_HEADING.test(text)) return [];
    const around = closest(box, (element) => layout.size(element) > 1);
    return around && layout.start(around) === index && layout.linkWords(around) > 0 ? around : [];
  });
}

/** Small boxes that ask for consent or an address: they say so, and have a control to answer with. */
function requests({ layout }: Survey): Element[] {
  const isSmall = (element: Element): boolean =>
    layout.words(element) <= LONGEST_REQUEST.words && layout.size(element) <= LONGEST_REQUEST.blocks;
  const asking = layout.total(({ text, words, box }) =>
    Number(words <= LONGEST_REQUEST.words && box.tag !== "pre" && REQUEST.test(text)),
  );
  const pitches = layout.total(({ words }) => Number(words > 5));
  return layout.page.document.elements.flatMap((control) => {
    if (control.tag !== "button" && control.tag !== "input") return [];
    const box = closest(control, (element) => pitches(element) > 0);
    return box && isSmall(box) && asking(box) > 0 && !layout.blocksIn(box).some(({ box }) => box.tag === "pre")
      ? box
      : [];
  });
}

/** Teasers beside an article. On a page of little else they are the content. */
function teasers({ layout, runs }: Survey, shareOf: Total): Element[] {
  const titles = layout.total(({ box, words, linkWords }) => Number(headingLevel(box) > 0 && linkWords === words));
  const items = runs.flatMap(({ items, teasers }) =>
    teasers && items.every((item) => titles(item) === 1) ? items : [],
  );
  return sum(items, shareOf) < MAJOR_SHARE.teasers ? items : [];
}

function bylineOf({ layout, headline, roles }: Survey): Block[] {
  const from = headline ? layout.end(headline) : layout.blocks.length;
  const isByline = (block: Block): boolean =>
    roles.isStamp(block) &&
    !headingLevel(block.box) &&
    !/^(?:t[dh]|pre)$/.test(block.box.tag) &&
    !/[a-z]{3}[.!?]$/.test(block.text);
  const near = layout.blocks.slice(from, from + BYLINE_REACH);
  const text = near.findIndex((block) => proseOf(block) > 0 && !isByline(block));
  return near.slice(0, text < 0 ? 1 : text).filter(isByline);
}

/** "Read more: …" */
function isPointer({ text, words, linkWords }: Block): boolean {
  return linkWords > words / 2 && pointsElsewhere(text);
}

/** Nothing but links, one after another, outside any paragraph or list. */
function isMenu({ box, element, words, linkWords, leaves }: Block): boolean {
  return linkWords === words && element.tag !== "a" && leaves.length > 6 && (box.tag === "div" || box.tag === "td");
}
