// A site that tries out a new card shows it in some of a list's records, and the usual one in the rest.
import { parsePattern, sharedTokens, tokensOf } from "../dom/class-tokens.ts";
import type { ParsedPage } from "../dom/page.ts";
import type { Element } from "../dom/tree.ts";
import type { Field, MarkupLocator, Slot } from "../schema/types.ts";
import { type FoundRecord, RecordFinder } from "./apply/records.ts";
import { elementsOf } from "./apply/spans.ts";

/** The records of a locator's template and of its variants, in page order. */
export function findRecords(locator: MarkupLocator, fields: Field[], page: ParsedPage): FoundRecord[] {
  const usual = new RecordFinder(locator, fields, page).find();
  return (locator.variants ?? []).reduce((found, slot) => {
    // The template may be followed by its shape, but a variant that is no longer shown must not take its records.
    const others = new RecordFinder({ ...locator, template: [slot] }, fields, page, "renamed")
      .find()
      .filter((record) => isOfVariant(topOf(record), slot));
    const rest = found.filter((record) => !isOfVariant(topOf(record), slot));
    return [...rest, ...others].sort((a, b) => (topOf(a)?.index ?? 0) - (topOf(b)?.index ?? 0));
  }, usual);
}

function isOfVariant(element: Element | undefined, { match }: Slot): boolean {
  const { tag, tokens } = parsePattern(match);
  return element?.tag === tag && sharedTokens(tokens, tokensOf(element)) === tokens.length;
}

function topOf({ span }: FoundRecord): Element | undefined {
  return elementsOf(span)[0];
}
