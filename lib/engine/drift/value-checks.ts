import { isAddress } from "../values/cells.ts";
import { inferType, shareOfType, valueContext } from "../values/column.ts";
import { likeness } from "../values/likeness.ts";
import type { ColumnType } from "../values/types.ts";
import { haveCrossed } from "./crossing.ts";
import { checkFill } from "./fill-check.ts";
import { fillOf, type InspectedField, type Inspection, isUnique } from "./inspection.ts";
import { type Agreement, recogniseRecords } from "./recognition.ts";
import { percent, quote } from "./wording.ts";

const THRESHOLDS = {
  /** A field that fewer of the sample's records had may come and go, and hold anything. */
  usualFill: 0.5,
  /** Fewer values than this prove nothing. */
  values: 3,
  /** The share of a typed column's values that must still be of that type. */
  typed: 0.5,
  /** Values less like their old selves than this are other values. */
  unlike: 0.3,
  /** Values this much more like another column's have changed places with it. */
  swapLead: 0.2,
  /** Two columns that are together this much more like each other's old selves have too. */
  exchangeLead: 0.25,
  /** The share of the records seen before that must show a value in its old column, or else in another. */
  known: 0.8,
  /** By how much more they must show it in another. */
  knownLead: 0.3,
  /** Text with a greater share of digits, such as "3 hours ago", is expected to change. */
  digits: 0.05,
  /** Values this like their old selves are the same kind, whichever side of a type's edge they fall. */
  alike: 0.6,
  /** Values this like their old selves are not compared with other columns. */
  untouched: 0.9,
} as const;

const TYPE_NAMES: Record<ColumnType, string> = {
  text: "text",
  number: "numbers",
  money: "prices",
  date: "dates",
  link: "links",
  image: "images",
};

/** What is wrong with each field that has something wrong. */
export function findFaults(inspection: Inspection): Map<InspectedField, string> {
  const { reading, fingerprint } = inspection;
  const agreement = recogniseRecords({ fields: reading.fields, fingerprint }, reading);
  const faults = new Map<InspectedField, string>();
  for (const field of inspection.fields) {
    const fault =
      checkFill(field, inspection, agreement) ??
      checkSwap(field, inspection, agreement) ??
      checkType(field, inspection) ??
      checkLikeness(field) ??
      (inspection.restyled ? checkKnownRecords(field, agreement) : undefined);
    if (fault) faults.set(field, fault);
  }
  return faults;
}

function checkSwap(own: InspectedField, { fields }: Inspection, agreement: Agreement | undefined): string | undefined {
  if (own.now.filled < THRESHOLDS.values || fillOf(own.before) < THRESHOLDS.usualFill) return undefined;
  const ownLikeness = likeness(own.before, own.now);
  const ownAgreement = agreement?.(own.field.id, own.field.id) ?? 1;
  const isUntouched = ownLikeness >= THRESHOLDS.untouched && ownAgreement >= THRESHOLDS.known;
  const source = fields.find((other) => {
    if (haveCrossed(own, other)) return true;
    if (isUntouched) return false;
    if (other === own || other.field.source !== own.field.source || other.before.filled < THRESHOLDS.values)
      return false;
    const agreed = other.before.distinct > 0.2 ? (agreement?.(other.field.id, own.field.id) ?? 0) : 0;
    if (agreed >= THRESHOLDS.known && agreed > ownAgreement + THRESHOLDS.knownLead) return true;
    const taken = likeness(other.before, own.now);
    if (taken <= ownLikeness) return false;
    // The other column must have lost its values too, or this one's merely resemble them today.
    const kept = likeness(other.before, other.now);
    const given = likeness(own.before, other.now);
    if (given > kept && taken + given > ownLikeness + kept + THRESHOLDS.exchangeLead) return true;
    return taken > Math.max(ownLikeness, kept) + THRESHOLDS.swapLead;
  });
  if (!source) return undefined;
  return `now holds what ${quote(source.column?.name ?? source.field.name)} held: ${change(own)}`;
}

function checkKnownRecords({ field, before }: InspectedField, agreement: Agreement | undefined): string | undefined {
  // A title or a list of tags stays with its record, where a status may change.
  const isLasting = field.type === "text" && (field.list || (isUnique(before) && fillOf(before) === 1));
  const agreed = isLasting ? agreement?.(field.id, field.id) : undefined;
  const isChanged = agreed !== undefined && agreed < THRESHOLDS.known && (before.mix[0] ?? 0) < THRESHOLDS.digits;
  return isChanged ? `has its old value in only ${percent(agreed)} of the records that the sample had too` : undefined;
}

function checkType(inspected: InspectedField, { reading }: Inspection): string | undefined {
  const { field, values, before, now } = inspected;
  if (isAddress(field.type) || fillOf(before) < THRESHOLDS.usualFill || likeness(before, now) > THRESHOLDS.alike)
    return undefined;
  const context = valueContext(reading.page);
  const type = inferType(values, field.source, context);
  if (type === field.type) return undefined;
  // One "Sold out" among few prices is a value; a date among them is not.
  if (now.filled < THRESHOLDS.values && (type === "text" || field.type === "text")) return undefined;
  if (type === "text" && (shareOfType(field.type, values, context) ?? 1) >= THRESHOLDS.typed) return undefined;
  return `held ${TYPE_NAMES[field.type]} and now holds ${TYPE_NAMES[type]}: ${change(inspected)}`;
}

function checkLikeness(inspected: InspectedField): string | undefined {
  const { field, before, now } = inspected;
  if (now.filled < THRESHOLDS.values || field.heading) return undefined;
  if (isFrozen(inspected)) return `differed from record to record and is now ${quote(now.samples[0])} in all of them`;
  const wasUsual = fillOf(before) >= THRESHOLDS.usualFill && before.filled >= THRESHOLDS.values;
  // A new field may slip into the place of a rare badge.
  const isTakenOver = before.filled > 0 && fillOf(before) < THRESHOLDS.usualFill && fillOf(now) === 1 && isUnique(now);
  const isUnlike = (wasUsual || isTakenOver) && likeness(before, now) < THRESHOLDS.unlike;
  return isUnlike ? `holds another kind of value: ${change(inspected)}` : undefined;
}

/** A title or an address that no longer varies: the wrapper is reading a label or a button. */
function isFrozen({ field, before, now }: InspectedField): boolean {
  const identifies = (field.type === "text" || field.type === "link") && isUnique(before) && before.length > 8;
  return identifies && now.samples.length === 1 && Math.min(before.filled, now.filled) >= 2 * THRESHOLDS.values;
}

function change({ before, now }: InspectedField): string {
  return `${quote(now.samples[0])} in place of values like ${quote(before.samples[0])}`;
}
