import { labelLikeness } from "../schema/baseline/headers.ts";
import type { FieldPrint } from "../schema/baseline.ts";
import type { Field } from "../schema/types.ts";
import { isAddress } from "../values/cells.ts";
import { likeness, patternOverlap, wordOverlap } from "../values/likeness.ts";
import { fillOf } from "./inspection.ts";
import type { Agreement } from "./recognition.ts";

/** A field of either layout, with what its values look like. */
export interface Described {
  field: Field;
  print: FieldPrint;
  /** Its table header, or the label beside it. */
  label: string | undefined;
  /** From 0 for the record's first field to 1 for its last. */
  place: number;
}

/** The case for an old field being a new one. */
export interface Case {
  score: number;
  evidence: Evidence[];
  /** The share of the records seen before that kept their value. */
  agreed?: number | undefined;
}

export type Evidence =
  | "same header or label"
  | "same values in the records seen before"
  | "still read by the old wrapper"
  | "same link shape"
  | "same value pattern"
  | "similar values"
  | "same name"
  | "same text and link pair";

export const WEIGHTS = {
  /** Times the likeness of the values. */
  values: 0.6,
  label: 0.45,
  /** Times the share of recognised records that kept their value. */
  records: 0.6,
  /** Times the share of records in which the old wrapper still reads the same value, with no fault. */
  standing: 0.2,
  /** Both are numbers, prices or dates. */
  type: 0.2,
  /** Learning gave both the same name, from their classes or their role. */
  name: 0.12,
  /** Both stand in a heading element. */
  headline: 0.06,
  /** Times the nearness of their places in the record. It breaks ties, and is too small to make a match sure. */
  place: 0.04,
  /** A link and its text were matched together. */
  partner: 0.15,
  /** Against: both have a label, and the labels share nothing. */
  otherLabel: -0.1,
  /** Against: the old label is still there, on another field. */
  labelElsewhere: -0.35,
  /** Against: neither name nor label agrees, and the new field lacks the words that the old one always held. */
  otherWords: -0.2,
  /** Against: one is numbers, prices or dates, and the other is not the same. */
  otherType: -0.12,
  /** Against: times the difference between the fill rates. */
  fill: -0.25,
  /** Against: recognised records have other values there, though counts and prices do change. */
  otherRecords: -0.1,
} as const;

/** Names that only repeat a type, guess a role or count look-alikes, and so go to whichever field comes first. */
const GENERIC_NAME = /\d|^(?:number|text|value|link|other|details|subtitle|label)(?:_|$)/;

/** What is known beyond the two fields themselves. */
interface Witnesses {
  /** From the records that both pages show. */
  agreement: Agreement | undefined;
  /** From what the old wrapper still reads. */
  standing: Agreement;
  /** Whether some new field has the old one's label. */
  labelSurvives: boolean;
}

export function weigh(old: Described, next: Described, { agreement, standing, labelSurvives }: Witnesses): Case {
  if (old.field.source !== next.field.source) return { score: 0, evidence: [] };
  const values = likeness(old.print, next.print);
  const label = labelLikeness(old.label, next.label);
  const agreed = agreement?.(old.field.id, next.field.id);
  const stands = standing(old.field.id, next.field.id) ?? 0;
  const isTyped = (described: Described): boolean => described.field.type !== described.field.source;
  const sameType = old.field.type === next.field.type;
  const sameName = old.field.name === next.field.name && !GENERIC_NAME.test(old.field.name) && label < 1;

  const score =
    WEIGHTS.values * values +
    WEIGHTS.label * label +
    WEIGHTS.records * (agreed ?? 0) +
    WEIGHTS.standing * stands +
    WEIGHTS.type * Number(sameType && isTyped(old)) +
    WEIGHTS.name * Number(sameName) +
    WEIGHTS.headline * Number(Boolean(old.print.headline && next.print.headline)) +
    WEIGHTS.place * (1 - Math.abs(old.place - next.place)) +
    WEIGHTS.otherLabel * Number(Boolean(old.label && next.label) && label === 0) +
    WEIGHTS.labelElsewhere * Number(labelSurvives && label === 0) +
    WEIGHTS.otherWords * Number(!sameName && label === 0 && lacksFixedWords(old, next)) +
    WEIGHTS.otherType * Number(!sameType) +
    WEIGHTS.fill * Math.abs(fillOf(old.print) - fillOf(next.print)) +
    WEIGHTS.otherRecords * Number(agreed === 0);

  const evidence: Evidence[] = [];
  if (label >= 0.6) evidence.push("same header or label");
  if ((agreed ?? 0) >= 0.6) evidence.push("same values in the records seen before");
  if (stands >= 0.9) evidence.push("still read by the old wrapper");
  if (hasSamePattern(old, next)) evidence.push(isAddress(old.field.type) ? "same link shape" : "same value pattern");
  else if (values >= 0.6) evidence.push("similar values");
  if (sameName) evidence.push("same name");
  return { score, evidence, agreed };
}

/** One word marks a kind of link. In text, one may be the day's topic, and it takes two to make a formula. */
function lacksFixedWords({ field, print: old }: Described, { print: next }: Described): boolean {
  const fixed = Object.keys(old.words).filter((word) => (old.words[word] ?? 0) >= 0.9 && !/[.9]/.test(word));
  const lacking = fixed.filter((word) => !Object.hasOwn(next.words, word)).length;
  return field.type === "link" ? lacking > 0 : field.type === "text" && lacking > 1 && lacking === fixed.length;
}

/** Plain words and free text are no pattern: every site has those. */
function hasSamePattern({ print: old, field }: Described, { print: next }: Described): boolean {
  const [commonest = ""] = Object.entries(old.patterns).sort((a, b) => b[1] - a[1])[0] ?? [];
  if (patternOverlap(old, next) < 0.6) return false;
  return isAddress(field.type) ? wordOverlap(old, next) >= 0.7 : commonest.includes("9");
}
