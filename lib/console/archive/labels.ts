// Which pages of a map get a label, and what it says.
import type { GraphPage } from "../../api/types.ts";

const SEPARATOR = / [|·•–—:-]{1,2} /;
const LONGEST = 26;
const LABEL = { perCharacter: 7, height: 17, above: 14 };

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

/** Places labels over their points, in the order given, leaving out each that would touch another or leave the picture. */
export function placeLabels(points: Label[], width: number, height: number): Label[] {
  const placed: Label[] = [];
  const half = ({ text }: Label): number => (text.length * LABEL.perCharacter) / 2 + 3;
  for (const point of points) {
    if (Math.abs(point.x) > width / 2 || Math.abs(point.y) > height / 2) continue;
    const letters = [...point.text];
    const text = letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : point.text;
    const reach = width / 2 - half({ ...point, text });
    const label = { text, x: Math.max(-reach, Math.min(reach, point.x)), y: point.y - LABEL.above };
    const touches = (other: Label): boolean =>
      Math.abs(other.y - label.y) < LABEL.height && Math.abs(other.x - label.x) < half(other) + half(label);
    if (!placed.some(touches)) placed.push(label);
  }
  return placed;
}
