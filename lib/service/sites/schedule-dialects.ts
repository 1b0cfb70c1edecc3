// People write schedules as a crontab does, or in words. Both are put in EventBridge Scheduler's dialect.
import { BadScheduleError, DAY, type Field, HOUR, MINUTE, MONTH, valuesOf, WEEKDAY } from "./cron-fields.ts";

/** A crontab's Sunday is 0 and 7, and Scheduler's is 1. */
const CRONTAB_WEEKDAY: Field = { ...WEEKDAY, min: 0 };

const NICKNAMES = new Map([
  ["@HOURLY", "0 * * * *"],
  ["@DAILY", "0 0 * * *"],
  ["@MIDNIGHT", "0 0 * * *"],
  ["@WEEKLY", "0 0 * * 0"],
  ["@MONTHLY", "0 0 1 * *"],
  ["@YEARLY", "0 0 1 1 *"],
  ["@ANNUALLY", "0 0 1 1 *"],
]);

/** Rates, so that the sites which say "daily" do not all fall due at midnight. */
const ADVERBS = new Map([
  ["HOURLY", "EVERY HOUR"],
  ["DAILY", "EVERY DAY"],
  ["WEEKLY", "EVERY WEEK"],
]);

const UNITS = [
  { spelling: /^M(?:IN(?:UTE)?S?)?$/, unit: "minute", times: 1 },
  { spelling: /^H(?:(?:OU)?RS?)?$/, unit: "hour", times: 1 },
  { spelling: /^D(?:AYS?)?$/, unit: "day", times: 1 },
  { spelling: /^W(?:EEKS?)?$/, unit: "day", times: 7 },
];

/** A `rate(...)` or a `cron(...)`. Two, of which either counts, where a crontab line restricts both day fields. */
export function inSchedulerDialect(expression: string): [string] | [byDay: string, byWeekday: string] {
  if (/^(?:rate|cron)\(/.test(expression)) return [expression];
  const text = expression.toUpperCase().replace(/\s+/g, " ");
  const words = ADVERBS.get(text) ?? text;
  if (words.startsWith("EVERY ")) return [fromWords(words)];
  const fields = (NICKNAMES.get(text) ?? text).split(" ");
  if (fields.length === 5) return fromCrontab(fields);
  throw new BadScheduleError(
    'must be rate(...) or cron(...), five cron fields as in "0 8 * * 1-5", "daily" or "every 6 hours"',
  );
}

function fromWords(text: string): string {
  const [, digits = "1", word = ""] = /^EVERY (?:(\d+) ?)?([A-Z]+)$/.exec(text) ?? [];
  const known = UNITS.find(({ spelling }) => spelling.test(word));
  if (!known) {
    throw new BadScheduleError(
      'must count minutes, hours, days or weeks, as in "every 6 hours". For a time of day, write cron: "0 8 * * *"',
    );
  }
  const count = Number(digits) * known.times;
  return `rate(${count} ${known.unit}${count === 1 ? "" : "s"})`;
}

function fromCrontab([minute = "", hour = "", day = "", month = "", weekday = ""]: string[]):
  | [string]
  | [string, string] {
  const spelled = (text: string, field: Field): string => (text === "*" ? text : listOf(valuesOf(text, field)));
  const cron = (days: string, weekdays: string): string =>
    `cron(${spelled(minute, MINUTE)} ${spelled(hour, HOUR)} ${days} ${spelled(month, MONTH)} ${weekdays} *)`;
  const isOpen = (text: string): boolean => text === "*" || text === "?";
  const byDay = cron(isOpen(day) ? "*" : spelled(day, DAY), "?");
  if (isOpen(weekday)) return [byDay];
  const byWeekday = cron("?", listOf(valuesOf(weekday, CRONTAB_WEEKDAY).map((value) => (value % 7) + 1)));
  if (isOpen(day)) return [byWeekday];
  if (day.startsWith("*") || weekday.startsWith("*")) {
    throw new BadScheduleError(
      "has a */step in one day field and days in the other, which cron programs read in different ways. " +
        "Write the step with a range, as in 1-31/2, and a day that either field names counts",
    );
  }
  return [byDay, byWeekday];
}

/** Such as "1,9-17". With no step and no wrapped range, it means the same in every dialect. */
function listOf(values: number[]): string {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const ends = sorted.filter((value) => !sorted.includes(value + 1));
  const starts = sorted.filter((value) => !sorted.includes(value - 1));
  return starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`)).join();
}
