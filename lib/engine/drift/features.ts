// The evidence that a field is an old one. scripts/fit/drift.ts fits what each feature is worth.
import type { Features } from "../model/linear.ts";
import { share } from "../model/statistics.ts";
import { labelLikeness } from "../schema/baseline/headers.ts";
import { mixOverlap, patternOverlap, wordOverlap } from "../values/likeness.ts";
import type { ValueProfile } from "../values/types.ts";
import { type FieldView, fillOf } from "./fields.ts";
import { agreement, type Twin } from "./recognition.ts";

/** Two layouts' fields, side by side. */
export interface Comparison {
  known: readonly FieldView[];
  shown: readonly FieldView[];
  twins: readonly Twin[];
  /** Set where `shown` is the old locator's own reading: the share of the records' classes that the page still has. */
  agreement?: number;
  /** By old field and new, what the matcher makes of the column's name and meaning. */
  meanings?: readonly (readonly number[] | undefined)[];
}

/** Names that only repeat a type or count look-alikes, and so go to whichever field comes first. */
const GENERIC_NAME = /\d|^(?:number|text|value|link|other|details|subtitle|label)(?:_|$)/;

/** Undefined where the field cannot be the old one. */
export function pairFeatures(comparison: Comparison, old: FieldView, next: FieldView): Features | undefined {
  if (old.field.source !== next.field.source) return undefined;
  return Object.assign(valueFeatures(old, next, comparison.twins), placeFeatures(comparison, old, next));
}

/** What all but the values say. */
export function placeFeatures(comparison: Comparison, old: FieldView, next: FieldView): Features {
  const { agreement } = comparison;
  const isOwn = Number(old.field.id === next.field.id);
  return {
    [`is ${old.field.source}`]: 1,
    ...labelFeatures(comparison, old, next),
    ...(agreement === undefined
      ? layoutFeatures(comparison, old, next)
      : { own: isOwn, ownClasses: isOwn * agreement }),
  };
}

/** What the values alone say. A few values say little, so each trait counts for more as there are more of them. */
export function valueFeatures(old: FieldView, next: FieldView, twins: readonly Twin[]): Features {
  const [a, b] = [old.profile, next.profile];
  const count = Math.min(a.filled, b.filled);
  const trust = count / (count + 2);
  const varying = Math.max(0, count - 1) / (count + 4);
  const kind = old.field.source !== "text" ? "address" : old.field.type === "text" ? "text" : "typed";
  const agreed = agreement(twins, old, next);
  const isSameType = old.field.type === next.field.type;
  return {
    [`${kind} patterns`]: trust * (patternOverlap(a, b) - 0.5),
    [`${kind} words`]: varying * (wordOverlap(a, b) - 0.5),
    [`${kind} mix`]: trust * (mixOverlap(a, b) - 0.5),
    [`${kind} length gap`]: trust * logGap(a.length, b.length),
    [`${kind} lost words`]: varying * lacking(a, b),
    [`${kind} new words`]: varying * lacking(b, a),
    [`${kind} known values`]: a.distinct < 0.9 ? knownShare(old, next) : 0,
    ...(kind !== "address" && {
      [`${kind} digits gap`]: trust * logGap(countOf(a, DIGITS), countOf(b, DIGITS)),
      [`${kind} spaces gap`]: trust * logGap(countOf(a, SPACES), countOf(b, SPACES)),
      [`${kind} capitals gap`]: trust * Math.abs((a.mix[CAPITALS] ?? 0) - (b.mix[CAPITALS] ?? 0)),
      [`${kind} ${isSameType ? "stays" : "changes"}`]: trust,
    }),
    ...(kind === "typed" && { magnitudeGap: trust * Math.min(2, Math.abs(countOf(a, DIGITS) - countOf(b, DIGITS))) }),
    varietyGap: varying * Math.abs(a.distinct - b.distinct),
    thinner: Math.max(0, fillOf(a) - fillOf(b)),
    fuller: Math.max(0, fillOf(b) - fillOf(a)),
    ...(agreed !== undefined && {
      recordsAgree: agreed * Math.sqrt(a.distinct),
      [`${kind} records differ`]: 1 - agreed,
    }),
  };
}

function labelFeatures({ known, shown }: Comparison, old: FieldView, next: FieldView): Features {
  const label = labelLikeness(old.label, next.label);
  if (label === 1) return { label };
  const isAmong = (views: readonly FieldView[], { label: own }: FieldView): boolean =>
    own !== undefined && views.some((view) => labelLikeness(own, view.label) === 1);
  return {
    label,
    otherLabel: Number(Boolean(old.label && next.label) && label === 0),
    labelElsewhere: Number(isAmong(shown, old)) + Number(isAmong(known, next)),
  };
}

function layoutFeatures({ known, shown, meanings }: Comparison, old: FieldView, next: FieldView): Features {
  const [a, b] = [old.markup(), next.markup()];
  const shared = a?.words.filter((word) => b?.words.includes(word)).length ?? 0;
  const meant = (meanings?.[known.indexOf(old)] ?? []).map((odds) => Math.max(0, Math.tanh(odds / 4)));
  const meaning = meant[shown.findIndex(({ field }) => field.id === next.field.id)] ?? 0;
  const [mine, theirs] = [old.partner?.profile, next.partner?.profile];
  // Numbers look so much alike that their order, and the name that goes to the first, may only break a tie.
  const order = old.field.type === "money" || old.field.type === "number" ? 0.1 : 1;
  return {
    path: Number(a !== undefined && a.path === b?.path),
    classes: shared && (2 * shared) / ((a?.words.length ?? 0) + (b?.words.length ?? 0)),
    tag: Number(a !== undefined && a.tag === b?.tag),
    name:
      (meant.length > 0 ? order : 1) * Number(old.field.name === next.field.name && !GENERIC_NAME.test(old.field.name)),
    meant: meaning,
    meantElsewhere: Math.max(0, ...meant) - meaning,
    placeGap: order * Math.abs(old.place - next.place),
    first: order * Number(old.isFirst && next.isFirst),
    longest: Number(old.isLongest && next.isLongest),
    headline: Number(Boolean(old.profile.headline && next.profile.headline)),
    groupHeading: Number(old.field.heading !== next.field.heading),
    partnerGone: Number(Boolean(mine) !== Boolean(theirs)),
    partners:
      mine && theirs
        ? (patternOverlap(mine, theirs) + wordOverlap(mine, theirs) + mixOverlap(mine, theirs)) / 3 - 0.5
        : 0,
  };
}

const [DIGITS, CAPITALS, SPACES] = [0, 1, 3];

/** How many characters of a kind a usual value has. */
function countOf({ mix, length }: ValueProfile, kind: number): number {
  return (mix[kind] ?? 0) * length;
}

function logGap(a: number, b: number): number {
  return Math.min(2, Math.abs(Math.log((a + 1) / (b + 1))));
}

/** The share of the words that nearly all of `a`'s values have which `b`'s lack. */
function lacking(a: ValueProfile, b: ValueProfile): number {
  const fixed = Object.keys(a.words).filter((word) => (a.words[word] ?? 0) >= 0.9);
  return share(fixed, (word) => !Object.hasOwn(b.words, word));
}

/** The share of a field's values that the old one had too, in whatever record. */
function knownShare(old: FieldView, next: FieldView): number {
  const known = new Set(old.hashes);
  return share(next.hashes.filter(Boolean), (hash) => known.has(hash));
}
