import { parsePattern, wordsOf } from "../../dom/marks.ts";
import { collect, flatten, mode } from "../../model/statistics.ts";
import type { Cell, Slot } from "../../schema/types.ts";
import { remembering } from "../../text/remember.ts";
import type { ColumnType } from "../../values/index.ts";
import type { Probe } from "./template.ts";

/** A probe with what it read from the samples. */
export interface Candidate extends Probe {
  /** By sample record. */
  cells: (Cell | undefined)[];
  /** The values that there are, with lists joined. */
  values: string[];
  /** Other probes that read the same field in records of another make. */
  twins: Probe[];
  /** The words of a label or a button that went with it. */
  caption?: string;
}

export interface TypedCandidate extends Candidate {
  type: ColumnType;
}

export function withCells({ id, source, slot, trail, list }: Probe, cells: (Cell | undefined)[]): Candidate {
  const values = collect(cells, (cell) => cell && textOf(cell));
  return { id, source, slot, trail, list, cells, values, twins: [], caption: undefined };
}

export function textOf({ value }: Cell): string {
  return typeof value === "string" ? value : value.join(" ");
}

export function fillOf({ values, cells }: Candidate): number {
  return values.length / cells.length;
}

export function headerOf({ trail }: Candidate): string | undefined {
  return trail.find(({ header }) => header)?.header;
}

export function slotWords(slots: Slot[]): string[] {
  return flatten(slots.map(({ match }) => wordsOfPattern(match)));
}

const wordsOfPattern = remembering((match) => flatten(parsePattern(match).marks.map(wordsOf)));

export function tagOf({ match }: Slot): string {
  return parsePattern(match).tag;
}

/** Whether it is a former price. */
export function isStruck({ trail }: Candidate): boolean {
  const near = trail.slice(1).slice(-3);
  return (
    near.some((slot) => /^(?:del|s|strike)$/.test(tagOf(slot))) ||
    slotWords(near).some((word) => /^(?:old|was|strike|strikethrough|through|rrp|msrp)$/.test(word))
  );
}

export function isConstant({ values }: Candidate): boolean {
  return values.length > 1 && mode(values).share >= (values.length > 20 ? 0.97 : 1);
}
