import { share } from "../model/statistics.ts";
import { type FieldView, fillOf } from "./fields.ts";

/** A record that both pages show, by its position on each. */
export type Twin = [then: number, now: number];

const FEWEST_TWINS = 2;
/** Fewer matches may be chance: two pages of a blog share an author or a picture, not a record. */
const LEAST_SHARE = 0.2;
/** Short values such as ranks, like dates and prices, recur without the records being the same. */
const KEY_LENGTH = 5;

/** Finds the records that the baseline knows, by the field that identifies most of them. */
export function recogniseRecords(known: readonly FieldView[], shown: readonly FieldView[]): Twin[] {
  const indexes = shown.map(uniquePositions);
  let twins: Twin[] = [];
  for (const key of known.filter(identifies)) {
    const positions = [...uniquePositions(key)];
    for (const index of indexes) {
      const found: Twin[] = [];
      for (const [hash, then] of positions) if (index.has(hash)) found.push([then, index.get(hash) ?? 0]);
      if (found.length > twins.length) twins = found;
    }
  }
  const comparable = Math.min(known[0]?.hashes.length ?? 0, shown[0]?.hashes.length ?? 0);
  return twins.length >= Math.max(FEWEST_TWINS, LEAST_SHARE * comparable) ? twins : [];
}

/** The share of the known records in which a field repeats what an old one held. Undefined where too few had it. */
export function agreement(twins: readonly Twin[], old: FieldView, next: FieldView): number | undefined {
  let [compared, same] = [0, 0];
  for (const [then, now] of twins) {
    if (old.hashes[then] === undefined) continue;
    compared++;
    if (old.hashes[then] === next.hashes[now]) same++;
  }
  return compared < FEWEST_TWINS ? undefined : same / compared;
}

/** The share of the known records in which a field is just as the old one was, with a value or without. */
export function sameness(twins: readonly Twin[], old: FieldView, next: FieldView): number {
  return share(twins, ([then, now]) => old.hashes[then] === next.hashes[now]);
}

function identifies({ field: { type }, profile }: FieldView): boolean {
  return (
    type !== "date" &&
    type !== "money" &&
    profile.distinct >= 0.9 &&
    fillOf(profile) >= 0.8 &&
    profile.length >= KEY_LENGTH
  );
}

function uniquePositions({ hashes }: FieldView): Map<string, number> {
  const positions = new Map<string, number>();
  const repeated = new Set<string>();
  hashes.forEach((hash, position) => {
    if (hash === undefined) return;
    if (positions.has(hash)) repeated.add(hash);
    positions.set(hash, position);
  });
  for (const hash of repeated) positions.delete(hash);
  return positions;
}
