import { holdsBareRecords } from "../dom/fragments.ts";
import { classesOf } from "../dom/query.ts";
import { type Areas, readAreas } from "../schema/baseline/areas.ts";
import { diffArea } from "../schema/baseline/grid.ts";
import { isNotice } from "../schema/baseline/messages.ts";
import { findLeftovers, type Leftovers } from "../schema/baseline/unread.ts";
import { type Fingerprint, pathOf, steadyClasses } from "../schema/baseline.ts";
import type { Field, Reading, Wrapper } from "../schema/types.ts";
import { inferType, valueContext } from "../values/index.ts";
import { patternOverlap } from "../values/likeness.ts";
import { profileValues } from "../values/profile.ts";
import type { CellValue } from "../values/types.ts";
import type { Comparison } from "./features.ts";
import { type FieldView, knownFields, type Profiler, type ShownField, shownFields } from "./fields.ts";
import { type OwnOdds, ownOdds } from "./matching.ts";
import { recogniseRecords } from "./recognition.ts";
import type { AreaDiff } from "./types.ts";

/** What was read from a page, and what was not. */
export interface Survey {
  reading: Reading;
  areas: Areas;
  leftovers: Leftovers[];
}

/** What a wrapper read from a page, beside what it expected. Every check works from this. */
export interface Inspection extends Survey, Comparison {
  wrapper: Wrapper;
  fingerprint: Fingerprint;
  /** In step with `known`. */
  shown: ShownField[];
  /** In step with them too: the log-odds that each is its old self, and those that its values alone give. */
  own: OwnOdds[];
  /** How the grid outside the records differs. */
  frame: AreaDiff;
  /** Whether the elements around the records differ from the sample's. */
  moved: boolean;
  /** The records' former classes that the page no longer has anywhere. */
  lostClasses: string[];
}

/** More wordings than this are other values, not words that stand in for a number. */
const STAND_INS = 3;

export function survey(reading: Reading): Survey {
  const areas = readAreas(reading);
  return { reading, areas, leftovers: findLeftovers(reading, areas) };
}

/** A reading with the values of only some of its fields. */
export function withFields(reading: Reading, isKept: (id: string) => boolean): Reading {
  const records = reading.records.map(({ elements, cells }) => ({
    elements,
    cells: Object.fromEntries(Object.entries(cells).filter(([id]) => isKept(id))),
  }));
  return { ...reading, records };
}

export function inspect(wrapper: Wrapper, reading: Reading): Inspection {
  const { fingerprint } = wrapper;
  const known = knownFields(wrapper);
  const shown = readAgain(wrapper, known, reading);
  const surveyed = survey(reading);
  const lostClasses = findLostClasses(fingerprint, reading);
  const parent = reading.records[0]?.elements[0]?.parent;
  const agreement = 1 - lostClasses.length / (fingerprint.classes.length || 1);
  const comparison = { known, shown, twins: recogniseRecords(known, shown), agreement };
  return {
    ...surveyed,
    ...comparison,
    wrapper,
    fingerprint,
    own: known.map((old, n) => ownOdds(comparison, old, shown[n] as ShownField)),
    frame: diffArea(fingerprint.elsewhere, surveyed.areas.elsewhere),
    moved: pathOf(parent) !== fingerprint.container && !holdsBareRecords(reading.page, parent),
    lostClasses,
  };
}

/** The known fields as the page shows them now, each with the header over it now and the type that its values have now. */
export function readAgain(
  { records, fingerprint }: Wrapper,
  known: readonly FieldView[],
  reading: Reading,
): ShownField[] {
  const fields = known.map(({ field: { label: _, ...field } }) => field);
  const profileOf: Profiler = (values, hashes, field, n) => {
    const telling = withoutStandIns(values, field);
    if (telling !== values) return profileValues(telling, field.type);
    // Profiling is the dearest check, and values that the baseline remembers one by one have their profile already.
    const old = known[n] as FieldView;
    const isKnown = values.length === old.hashes.length && hashes.every((hash, at) => hash === old.hashes[at]);
    return isKnown
      ? { ...old.profile, records: values.length, filled: hashes.filter(Boolean).length }
      : profileValues(values, field.type, hashes);
  };
  const shown = shownFields(records, { ...reading, fields }, profileOf);
  for (const [n, view] of shown.entries()) {
    const { field, profile, values } = view;
    const old = known[n] as FieldView;
    if (view.label && view.label === fingerprint.headers[old.profile.column ?? -1]) view.label = old.label;
    if (profile.filled === 0 || patternOverlap(old.profile, profile) > 0.5) continue;
    view.field = {
      ...field,
      type: inferType(withoutStandIns(values, field), field.source, valueContext(reading.page)),
    };
  }
  return shown;
}

/** "Sold out" among prices says nothing about the column. Where no number is left, the words must be known ones. */
function withoutStandIns(values: CellValue[], { type }: Field): CellValue[] {
  if (type !== "money" && type !== "number") return values;
  const hasNumber = (value: CellValue): boolean => /\d/.test(String(value));
  const words = new Set(values.filter((value) => value !== null && !hasNumber(value)));
  if (words.size === 0) return values;
  const areAllStandIns = words.size <= STAND_INS && values.some(hasNumber);
  const standIns = new Set([...words].filter((text) => areAllStandIns || isNotice("standIn", String(text))));
  return values.filter((value) => !standIns.has(value));
}

function findLostClasses({ classes }: Fingerprint, reading: Reading): string[] {
  const steady = steadyClasses(reading);
  const missing = classes.filter((name) => !steady.has(name));
  const anywhere = new Set(missing.length > 0 ? reading.page.document.elements.flatMap(classesOf) : []);
  return missing.filter((name) => !anywhere.has(name));
}
