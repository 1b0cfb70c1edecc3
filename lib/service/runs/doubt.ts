import type { Run } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import type { Findings } from "./walk.ts";

/** Records that are missing may be a passing fault: only the second run in a row to miss them is believed. */
export interface Doubt {
  reason: string;
  /** What the next run must find too. */
  places: string[];
  /** Whether the last good run's records go on being served. */
  withheld: boolean;
}

/** What makes a removal large. A list that only turns over is no shorter, and is believed at once. */
const LARGE_REMOVAL = { share: 0.3, records: 4 };
/** Stands among the places of emptied pages for a list that has shrunk. */
const SHRUNK = "shrunk";

export function doubtOf({ published, runs }: Site, { id, progress }: Run, findings: Findings): Doubt | undefined {
  if (!published || published.run > id) return undefined;
  const { records, emptied } = findings;
  // Other settings ask for other records.
  const isComparable = (runs.basis ?? progress?.basis) === progress?.basis;
  const known = published.served ?? published.records;
  const hasShrunk = isComparable && isLargeRemoval(known, records);
  const wasSeen = runs.emptied.includes(SHRUNK) && !isLargeRemoval(runs.last?.records ?? 0, records);
  const hasEmptied = emptied.some((place) => !runs.emptied.includes(place));
  if (!hasEmptied && (!hasShrunk || wasSeen)) return undefined;
  const finding = hasEmptied
    ? "A page has no records. What it had"
    : `The list has ${records} records where it had ${known}. What is missing`;
  return {
    reason: `${finding} counts as removed only if the next run finds it so too.`,
    places: hasShrunk ? [...emptied, SHRUNK] : emptied,
    // Not twice in a row: of many lists, one or another may have just emptied every time.
    withheld: records === 0 || runs.emptied.length === 0,
  };
}

function isLargeRemoval(before: number, after: number): boolean {
  return before - after >= Math.max(LARGE_REMOVAL.records, before * LARGE_REMOVAL.share);
}
