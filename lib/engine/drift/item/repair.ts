import type { ParsedPage } from "../../dom/page.ts";
import { NoCollectionError } from "../../errors.ts";
import { share } from "../../model/statistics.ts";
import { fillOf } from "../../records/item/align.ts";
import { layOut } from "../../records/item/layout.ts";
import { readRecords } from "../../records/read.ts";
import { completeLearned, merged } from "../../records/rules/fit.ts";
import { moveRules } from "../../records/rules/move.ts";
import { Table } from "../../records/rules/table.ts";
import { fingerprintOf, takeFingerprint } from "../../schema/baseline.ts";
import { addField, columnsOf, needsField } from "../../schema/rules.ts";
import { type Column, type ItemWrapper, WRAPPER_VERSION } from "../../schema/types.ts";
import { namesOf, noRepair, readPins, withPlaceholders } from "../corrections.ts";
import type { ColumnMapping, Repair, RepairField } from "../types.ts";
import { quote } from "../wording.ts";
import { examineItem, isExpected, weighColumn } from "./examine.ts";
import { findSuccessors } from "./successors.ts";

type Mapping = Record<string, string | null>;

/** Learns the layout of one or more pages, and moves a wrapper's columns onto it. */
export function repairItem(wrapper: ItemWrapper, pages: [ParsedPage, ...ParsedPage[]], mapping: Mapping): Repair {
  const { status, reasons } = examineItem(wrapper, pages[0]);
  if (status === "blocked" || status === "empty") return noRepair(reasons, []);
  try {
    return relearnItem(wrapper, pages, mapping);
  } catch (error) {
    if (error instanceof NoCollectionError) return noRepair([error.message], wrapper.columns);
    throw error;
  }
}

export function relearnItem(wrapper: ItemWrapper, pages: ParsedPage[], mapping: Mapping): Repair {
  const { study, matches } = findSuccessors(wrapper, pages);
  const { columns, records, readings } = layOut(
    study,
    [...matches.values()].map(({ candidate }) => candidate),
  );
  const fields = [...readings[0].fields];
  const corrected = withPlaceholders(wrapper, mapping);
  const pins = readPins(
    corrected,
    fields.map(({ id }) => id),
    mapping,
  );
  const pinned = new Set(pins.values());

  const successors = new Map<string, string[]>();
  for (const field of wrapper.fields) {
    const [match, place] = [matches.get(field.id), wrapper.records.places[field.id]];
    const id = fields.find((next) => records.places[next.id] === match?.candidate.place)?.id;
    const matters = columnsOf(wrapper).some(
      (column) => column.fields.includes(field.id) && weighColumn(wrapper, column) !== "minor",
    );
    // A guess is left out, so that its column is empty rather than wrong. One that a person will be asked about stays.
    if (id && !pinned.has(id) && (match?.sure || matters)) successors.set(field.id, [id]);
    else if (place && /^(?:label|data) /.test(place.at[0] ?? "") && !pins.has(field.id)) {
      // This item may only lack the row, which the next one has.
      const kept = addField({ ...field, fill: 0 }, fields);
      records.places[kept] = place;
      successors.set(field.id, [kept]);
    }
  }
  for (const [old, id] of pins) successors.set(old, id === null ? [] : [id]);

  const { url } = readings[0].page;
  // Its fingerprint is taken below, once the rules have moved.
  const learned = {
    format: wrapper.format,
    version: WRAPPER_VERSION,
    ...(url !== undefined && { url }),
    ...completeLearned({ columns, fields }, readings),
    records,
  } as ItemWrapper;
  const moved = moveRules(corrected, learned, merged(readings), successors);
  const samples = study.sheets.map(({ page }) => readRecords(moved, page)) as typeof readings;
  const repaired = { ...moved, fingerprint: takeFingerprint(samples) };

  const table = new Table(repaired, merged(samples));
  const isFilled = (n: number): boolean => table.texts(columnsOf(repaired)[n] as Column).some((text) => text !== null);
  const shown = readings[0].fields.map(({ id, type }): RepairField => {
    const column = repaired.columns.find(({ fields: own }) => own.includes(id))?.name ?? null;
    return { id, type, samples: repaired.fingerprint.fields[id]?.samples ?? [], column };
  });
  const explained = wrapper.columns.map(({ name, type, fields: [id = ""] }, n): ColumnMapping => {
    const [match, isCorrected] = [matches.get(id), Object.hasOwn(mapping, name)];
    const field = shown.find((next) => next.id === repaired.columns[n]?.fields[0]) ?? null;
    const evidence = isCorrected ? ["chosen by a person"] : field && match ? [match.evidence] : [];
    return {
      column: name,
      type,
      samples: fingerprintOf(wrapper)?.fields[id]?.samples ?? [],
      field,
      sure: isCorrected || (field !== null && match?.sure === true),
      evidence,
    };
  });

  const reasons = wrapper.columns.flatMap((column, n) => {
    const weight = weighColumn(wrapper, column);
    const { sure, field } = explained[n] as ColumnMapping;
    if (weight === "minor" || Object.hasOwn(mapping, column.name)) return [];
    if (!isFilled(n)) return `Column ${quote(column.name)} has no match in the new layout.`;
    return sure || !field || !needsField(column)
      ? []
      : `Column ${quote(column.name)} may be the field that holds ${quote(field.samples[0])}.`;
  });
  const expected = wrapper.fields.filter(
    (field) =>
      isExpected(wrapper, field) &&
      columnsOf(wrapper).some(({ fields: ids }) => ids.includes(field.id)) &&
      wrapper.records.places[field.id]?.role !== "url",
  );
  const isFound = ({ id }: { id: string }): boolean =>
    pins.has(id) || fillOf(matches.get(id)?.candidate ?? { facts: [] }) > 0;
  if (reasons.length === 0 && expected.length > 0 && share(expected, isFound) <= 0.5)
    reasons.push("The page has too few of the old columns to be surely an item of the same kind.");

  const carried = repaired.columns.slice(0, wrapper.columns.length);
  const lost = namesOf(carried.filter((column, n) => column.fields.length === 0 && wrapper.columns[n]?.fields.length));
  return {
    wrapper: repaired,
    confident: reasons.length === 0,
    reasons,
    notices: lost.map((name) => `Column ${quote(name)} has no clear match in the new layout, and is left empty.`),
    kept: namesOf(carried.filter(({ fields: own, value }) => own.length > 0 || value !== undefined)),
    added: namesOf(repaired.columns.slice(carried.length)),
    lost,
    mapping: explained,
    fields: shown,
  };
}
