import { sum } from "../model/statistics.ts";
import { remembering } from "../text/remember.ts";
import type { ValueProfile } from "./types.ts";

/** From 0 to 1: how far the shares of digits, capitals, letters and spaces agree. */
export function mixOverlap(a: ValueProfile, b: ValueProfile): number {
  return Math.max(0, 1 - a.mix.reduce((gap, share, n) => gap + Math.abs(share - (b.mix[n] ?? 0)), 0));
}

/** Patterns that differ only in punctuation count half. */
export function patternOverlap(a: ValueProfile, b: ValueProfile): number {
  const shared = common(a.patterns, b.patterns) + common(unpunctuated(a.patterns), unpunctuated(b.patterns));
  return shared / (2 * Math.max(total(a.patterns), total(b.patterns), 0.01));
}

const withoutPunctuation = remembering((pattern) =>
  pattern.replace("…", "a").replace(/[^a9]/g, "").replace(/a+/g, "a"),
);

function unpunctuated(patterns: Record<string, number>): Record<string, number> {
  const merged: Record<string, number> = {};
  for (const pattern of Object.keys(patterns)) {
    const key = withoutPunctuation(pattern);
    merged[key] = (merged[key] ?? 0) + (patterns[pattern] ?? 0);
  }
  return merged;
}

/** Only frequent words count, so two columns of free text agree: neither has any. */
export function wordOverlap(a: ValueProfile, b: ValueProfile): number {
  const allowance = 0.3;
  const overlap = (2 * common(a.words, b.words, 2) + allowance) / (total(a.words, 2) + total(b.words, 2) + allowance);
  // The words that recur in free text are the page's topic, which says little against a column.
  return isFreeText(a) && isFreeText(b) ? (1 + overlap) / 2 : overlap;
}

function isFreeText({ patterns, distinct, words }: ValueProfile): boolean {
  const isFormula = Object.values(words).filter((share) => share >= 0.9).length >= 3;
  return distinct > 0.8 && !isFormula && (patterns["…"] ?? 0) + (patterns.a ?? 0) >= 0.5;
}

/** A `power` above 1 stresses the large shares. */
function common(a: Record<string, number>, b: Record<string, number>, power = 1): number {
  return sum(Object.keys(a), (key) => (Object.hasOwn(b, key) ? Math.min(a[key] ?? 0, b[key] ?? 0) ** power : 0));
}

function total(shares: Record<string, number>, power = 1): number {
  return sum(Object.values(shares), (share) => share ** power);
}
