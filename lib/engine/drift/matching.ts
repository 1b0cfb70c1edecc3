import { labelLikeness } from "../schema/baseline/headers.ts";
import type { Collection, LearnedWrapper, Reading } from "../schema/types.ts";
import { type Case, type Described, WEIGHTS, weigh } from "./evidence.ts";
import { fillOf } from "./inspection.ts";
import { type Agreement, recogniseRecords } from "./recognition.ts";

/** An old field and the new field that takes its place. */
export interface Match extends Case {
  old: Described;
  next: Described;
  /** By how much the best other reading scores less. */
  lead: number;
  rival: Described | undefined;
}

/** One collection of a page, and what its wrapper reads there. */
export interface Successor {
  collection: Collection;
  reading: Reading;
  /** How far its fields agree with what the old wrapper still reads. */
  standing: Agreement;
}

/** A successor, laid over an old wrapper's fields. */
export interface Fit extends Successor {
  olds: Described[];
  nexts: Described[];
  matches: Match[];
  /** The case for any old field being any new one. */
  caseFor: (old: Described, next: Described) => Case;
  /** The mean score of the old fields, with the fuller ones counting more. */
  score: number;
}

/** Old field id to new field id, or to null for none. */
export type Pins = ReadonlyMap<string, string | null>;

/** Below this, two fields are not matched even for want of better. */
const MIN_SCORE = 0.28;
/** Any two links of a site score about `MIN_SCORE`. */
const MIN_LINK_SCORE = 0.36;
const PARTNER_LEAD = 0.04;

export function fitCollection(wrapper: LearnedWrapper, successor: Successor, pins: Pins = new Map()): Fit {
  const { collection, reading, standing } = successor;
  const [olds, nexts] = [describe(wrapper), describe(collection.wrapper)];
  const agreement = recogniseRecords(wrapper, reading);
  const casesOf = (old: Described): Map<Described, Case> => {
    const labelSurvives = nexts.some(({ label }) => labelLikeness(old.label, label) === 1);
    return new Map(nexts.map((next) => [next, weigh(old, next, { agreement, standing, labelSurvives })]));
  };
  const grid = new Map(olds.map((old) => [old, casesOf(old)]));
  const caseFor = (old: Described, next: Described): Case => grid.get(old)?.get(next) ?? { score: 0, evidence: [] };
  const scoreOf: Scorer = (old, next) => (old && next ? caseFor(old, next).score : 0);

  favourPartners(olds, nexts, caseFor);
  const pinned = new Map(
    olds
      .filter(({ field }) => pins.has(field.id))
      .map((old) => [old, nexts.find(({ field }) => field.id === pins.get(old.field.id))]),
  );
  const freeOlds = olds.filter((old) => !pinned.has(old));
  const freeNexts = nexts.filter((next) => ![...pinned.values()].includes(next));
  const assigned = assign(freeOlds, freeNexts, scoreOf);

  const matches = olds.flatMap((old): Match[] => {
    const next = pinned.get(old) ?? assigned.get(old);
    if (!next) return [];
    const contest = pinned.has(old)
      ? { lead: 1, rival: undefined }
      : closestRival(old, next, freeOlds, freeNexts, assigned, scoreOf);
    return [{ old, next, ...caseFor(old, next), ...contest }];
  });
  const weight = olds.reduce((sum, { print }) => sum + fillOf(print), 0);
  const score =
    matches.reduce((sum, match) => sum + fillOf(match.old.print) * Math.min(1, match.score), 0) / (weight || 1);
  return { collection, reading, standing, olds, nexts, matches, caseFor, score };
}

type Scorer = (old: Described | undefined, next: Described | undefined) => number;

function describe({ fields, fingerprint }: LearnedWrapper): Described[] {
  return fields.flatMap((field, n) => {
    const print = fingerprint.fields[field.id];
    const header = print && fingerprint.headers[print.column ?? -1];
    return print
      ? [{ field, print, label: field.label || header || undefined, place: n / (fields.length - 1 || 1) }]
      : [];
  });
}

