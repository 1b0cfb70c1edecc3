// Learns where a template has each role.
import { best, collect, sum, variety } from "../../model/statistics.ts";
import { titleAffixes } from "./affixes.ts";
import type { Candidate } from "./align.ts";
import { isCounted, placesOf } from "./places.ts";
import { type Cast, type ModelledRole, ROLES, weighRole } from "./roles/index.ts";
import { galleryOf } from "./roles/pictures.ts";
import type { Fact, Sheet } from "./types.ts";

type Weighed = ReturnType<typeof weighRole>[number];

/** In log-odds for each page: what a place gains or loses where its value varies, or stays, from item to item. */
const VARYING = 1;
const CONSTANT = -6;
/** What a page's fact gains from standing where the other pages have theirs. */
const AGREEMENT = 3;
const PLACES_A_PAGE = 2;

/** One candidate for each role, also for those that no sample has. */
export function castRoles(sheets: readonly Sheet[]): Candidate[] {
  const casts = sheets.map((): Cast => ({}));
  return (Object.keys(ROLES) as ModelledRole[]).flatMap((role): Candidate[] => {
    const options = sheets.map((sheet, n) => weighRole(role, sheet, casts[n] as Cast));
    const firsts = sheets.map((sheet, n) => firstByPlace(options[n] as Weighed[], sheet));
    const shift = (place: string): number => {
      const values = collect(firsts, (first) => first.get(place)?.fact.value);
      if (values.length < 2) return 0;
      return variety(values) > 0 ? VARYING : ROLES[role].isOwn ? CONSTANT : 0;
    };
    const merit = (place: string): number =>
      sum(firsts, (first) => Math.max(0, (first.get(place)?.odds ?? Number.NEGATIVE_INFINITY) + shift(place)));
    const usual = best(new Set(firsts.flatMap((first) => [...first.keys()])), merit) ?? "";

    const at = new Set<string>();
    const facts = sheets.map((sheet, n): Fact[] => {
      const first = firsts[n] as Map<string, Weighed>;
      const own = (option: Weighed): string[] =>
        placesOf(option.fact, sheet).filter((place) => first.get(place) === option);
      const odds = (option: Weighed): number =>
        option.odds +
        Math.min(0, ...own(option).map(shift)) +
        (first.get(usual) === option && merit(usual) > 0 ? AGREEMENT : 0);
      const chosen = best(options[n] as Weighed[], odds);
      if (!chosen || odds(chosen) <= 0) return [];
      const ranked = own(chosen).sort((a, b) => merit(b) - merit(a) || Number(isCounted(a)) - Number(isCounted(b)));
      for (const place of ranked.slice(0, PLACES_A_PAGE)) at.add(place);
      (casts[n] as Cast)[role] = chosen.fact;
      return [chosen.fact];
    });
    const affixes =
      role === "title" &&
      titleAffixes(
        facts.map(([fact]) => fact?.value),
        sheets,
      );
    const candidate = { place: { role, at: [...at], ...affixes }, facts };
    if (role !== "image") return [candidate];
    const galleries = facts.map(([main], n) =>
      main ? galleryOf(sheets[n] as Sheet, main).map((value) => ({ ...main, value })) : [],
    );
    return [candidate, { place: { role: "images", at: [], all: true }, facts: galleries }];
  });
}

function firstByPlace(options: readonly Weighed[], sheet: Sheet): Map<string, Weighed> {
  const first = new Map<string, Weighed>();
  for (const option of options)
    for (const place of placesOf(option.fact, sheet)) if (!first.has(place)) first.set(place, option);
  return first;
}
