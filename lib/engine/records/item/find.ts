// Finds one field's value on a page.
import { best } from "../../model/statistics.ts";
import type { Cell, ItemPlace } from "../../schema/types.ts";
import { indexOf, placesOf } from "./places.ts";
import { type Cast, type ModelledRole, ROLES, weighRole } from "./roles/index.ts";
import { galleryOf } from "./roles/pictures.ts";
import type { Fact, Sheet } from "./types.ts";

export interface Finding {
  /** One, or the items of a list. None where the page lacks the field. */
  facts: Fact[];
  /** Whether it stands where it did in the samples. A role may also be found elsewhere. */
  isPlaced: boolean;
}

/** In log-odds: what its usual place adds to a fact. A sale moves a price and leaves the old one there, so it adds less to those. */
const USUAL_PLACE = { own: 6, shared: 3 };
/** The log-odds that a fact needs anywhere else. */
const ELSEWHERE = 1;

export function findField(place: ItemPlace, sheet: Sheet, cast: Cast): Finding {
  const { role, at } = place;
  if (role === undefined) {
    const facts = findPlaced(place, sheet);
    return { facts, isPlaced: facts.length > 0 };
  }
  if (role !== "images") return findRole(role, at, sheet, cast);
  const { image } = cast;
  return {
    facts: image ? galleryOf(sheet, image).map((value) => ({ ...image, value })) : [],
    isPlaced: Boolean(image),
  };
}

export function findRole(role: ModelledRole, at: readonly string[], sheet: Sheet, cast: Cast): Finding {
  const options = weighRole(role, sheet, cast);
  const placed = new Set(at.map((place) => options.find(({ fact }) => placesOf(fact, sheet).includes(place))));
  // A page has several codes, and a column that took now one and now another would be no key.
  const isBound = role === "sku" && at.length > 0;
  const bonus = USUAL_PLACE[ROLES[role].isOwn ? "own" : "shared"];
  const merit = (option: (typeof options)[number]): number =>
    option.odds + (placed.has(option) ? bonus : isBound ? Number.NEGATIVE_INFINITY : -ELSEWHERE);
  const chosen = best(options, merit);
  return chosen && merit(chosen) > 0
    ? { facts: [chosen.fact], isPlaced: placed.has(chosen) }
    : { facts: [], isPlaced: false };
}

/** The places vote, and the first counts double. One lesser place alone is more likely a neighbour that has moved up. */
function findPlaced({ at, nth = 0, all }: ItemPlace, sheet: Sheet): Fact[] {
  const index = indexOf(sheet);
  const lists = at.map((place) => index.get(place)?.slice(nth) ?? []);
  const votes = ([fact]: Fact[]): number =>
    fact
      ? lists.filter(([other]) => other === fact).length + Number(lists[0]?.[0] === fact || at[0]?.startsWith("label "))
      : 0;
  const winner = best(lists, votes) ?? [];
  if (votes(winner) < 2) return [];
  return all ? winner : winner.slice(0, 1);
}

export function toCell(facts: readonly Fact[], { all, prefix = "", suffix = "" }: ItemPlace): Cell | undefined {
  const [first, ...rest] = facts;
  if (!first) return undefined;
  const { element, isNumber } = first;
  if (!all) {
    const rest = first.value.startsWith(`${prefix} `) ? first.value.slice(prefix.length + 1) : first.value;
    const value = rest.endsWith(` ${suffix}`) ? rest.slice(0, -suffix.length - 1) : rest;
    return { value, ...(element && { element }), ...(isNumber && { isNumber }) };
  }
  const more = [...new Set(rest.flatMap((fact) => (fact.element === element ? [] : (fact.element ?? []))))];
  return { value: facts.flatMap(({ value, all: values }) => values ?? value), ...(element && { element, more }) };
}
