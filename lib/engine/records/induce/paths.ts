import { commonTokens, formatPattern, landmarksOf, type Pattern } from "../../dom/class-tokens.ts";
import type { Element } from "../../dom/tree.ts";
import { groupBy } from "../../model/statistics.ts";
import { spread } from "../../values/cells.ts";
import { ancestryOf, positionOf } from "../apply/parents.ts";

const MOST_PATHS = 12;
const MOST_PARENTS = 200;
const MARKS_A_STEP = 3;

/** Paths that lead to the records' parents and not to `strangers`, which hold look-alikes. */
export function inducePaths(parents: readonly Element[], strangers: readonly Element[] = []): string[] {
  const routeOf = (ancestry: Element[]): string => ancestry.map(({ tag }) => tag).join();
  const others = groupBy(spread(strangers, MOST_PARENTS).map(ancestryOf), routeOf);
  const routes = [...groupBy(spread(parents, MOST_PARENTS).map(ancestryOf), routeOf)].slice(0, MOST_PATHS);
  return routes.map(([route, ancestries]) => {
    const levels = (ancestries[0] ?? []).map((_, n) => ancestries.map((ancestry) => ancestry[n] as Element));
    const steps = levels.map(stepOf);
    for (const stranger of others.get(route) ?? []) exclude(stranger, steps, levels);
    return steps.map(formatPattern).join(" > ");
  });
}

function stepOf(elements: Element[]): Pattern {
  const tokens = commonTokens(elements.map(landmarksOf), 1).filter((token) => !/\d{3}/.test(token));
  return { tag: elements[0]?.tag ?? "", tokens: tokens.slice(0, MARKS_A_STEP), without: [], position: undefined };
}

/** By a class that only the stranger has, or failing that by position. */
function exclude(stranger: Element[], steps: Pattern[], levels: Element[][]): void {
  const parting = [...steps.entries()].filter(([n]) => !levels[n]?.includes(stranger[n] as Element));
  for (const [n, step] of parting) {
    const own = new Set(levels[n]?.flatMap(landmarksOf));
    const token = landmarksOf(stranger[n] as Element).find((candidate) => !own.has(candidate));
    if (!token) continue;
    step.without = [...new Set([...step.without, token])];
    return;
  }
  for (const [n, step] of parting) {
    const [position, ...others] = new Set(levels[n]?.map(positionOf));
    if (others.length > 0 || position === positionOf(stranger[n] as Element)) continue;
    step.position = position;
    return;
  }
}
