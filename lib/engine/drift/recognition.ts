import type { LearnedWrapper, Reading } from "../schema/types.ts";
import { hashCell, rememberedHashes } from "../values/profile.ts";

/** From 0 to 1: how far a field of the page repeats what an old field held. Undefined where nothing can be told. */
export type Agreement = (oldField: string, newField: string) => number | undefined;

const SEARCHED_RECORDS = 1000;
const MIN_RECORDS = 2;
/** Fewer matches may be chance: two pages of a blog share an author or a picture, not a record. */
const MIN_SHARE = 0.25;
/** Short values such as ranks, like dates and prices, recur without the records being the same. */
const KEY_LENGTH = 5;

type Hashes = (string | undefined)[];

/** Finds the records that the sample page showed too, by the field that identifies most of them, and compares those. */
export function recogniseRecords(
  { fields, fingerprint: { fields: prints } }: Pick<LearnedWrapper, "fields" | "fingerprint">,
  reading: Reading,
): Agreement | undefined {
  const records = reading.records.slice(0, SEARCHED_RECORDS);
  const before = new Map(Object.entries(prints).map(([id, print]) => [id, rememberedHashes(print)]));
  const now = new Map(
    reading.fields.map(({ id }) => [id, records.map(({ cells }) => hashCell(cells[id]?.value ?? null))]),
  );

  let twins: [number, number][] = [];
  const indexes = [...now.values()].map(uniquePositions);
  for (const [id, hashes] of before) {
    const print = prints[id];
    const type = fields.find((field) => field.id === id)?.type;
    if (
      !print ||
      type === "date" ||
      type === "money" ||
      print.distinct < 0.9 ||
      print.filled < 0.8 * print.records ||
      print.length < KEY_LENGTH
    )
      continue;
    const keys = [...uniquePositions(hashes)];
    for (const index of indexes) {
      const found = keys.flatMap(([hash, then]): [number, number][] => {
        const position = index.get(hash);
        return position === undefined ? [] : [[then, position]];
      });
      if (found.length > twins.length) twins = found;
    }
  }
  const comparable = Math.min(records.length, Math.max(0, ...[...before.values()].map((hashes) => hashes.length)));
  if (twins.length < Math.max(MIN_RECORDS, MIN_SHARE * comparable)) return undefined;

  return (oldField, newField) => {
    const [old, current] = [before.get(oldField) ?? [], now.get(newField) ?? []];
    const known = twins.filter(([then]) => old[then] !== undefined);
    if (known.length < MIN_RECORDS) return undefined;
    return known.filter(([then, position]) => old[then] === current[position]).length / known.length;
  };
}

function uniquePositions(hashes: Hashes): Map<string, number> {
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
