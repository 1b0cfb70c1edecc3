import { classesOf } from "../dom/query.ts";
import type { Areas } from "../schema/baseline/areas.ts";
import { diffArea } from "../schema/baseline/grid.ts";
import { findLeftovers, type Leftovers } from "../schema/baseline/unread.ts";
import { type FieldPrint, type Fingerprint, pathOf, steadyClasses, valuesOf } from "../schema/baseline.ts";
import type { Column, Field, LearnedWrapper, Reading } from "../schema/types.ts";
import { profileValues } from "../values/profile.ts";
import type { CellValue, ValueProfile } from "../values/types.ts";
import type { AreaDiff } from "./types.ts";

/** What a wrapper read from a page, beside what it expected. Every check works from this. */
export interface Inspection {
  fingerprint: Fingerprint;
  reading: Reading;
  areas: Areas;
  fields: InspectedField[];
  leftovers: Leftovers[];
  /** How the grid outside the records differs. */
  frame: AreaDiff;
  /** Whether the elements around the records differ from the sample's. */
  moved: boolean;
  /** The records' former classes that the page no longer has anywhere. */
  lostClasses: string[];
  /** Most classes are gone, so the wrapper went by tags and position, and gets less benefit of the doubt. */
  restyled: boolean;
}

export interface InspectedField {
  field: Field;
  /** Undefined where the user dropped it: what happens to it then is no drift. */
  column: Column | undefined;
  values: CellValue[];
  before: FieldPrint;
  now: ValueProfile;
}

export function inspect({ fingerprint, columns }: LearnedWrapper, reading: Reading, areas: Areas): Inspection {
  const fields = reading.fields.flatMap((field) => {
    const before = fingerprint.fields[field.id];
    if (!before) return [];
    const values = valuesOf(reading.records, field.id);
    const column = columns.find(({ fields: ids }) => ids.includes(field.id));
    return [{ field, column, values, before, now: profileValues(values, field.type) }];
  });
  const lostClasses = findLostClasses(fingerprint, reading);
  return {
    fingerprint,
    reading,
    areas,
    fields,
    leftovers: findLeftovers(reading, areas),
    frame: diffArea(fingerprint.elsewhere, areas.elsewhere),
    moved: hasMoved(fingerprint, reading),
    lostClasses,
    restyled: lostClasses.length > fingerprint.classes.length / 2,
  };
}

function findLostClasses({ classes }: Fingerprint, reading: Reading): string[] {
  const steady = steadyClasses(reading);
  const missing = classes.filter((name) => !steady.has(name));
  const anywhere = new Set(missing.length > 0 ? reading.page.document.elements.flatMap(classesOf) : []);
  return missing.filter((name) => !anywhere.has(name));
}

function hasMoved({ container }: Fingerprint, { records }: Reading): boolean {
  return pathOf(records[0]?.elements[0]?.parent) !== container;
}

export function fillOf({ filled, records }: ValueProfile): number {
  return records === 0 ? 0 : filled / records;
}

export function isUnique({ distinct }: ValueProfile): boolean {
  return distinct > 0.9;
}
