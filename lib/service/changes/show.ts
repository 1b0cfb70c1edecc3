import type { TypedRow } from "../../engine/records/index.ts";
import { asText, asTyped } from "../typed/annex.ts";
import type { Change } from "./diff.ts";

export type Shown<Line extends Change> = Omit<Line, "record" | "before"> & { record: TypedRow; before?: TypedRow };

/** A stored change as users get it: with its texts, or typed. The key stays text, as it names the record. */
export function showChange<Line extends Change>(change: Line, typed = false): Shown<Line> {
  const show = typed ? asTyped : asText;
  return { ...change, record: show(change.record), ...(change.before && { before: show(change.before) }) };
}
