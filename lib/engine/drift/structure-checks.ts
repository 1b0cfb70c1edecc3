import { familiarShare } from "../schema/baseline/grid.ts";
import { labelKey, labelLikeness, readHeaders } from "../schema/baseline/headers.ts";
import { findStrays, findUnreadFields } from "../schema/baseline/unread.ts";
import { countLists, furnitureOf } from "../schema/baseline.ts";
import { likeness } from "../values/likeness.ts";
import { fillOf, type Inspection } from "./inspection.ts";
import { counted, quote } from "./wording.ts";

const THRESHOLDS = {
  /** A header this much like the old one is the old one. */
  sameHeader: 0.6,
  /** The rise in the share of unread look-alikes that advertisements and panels do not explain. */
  strays: 0.2,
  /** So few records, found in a new place, need this share of known tagSets and of fields at least `alike`. */
  fewRecords: 4,
  familiar: 0.6,
  alike: 0.4,
  /** More lists are suspect if they bring this many times the records. */
  growth: 1.3,
} as const;

/** Drift that shows in the markup: moved or new table columns, new fields, and records out of the wrapper's reach. */
export function checkStructure(inspection: Inspection): string[] {
  const headers = checkHeaders(inspection);
  return [
    ...headers,
    ...checkStrays(inspection),
    ...checkPlace(inspection),
    ...(headers.length === 0 ? checkNewField(inspection) : []),
  ];
}

function checkHeaders({ fingerprint, reading, fields }: Inspection): string[] {
  const [before, now] = [fingerprint.headers, readHeaders(reading).row];
  if (before.length === 0 || now.length === 0) return [];
  const isIn = (row: string[], header: string): boolean => row.some((other) => labelKey(other) === labelKey(header));
  const newcomers = new Set(now.filter((header) => labelKey(header) && !isIn(before, header)));
  const reworded = new Set<string>();
  const reasons = new Map<number, string>();
  for (const { column, before: print } of fields) {
    const position = print.column ?? -1;
    const [was, is = ""] = [before[position], now[position]];
    if (!column || !was || reasons.has(position) || labelKey(was) === labelKey(is)) continue;
    const moved = now.findIndex((header) => labelKey(header) === labelKey(was));
    const subject = `Column ${quote(column.name)}`;
    if (moved >= 0) {
      reasons.set(
        position,
        `${subject} moved: its header ${quote(was)} was in place ${position + 1} and is now in place ${moved + 1}.`,
      );
    } else if (newcomers.has(is) && labelLikeness(was, is) >= THRESHOLDS.sameHeader) {
      reworded.add(is);
    } else if (!newcomers.has(is)) {
      reasons.set(position, `${subject} lost its header ${quote(was)}: the table no longer has it.`);
    } else {
      reasons.set(position, `${subject} has another header: ${quote(is)} stands where ${quote(was)} stood.`);
    }
  }
  const added = now.length > before.length ? [...newcomers].filter((header) => !reworded.has(header)) : [];
  return [...reasons.values(), ...added.map((header) => `The table has a new column, headed ${quote(header)}.`)];
}

function checkStrays({ fingerprint, reading, areas }: Inspection): string[] {
  const strays = findStrays(reading, areas);
  const read = reading.records.length;
  const expected = (fingerprint.strays * fingerprint.records) / (1 - fingerprint.strays || 1);
  const surplus = strays.length - expected;
  if (surplus < 2 || strays.length / (strays.length + read) < fingerprint.strays + THRESHOLDS.strays) return [];
  return [
    `The wrapper reads ${counted(read, "record")} but does not reach ${strays.length} more like them, such as ${quote(strays[0])}.`,
  ];
}

/** A wrapper that has lost its place takes the likeliest thing that it can find, which may be anything. */
function checkPlace({ fingerprint, reading, areas, fields, moved, restyled }: Inspection): string[] {
  if (!moved) return [];
  const lists = countLists(reading);
  if (
    restyled &&
    fingerprint.lists === 1 &&
    lists > 1 &&
    reading.records.length > THRESHOLDS.growth * fingerprint.records
  ) {
    return [`The wrapper now reads ${lists} lists where it read one: their classes no longer tell them apart.`];
  }
  // More records than this are judged by their values.
  if (reading.records.length > THRESHOLDS.fewRecords) return [];
  const familiar = familiarShare(
    fingerprint.data,
    areas.records.flatMap((pairs) => pairs.slice(1)),
  );
  const steady = fields.filter(({ before }) => fillOf(before) === 1);
  const alike = steady.filter(({ before, now }) => likeness(before, now) >= THRESHOLDS.alike);
  const isFragment = areas.elsewhere.length <= areas.all.length / 2;
  const isAtHome = isFragment || familiarShare(fingerprint.elsewhere, areas.elsewhere) >= THRESHOLDS.familiar;
  if (isAtHome && familiar >= THRESHOLDS.familiar && alike.length >= THRESHOLDS.familiar * steady.length) return [];
  const found = quote(areas.records[0]?.[0]?.text);
  return [
    `The list is gone from its place. The wrapper finds only ${counted(reading.records.length, "record")} of another kind, starting ${found}.`,
  ];
}

function checkNewField({ fingerprint, leftovers }: Inspection): string[] {
  const unread = findUnreadFields(leftovers);
  if (unread.length <= fingerprint.unreadFields) return [];
  return [`The records hold a value that no column takes, such as ${quote(unread.at(-1))}.`];
}

/** Changes that leave the records as they were. */
export function checkCosmetics({ fingerprint, areas, frame, moved, lostClasses }: Inspection): string[] {
  const reasons: string[] = [];
  if (moved) reasons.push("The elements around the records changed.");
  if (lostClasses.length > 0) reasons.push(`Class names in the records changed: ${quote(lostClasses[0])} is gone.`);
  if (frame.added.length + frame.removed.length > 0 || furnitureOf(areas) !== fingerprint.furniture) {
    reasons.push("The page changed outside the records, in its menus, banners or footer.");
  }
  return reasons;
}
