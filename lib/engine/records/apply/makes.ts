import { type ClassTokens, commonTokens, sharedTokens, tokensOf, wordsOf } from "../../dom/class-tokens.ts";
import type { Element } from "../../dom/tree.ts";
import type { FoundRecord } from "./records.ts";

const ADVERTISING: ReadonlySet<string> = new Set([
  "ad",
  "ads",
  "advert",
  "advertisement",
  "adsense",
  "sponsored",
  "promoted",
  "promo",
]);

/** Whether an element's classes call it an advertisement where the records' own do not. */
export function isAdvertisement(element: Element, usual: ClassTokens): boolean {
  const tokens = tokensOf(element);
  if (tokens.length === sharedTokens(tokens, usual)) return false;
  const advertises = (token: string): boolean => {
    if (!/ad|spons|promo/i.test(token)) return false;
    const words = wordsOf(token);
    return (
      !/^(?:category|tag|has|no|not|non)$/.test(words[0] ?? "") &&
      !/\d/.test(token) &&
      words.some((word) => ADVERTISING.has(word))
    );
  };
  return tokens.some(advertises) && !usual.some(advertises);
}

export function isOfMake(found: ClassTokens, usual: ClassTokens): boolean {
  const shared = sharedTokens(found, usual);
  return shared > 0 && (shared > usual.length / 2 || shared === found.length);
}

/** Where classes were renamed, the new ones of most records still tell them from a pager or a banner. */
export function ofOneMake(records: FoundRecord[]): FoundRecord[] {
  const tokens = records.map(({ span: [first] }) => (first?.kind === "element" ? tokensOf(first) : []));
  const usual = commonTokens(tokens, 0.7);
  return usual.length === 0
    ? records
    : records.filter(({ fit }, n) => fit > 0.95 || sharedTokens(tokens[n] ?? [], usual) * 2 >= usual.length);
}
