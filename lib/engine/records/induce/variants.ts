import { hasAmount, SAVING } from "../../dom/amounts.ts";
import { withoutLastPart } from "../../dom/content.ts";
import type { Features } from "../../model/linear.ts";
import { mean, share, variety } from "../../model/statistics.ts";
import { type FieldCandidate, fillOf, isStruck, slotWords, withCells } from "./candidate.ts";
import { decide, featuresOf } from "./decide.ts";

/** What is compared of two candidates, worked out once for each. */
interface Profile {
  field: FieldCandidate;
  example: string;
  isStruck: boolean;
  /** Its header or label. */
  name: string | undefined;
  /** Its trail from the last slot with classes. */
  ending: string;
  words: Set<string>;
  /** Measures of its values, each from 0 to about 1. */
  form: Record<"length" | "digits" | "money", number>;
}

/** Fields that no record has both of, and that are alike, are one field in the markups of several kinds of record. */
export function mergeVariants(fields: FieldCandidate[]): FieldCandidate[] {
  const merged = new Map(fields.map((field) => [field.id, field]));
  const order = [...merged.keys()];
  const partial = fields.filter((field) => fillOf(field) < 1).sort((a, b) => fillOf(b) - fillOf(a));
  const open = new Set(partial.map(profileOf));
  const isVariant = (a: Profile, b: Profile): boolean =>
    decide("isVariant", variantFeatures(a, b, Math.abs(order.indexOf(a.field.id) - order.indexOf(b.field.id))), () =>
      [a, b].map(({ example }) => example).join("\n"),
    );
  // Fields with the same markup find each other first, so that a chance likeness does not come between them.
  for (const isStrict of [true, false]) {
    const waiting = new Set(open);
    for (const host of waiting) {
      waiting.delete(host);
      for (const other of [...waiting].sort((a, b) => gapBetween(host, a) - gapBetween(host, b))) {
        if ((host.ending === other.ending) !== isStrict || !mayBeOne(host, other) || !isVariant(host, other)) continue;
        host.field = joined(host.field, other.field);
        merged.set(host.field.id, host.field).delete(other.field.id);
        waiting.delete(other);
        open.delete(other);
      }
    }
  }
  return [...merged.values()];
}

function gapBetween({ form: a }: Profile, { form: b }: Profile): number {
  return Math.abs(a.length - b.length) + Math.abs(a.digits - b.digits) + Math.abs(a.money - b.money);
}

function joined(host: FieldCandidate, other: FieldCandidate): FieldCandidate {
  const cells = host.cells.map((cell, n) => cell ?? other.cells[n]);
  return { ...withCells(host, cells), caption: host.caption, variants: [...host.variants, other, ...other.variants] };
}

function mayBeOne(a: Profile, b: Profile): boolean {
  if (a.field.source !== b.field.source || a.isStruck !== b.isStruck) return false;
  if (a.name !== b.name && a.name !== undefined && b.name !== undefined) return false;
  const isNear = a.ending === b.ending || fillOf(a.field) + fillOf(b.field) >= 0.7;
  return isNear && !a.field.cells.some((cell, n) => cell && b.field.cells[n]);
}

function profileOf(field: FieldCandidate): Profile {
  const { trail, slot, caption, values } = field;
  const named = trail.findLast(({ header, label }) => header ?? label);
  const ending = trail.slice(
    Math.max(
      0,
      trail.findLastIndex(({ match }) => /[.[]/.test(match)),
    ),
  );
  return {
    field,
    example: values.slice(0, 2).join(" | "),
    isStruck: isStruck(field),
    name: slot.prefix ?? named?.header ?? named?.label ?? caption,
    ending: ending.map(({ match }) => match).join(),
    words: new Set(slotWords(ending.filter((step) => step !== trail[0]))),
    form: {
      length: Math.log(mean(values, ({ length }) => length) + 4) / 2,
      digits: mean(values, (value) => value.replace(/\D/g, "").length / value.length),
      money: share(values, (value) => hasAmount(value) && !SAVING.test(value)),
    },
  };
}

function variantFeatures(a: Profile, b: Profile, distance: number): Features {
  const [one, other] = [a.field, b.field];
  const shared = [...a.words].filter((word) => b.words.has(word)).length;
  const together = fillOf(one) + fillOf(other);
  const known = new Set(one.values.map(wordingOf));
  return featuresOf({
    [one.source]: 1,
    complete: together > 0.999,
    // How unlikely it is that two unrelated fields never meet.
    neverMeet: Math.min(1, (fillOf(one) * other.values.length) / 4),
    near: 1 / distance,
    sameEnding: a.ending === b.ending,
    sameBox:
      one.trail.length > 2 &&
      other.trail.length > 2 &&
      (other.trail.includes(one.trail.at(-2) ?? one.slot) || one.trail.includes(other.trail.at(-2) ?? other.slot)),
    sameName: a.name !== undefined && a.name === b.name,
    oneNamed: a.name !== b.name,
    sharedClasses: shared / Math.max(1, a.words.size, b.words.size),
    sharedWording: share(other.values, (value) => known.has(wordingOf(value))),
    bothMoney: a.form.money * b.form.money,
    moneyGap: Math.abs(a.form.money - b.form.money),
    lengthGap: Math.abs(a.form.length - b.form.length),
    digitsGap: Math.abs(a.form.digits - b.form.digits),
    varietyGap: other.values.length > 1 ? Math.abs(variety(one.values) - variety(other.values)) : 0,
    oneList: one.list !== other.list,
  });
}

/** A text without its figures, or an address without its last part. */
function wordingOf(value: string): string {
  return /^[^ ]*\//.test(value) ? withoutLastPart(value) : value.replace(/\d[\d.,]*/g, "0");
}
