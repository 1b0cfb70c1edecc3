import { tally } from "../model/statistics.ts";
import { Table } from "../records/rules/table.ts";
import { labelKey } from "../schema/baseline/headers.ts";
import type { Column } from "../schema/types.ts";
import { couldBelong, hashCell } from "../values/profile.ts";
import { checkFill, checkFlaws, checkIntruder, checkType } from "./faults.ts";
import { type FieldView, fillOf, isSteady, type ShownField } from "./fields.ts";
import { type Importance, importanceOf } from "./importance.ts";
import type { Inspection } from "./inspection.ts";
import { LIKELY, matchFields, oddsOf, SURE, valueOdds } from "./matching.ts";
import { agreement, sameness } from "./recognition.ts";
import { overlap, type Successor } from "./successors.ts";
import type { ColumnHealth } from "./types.ts";
import { quote } from "./wording.ts";

/** What the old wrapper's own reading says of its fields. */
export interface Troubles {
  /** The fields that are not plainly their old selves. */
  suspects: Set<FieldView>;
  faults: Map<FieldView, string>;
}

/** A field whose own log-odds reach this is compared with no other. */
const PLAIN = 4.5;
/** The share of the records by which two readings of a field may differ, where nothing tells which is right. */
const SLACK = 0.15;
/** Fewer records than this cannot show that a pattern has stopped matching. */
const FEWEST_RECORDS = 3;

/** Asks whether each field is still best taken for its old self, and whether its values are sound. */
export function judgeFields(inspection: Inspection, importance: ReadonlyMap<Column, Importance>): Troubles {
  const { known, shown, twins } = inspection;
  const own = known.map((old, n) => (old.profile.filled > 0 ? (inspection.own[n]?.odds ?? 0) : PLAIN));
  const isPlain = known.map(
    (old, n) => (own[n] ?? 0) >= PLAIN && (agreement(twins, old, shown[n] as ShownField) ?? 1) > 0.5,
  );
  const oddsAt = (old: FieldView, n: number, m: number): number => {
    if (n === m) return own[n] ?? 0;
    return isPlain[n] || old.profile.filled === 0
      ? Number.NEGATIVE_INFINITY
      : oddsOf(inspection, old, shown[m] as ShownField);
  };
  const matches = isPlain.every(Boolean)
    ? undefined
    : matchFields(
        known,
        shown,
        known.map((old, n) => shown.map((_, m) => oddsAt(old, n, m))),
      );
  const troubles: Troubles = { suspects: new Set(), faults: new Map() };
  for (const [n, old] of known.entries()) {
    const now = shown[n] as ShownField;
    const columns = [...importance.keys()].filter(({ fields }) => fields.includes(old.field.id));
    if (columns.length === 0) continue;
    const mates = shown.filter(({ field }) => columns[0]?.fields.includes(field.id));
    const weight = importanceOf(old.field.id, importance);
    // A key says whose values it holds, so an answer's lesser column is never emptied on suspicion.
    if (inspection.reading.path && weight !== "essential") continue;
    const checkIdentity = (): string | undefined => {
      if (
        !matches ||
        now.profile.filled === 0 ||
        old.profile.filled === 0 ||
        matches.get(old)?.next.profile.seen === now.profile.seen
      )
        return undefined;
      const [source] = [...matches].find(([, { next }]) => next === now) ?? [];
      if (source && (own[n] ?? 0) >= 0 && !matches.has(old)) return undefined;
      const change = `${quote(now.profile.samples[0])} in place of values like ${quote(old.profile.samples[0])}`;
      return source
        ? `now holds what ${quote(nameOf(source, importance))} held: ${change}`
        : `holds another kind of value: ${change}`;
    };
    const fault =
      checkFlaws(old, now, inspection) ??
      checkIdentity() ??
      checkIntruder(old, now, inspection) ??
      checkType(old, now, inspection) ??
      checkFill(old, mates, inspection, weight === "essential") ??
      (weight === "minor" ? checkKnown(old, now, inspection) : undefined);
    if (fault) troubles.faults.set(old, fault);
    // Values that have moved must be among what is left unread.
    const isThinner =
      fillOf(now.profile) < fillOf(old.profile) - 2 * SLACK &&
      inspection.leftovers.some(
        ({ record, pairs }) => !record.cells[old.field.id] && pairs.some(({ text }) => couldBelong(text, old.profile)),
      );
    if (fault || isThinner || (now.profile.filled > 0 && (own[n] ?? 0) < SURE)) troubles.suspects.add(old);
  }
  return troubles;
}

/**
 * The second opinion: the fields that the page, learned afresh, shows to be misread. A repair would change these.
 * Learning makes mistakes too, so where the old reading has no fault of its own, the new one must be plainly better.
 */
