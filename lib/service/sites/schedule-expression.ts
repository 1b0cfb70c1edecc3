import { Cron } from "croner";
import { BadScheduleError, DAY, HOUR, MINUTE, MONTH, numberOf, valuesOf, WEEKDAY, YEAR } from "./cron-fields.ts";
import { inSchedulerDialect } from "./schedule-dialects.ts";

/** When a schedule falls due. */
export interface Timing {
  expression: string;
  /** For cron; UTC when absent. */
  timeZone?: string;
  /** For a rate, which first falls due one interval after this time. */
  since: string;
}

const UNIT_MS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };
const MAX_RATE_MS = 3660 * UNIT_MS.day;

/** Thousands of sites share a few expressions, and every health check asks after them all. */
const parsed = new Map<string, Cron>();
const MAX_PARSED = 500;

/** The first due time later than `after`; undefined for a schedule that has ended. */
export function nextDue({ expression, timeZone = "UTC", since }: Timing, after: Date): Date | undefined {
  const interval = rateMs(expression);
  if (interval === undefined) {
    const times = inSchedulerDialect(expression).flatMap((each) => firstRunAfter(cronOf(each, timeZone), after) ?? []);
    return times.sort((a, b) => a.getTime() - b.getTime())[0];
  }
  const start = Date.parse(since);
  // A start that lies far ahead was noted by a wrong clock, so the rate counts back from it too.
  const isAhead = start - after.getTime() > UNIT_MS.minute;
  const elapsed = Math.max(isAhead ? -Infinity : 0, Math.floor((after.getTime() - start) / interval));
  return new Date(start + (elapsed + 1) * interval);
}

/**
 * What EventBridge Scheduler is given. It cannot say "on the 1st and on Mondays", so such a schedule fires every day,
 * and `isSpareFiring` tells the days to let pass.
 */
export function schedulerExpression(expression: string): string {
  const [first, second] = inSchedulerDialect(expression);
  return second ? first.split(" ").with(2, "*").join(" ") : first;
}

export function isSpareFiring(expression: string, timeZone: string | undefined, dueAt: string): boolean {
  if (inSchedulerDialect(expression).length === 1) return false;
  const time = Date.parse(dueAt);
  const due = nextDue({ expression, timeZone, since: dueAt }, new Date(time - UNIT_MS.minute));
  return !due || due.getTime() > time;
}

/** Why an expression is no schedule, or one that never falls due, if so. */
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

/** The interval of a rate; undefined for cron. */
export function rateMs(given: string): number | undefined {
  const [expression] = inSchedulerDialect(given);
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
  if (fields?.length !== 6) {
    throw new BadScheduleError(
      "must have six fields in cron(...), as in cron(0 8 * * ? *). Five fields stand alone, as in 0 8 * * *",
    );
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
