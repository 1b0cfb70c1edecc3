// Lays sample pages side by side: facts that have the same place on each are one candidate for a field.

import { collect, mode, share, sum, variety } from "../../model/statistics.ts";
import type { ItemPlace } from "../../schema/types.ts";
import { sharedPrefix } from "./affixes.ts";
import { indexOf, isCounted, placesOf } from "./places.ts";
import type { Fact, Sheet } from "./types.ts";

export interface Candidate {
  place: ItemPlace;
  /** By sample: its fact, the items of its list, or none. */
  facts: Fact[][];
}

const KEPT_PLACES = 4;
const OWN_MARK = /^css [\w-]+[.#[][^ ]+$/;
const MOST_NAMESAKES = 3;
/** Items of one list have no more than this many pieces between them, such as a comma. */
const LIST_GAP = 1;

/** Each fact goes to one candidate at most, and to one list. In page order. */
export function alignFacts(sheets: readonly Sheet[]): Candidate[] {
  const indexes = sheets.map(indexOf);
  const numbers = new Map(sheets.flatMap(({ shown, stated }) => [...shown, ...stated].map((fact, n) => [fact, n])));
  const groups = new Map<string, Candidate & { support: number }>();
  const propose = (at: string, facts: Fact[][], support: number, how?: Pick<ItemPlace, "nth" | "all">): void => {
    const key = `${facts.map((list) => list.map((fact) => numbers.get(fact))).join(";")} ${how?.all}`;
    const group = groups.get(key) ?? { place: { at: [], ...how }, facts, support: 0 };
    groups.set(key, group);
    group.place.at.push(at);
    group.support += support;
  };
  for (const at of new Set(indexes.flatMap((index) => [...index.keys()]))) {
    const lists = indexes.map((index) => index.get(at) ?? []);
    const most = Math.max(...lists.map(({ length }) => length));
    const nth = (n: number): Fact[][] => lists.map((list) => list.slice(n, n + 1));
    if (at.startsWith("data ")) propose(at, lists, 1, lists.some(([fact]) => fact?.all) ? { all: true } : {});
    else if (at.startsWith("label "))
      for (let n = 0; n < Math.min(most, MOST_NAMESAKES); n++) propose(at, nth(n), 1, n > 0 ? { nth: n } : {});
    else if (lists.filter(({ length }) => length > 0).length >= Math.min(2, sheets.length)) {
      propose(at, nth(0), (isCounted(at) ? 0.3 : 1) * (most > 1 ? 0.3 : 1));
      if (most > 1 && !isCounted(at) && lists.every(isList)) propose(at, lists, 1, { all: true });
    }
  }

  const merit = (group: Candidate & { support: number }): number =>
    fillOf(group) * (0.5 + mode(valuesOf(group).map(shapeOf)).share) + 0.4 * Math.log(group.support);
  const [single, listed] = [new Set<Fact>(), new Set<Fact>()];
  const ranked = [...groups.values()]
    .map((group) => ({ group, merit: merit(group) }))
    .sort((a, b) => b.merit - a.merit);
  const candidates = ranked.flatMap(({ group: { place, facts } }): Candidate[] => {
    const taken = place.all ? listed : single;
    if (facts.flat().some((fact) => taken.has(fact))) return [];
    for (const fact of facts.flat()) taken.add(fact);
    const n = facts.findIndex(({ length }) => length > 0);
    const order = placesOf(facts[n]?.[0] as Fact, sheets[n] as Sheet);
    const rank = (at: string): number =>
      order.indexOf(at) +
      order.length * Number(!place.all && indexes.some((index) => (index.get(at)?.length ?? 0) > 1));
    const ranks = place.at.sort((a, b) => rank(a) - rank(b));
    // Where its own class singles it out, counting could only outvote that with a neighbour.
    const isMarked = ranks.some((at) => OWN_MARK.test(at) && isAlone(at, sheets));
    const at = ranks.filter((one) => !isMarked || isAlone(one, sheets)).slice(0, KEPT_PLACES);
    if (!place.nth) at.push(...standIns(facts[n]?.[0] as Fact, sheets[n] as Sheet));
    const prefix = place.all || !/^(?:css|after)/.test(at[0] ?? "") ? undefined : sharedPrefix(valuesOf({ facts }));
    return [{ place: { ...place, at, ...(prefix && { prefix }) }, facts }];
  });
  const positionOf = ({ facts }: Candidate): number => {
    const offsets = collect(facts.keys(), (n) => {
      const fact = facts[n]?.[0];
      return fact && (fact.from < 0 ? 1e9 : fact.from - (sheets[n]?.heading?.from ?? 0));
    });
    return sum(offsets, Number) / offsets.length;
  };
  return candidates
    .map((one) => ({ one, at: positionOf(one) }))
    .sort((a, b) => a.at - b.at)
    .map(({ one }) => one);
}

export function fillOf({ facts }: Pick<Candidate, "facts">): number {
  return share(facts, ({ length }) => length > 0);
}

/** One text for each sample that has it. */
export function valuesOf({ facts }: Pick<Candidate, "facts">): string[] {
  return facts.flatMap((list) => (list.length > 0 ? list.map(({ value }) => value).join(", ") : []));
}

export function isConstant(candidate: Candidate): boolean {
  const values = valuesOf(candidate);
  return values.length > 1 && variety(values) === 0;
}

/** Whether some place has it alone, without counting. */
export function isFirm({ place }: Candidate, sheets: readonly Sheet[]): boolean {
  return place.at.some((at) => isAlone(at, sheets));
}

function isAlone(at: string, sheets: readonly Sheet[]): boolean {
  return !isCounted(at) && sheets.every((sheet) => (indexOf(sheet).get(at)?.length ?? 0) <= 1);
}

export function firstFact({ facts }: Candidate): Fact | undefined {
  return facts.find(({ length }) => length > 0)?.[0];
}

/** A loose label is known by its fellows, which another page may lack. Its words and its value's markup then say the same. */
function standIns({ isLoose, from, to }: Fact, sheet: Sheet): string[] {
  const twin = isLoose && sheet.shown.find((fact) => fact.kind !== "labelled" && fact.from === from && fact.to === to);
  const places = twin ? placesOf(twin, sheet) : [];
  return places.filter((place) => place.startsWith("after "));
}

function isList(facts: readonly Fact[]): boolean {
  return facts.every(({ from, kind }, n) => {
    const gap = from - (facts[n - 1]?.to ?? from);
    return kind !== "image" && gap >= 0 && gap <= LIST_GAP;
  });
}

function shapeOf(value: string): string {
  return value.length > 120 ? "prose" : /^[^\p{L}]*\d/u.test(value) ? "number" : "words";
}
