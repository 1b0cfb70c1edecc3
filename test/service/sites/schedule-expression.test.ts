import { Cron } from "croner";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  isSpareFiring,
  isTimeZone,
  nextDue,
  scheduleProblem,
  schedulerExpression,
} from "../../../lib/service/sites/schedule-expression.ts";

/** A Wednesday. */
const NOW = "2026-03-04T10:07:30.000Z";

const next = (expression: string, timeZone?: string, after = NOW): string | undefined =>
  nextDue({ expression, timeZone, since: NOW }, new Date(after))?.toISOString().slice(0, 16);

describe("the next due time", () => {
  it.each([
    ["rate(1 minute)", "2026-03-04T10:08"],
    ["rate(2 days)", "2026-03-06T10:07"],
    ["cron(0/15 * * * ? *)", "2026-03-04T10:15"],
    ["cron(0 8 ? * MON-FRI *)", "2026-03-05T08:00"],
    ["cron(0 8 ? * 1 *)", "2026-03-08T08:00"],
    ["cron(0 8 ? * sat-mon *)", "2026-03-07T08:00"],
    ["cron(0 22-2 * * ? *)", "2026-03-04T22:00"],
    ["cron(0 0 L * ? *)", "2026-03-31T00:00"],
    ["cron(0 0 7W * ? *)", "2026-03-06T00:00"],
    ["cron(0 0 LW MAY ? *)", "2026-05-29T00:00"],
    ["cron(0 0 ? * 6L *)", "2026-03-27T00:00"],
    ["cron(0 0 ? * 3#2 *)", "2026-03-10T00:00"],
    ["cron(0 0 ? * SUN#1 *)", "2026-04-05T00:00"],
    ["cron(0 0 29 FEB ? *)", "2028-02-29T00:00"],
    ["cron(0 0 1 1 ? 2190)", "2190-01-01T00:00"],
    ["cron(0 0 1 1 ? 2020-2025)", undefined],
  ])("of %s is %s", (expression, due) => expect(next(expression)).toBe(due));

  it("keeps a rate's beat however late it is asked", () => {
    expect(next("rate(6 hours)", undefined, "2026-03-05T11:00:00Z")).toBe("2026-03-05T16:07");
  });

  it("follows a time zone through its changes", () => {
    expect(next("cron(0 8 * * ? *)", "Europe/Berlin")).toBe("2026-03-05T07:00");
    expect(next("cron(0 8 * * ? *)", "Europe/Berlin", "2026-03-28T12:00:00Z")).toBe("2026-03-29T06:00");
  });

  it("always lies ahead, even in the hour that a zone repeats", () => {
    for (let minutes = 0; minutes < 240; minutes += 20) {
      const after = new Date(Date.parse("2026-10-24T23:30:00Z") + minutes * 60_000);
      const due = nextDue({ expression: "cron(0/30 * * * ? *)", timeZone: "Europe/Berlin", since: NOW }, after);
      expect(due?.getTime()).toBeGreaterThan(after.getTime());
    }
  });
});

describe("the other dialects", () => {
  it.each([
    ["every 6 hours", "rate(6 hours)", "2026-03-04T16:07"],
    ["Every  hour", "rate(1 hour)", "2026-03-04T11:07"],
    ["hourly", "rate(1 hour)", "2026-03-04T11:07"],
    ["Daily", "rate(1 day)", "2026-03-05T10:07"],
    ["weekly", "rate(7 days)", "2026-03-11T10:07"],
    ["every 15min", "rate(15 minutes)", "2026-03-04T10:22"],
    ["every 2 weeks", "rate(14 days)", "2026-03-18T10:07"],
    ["0 8 * * *", "cron(0 8 * * ? *)", "2026-03-05T08:00"],
    ["*/20\t9-17 * * 1-5", "cron(0,20,40 9-17 ? * 2-6 *)", "2026-03-04T10:20"],
    ["0 8 * * 1", "cron(0 8 ? * 2 *)", "2026-03-09T08:00"],
    ["0 8 * * 0", "cron(0 8 ? * 1 *)", "2026-03-08T08:00"],
    ["0 8 * * 6-7", "cron(0 8 ? * 1,7 *)", "2026-03-07T08:00"],
    ["0 8 * jun sat-sun", "cron(0 8 ? 6 1,7 *)", "2026-06-06T08:00"],
    ["0 8 5 * 1", "cron(0 8 * * ? *)", "2026-03-05T08:00"],
    ["0 8 20 * 1", "cron(0 8 * * ? *)", "2026-03-09T08:00"],
    ["@monthly", "cron(0 0 1 * ? *)", "2026-04-01T00:00"],
  ])("give Scheduler %s as %s", (expression, translated, due) => {
    expect([schedulerExpression(expression), next(expression)]).toEqual([translated, due]);
  });

  it("let pass the days that neither day field names, by the site's own clock", () => {
    const days = Array.from({ length: 14 }, (_, n) => n + 1);
    const firing = (day: number) => new Date(Date.UTC(2026, 2, day, 2 - 9)).toISOString();
    expect(days.filter((day) => !isSpareFiring("0 2 5 * 1", "Asia/Tokyo", firing(day)))).toEqual([2, 5, 9]);
  });

  it("agree with croner's own reading of five fields", () => {
    const field = (min: number, max: number) => {
      const value = fc.integer({ min, max });
      const range = fc.tuple(value, value).map((ends) => ends.sort((a, b) => a - b).join("-"));
      return fc.oneof(fc.constant("*"), value, range, fc.array(value, { minLength: 2, maxLength: 4 }));
    };
    const check = (fields: unknown[]): void => {
      const expected = new Cron(fields.join(" "), { utcOffset: 0 }).nextRun(new Date(NOW));
      expect(next(fields.join(" "))).toBe(expected.toISOString().slice(0, 16));
    };
    const fields = fc.tuple(field(0, 59), field(0, 23), field(1, 28), field(1, 12), field(0, 6));
    fc.assert(fc.property(fields, check), { seed: 6, numRuns: 150 });
  });
});

