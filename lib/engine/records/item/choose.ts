// Which candidates are fields, where the user has named no columns: what varies, what is labelled, and what is stated.
import { tokensOf } from "../../dom/class-tokens.ts";
import { share } from "../../model/statistics.ts";
import { type Candidate, fillOf, firstFact, isConstant, isFirm, valuesOf } from "./align.ts";
import { essence, isWithin, nearness } from "./context.ts";
import { isCounted } from "./places.ts";
import type { Fact, Sheet } from "./types.ts";

const MOST_FIELDS = 150;
/** A line longer than this is prose, and the links in it are no fields. */
const PROSE = 160;
/** What may follow a value and belong to it, as a unit does. */
const LONGEST_UNIT = 12;
/** Labelled values within this many pieces of each other are rows of one table. */
export const ROW_REACH = 6;
/** In pieces. */
const SHELL = 20;
const STATED = /^(?:ld|item|trail)\.|^meta\.(?:product|article|book):/;
const PLUMBING =
  /\b(?:url|contentUrl|image|thumbnailUrl|width|height|(?:best|worst)Rating|priceValidUntil|position|availability|price|description|articleBody)$|\.(?:publisher|seller|author)\.(?!name)/;

/** `chosen` are fields already: the roles, and whatever else is known by name. */
export function chooseFields(
  candidates: readonly Candidate[],
  chosen: readonly Candidate[],
  sheets: readonly Sheet[],
): Candidate[] {
  const fields = [...chosen];
  const add = (group: readonly Candidate[], isCopy: (a: Candidate, b: Candidate) => boolean): void => {
    for (const one of group)
      if (fields.length < MOST_FIELDS && !fields.some((field) => field === one || isCopy(one, field))) fields.push(one);
  };
  const ofKind = (...kinds: Fact["kind"][]): Candidate[] =>
    candidates.filter((one) => kinds.includes(firstFact(one)?.kind as Fact["kind"]));
  const labelled = ofKind("labelled")
    .slice(0, 2 * MOST_FIELDS)
    .filter((one) => isSpecification(one, sheets));
  add(
    labelled,
    (one, field) => repeats(one, field) && (liesIn(field, one) || firstFact(one)?.label === firstFact(field)?.label),
  );

  const prose = chosen.filter(({ place }) => place.role === "description");
  const texts = sheets.map(({ pieces }) => new Set(pieces.map(({ text }) => text)));
  const varying = ofKind("element", "text").filter(
    (one) =>
      valuesOf(one).length > 1 &&
      !isConstant(one) &&
      !isShuffled(one, texts, sheets) &&
      !isWithin(firstFact(one)?.element, /^(?:button|label)$/) &&
      !prose.some((field) => liesIn(one, field)) &&
      !labelled.some((field) => overlapsLabel(one, field)) &&
      one.facts.every((list, n) => list.every((fact) => isOneLine(fact, sheets[n] as Sheet))),
  );
  add(
    plainest(varying.slice(0, 3 * MOST_FIELDS), labelled),
    (one, field) => repeats(one, field) || (rewords(one, field) && !liesIn(field, one)),
  );
  add(
    ofKind("image").filter((one) => isOwnPicture(one, chosen)),
    repeats,
  );
  const isShell = sheets.every(({ pieces }) => pieces.length < SHELL);
  add(
    ofKind("stated").filter((one) => isDatum(one, isShell)),
    repeats,
  );
  const kept = new Set(fields);
  return [...chosen.filter(({ place }) => place.role), ...candidates.filter((one) => kept.has(one))];
}

/** A value that varies is the item's. One that stays, or that only one sample has, must be a short row of a table. */
function isSpecification(one: Candidate, sheets: readonly Sheet[]): boolean {
  const isVarying = valuesOf(one).length > 1 && !isConstant(one);
  return one.facts.some(([fact], n) => {
    const sheet = sheets[n] as Sheet;
    if (!fact || isWithin(fact.element, /^(?:button|label|h1)$/)) return false;
    if (isVarying) return true;
    if (!isRow(fact)) return false;
    const mates = sheet.shown.filter((other) => isRow(other) && Math.abs(other.from - fact.from) <= ROW_REACH);
    const isNear = (nearness(fact, sheet).far ?? 0) < 0.6 && !sheet.pieces[fact.from]?.hidden;
    const isSites = (row: Fact): boolean =>
      sheets.length > 1 &&
      sheets.every(({ shown }) => shown.some(({ label, value }) => label === row.label && value === row.value));
    return (isNear && !fact.isLoose) || (mates.length >= (fact.isLoose ? 3 : 2) && !mates.every(isSites));
  });
}

/** Whether a fact could be a row of a specification table. */
export function isRow({ kind, value, isLoose }: Fact): boolean {
  return kind === "labelled" && value.length <= (isLoose ? PROSE / 3 : PROSE);
}

/** Counting, or the first of many, may meet the template's own texts in another order on each page. */
function isShuffled(one: Candidate, texts: readonly ReadonlySet<string>[], sheets: readonly Sheet[]): boolean {
  return !isFirm(one, sheets) && share(valuesOf(one), (value) => texts.every((all) => all.has(value))) > 0.5;
}

/** Whether it only puts fixed words around another field's value, as "More by Ann Lee" does. */
function rewords(one: Candidate, field: Candidate): boolean {
  const rests = new Set(restOf(one, field));
  const [rest = ""] = rests;
  return (
    rests.size === 1 &&
    rest.includes("\n") &&
    lengthOf(field) > 3 &&
    fillOf(one) <= fillOf(field) &&
    !hasUnit(one, field)
  );
}

