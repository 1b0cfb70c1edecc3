import { landmarksOf, type Pattern, sharedTokens } from "../../dom/class-tokens.ts";
import { noting } from "../../dom/notes.ts";
import type { Element } from "../../dom/tree.ts";

/** What each step of a path is worth. */
const STEP = { tag: 1, tokens: 2, extra: -0.15 } as const;
/** The parent itself says more than any ancestor. */
const LAST_STEP_WEIGHT = 2;

/** Paths leave these out: browsers add them, and sites come to spell them or not. */
function isImplied({ tag }: Element): boolean {
  return tag === "tbody" || tag === "body" || tag === "html";
}

/** The elements of the path to one, outermost first. */
export function ancestryOf(element: Element): Element[] {
  const ancestry: Element[] = [];
  for (let current: Element | null = element; current; current = current.parent) {
    if (!isImplied(current)) ancestry.push(current);
  }
  return ancestry.reverse();
}

const positionsIn = noting(({ children }: Element) => {
  const counts = new Map<string, number>();
  const positions = new Map<Element, number>();
  for (const child of children) {
    if (child.kind !== "element") continue;
    const position = (counts.get(child.tag) ?? 0) + 1;
    counts.set(child.tag, position);
    positions.set(child, position);
  }
  return positions;
});

/** Among its siblings of the same tag, from 1. */
export function positionOf(element: Element): number {
  return (element.parent && positionsIn(element.parent).get(element)) ?? 1;
}

/** Scores how well elements' ancestries match a path, from 0 to 1, allowing for steps added, lost and renamed. */
export class PathMatcher {
  readonly #steps: Pattern[];
  readonly #perfect: number;
  /** For an element, the best score of its ancestry against each prefix of the path. */
  readonly #rows = new Map<Element, number[]>();

  constructor(steps: Pattern[]) {
    this.#steps = steps;
    this.#perfect = steps.reduce(
      (total, { tokens }, n) => total + this.#weight(n) * (STEP.tag + (tokens.length > 0 ? STEP.tokens : 0)),
      0,
    );
  }

  score(parent: Element): number {
    if (this.#excludes(parent)) return 0;
    const total = this.#row(parent).at(-1) ?? 0;
    return Math.max(0, (total + 1) / (this.#perfect + 1));
  }

  #excludes(parent: Element): boolean {
    if (!this.#steps.some(({ without, position }) => position || without.length > 0)) return false;
    const ancestry = ancestryOf(parent);
    return this.#steps.some(({ tag, without, position }, n) => {
      const element = ancestry[ancestry.length - this.#steps.length + n];
      if (element?.tag !== tag) return false;
      return (
        sharedTokens(without, landmarksOf(element)) > 0 || (position !== undefined && positionOf(element) !== position)
      );
    });
  }

  #weight(step: number): number {
    return step === this.#steps.length - 1 ? LAST_STEP_WEIGHT : 1;
  }

  #row(element: Element | null): number[] {
    if (!element) return new Array<number>(this.#steps.length + 1).fill(0);
    if (isImplied(element)) return this.#row(element.parent);
    const known = this.#rows.get(element);
    if (known) return known;
    const above = this.#row(element.parent);
    const tokens = landmarksOf(element);
    const row = [(above[0] ?? 0) + STEP.extra];
    this.#steps.forEach((step, n) => {
      const shared = step.tokens.length > 0 ? sharedTokens(step.tokens, tokens) / step.tokens.length : 0;
      const gain = this.#weight(n) * ((step.tag === element.tag ? STEP.tag : 0) + STEP.tokens * shared);
      row.push(Math.max((above[n] ?? 0) + gain, (above[n + 1] ?? 0) + STEP.extra, row[n] ?? 0));
    });
    this.#rows.set(element, row);
    return row;
  }
}
