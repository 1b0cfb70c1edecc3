import type { PageInput } from "../dom/page.ts";
import { BadWrapperError } from "../errors.ts";
import type { Column, Wrapper } from "../schema/types.ts";
import { findDoubts, isSure } from "./doubts.ts";
import type { Described } from "./evidence.ts";
import { type Fit, fitCollection, type Pins } from "./matching.ts";
import type { ColumnMapping, Repair, RepairField, RepairOptions } from "./types.ts";
import { examine } from "./verify.ts";
import { quote } from "./wording.ts";

/**
 * Learns a page's layout and maps it onto a wrapper's columns.
 * @throws BadWrapperError where `options.mapping` names an unknown column or field.
 */
export function repair(given: Wrapper, input: PageInput, options: RepairOptions = {}): Repair {
  const { wrapper, candidates, ...verdict } = examine(given, input);
  if (verdict.status === "blocked" || verdict.status === "empty") return noRepair(verdict.reasons, []);
  const [best, ...others] = candidates();
  if (!best) return noRepair(["The page shows no list of records to learn from."], wrapper.columns);

  const pins = readPins(wrapper, best, options.mapping ?? {});
  const fit = pins.size > 0 ? { ...best, ...fitCollection(wrapper, best, pins) } : best;
  const carried = wrapper.columns.map((column) => carryOver(column, fit, options));
  const added = newColumns(carried, fit);
  const repaired: Wrapper = { ...fit.collection.wrapper, columns: [...carried, ...added] };
  const reasons = findDoubts(wrapper, fit, others, pins);
  const fields = fit.nexts.map((next) => toRepairField(next, repaired));
  return {
    wrapper: repaired,
    confident: reasons.length === 0,
    reasons,
    kept: namesOf(carried.filter((column) => column.fields.length > 0)),
    added: namesOf(added),
    lost: namesOf(carried.filter((column, n) => column.fields.length === 0 && wrapper.columns[n]?.fields.length)),
    mapping: wrapper.columns.map((column, n) => {
      const field = fields.find(({ id }) => id === carried[n]?.fields[0]) ?? null;
      return explain(column, field, fit, options);
    }),
    fields,
  };
}

function noRepair(reasons: string[], lost: readonly Column[]): Repair {
  return { confident: false, reasons, kept: [], added: [], lost: namesOf(lost), mapping: [], fields: [] };
}

function namesOf(columns: readonly Column[]): string[] {
  return columns.map(({ name }) => name);
}

function readPins({ columns }: Wrapper, { nexts }: Fit, mapping: Record<string, string | null>): Pins {
  const pins = new Map<string, string | null>();
  const ids = nexts.map(({ field }) => field.id);
  const used = new Set<string>();
  for (const [name, id] of Object.entries(mapping)) {
    const column = columns.find((candidate) => candidate.name === name);
    if (!column)
      throw new BadWrapperError(
        `There is no column ${quote(name)} to map. The columns are ${namesOf(columns).join(", ")}.`,
      );
    if (id !== null && !ids.includes(id))
      throw new BadWrapperError(`The new layout has no field ${quote(String(id))}. Its fields are ${ids.join(", ")}.`);
    if (id !== null && used.has(id)) throw new BadWrapperError(`Field ${quote(id)} is mapped to two columns.`);
    if (id !== null) used.add(id);
    for (const [n, field] of column.fields.entries()) pins.set(field, n === 0 ? id : null);
  }
  return pins;
}

function correctionFor({ name }: Column, { mapping = {} }: RepairOptions): string | null | undefined {
  return Object.hasOwn(mapping, name) ? mapping[name] : undefined;
}

/** A lost column stays, always null, so that whatever reads the table finds the columns that it knows. */
function carryOver(column: Column, { matches }: Fit, options: RepairOptions): Column {
  const correction = correctionFor(column, options);
  if (correction !== undefined) return { ...column, fields: correction === null ? [] : [correction] };
  const fields = column.fields.flatMap((id) => matches.find(({ old }) => old.field.id === id)?.next.field.id ?? []);
  return { ...column, fields };
}

/** The new layout's other fields. One that succeeds a dropped field stays dropped. */
function newColumns(carried: readonly Column[], { collection, matches }: Fit): Column[] {
  const taken = new Set([...carried.flatMap(({ fields }) => fields), ...matches.map(({ next }) => next.field.id)]);
  const names = new Set(namesOf(carried));
  return collection.wrapper.columns
    .filter(({ fields }) => !fields.some((id) => taken.has(id)))
    .map((column) => {
      let name = column.name;
      for (let n = 2; names.has(name); n++) name = `${column.name}_${n}`;
      names.add(name);
      return { ...column, name };
    });
}

function toRepairField({ field, print }: Described, { columns }: Wrapper): RepairField {
  const column = columns.find(({ fields }) => fields.includes(field.id))?.name ?? null;
  return { id: field.id, type: field.type, samples: print.samples, column };
}

function explain(column: Column, field: RepairField | null, fit: Fit, options: RepairOptions): ColumnMapping {
  const old = fit.olds.find((candidate) => candidate.field.id === column.fields[0]);
  const match = fit.matches.find((candidate) => candidate.old === old);
  const isCorrected = correctionFor(column, options) !== undefined;
  return {
    column: column.name,
    type: column.type,
    samples: old?.print.samples ?? [],
    field,
    sure: isCorrected || (match !== undefined && isSure(match)),
    evidence: isCorrected ? ["chosen by a person"] : (match?.evidence ?? []),
  };
}
