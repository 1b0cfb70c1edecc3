import { parsePattern, wordsOf } from "../../dom/class-tokens.ts";
import { FORMER_LABEL, isFormerPrice, isStriking } from "../../dom/struck.ts";
import { collect, flatten, mode, share } from "../../model/statistics.ts";
import type { Cell, Slot } from "../../schema/types.ts";
import { remembering } from "../../text/remember.ts";
import { FORMER_PRICE } from "../apply/signs.ts";
import type { Probe } from "./template.ts";

/** A probe with what it read from the samples. */
export interface FieldCandidate extends Probe {
  /** By sample record. */
  cells: (Cell | undefined)[];
  /** The values that there are, with lists joined. */
  values: string[];
  /** Other probes that read the same field in records with other markup. */
  variants: Probe[];
  /** The words of a label or a button that went with it. */
  caption?: string;
  /** Worked out on first use, and kept. */
  sameness?: number;
}

export function withCells({ id, source, slot, trail, list }: Probe, cells: (Cell | undefined)[]): FieldCandidate {
  const values = collect(cells, (cell) => cell && textOf(cell));
  return { id, source, slot, trail, list, cells, values, variants: [], caption: undefined, sameness: undefined };
}

export function textOf({ value }: Cell): string {
  return typeof value === "string" ? value : value.join(" ");
}

export function fillOf({ values, cells }: FieldCandidate): number {
  return values.length / cells.length;
}

export function slotWords(slots: Slot[]): string[] {
  return flatten(slots.map(({ match }) => wordsOfPattern(match)));
}

const wordsOfPattern = remembering((match) => flatten(parsePattern(match).tokens.map(wordsOf)));

export function tagOf({ match }: Slot): string {
  return parsePattern(match).tag;
}

/** Whether it is a former price. */
export function isStruck({ trail, slot, cells }: FieldCandidate): boolean {
  if (
    trail
      .slice(1)
      .slice(-3)
      .some((step) => step.sign === FORMER_PRICE || isStriking(tagOf(step), parsePattern(step.match).tokens))
  )
    return true;
  if (slot.prefix) return new RegExp(`^${FORMER_LABEL.source}$`, "i").test(slot.prefix);
  const elements = collect(cells, (cell) => (cell?.nodes ? undefined : cell?.element));
  return share(elements, isFormerPrice) > 0.8;
}

export function isConstant({ values }: FieldCandidate): boolean {
  return values.length > 1 && mode(values).share >= (values.length > 20 ? 0.97 : 1);
}
