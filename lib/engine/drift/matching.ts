import { assign, scoreFields } from "../match/index.ts";
import { score } from "../model/linear.ts";
import { columnsOf } from "../schema/rules.ts";
import type { Reading, Wrapper } from "../schema/types.ts";
import { type Comparison, pairFeatures, placeFeatures, valueFeatures } from "./features.ts";
import type { FieldView, ShownField } from "./fields.ts";
import type { Twin } from "./recognition.ts";
import { DRIFT_WEIGHTS } from "./weights.ts";

/** The field that takes an old one's place. */
export interface Match {
  next: ShownField;
  /** The log-odds that it is the old field rather than that the old field is gone. */
  odds: number;
  /** The log-odds by which the next best reading falls short. */
  margin: number;
  /** The old field's successor in that reading, if it has one. */
  rival: ShownField | undefined;
}

/** Old field id to new field id, or to null for none. */
export type Pins = ReadonlyMap<string, string | null>;

/** Log-odds of about five to one. */
export const SURE = 1.6;
/** About two to one. */
export const LIKELY = 0.7;
export const NEVER = Number.NEGATIVE_INFINITY;
const PINNED = 100;

/** The log-odds that a field is an old one rather than that the old one is gone. */
export function oddsOf(comparison: Comparison, old: FieldView, next: FieldView): number {
  const features = next.profile.filled > 0 ? pairFeatures(comparison, old, next) : undefined;
  return features ? score(DRIFT_WEIGHTS, features) : NEVER;
}

export interface OwnOdds {
  odds: number;
  values: number;
}

/** `oddsOf` and `valueOdds` for a field that the old locator has read, for the price of one. */
export function ownOdds(comparison: Comparison, old: FieldView, now: FieldView): OwnOdds {
  const values = now.profile.filled > 0 ? valueOdds(old, now, comparison.twins) : NEVER;
  return { odds: values + score(DRIFT_WEIGHTS, placeFeatures(comparison, old, now)), values };
}

/** By old field, the best assignment of the shown fields. `odds` is by old field and new. */
export function matchFields(
  known: readonly FieldView[],
  shown: readonly ShownField[],
  odds: readonly (readonly number[])[],
  pins: Pins = new Map(),
): Map<FieldView, Match> {
  const taken = new Set(pins.values());
  const scores = known.map(({ field: { id } }, n) =>
    shown.map(({ field }, m) => {
      if (pins.has(id)) return pins.get(id) === field.id ? PINNED : NEVER;
      return taken.has(field.id) ? NEVER : (odds[n]?.[m] ?? NEVER);
    }),
  );
  const matches = new Map<FieldView, Match>();
  for (const [n, found] of assign(scores).entries()) {
    const [old, next, rival] = [known[n], shown[found?.field ?? -1], shown[found?.rival ?? -1]];
    if (!found || !old || !next) continue;
    // It is all one which of two copies of a value is taken, and which of two copies takes it.
    const isCopy = rival ? areCopies(rival, next) : known.some((other) => other !== old && areCopies(other, old));
    const own = scores[n]?.[found.field] ?? 0;
    matches.set(old, { next, odds: own, margin: isCopy ? own : found.margin, rival });
  }
  for (const old of known.filter((view) => !matches.has(view) && !pins.has(view.field.id))) {
    const [, match] = [...matches].find(([other]) => areCopies(other, old)) ?? [];
    if (match) matches.set(old, match);
  }
  return matches;
}

/** The log-odds that a field's values alone give, by which two readings of one page can be compared. */
export function valueOdds(old: FieldView, next: FieldView, twins: readonly Twin[]): number {
  return score(DRIFT_WEIGHTS, valueFeatures(old, next, twins));
}

/** What the matcher makes of each old field's column, where a user or a well-known meaning has named it. */
export function scoreMeanings(wrapper: Wrapper, known: readonly FieldView[], reading: Reading): Comparison["meanings"] {
  const columns = known.map(({ field }) =>
    columnsOf(wrapper).find(({ fields, pattern }) => fields.includes(field.id) && pattern === undefined),
  );
  const named = columns.flatMap((column) =>
    column && (column.meaning || column.aliases || wrapper.closed) ? [column] : [],
  );
  const scores = scoreFields(named, reading);
  return columns.map((column) => column && scores[named.indexOf(column)]);
}

function areCopies(a: FieldView, b: FieldView): boolean {
  return a.profile.seen === b.profile.seen && a.profile.distinct * a.profile.filled > 1.5;
}
