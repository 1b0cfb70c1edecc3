import type { ValueProfile } from "./types.ts";

/** From 0 to 1: how far the shares of digits, capitals, letters and spaces agree. */
export function mixOverlap(a: ValueProfile, b: ValueProfile): number {
  return Math.max(0, 1 - a.mix.reduce((sum, share, n) => sum + Math.abs(share - (b.mix[n] ?? 0)), 0));
}

/** Patterns that differ only in punctuation count half. */
export function patternOverlap(a: ValueProfile, b: ValueProfile): number {
  const shared = common(a.patterns, b.patterns) + common(unpunctuated(a.patterns), unpunctuated(b.patterns));
  return shared / (2 * Math.max(total(a.patterns), total(b.patterns), 0.01));
}

function unpunctuated(patterns: Record<string, number>): Record<string, number> {
  const merged: Record<string, number> = {};
  for (const [pattern, share] of Object.entries(patterns)) {
    const key = pattern.replace("…", "a").replace(/[^a9]/g, "").replace(/a+/g, "a");
    merged[key] = (merged[key] ?? 0) + share;
  }
  return merged;
}

/** Only frequent words count, so two columns of free text agree: neither has any. */
export function wordOverlap(a: ValueProfile, b: ValueProfile): number {
  const [wordsA, wordsB] = [emphasised(a.words), emphasised(b.words)];
  const allowance = 0.3;
  const overlap = (2 * common(wordsA, wordsB) + allowance) / (total(wordsA) + total(wordsB) + allowance);
  // The words that recur in free text are the page's topic, which says little against a column.
  return isFreeText(a) && isFreeText(b) ? (1 + overlap) / 2 : overlap;
}

function isFreeText({ patterns, distinct, words }: ValueProfile): boolean {
  const isFormula = Object.values(words).filter((share) => share >= 0.9).length >= 3;
  return distinct > 0.8 && !isFormula && (patterns["…"] ?? 0) + (patterns.a ?? 0) >= 0.5;
}

function emphasised(shares: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(shares).map(([word, share]) => [word, share ** 2]));
}

function common(a: Record<string, number>, b: Record<string, number>): number {
  let sum = 0;
  for (const [key, share] of Object.entries(a)) if (Object.hasOwn(b, key)) sum += Math.min(share, b[key] ?? 0);
  return sum;
}

function total(shares: Record<string, number>): number {
  return Object.values(shares).reduce((sum, share) => sum + share, 0);
}