export function findMisread(
  inspection: Inspection,
  { faults, suspects }: Troubles,
  successor: Successor,
): Map<FieldView, string> {
  const misread = new Map<FieldView, string>();
  if (!overlap(inspection.reading, successor.reading)) return misread;
  const taken = new Set([...successor.matches.values()].flatMap(({ next }) => next.parts));
  for (const [n, old] of inspection.known.entries()) {
    const now = inspection.shown[n] as ShownField;
    const match = successor.matches.get(old);
    if (!match) continue;
    const { next, margin, rival } = match;
    const sample = quote(next.profile.samples[0]);
    // A place in a row is all that marks a table's column with no header, and a new column may have taken it.
    if (
      margin < SURE &&
      rival &&
      !taken.has(rival.field.id) &&
      old.profile.column !== undefined &&
      !old.label &&
      isSteady(rival)
    ) {
      misread.set(
        old,
        `could be the field that holds ${sample} or the one that holds ${quote(rival.profile.samples[0])}`,
      );
    }
    const strangers = now.profile.filled === 0 ? 0 : 1 - sharedValues(now, next) / now.profile.filled;
    const gained = fillOf(next.profile) - fillOf(now.profile);
    if (strangers <= 0 && gained <= 0) continue;
    const lead = valueOdds(old, next, successor.twins) - valueOdds(old, now, inspection.twins);
    const [was, is] = [sameness(inspection.twins, old, now), sameness(successor.twins, old, next)];
    // What the old wrapper reads for this column, the new layout gives to another.
    const isAnothers = [...successor.matches].some(
      ([other, its]) =>
        other !== old &&
        other.field.source === old.field.source &&
        sharedValues(now, its.next) > now.profile.filled / 2,
    );
    const isOpen = isAnothers ? margin >= SURE : suspects.has(old) && margin >= LIKELY && areApart(now, next);
    const isBetter =
      (is > was && is > 1 - SLACK && inspection.twins.length > 0) ||
      (strangers > SLACK && (faults.has(old) || lead > (isOpen ? 0 : SURE) || hasMoved(old, now, next))) ||
      (gained > SLACK && strangers <= SLACK && margin >= SURE && isSteady(old));
    if (!isBetter) continue;
    const read = strangers <= 0 ? "misses values" : `reads ${quote(differing(now, next))}`;
    misread.set(old, faults.get(old) ?? `${read}, where the page shows ${quote(differing(next, now))}`);
  }
  return misread;
}

/** One entry for each column, shown or hidden. */
export function judgeColumns(
  inspection: Inspection,
  importance: ReadonlyMap<Column, Importance>,
  faults: ReadonlyMap<FieldView, string>,
  misread: ReadonlyMap<FieldView, string>,
): ColumnHealth[] {
  const { wrapper, reading, known } = inspection;
  const table = new Table(wrapper, reading);
  return [...importance].map(([column, weight]): ColumnHealth => {
    const { name, fields, pattern, value, required } = column;
    const views = known.filter(({ field }) => fields.includes(field.id));
    const isUnmatched = (): boolean =>
      pattern !== undefined &&
      reading.records.length >= FEWEST_RECORDS &&
      table.texts(column).every((text) => text === null);
    const fault =
      views.map((view) => misread.get(view) ?? faults.get(view)).find(Boolean) ??
      (reading.records.length === 0 && value === undefined ? "has no values" : undefined) ??
      (required && fields.length === 0 && value === undefined
        ? "is required, and the wrapper has no field for it"
        : undefined) ??
      (weight === "essential" && isUnmatched() ? "has a pattern that matches in no record" : undefined);
    const matters = weight !== "minor";
    if (!fault) return { name, matters, health: "ok" };
    const holds =
      weight === "essential" || (matters && (reading.records.length === 0 || views.some((view) => misread.has(view))));
    return { name, matters, health: holds ? "broken" : "emptied", reason: `Column ${quote(name)} ${fault}.` };
  });
}

/** Without its classes a wrapper goes by position, so a field that known records now fill otherwise is not trusted. */
function checkKnown(old: FieldView, now: FieldView, { twins, agreement = 1 }: Inspection): string | undefined {
  const haveMoved = twins.some(([then, at]) => Boolean(old.hashes[then]) !== Boolean(now.hashes[at]));
  return agreement < 0.5 && haveMoved
    ? "is filled in other records than it was, now that the class names have changed"
    : undefined;
}

/** Whether the old header now stands over the other field. */
function hasMoved(old: FieldView, now: FieldView, next: FieldView): boolean {
  return (
    old.label !== undefined &&
    labelKey(old.label) === labelKey(next.label) &&
    labelKey(old.label) !== labelKey(now.label)
  );
}

function nameOf({ field }: FieldView, importance: ReadonlyMap<Column, Importance>): string {
  return [...importance.keys()].find(({ fields }) => fields.includes(field.id))?.name ?? field.name;
}

/** How many of `a`'s values `b` has too, in whatever record: two readings need not part the records alike. */
function sharedValues(a: ShownField, b: ShownField): number {
  const theirs = tally(b.values.map(hashCell));
  let shared = 0;
  for (const [hash, count] of tally(a.values.map(hashCell))) if (hash) shared += Math.min(count, theirs.get(hash) ?? 0);
  return shared;
}

/** Whether two readings are of different things, and not one of a part of the other. */
function areApart(a: ShownField, b: ShownField): boolean {
  const [first = "", second = ""] = [a, b].map(({ values }) => values.flat().join(" "));
  return !first.includes(String(b.values.find(Boolean))) && !second.includes(String(a.values.find(Boolean)));
}

function differing(a: ShownField, b: ShownField): string | undefined {
  const theirs = new Set(b.values.map(hashCell));
  return String(a.values.find((value) => value !== null && !theirs.has(hashCell(value))) ?? a.profile.samples[0]);
}
