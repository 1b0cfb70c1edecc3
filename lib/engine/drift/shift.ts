// A table's cells may move while its headers stay. The column that shows it is then seldom the only one that is wrong.
import { overhangOf } from "../schema/baseline/headers.ts";
import type { FieldView } from "./fields.ts";
import type { Inspection } from "./inspection.ts";
import { SURE, valueOdds } from "./matching.ts";
import type { Twin } from "./recognition.ts";
import { quote } from "./wording.ts";

/** A column as it was, and as it is. */
type Pair = [old: FieldView, now: FieldView, likeness: number];

export function checkShift(inspection: Inspection): string | undefined {
  const { known, shown, own } = inspection;
  const columns = known
    .map((old, n): Pair => [old, shown[n] as FieldView, own[n]?.values ?? 0])
    .filter(([old, now]) => old.profile.column !== undefined && old.label && old.profile.filled && now.profile.filled);
  // A cell more or fewer is harmless at the end of a row, so some column must hold another kind of value.
  if (!columns.some(isStrange)) return undefined;
  const sign = checkWidth(inspection) ?? checkTrade(inspection, columns);
  return sign && `The table's cells are not under their headers: ${sign}.`;
}

function isStrange([, , own]: Pair): boolean {
  return own < -SURE;
}

function checkWidth({ fingerprint, reading }: Inspection): string | undefined {
  const gained = fingerprint.overhang === undefined ? 0 : overhangOf(reading) - fingerprint.overhang;
  if (gained === 0) return undefined;
  return `its rows have ${gained > 0 ? "gained" : "lost"} a cell, and its headers have not`;
}

/** Finds a column that has plainly lost its values to another, while both are read under their old headers. */
function checkTrade({ twins }: Inspection, columns: readonly Pair[]): string | undefined {
  const headed = columns.filter(([old, now]) => old.label === now.label);
  for (const [owner, taker] of headed.filter(isStrange)) {
    const isRightful = ([old, , own]: Pair): boolean =>
      old.profile.column !== owner.profile.column && likeness(old, taker, twins) > Math.max(0, own) + SURE;
    const [old] = headed.find(isRightful) ?? [];
    if (old)
      return `${quote(taker.profile.samples[0])} stands under ${quote(owner.label)}, and belongs under ${quote(old.label)}`;
  }
  return undefined;
}

/** By their values alone, since the headers are what is in doubt. */
function likeness(old: FieldView, now: FieldView, twins: readonly Twin[]): number {
  return old.field.source === now.field.source ? valueOdds(old, now, twins) : Number.NEGATIVE_INFINITY;
}
