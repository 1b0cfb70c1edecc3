import { remembering } from "../text/remember.ts";
import { hasWords, isShown } from "./content.ts";
import { type Marks, marksOf, wordsOf } from "./marks.ts";
import { attribute } from "./query.ts";
import type { Element } from "./tree.ts";

const STRIKING_TAG = /^(?:del|s|strike)$/;
const STRIKING_WORD =
  /^(?:old|was|strike\w*|struck|linethrough|through|crossed|rrp|msrp|uvp|(?:old|was|streich)pr\w+)$/;
const FORMER_PRICE =
  /\b(?:compare at|price (?:compare|before|previous|original)|(?:compare|before|previous|original) price)\b/;

const strikes = remembering((token) => {
  const words = wordsOf(token);
  // "has-old-price" is the box around both prices.
  if (words.some((word) => /^(?:has|with|no|without)$/.test(word))) return false;
  return words.some((word) => STRIKING_WORD.test(word)) || FORMER_PRICE.test(words.join(" "));
});

/** Whether a tag and its classes mark text as struck out, or as a former price. */
export function isStriking(tag: string, marks: Marks): boolean {
  return STRIKING_TAG.test(tag) || marks.some(strikes);
}

/** Whether all of an element's words are struck out, by its own markup or by what is in it. */
export function isStruck(element: Element): boolean {
  if (isStriking(element.tag, marksOf(element)) || attribute(element, "style")?.includes("line-through")) return true;
  let found = false;
  for (const node of element.children) {
    if (node.kind === "text" && hasWords(node.text)) return false;
    if (node.kind !== "element" || node.children.length === 0 || !isShown(node)) continue;
    if (!isStruck(node)) return false;
    found = true;
  }
  return found;
}
