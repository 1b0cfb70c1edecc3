import type { ParsedPage } from "../dom/page.ts";
import { closest } from "../dom/query.ts";
import { NoCollectionError } from "../errors.ts";
import { sigmoid } from "../model/linear.ts";
import { sum } from "../model/statistics.ts";
import { readCollections } from "../records/learn.ts";
import { findFlaws } from "../schema/baseline/flaws.ts";
import type { Collection, Reading, Wrapper } from "../schema/types.ts";
import type { Comparison } from "./features.ts";
import { type FieldView, fillOf, type ShownField, shownFields } from "./fields.ts";
import type { Inspection } from "./inspection.ts";
import { type Match, matchFields, NEVER, oddsOf, scoreMeanings } from "./matching.ts";
import { withParts } from "./parts.ts";
import { recogniseRecords } from "./recognition.ts";

/** One of a page's own collections, learned afresh and laid over the old fields. */
export interface Successor extends Comparison {
  collection: Collection;
  reading: Reading;
  shown: ShownField[];
  /** By old field and new. */
  odds: number[][];
  matches: Map<FieldView, Match>;
  /** From 0 to 1: how much of the old records it has. */
  fit: number;
  /** Its fit, and how plainly it is the page's list. */
  merit: number;
  /** Set where a field is shown as what a pattern keeps of it. */
  cut?: { id: string; pattern: string };
}

const COLLECTIONS = 5;
/** A collection that fits this well is the old records in a new layout. */
export const GOOD_FIT = 0.4;
/** What a collection's confidence counts for beside its fit. */
const PROMINENCE = 0.4;
/** The log-odds at which a match counts for half. Any list's titles and links are faintly like the old ones. */
const HALF_FIT = 2;

/** A page's collections, likeliest first. It costs as much as learning, so a page that plainly fits is spared it. */
export function findSuccessors(inspection: Inspection, limit = COLLECTIONS): Successor[] {
  const own = inspection.reading;
  const successors = collectionsOf(own.page, { limit }).map(({ collection, reading }): Successor => {
    const overlay = layOver(inspection, collection.wrapper.records, reading);
    return { ...overlay, collection, merit: overlay.fit + PROMINENCE * collection.confidence };
  });
  const isWorthProposing = ({ collection, fit, reading }: Successor): boolean => {
    const menu = closest(reading.records[0]?.elements[0] ?? null, ({ tag }) => tag === "nav" || tag === "footer");
    return overlap(own, reading) || (!menu && (collection.confident || fit >= GOOD_FIT));
  };
  return successors.filter(isWorthProposing).sort((a, b) => b.merit - a.merit);
}

/** Matches the old fields with those of another locator's reading. A caller that knows the odds may give them. */
export function layOver(
  { wrapper, known }: Inspection,
  records: Wrapper["records"],
  reading: Reading,
  given?: number[][],
): Omit<Successor, "collection" | "merit"> {
  const shown = shownFields(records, reading);
  const twins = recogniseRecords(known, shown);
  const comparison = { known, shown, twins, meanings: scoreMeanings(wrapper, known, reading) };
  // What is struck out is no rival for a price that was not.
  const struck = shown.filter(
    ({ field }) => field.type === "money" && findFlaws(reading, field, []).struck?.share === 1,
  );
  const oddsAt = (old: FieldView, next: ShownField): number =>
    old.profile.flaws && !old.profile.flaws.struck && old.field.name !== "old_price" && struck.includes(next)
      ? NEVER
      : oddsOf(comparison, old, next);
  const odds = given ?? known.map((old) => shown.map((next) => oddsAt(old, next)));
  const matches = matchFields(known, shown, odds);
  const worth = (old: FieldView): number => sigmoid((matches.get(old)?.odds ?? Number.NEGATIVE_INFINITY) - HALF_FIT);
  const fit = sum(known, (old) => weightOf(old) * worth(old)) / (sum(known, weightOf) || 1);
  return { ...comparison, reading, odds, matches: withParts(matches, comparison, shown), fit };
}

/** The likeliest of them. Where the page's main list is the one that was read and fits well, the rest are not learned. */
export function secondOpinion(inspection: Inspection, successors: () => Successor[]): Successor | undefined {
  const [main] = findSuccessors(inspection, 1);
  return main && main.fit >= GOOD_FIT && overlap(inspection.reading, main.reading) ? main : successors()[0];
}

/** Whether two readings share a stretch of the page. Embedded data has no place, and counts as one stretch. */
export function overlap(a: Reading, b: Reading): boolean {
  const start = ({ records }: Reading): number => records[0]?.elements[0]?.index ?? -1;
  const end = ({ records }: Reading): number => records.at(-1)?.elements.at(-1)?.end ?? 0;
  return a.records.length > 0 && start(a) < end(b) && start(b) < end(a);
}

/** A field says more of a list the fuller and the more varied it is. */
function weightOf({ profile }: FieldView): number {
  return profile.records === 0 ? 1 : fillOf(profile) * Math.sqrt(profile.distinct);
}

export function collectionsOf(
  page: ParsedPage,
  options: Parameters<typeof readCollections>[1],
): ReturnType<typeof readCollections> {
  try {
    return readCollections(page, options).filter(({ collection }) => collection.columns.length > 0);
  } catch (error) {
    if (error instanceof NoCollectionError) return [];
    throw error;
  }
}
