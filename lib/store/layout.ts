/** Which wrappers a site uses and whether its pages still fit them. Part of the site's item. */
export interface SiteLayout {
  /** The highest wrapper version that this state takes account of; 0 before the first. */
  latest: number;
  /** The versions that pages are tried against, the current one first. */
  active: number[];
  /** The current wrapper's columns. */
  columns: string[];
  /** A repair that waits for approval. */
  proposal?: number;
  /** Present while the site is unrepaired. */
  drift?: Drift;
  /** When the last drift ended by itself. */
  recoveredAt?: string;
  /** Pages fetched up to this time belong to drifts that ended with no repair, and raise no other. */
  straysUpTo?: string;
  /** Set by a rollback, so that the rejected repair is not made again unasked. */
  reviewRepairs?: boolean;
  /** Versions that a rollback has rejected, for work that began before it. */
  rejected?: number[];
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

export const NO_LAYOUT: SiteLayout = { latest: 0, active: [], columns: [], changes: 0 };

export function isRejected({ rejected = [] }: SiteLayout, version: number | undefined): boolean {
  return version !== undefined && rejected.includes(version);
}
