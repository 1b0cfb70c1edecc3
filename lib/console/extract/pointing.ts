// Which cell, record or collection an element of the page belongs to.
import type { Inspection } from "../../api/types.ts";
import type { CellAt } from "../ui/record-table.tsx";

export type Collection = Inspection["collections"][number];

export interface Pointing {
  recordElements: number[];
  /** Each takes an element and its ancestors, nearest first. */
  cellAt(elements: number[]): CellAt | undefined;
  /** Lists lie in and around each other, so there may be several. */
  otherCollectionsAt(elements: number[]): Collection[];
  elementsOf(cell: CellAt): number[];
}

export function pointingIn({ locations }: Inspection, collections: Collection[], chosen?: number): Pointing {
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
  return {
    recordElements: locations.flatMap(({ elements }) => elements),
    cellAt: (elements) => cells.get(elements.find((each) => cells.has(each)) ?? -1),
    otherCollectionsAt: (elements) =>
      others.filter(({ has }) => elements.some((each) => has.has(each))).map(({ other }) => other),
    elementsOf: ({ record, column = "" }) => locations[record]?.cells[column] ?? [],
  };
}
