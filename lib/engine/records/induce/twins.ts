import { best, mean } from "../../model/statistics.ts";
import { type Candidate, fillOf, isStruck, withCells } from "./candidate.ts";

/** What is compared of two candidates, worked out once for each. */
interface Traits {
  isStruck: boolean;
  /** Its header or label. */
  name: string | undefined;
  length: number;
  /** The share of its characters that are digits. */
  digits: number;
  /** Its trail from the last slot with classes, if any has them. */
  ending: string | undefined;
}

const HAS_MARKS = /[.[]/;

/** Fields that no record has both of, and that are alike, are one field in two makes of record. */
export function mergeTwins(candidates: Candidate[]): Candidate[] {
  const known = new Map<Candidate, Traits>();
  const traits = (candidate: Candidate): Traits => {
    const found = known.get(candidate) ?? traitsOf(candidate);
    known.set(candidate, found);
    return found;
  };
  const merged = new Map(candidates.map((candidate) => [candidate, candidate]));
  const waiting = new Set(candidates.filter((one) => fillOf(one) < 1).sort((a, b) => fillOf(b) - fillOf(a)));
  const twinOf = (host: Candidate): Candidate | undefined => {
    const score = (other: Candidate): number =>
      areApart(host, other) ? twinScore(host, other, traits(host), traits(other)) : 0;
    const twin = best(waiting, score);
    return twin && score(twin) > 0 ? twin : undefined;
  };
  for (const first of waiting) {
    waiting.delete(first);
    let host = first;
    for (let twin = twinOf(host); twin; twin = twinOf(host)) {
      host = merge(host, twin);
      waiting.delete(twin);
      merged.delete(twin);
      merged.set(first, host);
    }
  }
  return [...merged.values()];
}

function merge(host: Candidate, twin: Candidate): Candidate {
  const whole = withCells(
    host,
    host.cells.map((cell, record) => cell ?? twin.cells[record]),
  );
  whole.twins = [...host.twins, twin];
  whole.caption = host.caption;
  return whole;
}

function areApart(a: Candidate, b: Candidate): boolean {
  if (a.source !== b.source || a.values.length + b.values.length > a.cells.length) return false;
  return !a.cells.some((cell, n) => cell && b.cells[n]);
}

function traitsOf(candidate: Candidate): Traits {
  const { trail, slot, caption, values } = candidate;
  const named = trail.findLast((step) => step.header ?? step.label);
  const marked = trail.findLastIndex(({ match }) => HAS_MARKS.test(match));
  return {
    isStruck: isStruck(candidate),
    name: named ? (named.header ?? named.label) : (slot.prefix ?? caption),
    length: mean(values, ({ length }) => length) + 4,
    digits: mean(values, shareOfDigits),
    ending:
      marked < 0
        ? undefined
        : trail
            .slice(marked)
            .map(({ match }) => match)
            .join(),
  };
}

function shareOfDigits(text: string): number {
  let digits = 0;
  for (let n = 0; n < text.length; n++) if (text.charCodeAt(n) >= 48 && text.charCodeAt(n) <= 57) digits++;
  return digits / text.length;
}

function twinScore(a: Candidate, b: Candidate, ofA: Traits, ofB: Traits): number {
  if (ofA.isStruck !== ofB.isStruck) return 0;
  if (ofA.name !== ofB.name && ofA.name !== undefined && ofB.name !== undefined) return 0;
  const likeness = Math.min(ofA.length / ofB.length, ofB.length / ofA.length) - Math.abs(ofA.digits - ofB.digits) * 1.5;
  if (ofA.ending !== undefined && ofA.ending === ofB.ending && likeness > 0.2) return 2 + likeness;
  if (a.values.length + b.values.length < 0.9 * a.cells.length) return 0;
  const areSiblings = a.trail.at(-2) === b.trail.at(-2);
  const isSameMarkup = a.slot.match === b.slot.match;
  if (b.values.length === 1 && a.cells.length > 8 && !areSiblings && !isSameMarkup) return 0;
  const areNamedApart = areSiblings && !isSameMarkup && HAS_MARKS.test(a.slot.match) && HAS_MARKS.test(b.slot.match);
  return likeness > (areNamedApart ? 0.7 : 0.45) ? likeness + (isSameMarkup ? 1 : 0) : 0;
}
