// Which pages of a map get a label, and what it says.
import type { GraphPage } from "../../api/types.ts";

const SEPARATOR = / [|·•–—:-]{1,2} /;
const LONGEST = 26;
const LABEL = { perCharacter: 7, height: 17, gap: 17 };
const MOST_TRIED = 300;

/** A page's name without the parts that most of the site's titles have, such as the site's own name. */
export function namer(pages: GraphPage[]): (page: GraphPage) => string {
  const partsOf = ({ title }: GraphPage): string[] => title?.split(SEPARATOR) ?? [];
  const counts = new Map<string, number>();
  for (const part of pages.flatMap((page) => [...new Set(partsOf(page))]))
    counts.set(part, (counts.get(part) ?? 0) + 1);
  const isCommon = (part: string): boolean => (counts.get(part) ?? 0) > Math.max(1, pages.length / 2);
  return (page) => {
    const { pathname, search } = new URL(page.url);
    return partsOf(page).find((part) => !isCommon(part)) ?? pathname + search;
  };
}

export interface Label {
  text: string;
  x: number;
  y: number;
}

/** Places labels beside their points, in the order given, leaving out each that finds no free room. */
export function placeLabels(points: Label[], width: number, height: number): Label[] {
  const inView = points.filter(({ x, y }) => Math.abs(x) < width / 2 && Math.abs(y) < height / 2);
  const half = ({ text }: Label): number => (text.length * LABEL.perCharacter) / 2 + 3;
  const placed: Label[] = [];
  const isFree = (label: Label): boolean => {
    const touches = (other: Label, reach: number, rise: number): boolean =>
      Math.abs(other.y - label.y) < rise && Math.abs(other.x - label.x) < reach + half(label);
    return (
      Math.abs(label.x) + half(label) < width / 2 &&
      !placed.some((other) => touches(other, half(other), LABEL.height)) &&
      // The first is the chosen page's, which is wanted even over other points.
      (placed.length === 0 || !inView.some((point) => touches(point, 0, LABEL.height / 2 + 2)))
    );
  };
  for (const { x, y, text: whole } of inView.slice(0, MOST_TRIED)) {
    const letters = [...whole];
    const text = letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : whole;
    const aside = half({ x, y, text }) + LABEL.gap / 2;
    const places = [
      { x, y: y - LABEL.gap },
      { x: x + aside, y },
      { x: x - aside, y },
      { x, y: y + LABEL.gap },
    ];
    const label = places.map((place) => ({ ...place, text })).find(isFree);
    if (label) placed.push(label);
  }
  return placed;
}
