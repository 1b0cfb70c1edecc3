import { valuesOf } from "../schema/baseline.ts";
import type { Reading } from "../schema/types.ts";
import { hashCell } from "../values/profile.ts";
import type { Inspection } from "./inspection.ts";
import type { Agreement } from "./recognition.ts";
import { findFaults } from "./value-checks.ts";

const FEWEST_VALUES = 3;
const COMPARED_RECORDS = 200;

/**
 * A change is often partial, and the old wrapper goes on reading most fields with no fault in their values. This
 * tells how far a field of a new reading of the same records agrees with such a field. Headers know better.
 */
export function compareWithStanding(inspection: Inspection): (reading: Reading) => Agreement {
  const faults = findFaults(inspection);
  const standing = new Map(
    inspection.fields
      .filter((inspected) => !faults.has(inspected) && inspected.now.filled >= FEWEST_VALUES)
      .filter(({ before }) => !inspection.fingerprint.headers[before.column ?? -1])
      .map(({ field, values }) => [field.id, values.slice(0, COMPARED_RECORDS).map(hashCell)]),
  );
  return (reading) => {
    if (!areSameRecords(inspection.reading, reading)) return () => undefined;
    const records = reading.records.slice(0, COMPARED_RECORDS);
    const hashes = new Map(reading.fields.map(({ id }) => [id, valuesOf(records, id).map(hashCell)]));
    return (oldField, newField) => {
      const [old, next = []] = [standing.get(oldField), hashes.get(newField)];
      const filled = old?.flatMap((hash, n) => (hash === undefined && next[n] === undefined ? [] : [hash === next[n]]));
      return filled?.length ? filled.filter(Boolean).length / filled.length : undefined;
    };
  };
}

function areSameRecords(a: Reading, b: Reading): boolean {
  return (
    a.records.length === b.records.length &&
    a.records.every(({ elements }, n) => elements[0] !== undefined && elements[0] === b.records[n]?.elements[0])
  );
}
