import type { Pattern } from "../../dom/class-tokens.ts";
import type { Element } from "../../dom/tree.ts";
import { PathMatcher } from "./parents.ts";

export const PATH = {
  /** Parents that score within this of each other hold one collection. */
  tolerance: 0.04,
  /** Above this, the records are where they were learned. Elsewhere they must fit better. */
  familiar: 0.9,
  least: 0.2,
  placesTried: 12,
} as const;
interface Place {
  parents: Element[];
  score: number;
}

/** Groups parents that match a path about equally well, best first. */
export function rankPlaces(path: Pattern[], candidates: Element[]): Place[] {
  const matcher = new PathMatcher(path);
  let scored = candidates
    .map((parent) => ({ parent, score: matcher.score(parent) }))
    .filter(({ score }) => score >= PATH.least);
  scored.sort((a, b) => b.score - a.score);
  const places: Place[] = [];
  for (let [leader] = scored; leader && places.length < PATH.placesTried; [leader] = scored) {
    const { score, parent } = leader;
    const belongs = (other: typeof leader): boolean =>
      other.parent.depth === parent.depth && other.score >= score - PATH.tolerance;
    const parents = scored.filter(belongs).map((other) => other.parent);
    places.push({ score, parents: parents.sort((a, b) => a.index - b.index) });
    scored = scored.filter((other) => !belongs(other));
  }
  return places;
}
