// A new layout may part an old value in two, or show it in one place in some records and in another in the rest.
import type { Comparison } from "./features.ts";
import { type FieldView, joined, type ShownField } from "./fields.ts";
import { type Match, type Pins, SURE, valueOdds } from "./matching.ts";
import { agreement, type Twin } from "./recognition.ts";

/** The share of the known records in which two fields must together give an unmatched old value. */
const REUNITED = 0.8;

/** Joins to each match the free fields that make its values plainly more like the old ones. */
export function withParts(
  matches: ReadonlyMap<FieldView, Match>,
  { known, twins }: Comparison,
  shown: readonly ShownField[],
  pins: Pins = new Map(),
): Map<FieldView, Match> {
  const taken = new Set([...matches.values()].map(({ next }) => next));
  const free = new Set(
    shown.filter((view) => !taken.has(view) && !view.field.list && ![...pins.values()].includes(view.field.id)),
  );
  const areBeside = (a: ShownField, b: ShownField): boolean =>
    a.field.source === "text" && Math.abs(shown.indexOf(a) - shown.indexOf(b)) === 1;

  const widen = (old: FieldView, main: ShownField): ShownField => {
    let next = main;
    for (const other of main.field.list ? [] : free) {
      if (other.field.source !== main.field.source) continue;
      const fillsGaps = other.values.every((value, n) => value === null || next.values[n] === null);
      if (!(fillsGaps ? isKin(old, other, main) : areBeside(main, other))) continue;
      const whole = joined(next, other);
      if (valueOdds(old, whole, twins) - valueOdds(old, next, twins) > (fillsGaps ? 0 : SURE) && free.delete(other))
        next = whole;
    }
    return next;
  };

  const widened = new Map(matches);
  for (const old of known.filter(({ field }) => !pins.has(field.id))) {
    const match = matches.get(old) ?? reunite(old, shown, free, twins);
    if (match) widened.set(old, match.next.parts.length > 1 ? match : { ...match, next: widen(old, match.next) });
  }
  return widened;
}

/** Whether a field's values are like the old ones, however few records have it. */
function isKin(old: FieldView, other: ShownField, main: ShownField): boolean {
  const profile = { ...other.profile, records: other.profile.filled };
  return other.field.type === main.field.type && valueOdds(old, { ...other, profile }, []) > 0;
}

/** Where neither half is like the old value, only the known records can show that two neighbours make it up. */
function reunite(
  old: FieldView,
  shown: readonly ShownField[],
  free: Set<ShownField>,
  twins: readonly Twin[],
): Match | undefined {
  for (const first of twins.length > 0 ? free : []) {
    const second = shown[shown.indexOf(first) + 1];
    if (!second || !free.has(second)) continue;
    const next = joined(first, second);
    if ((agreement(twins, old, next) ?? 0) < REUNITED) continue;
    free.delete(first);
    free.delete(second);
    const odds = valueOdds(old, next, twins);
    return { next, odds, margin: odds, rival: undefined };
  }
  return undefined;
}
