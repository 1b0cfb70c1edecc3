// What repairs of lists and of items share: a person's corrections, and the answer where there is no repair.
import { BadWrapperError } from "../errors.ts";
import type { Column, Wrapper } from "../schema/types.ts";
import type { Pins } from "./matching.ts";
import type { Repair } from "./types.ts";
import { quote } from "./wording.ts";

/** A column that had lost its field gets a made-up one, so that a person's choice can succeed it. */
export function withPlaceholders<W extends Wrapper>(wrapper: W, mapping: Record<string, string | null>): W {
  const columns = wrapper.columns.map((column, n) =>
    column.fields.length === 0 && Object.hasOwn(mapping, column.name) ? { ...column, fields: [`lost${n}`] } : column,
  );
  return { ...wrapper, columns };
}

export function noRepair(reasons: string[], lost: readonly Column[]): Repair {
  return { confident: false, reasons, notices: [], kept: [], added: [], lost: namesOf(lost), mapping: [], fields: [] };
}

export function namesOf(columns: readonly Column[]): string[] {
  return columns.map(({ name }) => name);
}

export function readPins({ columns }: Wrapper, ids: readonly string[], mapping: Record<string, string | null>): Pins {
  const pins = new Map<string, string | null>();
  const used = new Set<string>();
  for (const [name, id] of Object.entries(mapping)) {
    const column = columns.find((candidate) => candidate.name === name);
    if (!column)
      throw new BadWrapperError(
        `There is no column ${quote(name)} to map. The columns are ${namesOf(columns).join(", ")}.`,
      );
    if (id !== null && !ids.includes(id))
      throw new BadWrapperError(`The new layout has no field ${quote(String(id))}. Its fields are ${ids.join(", ")}.`);
    if (id !== null && used.has(id)) throw new BadWrapperError(`Field ${quote(id)} is mapped to two columns.`);
    if (id !== null) used.add(id);
    for (const [n, field] of column.fields.entries()) pins.set(field, n === 0 ? id : null);
  }
  return pins;
}
