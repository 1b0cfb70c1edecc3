// The shapes of typed values, for formats that give each part of one a column.
import type { Money } from "../engine/values/index.ts";

export interface DayAndTime {
  day: string;
  /** With its zone, where the page gives one. */
  time: string | null;
}

export function isMoney(value: unknown): value is Money {
  return typeof value === "object" && value !== null && "amount" in value;
}

/** Undefined for a text that was left as it is, even one such as "2026-02-31". */
export function splitDate(value: unknown): DayAndTime | undefined {
  const [, day, time = null] =
    (typeof value === "string" && /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d\S*))?$/.exec(value)) || [];
  return day && new Date(day).toJSON()?.startsWith(day) ? { day, time } : undefined;
}
