import type { Field, RecordReading } from "../schema/types.ts";
import type { Topic } from "./meanings.ts";
import type { Mentions } from "./mentions.ts";
import type { Part } from "./parts.ts";
import type { ValueEvidence } from "./values.ts";

/** A field, or a part of one, with all that the matcher knows of it. */
export interface Described extends ValueEvidence {
  field: Field;
  part?: Part;
  /** By record. Of a list, the first item. */
  cells: (string | undefined)[];
  /** A few of the values. */
  values: string[];
  mentions: Mentions;
}

export interface Description {
  records: readonly RecordReading[];
  /** The reading's fields in its order, and then their parts. */
  fields: Described[];
  /** How surely the page lists such things, from 0 to 1. */
  topics: Record<Topic, number>;
}
