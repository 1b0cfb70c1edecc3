import type { Element } from "../../dom/tree.ts";
import { type PlacedPair, readPairs } from "../../grid/pairs.ts";
import type { Reading } from "../types.ts";

/** A page's pairs, parted as section 5 of the paper parts them: into the data area and the rest. */
export interface Areas {
  /** By record. */
  records: PlacedPair[][];
  /** Before the first record and after the last. What lies between records comes and goes with the data. */
  elsewhere: PlacedPair[];
  /** Every pair of the page. */
  all: PlacedPair[];
  /** By element index: the number of the record that holds the element, from 1, or 0. */
  owners: Int32Array;
}

export function readAreas({ page, records }: Pick<Reading, "page" | "records">): Areas {
  const owners = new Int32Array(page.document.elements.length);
  records.forEach(({ elements }, record) => {
    for (const { index, end } of elements) if (owners[index] === 0) owners.fill(record + 1, index, end);
  });
  const all = readPairs(page.document);
  const byRecord = records.map((): PlacedPair[] => []);
  for (const pair of all) {
    const owner = owners[pair.element.index] ?? 0;
    if (owner > 0) byRecord[owner - 1]?.push(pair);
  }

  const isData = ({ element }: PlacedPair): boolean => owners[element.index] !== 0;
  const first = all.findIndex(isData);
  // The pair after the last record holds that record's end tags, which vary with its optional fields.
  const elsewhere = first < 0 ? all : [...all.slice(0, first), ...all.slice(all.findLastIndex(isData) + 2)];
  return { records: byRecord, elsewhere, all, owners };
}

/** The number of the first record that holds an element or any part of it. Undefined where it is unread. */
export function ownerOf({ owners }: Areas, { index, end }: Element): number | undefined {
  return owners.subarray(index, end).find(Boolean);
}
