// Which cell, record, collection or pair an element of the page belongs to.
import type { Inspection } from "../../api/types.ts";
import type { CellAt } from "../ui/record-table.tsx";

export interface Pointing {
  recordElements: number[];
  /** Each takes an element and its ancestors, nearest first. */
  cellAt(elements: number[]): CellAt | undefined;
  otherCollectionAt(elements: number[]): Inspection["collections"][number] | undefined;
  pairAt(elements: number[]): number | undefined;
  elementsOf(cell: CellAt): number[];
}

export function pointingIn({ locations, collections, chosen, grid }: Inspection): Pointing {
  const cells = new Map<number, CellAt>();
  for (const [record, location] of locations.entries()) {
    for (const element of location.elements) cells.set(element, { record });
    for (const [column, elements] of Object.entries(location.cells).reverse()) {
      for (const element of elements) cells.set(element, { record, column });
    }
  }
  const others = collections
    .filter(({ rank }) => rank !== chosen)
    .map((other) => ({ other, has: new Set(other.elements) }));
  const pairs = new Map((grid?.elements ?? []).map((element, pair) => [element, pair]));
  const nearest = <T>(found: Map<number, T>, elements: number[]): T | undefined =>
    found.get(elements.find((each) => found.has(each)) ?? -1);
  // Lists lie in and around each other. Within the chosen one, each click goes on to the next, so that all can be had.
  const otherCollectionAt: Pointing["otherCollectionAt"] = (elements) => {
    const here = others.filter(({ has }) => elements.some((each) => has.has(each))).map(({ other }) => other);
    return (nearest(cells, elements) && here.find(({ rank }) => rank > (chosen ?? 0))) || here[0];
  };
  return {
    recordElements: locations.flatMap(({ elements }) => elements),
    cellAt: (elements) => nearest(cells, elements),
    otherCollectionAt,
    pairAt: (elements) => nearest(pairs, elements.slice(0, 2)),
    elementsOf: ({ record, column = "" }) => locations[record]?.cells[column] ?? [],
  };
}
