import type { ParsedPage } from "../dom/page.ts";
import { closest } from "../dom/query.ts";
import { NoCollectionError } from "../errors.ts";
import { share } from "../model/statistics.ts";
import { readCollections } from "../records/learn.ts";
import type { LearnedWrapper, Reading } from "../schema/types.ts";
import type { Inspection } from "./inspection.ts";
import { type Fit, fitCollection } from "./matching.ts";
import { compareWithStanding } from "./standing.ts";

/** A collection as the successor of a wrapper's records. */
export interface Candidate extends Fit {
  merit: number;
  /** Whether the old wrapper still finds its records there. */
  inPlace: boolean;
  /** How many records the old wrapper reads in their old place, if that is still there. */
  stillRead: number;
  /** Whether its records stand where the old ones stood and have most of their classes. */
  keepsMarkup: boolean;
}

const CANDIDATES = 6;
/** A doubtful collection that fits the old columns less than this is a part of the site's frame. */
const MIN_FIT = 0.4;
/** What counts beside a collection's fit to the old columns. */
const WEIGHTS = {
  confidence: 0.25,
  /** Divided by its rank on the page. */
  rank: 0.1,
  inPlace: 0.1,
  /** Times the ratio of the smaller record count to the larger. */
  count: 0.08,
} as const;

/** A page's collections, likeliest first. `inspection` is of what the wrapper itself reads on the page. */
export function rankCandidates(wrapper: LearnedWrapper, inspection: Inspection): Candidate[] {
  const old = inspection.reading;
  const standingIn = compareWithStanding(inspection);
  const stillRead = inspection.moved ? 0 : old.records.length;
  const candidates = collectionsOf(old.page).map(({ collection, reading }) => {
    const fit = fitCollection(wrapper, { collection, reading, standing: standingIn(reading) });
    const inPlace = overlap(old, fit.reading) || readSameData(wrapper, collection.wrapper);
    const counts = [collection.count, wrapper.fingerprint.records];
    const merit =
      fit.score +
      WEIGHTS.confidence * collection.confidence +
      WEIGHTS.rank / collection.rank +
      WEIGHTS.inPlace * Number(inPlace) +
      (WEIGHTS.count * Math.min(...counts)) / Math.max(...counts, 1);
    return { ...fit, merit, inPlace, stillRead, keepsMarkup: keepsMarkup(wrapper, collection.wrapper) };
  });
  return candidates.filter(isWorthProposing).sort((a, b) => b.merit - a.merit);
}

function isWorthProposing({ collection, score, reading, inPlace }: Candidate): boolean {
  const menu = closest(reading.records[0]?.elements[0] ?? null, ({ tag }) => tag === "nav" || tag === "footer");
  return inPlace || (!menu && (collection.confident || score >= MIN_FIT));
}

/** Whether two readings share a stretch of the page. */
export function overlap(a: Reading, b: Reading): boolean {
  const start = ({ records }: Reading): number => records[0]?.elements[0]?.index ?? 0;
  const end = ({ records }: Reading): number => records.at(-1)?.elements.at(-1)?.end ?? 0;
  return start(a) < end(b) && start(b) < end(a);
}

function keepsMarkup({ fingerprint: before }: LearnedWrapper, { fingerprint: now }: LearnedWrapper): boolean {
  return before.container === now.container && share(before.classes, (name) => now.classes.includes(name)) > 0.5;
}

function readSameData({ records: a }: LearnedWrapper, { records: b }: LearnedWrapper): boolean {
  return a.kind === "embedded" && b.kind === "embedded" && JSON.stringify(a.locator) === JSON.stringify(b.locator);
}

function collectionsOf(page: ParsedPage): ReturnType<typeof readCollections> {
  try {
    return readCollections(page, { limit: CANDIDATES });
  } catch (error) {
    if (error instanceof NoCollectionError) return [];
    throw error;
  }
}