/** A link and its text vouch for each other: whichever is plain to see settles the other. */
function favourPartners(
  olds: Described[],
  nexts: Described[],
  caseFor: (old: Described, next: Described) => Case,
): void {
  const textsOf = (link: Described, fields: Described[]): Described[] =>
    fields.filter(({ field }) => link.print.texts?.includes(field.id));
  const casesFor = (oldLink: Described, link: Described): Case[] => {
    const [oldTexts, texts] = [textsOf(oldLink, olds), textsOf(link, nexts)];
    const cases = oldTexts.flatMap((old, n) =>
      texts.filter((_, m) => m === n || texts.length !== oldTexts.length).map((text) => caseFor(old, text)),
    );
    return [
      caseFor(oldLink, link),
      ...cases.sort((a, b) => b.score - a.score).slice(0, Math.min(oldTexts.length, texts.length)),
    ];
  };
  const meanScore: Scorer = (oldLink, link) => {
    const [linkCase, textCase] = oldLink && link ? casesFor(oldLink, link) : [];
    return linkCase && textCase ? (linkCase.score + textCase.score) / 2 : 0;
  };
  const links = (fields: Described[]): Described[] => fields.filter(({ print }) => print.texts);
  const [oldLinks, newLinks] = [links(olds), links(nexts)];
  const assigned = assign(oldLinks, newLinks, meanScore);
  // Where two pairs are equally good, favouring one would pass a guess off as evidence.
  const clear = [...assigned].filter(
    ([oldLink, link]) => closestRival(oldLink, link, oldLinks, newLinks, assigned, meanScore).lead >= PARTNER_LEAD,
  );
  for (const each of new Set(clear.flatMap(([oldLink, link]) => casesFor(oldLink, link)))) {
    each.score += WEIGHTS.partner;
    each.evidence.push("same text and link pair");
  }
}

/** Best pairs first. Where that is not the best whole, some match is left without a lead, and so is not trusted. */
function assign(olds: Described[], nexts: Described[], scoreOf: Scorer): Map<Described, Described> {
  const pairs = olds.flatMap((old) => nexts.map((next) => ({ old, next, score: scoreOf(old, next) })));
  const assigned = new Map<Described, Described>();
  const taken = new Set<Described>();
  for (const { old, next } of pairs
    .filter(({ old, score }) => score >= minimumFor(old))
    .sort((a, b) => b.score - a.score)) {
    if (assigned.has(old) || taken.has(next)) continue;
    assigned.set(old, next);
    taken.add(next);
  }
  return assigned;
}

function minimumFor({ field }: Described): number {
  return field.source === "link" ? MIN_LINK_SCORE : MIN_SCORE;
}

/** Tries giving the old field each other new field, and the new field to each unmatched old one. */
function closestRival(
  old: Described,
  next: Described,
  olds: Described[],
  nexts: Described[],
  assigned: ReadonlyMap<Described, Described>,
  scoreOf: Scorer,
): Pick<Match, "lead" | "rival"> {
  const holders = new Map([...assigned].map(([holder, held]) => [held, holder]));
  const own = scoreOf(old, next);
  const exchanges = nexts
    .filter((other) => other !== next && other.print.seen !== next.print.seen)
    .map((other) => {
      const holder = holders.get(other);
      return { rival: other, lead: own + scoreOf(holder, other) - scoreOf(old, other) - scoreOf(holder, next) };
    });
  const claims = olds
    .filter((other) => !assigned.has(other) && other.print.seen !== old.print.seen)
    .map((other) => ({ rival: undefined, lead: own - scoreOf(other, next) }));
  return [...exchanges, ...claims].sort((a, b) => a.lead - b.lead)[0] ?? { lead: own, rival: undefined };
}
