import { Cron } from "croner";
import { TpgridError } from "../../engine/errors.ts";

/** When a schedule falls due. */
export interface Timing {
  expression: string;
  /** For `cron(...)`; UTC when absent. */
  timeZone?: string;
  /** For `rate(...)`, which first falls due one interval after this time. */
  since: string;
}

interface Field {
  name: string;
  min: number;
  max: number;
  /** The names of the values from `min` on. */
  names?: string[];
}

const MINUTE: Field = { name: "minute", min: 0, max: 59 };
const HOUR: Field = { name: "hour", min: 0, max: 23 };
const DAY: Field = { name: "day of the month", min: 1, max: 31 };
const MONTH: Field = {
  name: "month",
  min: 1,
  max: 12,
  names: "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" "),
};
const WEEKDAY: Field = { name: "day of the week", min: 1, max: 7, names: "SUN MON TUE WED THU FRI SAT".split(" ") };
const YEAR: Field = { name: "year", min: 1970, max: 2199 };

const UNIT_MS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };
const MAX_RATE_MS = 3660 * UNIT_MS.day;

/** Thousands of sites share a few expressions, and every health check asks after them all. */
const parsed = new Map<string, Cron>();
const MAX_PARSED = 500;

/** The message reads on from the field's name. */
class BadScheduleError extends TpgridError {
  constructor(message: string) {
    super("bad-schedule", message);
    this.name = "BadScheduleError";
  }
}

/** The first due time later than `after`; undefined for a schedule that has ended. */
export function nextDue({ expression, timeZone = "UTC", since }: Timing, after: Date): Date | undefined {
  const interval = rateMs(expression);
  if (interval === undefined) return firstRunAfter(cronOf(expression, timeZone), after);
  const start = Date.parse(since);
  // A start that lies far ahead was noted by a wrong clock, so the rate counts back from it too.
  const isAhead = start - after.getTime() > UNIT_MS.minute;
  const elapsed = Math.max(isAhead ? -Infinity : 0, Math.floor((after.getTime() - start) / interval));
  return new Date(start + (elapsed + 1) * interval);
}

/** Why EventBridge Scheduler would refuse an expression, or never act on it, if so. */
export function scheduleProblem(expression: string): string | undefined {
  try {
    const epoch = new Date(-1000);
    return nextDue({ expression, since: epoch.toISOString() }, epoch) ? undefined : "names a day that never comes";
  } catch (error) {
    if (error instanceof BadScheduleError) return error.message;
    throw error;
  }
}

/** Only IANA names count: Intl also takes offsets and any letter case, which Scheduler does not. */
export function isTimeZone(name: string): boolean {
  try {
    const known = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
    return /^[A-Z]/.test(name) && (known === name || known.toLowerCase() !== name.toLowerCase());
  } catch {
    return false;
  }
}

/** The interval of a `rate(...)`; undefined for any other expression. */
export function rateMs(expression: string): number | undefined {
  if (!expression.startsWith("rate(")) return undefined;
  const [, count, unit] = /^rate\(([1-9]\d{0,6}) (minute|hour|day)s?\)$/.exec(expression) ?? [];
  const interval = Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  if (interval <= MAX_RATE_MS) return interval;
  throw new BadScheduleError("must be a whole number of minutes, hours or days, up to ten years, as in rate(6 hours)");
}

function cronOf(expression: string, timeZone: string): Cron {
  const id = `${timeZone} ${expression}`;
  // Given as an offset, UTC spares croner its slow time zone lookups.
  const zone = timeZone === "UTC" ? { utcOffset: 0 } : { timezone: timeZone };
  const cron = parsed.get(id) ?? new Cron(cronerPattern(expression), zone);
  if (parsed.size >= MAX_PARSED) parsed.clear();
  parsed.set(id, cron);
  return cron;
}

/** In the hour that a time zone repeats, croner can name a time that has passed. */
function firstRunAfter(cron: Cron, after: Date): Date | undefined {
  let next = cron.nextRun(after);
  for (let skip = UNIT_MS.minute; next && next <= after; skip += UNIT_MS.minute) {
    next = cron.nextRun(new Date(after.getTime() + skip));
  }
  return next ?? undefined;
}

/** Checks Scheduler's dialect, and spells it out in lists so that nothing depends on how croner reads ranges. */
function cronerPattern(expression: string): string {
  const fields = /^cron\((.*)\)$/.exec(expression)?.[1]?.toUpperCase().split(" ");
  if (!fields)
    throw new BadScheduleError("must be rate(...) or cron(...), as in rate(6 hours) or cron(0 8 ? * MON-FRI *)");
  if (fields.length !== 6) {
    throw new BadScheduleError("must have six fields: minute hour day month weekday year, as in cron(0 8 * * ? *)");
  }
  const [minute = "", hour = "", day = "", month = "", weekday = "", year = ""] = fields;
  if ((day === "?") === (weekday === "?")) {
    throw new BadScheduleError(
      "must have ? for either the day of the month or the day of the week, as in cron(0 8 * * ? *)",
    );
  }
  const time = [valuesOf(minute, MINUTE), valuesOf(hour, HOUR)];
  return [0, ...time, dayPattern(day), valuesOf(month, MONTH), weekdayPattern(weekday), valuesOf(year, YEAR)].join(" ");
}

function dayPattern(text: string): string {
  if (text === "?") return "*";
  if (text === "L" || text === "LW") return text;
  return text.endsWith("W") ? `${numberOf(text.slice(0, -1), DAY)}W` : valuesOf(text, DAY).join();
}

/** Scheduler counts Sunday as 1, croner as 0. */
function weekdayPattern(text: string): string {
  if (text === "?") return "*";
  const [, day, last, nth] = /^(\w+?)(?:(L)|#([1-5]))$/.exec(text) ?? [];
  if (day) return `${numberOf(day, WEEKDAY) - 1}#${last ?? nth}`;
  return valuesOf(text === "L" ? "SAT" : text, WEEKDAY)
    .map((value) => value - 1)
    .join();
}

/** A range may wrap around, as FRI-MON does. */
function valuesOf(text: string, field: Field): number[] {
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

function numberOf(text: string, field: Field): number {
  const value = /^\d+$/.test(text) ? Number(text) : field.min + (field.names?.indexOf(text) ?? -1);
  return value >= field.min && value <= field.max ? value : refuse(text, field);
}

function refuse(text: string, { name, min, max, names }: Field): never {
  const named = names ? ` or ${names[0]} to ${names.at(-1)}` : "";
  throw new BadScheduleError(`has "${text}" for the ${name}, which takes ${min} to ${max}${named}`);
}