/** Of values that lie one inside another, those that say something of their own. */
function plainest(varying: readonly Candidate[], labelled: readonly Candidate[]): Candidate[] {
  const lists = varying.filter(
    ({ place, facts }) => place.all && new Set(facts.map(({ length }) => length).filter(Boolean)).size > 1,
  );
  const singles = varying.filter((one) => !one.place.all && !lists.some((list) => liesIn(one, list)));
  const insides = new Map(
    singles.map((one) => [one, singles.filter((other) => liesIn(other, one) && lengthOf(other) < lengthOf(one))]),
  );
  const dropped = new Set<Candidate>();
  for (const [one, inner] of insides) {
    const [only] = inner;
    if (!only) continue;
    if (lengthOf(one) > PROSE) for (const part of inner) dropped.add(part);
    else if (inner.length > 1) for (const part of inner.filter(isUnmarkedLink)) dropped.add(part);
    else if (hasUnit(one, only)) dropped.add(only);
    else if (fillOf(only) === fillOf(one) && new Set(restOf(one, only)).size === 1) dropped.add(one);
  }
  const isInValue = (one: Candidate): boolean => labelled.some((field) => liesIn(one, field));
  return varying.filter((one) =>
    one.place.all
      ? lists.includes(one) &&
        !isInValue(one) &&
        !lists.some((other) => other !== one && liesIn(one, other) && lengthOf(one) < lengthOf(other))
      : insides.has(one) && !dropped.has(one),
  );
}

/** What each of a candidate's values has beside those of one inside it. */
function restOf(outer: Candidate, inner: Candidate): string[] {
  return outer.facts.flatMap(([fact], n) => (fact ? fact.value.replace(inner.facts[n]?.[0]?.value ?? "", "\n") : []));
}

function hasUnit(outer: Candidate, inner: Candidate): boolean {
  const rests = new Set(restOf(outer, inner));
  const [rest = ""] = rests;
  return (
    rests.size === 1 &&
    rest.length <= LONGEST_UNIT &&
    /^\P{L}*\n/u.test(rest) &&
    valuesOf(inner).every((value) => /\d$/.test(value))
  );
}

function isUnmarkedLink(one: Candidate): boolean {
  const { element, kind } = firstFact(one) as Fact;
  return kind === "element" && element?.tag === "a" && tokensOf(element).length === 0 && one.place.at.every(isCounted);
}

function lengthOf(one: Candidate): number {
  const values = valuesOf(one);
  return values.join("").length / values.length;
}

function isOneLine({ from, to }: Fact, { pieces }: Sheet): boolean {
  return pieces[from]?.line === pieces[to - 1]?.line;
}

/** Whether, on most samples that have it, one candidate lies within another. */
function liesIn(inner: Candidate, outer: Candidate): boolean {
  let [inside, all] = [0, 0];
  for (const [n, [fact]] of inner.facts.entries()) {
    if (!fact) continue;
    all++;
    if (
      fact.from >= 0 &&
      outer.facts[n]?.some(
        ({ from, to, part }) => from <= fact.from && fact.to <= to && (part ?? fact.part) === fact.part,
      )
    )
      inside++;
  }
  return inside > all / 2;
}

/** Whether it is a label, or a label with its value, rather than a value. */
function overlapsLabel(one: Candidate, labelled: Candidate): boolean {
  return one.facts.some(([fact], n) => {
    const [pair] = labelled.facts[n] ?? [];
    if (!fact || !pair || fact.from > pair.from || fact.to < pair.from) return false;
    return fact.value.startsWith(pair.label ?? "") || fact.value.includes(`${pair.label}:`);
  });
}

/** Whether a field has all of a candidate's values already. */
function repeats(one: Candidate, field: Candidate): boolean {
  const textOf = (facts: Fact[] = []): string =>
    essence(
      facts
        .map(({ value }) => value)
        .join("")
        .slice(0, 200),
    );
  return one.facts.every(
    (facts, n) =>
      facts.length === 0 ||
      (facts[0]?.value[0] === field.facts[n]?.[0]?.value[0] && textOf(facts) === textOf(field.facts[n])),
  );
}

/** A picture beside the gallery, such as a seller's logo, which every sample has and no two share. */
function isOwnPicture(one: Candidate, chosen: readonly Candidate[]): boolean {
  const [, gallery] = chosen.filter(({ place }) => place.role?.startsWith("image"));
  const isInGallery =
    share(one.facts, ([fact]) =>
      gallery?.facts.flat().some(({ element, from }) => element === fact?.element || from === fact?.from),
    ) > 0;
  return (
    one.facts.length > 1 &&
    new Set(valuesOf(one)).size === one.facts.length &&
    !isCounted(one.place.at[0] ?? "") &&
    valuesOf(one).every((address) => /\.(?:jpe?g|png|webp|avif)(?:$|\?)/i.test(address)) &&
    !isInGallery
  );
}

/** Embedded state is mostly plumbing, so it counts only where the page shows next to nothing. */
function isDatum(one: Candidate, isShell: boolean): boolean {
  const key = firstFact(one)?.label ?? "";
  return (
    (STATED.test(key) || (isShell && key.startsWith("state."))) &&
    !PLUMBING.test(key) &&
    !isConstant(one) &&
    !valuesOf(one).some((value) => /^https?:\/\/(?!schema\.org)/.test(value))
  );
}
