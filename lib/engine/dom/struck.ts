import { remembering } from "../text/remember.ts";
import { isBareAmount, isReduced, LONGEST_PRICE } from "./amounts.ts";
import { type ClassTokens, tokensOf, wordsOf } from "./class-tokens.ts";
import { hasWords, isShown, showsWords, textIn } from "./content.ts";
import { attribute, childElements } from "./query.ts";
import type { Element } from "./tree.ts";

const STRIKING_TAG = /^(?:del|s|strike)$/;
const STRIKING_WORD =
  /^(?:old|was|strike\w*|struck|linethrough|through|crossed|rrp|msrp|uvp|(?:old|was|streich)pr\w+)$/;
const FORMER_PRICE =
  /\b(?:compare at|price (?:compare|before|previous|original)|(?:compare|before|previous|original) price)\b/;

/** The words before a former price. */
export const FORMER_LABEL =
  /(?:was|rrp|msrp|list price|(?:regular|original|old) price|statt|uvp|vorher|avant|au lieu de|antes|prima|było)/i;
const STARTS_AS_FORMER = new RegExp(`^\\(?${FORMER_LABEL.source}\\b\\D{0,8}\\d[^a-z]*$`, "i");

/** In elements. */
const LARGEST_PRICE_BOX = 16;

const strikes = remembering((token) => {
  const words = wordsOf(token);
  // "has-old-price" is the box around both prices.
  if (words.some((word) => /^(?:has|with|no|without)$/.test(word))) return false;
  return words.some((word) => STRIKING_WORD.test(word)) || FORMER_PRICE.test(words.join(" "));
});

/** Whether a tag and its classes mark text as struck out, or as a former price. */
export function isStriking(tag: string, tokens: ClassTokens): boolean {
  return STRIKING_TAG.test(tag) || tokens.some(strikes);
}

/** Whether all of an element's words are struck out, by its own markup or by what is in it. */
export function isStruck(element: Element): boolean {
  if (isStriking(element.tag, tokensOf(element)) || attribute(element, "style")?.includes("line-through")) return true;
  let found = false;
  for (const node of element.children) {
    if (node.kind === "text" && hasWords(node.text)) return false;
    if (node.kind !== "element" || !isShown(node) || !showsWords(node.children)) continue;
    if (!isStruck(node)) return false;
    found = true;
  }
  return found;
}

/** Whether an element shows a price that no longer holds: it is struck out, called so, or beside its own reduction. */
export function isFormerPrice(element: Element): boolean {
  if (element.end - element.index > LARGEST_PRICE_BOX) return false;
  const text = textIn(element);
  if (text.length > LONGEST_PRICE || !/\d/.test(text)) return false;
  return isStruck(element) || STARTS_AS_FORMER.test(text) || reductionOf(element) !== undefined;
}

/** Where only a style sheet strikes a price out, its box holds it and a lower one in other markup, with no dash between. */
function reductionOf(element: Element): Element | undefined {
  const box = element.parent;
  if (!box || box.children.length < 2 || /^t[dh]$/.test(element.tag) || !isBareAmount(textIn(element)))
    return undefined;
  if (textIn(box).length > LONGEST_PRICE || box.children.some((node) => node.kind === "text" && node.text.trim()))
    return undefined;
  const [other, third] = childElements(box).filter(
    (child) =>
      child !== element && isShown(child) && /^[-–—~/]$|\d/.test(textIn(child)) && !textIn(child).includes("%"),
  );
  if (!other || third || (other.tag === element.tag && tokensOf(other) === tokensOf(element))) return undefined;
  return isBareAmount(textIn(other)) && isReduced(textIn(other), textIn(element)) ? other : undefined;
}
