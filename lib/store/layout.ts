import type { TableFacts } from "./wrappers.ts";

/** Which wrappers a site uses, the current one's table, and whether its pages still fit. Part of the site's item. */
export interface WrapperState extends TableFacts {
  /** The highest wrapper version that this state takes account of; 0 before the first. */
  latest: number;
  /** The versions that pages are tried against, the current one first. */
  active: number[];
  /** While none is in use: the version whose columns and rules the next one takes over. */
  predecessor?: number;
  /** A repair that waits for approval. */
  proposal?: number;
  /** Present while the site is unrepaired. */
  drift?: Drift;
  /** When the last drift ended by itself. */
  recoveredAt?: string;
  /** Pages fetched up to this time belong to drifts that ended with no repair, and raise no other. */
  straysUpTo?: string;
  /** Versions that were rolled back or corrected. Their records do not stand. */
  rejected?: number[];
  /** Counts the changes that people made to the wrappers in use. */
  revision?: number;
  /** The revision that the served records have been brought in line with. */
  republished?: number;
  /** What there was to say of the latest upload, though it was accepted. */
  notices?: string[];
  /** Counts changes of state, and so gives announcements their ids. */
  changes: number;
}

export interface Drift {
  since: string;
  /** The first page that drifted, and why. */
  snapshot: string;
  reasons: string[];
  /** When the latest drifted page was fetched: only later pages can show a recovery. */
  lastSeenAt: string;
  /** The pages or runs that have fitted since then. */
  fitting: string[];
}

export const NO_WRAPPERS: WrapperState = { latest: 0, active: [], columns: [], changes: 0 };

export function isRejected({ rejected = [] }: WrapperState, version: number | undefined): boolean {
  return version !== undefined && rejected.includes(version);
}

export function awaitsRepublishing({ revision, republished }: WrapperState): boolean {
  return revision !== republished;
}
