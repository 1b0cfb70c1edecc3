// The parts of an item's page that are about something else: menus, other items and reviews.

import { hasAmount } from "../../dom/amounts.ts";
import { landmarksOf, tokensOf, wordsOf } from "../../dom/class-tokens.ts";
import { HEADING_TAG, imageOf, linkOf } from "../../dom/content.ts";
import { attribute, childElements, contains } from "../../dom/query.ts";
import type { Document, Element } from "../../dom/tree.ts";
import { groupBy } from "../../model/statistics.ts";
import { isNotice } from "../../schema/baseline/messages.ts";
import { remembering } from "../../text/remember.ts";
import { type Flow, joinPieces } from "./pieces.ts";

const FRAME_TAG = /^(?:nav|footer|dialog)$/;
const FRAME_ROLE = /^(?:navigation|banner|contentinfo|dialog|search|menu|menubar)$/;
const OTHER_THINGS =
  /\b(?:related|similar|sims|recommend(?:ed|ations?)|recs|up ?sells?|cross ?sell(?:s|ing)?|also|recently|sponsored|cookies?|consent|newsletter|mini ?cart|cart drawer|mega ?menu|navbar|site (?:header|footer)|^footer$|(?:reviews?|comments?) (?:list|item|body|text|content)|^comments?$)\b/;
const REVIEWS =
  /^(?:customer |user |top |\d+ )?(?:reviews|comments)\b|^(?:kunden)?(?:bewertungen|rezensionen)|^avis\b|^opiniones|^comentarios|^recensioni|^отзывы/i;
const OTHERS =
  /\brelated\b|\balso (?:bought|viewed|like)|\bmore (?:from|like)\b|recently viewed|bought together|kauften auch/i;
const PICTURE = /\.(?:jpe?g|png|webp|gif|avif)(?:$|\?)|^#/i;
const LONGEST_HEADING = 80;
/** A box with fewer texts than this is a count or a link, such as "12 reviews". */
const FEWEST_TEXTS = 4;

const namesOthers = remembering((token) => OTHER_THINGS.test(wordsOf(token).join(" ")));

/** By element index. Nothing that holds the item's heading is an aside. */
export function findAsides({ body, elements }: Document, flow: Flow, heading: Element | undefined): Uint8Array {
  const { pieces, starts, ends } = flow;
  const asides = new Uint8Array(elements.length);
  const size = ({ index }: Element): number => (ends[index] ?? 0) - (starts[index] ?? 0);
  const isFree = (element: Element): boolean => element !== body && !(heading && contains(element, heading));
  const token = (element: Element): void => {
    if (isFree(element)) asides.fill(1, element.index, element.end);
  };
  const count = (test: (element: Element) => unknown): ((element: Element) => number) => {
    const before = new Int32Array(elements.length + 1);
    for (const element of elements) before[element.index + 1] = (before[element.index] ?? 0) + (test(element) ? 1 : 0);
    return ({ index, end }) => (before[end] ?? 0) - (before[index] ?? 0);
  };
  const links = count((element) => !PICTURE.test(linkOf(element) ?? "#"));
  const pictures = count(imageOf);
  const isCard = (element: Element): boolean => {
    if (links(element) === 0 || size(element) === 0 || size(element) > 40) return false;
    const texts = pieces.slice(starts[element.index], ends[element.index]);
    if (texts[0]?.text.endsWith(":")) return false;
    return pictures(element) > 0 || (texts.length > 1 && texts.some(({ text }) => hasAmount(text)));
  };

  for (const element of elements.slice(body.index, body.end)) {
    if (asides[element.index] || size(element) === 0) continue;
    const { tag, index } = element;
    const isBanner = tag === "header" && heading !== undefined && index < heading.index && links(element) > 3;
    const isNamed =
      size(element) >= FEWEST_TEXTS && size(element) < pieces.length * 0.7 && landmarksOf(element).some(namesOthers);
    if (FRAME_TAG.test(tag) || FRAME_ROLE.test(attribute(element, "role") ?? "") || isBanner || isNamed) token(element);
    else if (HEADING_TAG.test(tag) && isFree(element)) {
      const text = joinPieces(pieces, starts[index] ?? 0, ends[index] ?? 0);
      if (text.length > LONGEST_HEADING || (heading && index < heading.index)) continue;
      const isOffer = isNotice("suggestions", text) || OTHERS.test(text);
      const section = isOffer || REVIEWS.test(text) ? sectionOf(element, size) : [];
      if (!isOffer || section.some((part) => links(part) > 0)) section.forEach(token);
    } else if (element.children.length >= 3) {
      for (const alike of groupBy(childElements(element), (child) => child.tag + (tokensOf(child)[0] ?? "")).values()) {
        const cards = alike.length >= 3 ? alike.filter(isCard) : [];
        const sizes = cards.map(size);
        if (
          cards.length >= Math.max(3, 0.7 * alike.length) &&
          Math.max(...sizes) <= 3 * Math.min(...sizes) &&
          cards.every(isFree)
        )
          cards.forEach(token);
      }
    }
  }
  return asides;
}

/** A heading, and what follows it up to the next of its rank. */
function sectionOf(heading: Element, size: (element: Element) => number): Element[] {
  let head = heading;
  while (head.parent && size(head.parent) <= size(heading) + 1) head = head.parent;
  const following = head.parent ? childElements(head.parent).filter(({ index }) => index > head.index) : [];
  const end = following.findIndex(
    (next) =>
      (HEADING_TAG.test(next.tag) && next.tag <= heading.tag) ||
      (next.tag === head.tag && tokensOf(head).length > 0 && tokensOf(next) === tokensOf(head)),
  );
  return [head, ...(end < 0 ? following : following.slice(0, end))];
}
