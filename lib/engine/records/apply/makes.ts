import { commonMarks, type Marks, marksOf, sharedMarks, wordsOf } from "../../dom/marks.ts";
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
export function isAdvertisement(element: Element, usual: Marks): boolean {
  const marks = marksOf(element);
  if (marks.length === sharedMarks(marks, usual)) return false;
  const advertises = (mark: string): boolean => {
    if (!/ad|spons|promo/i.test(mark)) return false;
    const words = wordsOf(mark);
    return (
      !/^(?:category|tag|has|no|not|non)$/.test(words[0] ?? "") &&
      !/\d/.test(mark) &&
      words.some((word) => ADVERTISING.has(word))
    );
  };
  return marks.some(advertises) && !usual.some(advertises);
}

export function isOfMake(found: Marks, usual: Marks): boolean {
  const shared = sharedMarks(found, usual);
  return shared > 0 && (shared > usual.length / 2 || shared === found.length);
}

/** Where classes were renamed, the new ones of most records still tell them from a pager or a banner. */
export function ofOneMake(records: FoundRecord[]): FoundRecord[] {
  const marks = records.map(({ span: [first] }) => (first?.kind === "element" ? marksOf(first) : []));
  const usual = commonMarks(marks, 0.7);
  return usual.length === 0
    ? records
    : records.filter(({ fit }, n) => fit > 0.95 || sharedMarks(marks[n] ?? [], usual) * 2 >= usual.length);
}
