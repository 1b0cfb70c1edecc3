import { type ClassTokens, sharedTokens } from "../../dom/class-tokens.ts";
import { HEADING_TAG } from "../../dom/content.ts";
import type { Item } from "./items.ts";

/** What speaks for an item being in a slot. A match needs a total above 0. */
export const AFFINITY = {
  /** The same tag, with no classes on either side. */
  plain: 2,
  /** The same tag, with a class on one side only. */
  halfMarked: 0.8,
  /** The same tag and some of the same classes; `tokens` is added for all of them. */
  someTokens: 1,
  tokens: 3,
  /** Another tag with the very same classes. */
  retagged: 2,
  /** The same tag with other classes, where something else lets that pass. */
  remarked: 0.4,
  label: 5,
  cues: 2,
  /** Enough for a match out of order. */
  sure: 3.5,
} as const;

/** Beyond this many comparisons, only items near the diagonal are compared. */
const BAND = 40;
export const UNMATCHED = -1;

export function isSameTag(a: string, b: string): boolean {
  if (a === b) return true;
  if (a.length !== 2 || b.length !== 2) return false;
  return (isCell(a) && isCell(b)) || (HEADING_TAG.test(a) && HEADING_TAG.test(b));
}

export function isCell(tag: string): boolean {
  return tag === "td" || tag === "th";
}

/** By tag and classes alone. Undefined where the tags agree and the classes do not: the caller decides. */
export function markupAffinity(item: Item, tag: string, tokens: ClassTokens): number | undefined {
  const shared = tokens.length > 0 ? sharedTokens(item.tokens, tokens) : 0;
  if (!isSameTag(item.tag, tag))
    return shared > 0 && shared === tokens.length && shared === item.tokens.length ? AFFINITY.retagged : 0;
  if (shared > 0) {
    // Classes that the slot lacks count for less: it keeps only those that held across records.
    const extra = item.tokens.length - shared;
    return AFFINITY.someTokens + (AFFINITY.tokens * shared) / (tokens.length + 0.25 * Math.min(extra, 2));
  }
  if (tokens.length === 0 && item.tokens.length === 0) return AFFINITY.plain;
  return tokens.length === 0 || item.tokens.length === 0 ? AFFINITY.halfMarked : undefined;
}

export function cueAffinity(item: Item, cues: readonly string[] | undefined): number {
  if (!cues || cues.length === 0) return 0.4 * AFFINITY.cues;
  const own = item.cues;
  let shared = 0;
  for (const cue of cues) if (own.has(cue)) shared++;
  return (AFFINITY.cues * shared) / cues.length;
}

/** Pairs two sequences in order, for the greatest total score. Gives each item's slot. Ties go to early slots. */
export function alignInOrder(items: number, slots: number, score: (item: number, slot: number) => number): number[] {
  const matches = new Array<number>(items).fill(UNMATCHED);
  const compared = Math.min(items, slots + BAND * 5);
  const width = slots + 1;
  const totals = new Array<number>((compared + 1) * width).fill(0);
  const total = (item: number, slot: number): number => totals[item * width + slot] ?? 0;
  const taken = new Array<boolean>(compared * width).fill(false);
  const reach = BAND + Math.abs(compared - slots);
  for (let item = compared - 1; item >= 0; item--) {
    for (let slot = slots - 1; slot >= 0; slot--) {
      const gain = Math.abs(item - slot) <= reach ? score(item, slot) : 0;
      const skipping = Math.max(total(item + 1, slot), total(item, slot + 1));
      const matching = gain > 0 ? gain + total(item + 1, slot + 1) : 0;
      taken[item * width + slot] = gain > 0 && matching >= skipping - 1e-9;
      totals[item * width + slot] = Math.max(matching, skipping);
    }
  }
  for (let item = 0, slot = 0; item < compared && slot < slots; ) {
    if (taken[item * width + slot]) matches[item++] = slot++;
    else if (total(item + 1, slot) > total(item, slot + 1)) item++;
    else slot++;
  }
  return matches;
}