describe("a faulty expression", () => {
  it.each([
    ["often", "rate(...) or cron(...)"],
    ["0 0 8 * * *", "five cron fields"],
    ["0 8 * * 8", '"8" for the day of the week, which takes 0 to 7'],
    ["0 8 30 2 *", "never comes"],
    ["0 8 */2 * 1", "in different ways"],
    ["every 30 seconds", "minutes, hours, days or weeks"],
    ["every 0 hours", "whole number"],
    ["every 1.5 hours", "minutes, hours, days or weeks"],
    ["rate(0 minutes)", "whole number"],
    ["rate(30 seconds)", "whole number"],
    ["cron(0 8 * * *)", "six fields"],
    ["cron(0 8 * * * *)", "must have ?"],
    ["cron(0 8 ? * ? *)", "must have ?"],
    ["cron(60 8 * * ? *)", '"60" for the minute'],
    ["cron(*/0 8 * * ? *)", "minute"],
    ["cron(0 8 ? * 0 *)", "1 to 7 or SUN to SAT"],
    ["cron(0 8 ? * 2#6 *)", "day of the week"],
    ["cron(0 8 30 2 ? *)", "never comes"],
  ])("%s is refused, saying %s", (expression, words) => expect(scheduleProblem(expression)).toContain(words));

  it("is one with an unknown time zone too", () => {
    expect(["UTC", "Asia/Kolkata", "Etc/GMT+5"].every(isTimeZone)).toBe(true);
    expect(["Mars/Olympus", "europe/berlin", "+02:00", ""].some(isTimeZone)).toBe(false);
  });
});

describe("fuzzing", () => {
  it("gives a reason or a later time for any fields, and never throws", () => {
    const odd = fc.stringMatching(/^[0-9*?,/#LW-]{1,4}$/);
    const field = (...usual: string[]) => fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 6 }, odd);
    const fields = fc.tuple(
      field("0", "*/7", "50-10"),
      field("*", "3,4"),
      field("?", "?", "31", "L", "31W", "1W"),
      field("*", "FEB", "4/6"),
      field("?", "?", "2#5", "7L", "L"),
      field("*", "2199", "2030/50"),
    );
    let accepted = 0;
    const check = (parts: string[]): void => {
      const expression = `cron(${parts.join(" ")})`;
      if (scheduleProblem(expression)) return;
      accepted++;
      const due = next(expression);
      expect(due === undefined || due > NOW).toBe(true);
    };
    fc.assert(fc.property(fields, check), { seed: 6, numRuns: 1500 });
    expect(accepted).toBeGreaterThan(100);
  });

  it("agrees with stepping through the minutes", () => {
    const some = (min: number, max: number) => fc.uniqueArray(fc.integer({ min, max }), { minLength: 1, maxLength: 3 });
    const start = fc.integer({ min: 29_000_000, max: 31_000_000 });
    const check = (minutes: number[], hours: number[], weekdays: number[], from: number): void => {
      const after = new Date(from * 60_000);
      const time = new Date(after);
      do time.setUTCMinutes(time.getUTCMinutes() + 1);
      while (
        !(
          minutes.includes(time.getUTCMinutes()) &&
          hours.includes(time.getUTCHours()) &&
          weekdays.includes(time.getUTCDay() + 1)
        )
      );
      expect(nextDue({ expression: `cron(${minutes} ${hours} ? * ${weekdays} *)`, since: NOW }, after)).toEqual(time);
    };
    fc.assert(fc.property(some(0, 59), some(0, 23), some(1, 7), start, check), { seed: 6, numRuns: 300 });
  });
});
