import { rounded } from "../../model/statistics.ts";
import type { FieldProfile } from "../baseline.ts";

/** Older counts are scaled down to this many records, so that a baseline follows a site's slow changes. */
const MEMORY = 500;
const KEPT_SHARES = 12;

/** The profile of both fields' values. The place stays the known one, and the records to recognise are the later ones. */
export function mergeFieldProfiles(known: FieldProfile, next: FieldProfile): FieldProfile {
  // A list that is fetched again unchanged is no new evidence.
  if (known.seen === next.seen && known.filled > 0) return known;
  const fading = Math.min(1, MEMORY / (known.records || 1));
  const filled = Math.round(fading * known.filled) + next.filled;
  const mean = (a = 0, b = 0): number => rounded(a + ((b - a) * next.filled) / (filled || 1));
  const shares = (a: Record<string, number>, b: Record<string, number>): Record<string, number> => {
    const [before, now] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
    const merged = Object.keys({ ...a, ...b }).map((key) => [key, mean(before.get(key), now.get(key))] as const);
    return Object.fromEntries(merged.sort((x, y) => y[1] - x[1]).slice(0, KEPT_SHARES));
  };
  return {
    ...known,
    seen: next.seen,
    records: Math.round(fading * known.records) + next.records,
    filled,
    distinct: mean(known.distinct, next.distinct),
    length: mean(known.length, next.length),
    mix: next.mix.map((share, n) => mean(known.mix[n], share)),
    patterns: shares(known.patterns, next.patterns),
    words: shares(known.words, next.words),
    flaws: shares(known.flaws ?? next.flaws ?? {}, next.flaws ?? {}),
    samples: next.filled > 0 ? next.samples : known.samples,
  };
}
