import { TpgridError } from "../../engine/errors.ts";

export interface Field {
  name: string;
  min: number;
  max: number;
  /** The names of the values from `min` on. */
  names?: string[];
}

export const MINUTE: Field = { name: "minute", min: 0, max: 59 };
export const HOUR: Field = { name: "hour", min: 0, max: 23 };
export const DAY: Field = { name: "day of the month", min: 1, max: 31 };
export const MONTH: Field = {
  name: "month",
  min: 1,
  max: 12,
  names: "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" "),
};
export const WEEKDAY: Field = {
  name: "day of the week",
  min: 1,
  max: 7,
  names: "SUN MON TUE WED THU FRI SAT".split(" "),
};
export const YEAR: Field = { name: "year", min: 1970, max: 2199 };

/** The message reads on from the field's name. */
export class BadScheduleError extends TpgridError {
  constructor(message: string) {
    super("bad-schedule", message);
    this.name = "BadScheduleError";
  }
}

/** A range may wrap around, as FRI-MON does. */
export function valuesOf(text: string, field: Field): number[] {
  const size = field.max - field.min + 1;
  const values = text.split(",").flatMap((part) => {
    const [, first, last, step] = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(part) ?? refuse(part, field);
    const from = first ? numberOf(first, field) : field.min;
    const to = last ? numberOf(last, field) : first && !step ? from : field.max;
    const stride = Number(step ?? 1);
    if (stride < 1 || stride > field.max || (field === YEAR && to < from)) refuse(part, field);
    const length = Math.floor(((to - from + size) % size) / stride) + 1;
    return Array.from({ length }, (_, index) => field.min + ((from - field.min + index * stride) % size));
  });
  return [...new Set(values)];
}

export function numberOf(text: string, field: Field): number {
  const value = /^\d+$/.test(text) ? Number(text) : field.min + (field.names?.indexOf(text) ?? -1);
  return value >= field.min && value <= field.max ? value : refuse(text, field);
}

function refuse(text: string, { name, min, max, names }: Field): never {
  const named = names ? ` or ${names[0]} to ${names.at(-1)}` : "";
  throw new BadScheduleError(`has "${text}" for the ${name}, which takes ${min} to ${max}${named}`);
}
