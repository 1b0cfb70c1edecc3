import { mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Log, Queues, Schedule, Schedules } from "../service/ports.ts";
import { nextDue } from "../service/sites/schedule-expression.ts";
import { stableId } from "../store/keys.ts";
import { removeFile, writeWhole } from "./files.ts";

interface Timer {
  format: 1;
  schedule: Schedule & { since: string };
  /** Absent while paused, and after the last time. */
  next?: { dueAt: string; firesAt: number };
}

/** Looking at the clock, in place of one long timeout, is right after a laptop has slept. */
const TICK_MS = 1000;
const QUEUE_OF = { run: "verify", crawl: "crawl" } as const;

const fileName = (site: string, purpose: Schedule["purpose"]): string => `${purpose}-${stableId(site)}.json`;

function dueAfter(schedule: Timer["schedule"], time: Date): Date | undefined {
  return schedule.paused ? undefined : nextDue(schedule, time);
}

/** Schedules as files, one each. However many times were missed while the server was down, one job makes up for them. */
export class LocalSchedules implements Schedules {
  readonly #folder: string;
  readonly #queues: Queues;
  readonly #log: Log;
  readonly #now: () => Date;
  #timers: Map<string, Timer> | undefined;
  #work: Promise<unknown> = Promise.resolve();
  /** What the clock said at the last look. Before the first, it may have said anything. */
  #lastSeen = Infinity;
  #ticker: NodeJS.Timeout | undefined;

  constructor(folder: string, queues: Queues, log: Log, now = (): Date => new Date()) {
    this.#folder = folder;
    this.#queues = queues;
    this.#log = log;
    this.#now = now;
  }

  /** Timers take whatever the settings' own check does. */
  async refusal(): Promise<undefined> {
    return undefined;
  }

  put(given: Schedule): Promise<void> {
    return this.#inTurn(async (timers) => {
      const name = fileName(given.site, given.purpose);
      const kept = timers.get(name)?.schedule;
      if (kept && JSON.stringify(kept) === JSON.stringify({ ...given, since: given.since ?? kept.since })) return;
      await this.#wind(timers, name, { ...given, since: given.since ?? this.#now().toISOString() });
    });
  }

  remove(site: string, purpose: Schedule["purpose"]): Promise<void> {
    return this.#inTurn(async (timers) => {
      await removeFile(join(this.#folder, fileName(site, purpose)));
      timers.delete(fileName(site, purpose));
    });
  }

  async start(): Promise<void> {
    const tick = (): Promise<void> =>
      this.sendDue().catch((error: unknown) => this.#log.error("A schedule could not start its job", { error }));
    this.#ticker = setInterval(tick, TICK_MS);
    await tick();
  }

  async stop(): Promise<void> {
    clearInterval(this.#ticker);
    await this.#work;
  }

  /** The job goes first: a crash before the timer is wound again repeats it, with the same `dueAt`. */
  sendDue(): Promise<void> {
    return this.#inTurn(async (timers) => {
      const now = this.#now().getTime();
      if (now < this.#lastSeen) await this.#rewind(timers);
      this.#lastSeen = now;
      for (const [name, { schedule, next }] of timers) {
        if (!next || next.firesAt > now) continue;
        await this.#queues.send(QUEUE_OF[schedule.purpose], [
          { kind: "scheduled", site: schedule.site, dueAt: next.dueAt },
        ]);
        // Jitter may have carried this job past the next due time, which is not missed for that.
        await this.#wind(timers, name, schedule, new Date(Date.parse(next.dueAt) + now - next.firesAt));
      }
    });
  }

  /** A timer that was wound while the clock was ahead would keep its site silent until that time came. */
  async #rewind(timers: Map<string, Timer>): Promise<void> {
    for (const [name, { schedule, next }] of timers) {
      const due = dueAfter(schedule, this.#now())?.toISOString();
      if (due && (!next || due < next.dueAt)) await this.#wind(timers, name, schedule);
    }
  }

  async #wind(
    timers: Map<string, Timer>,
    name: string,
    schedule: Timer["schedule"],
    after = this.#now(),
  ): Promise<void> {
    this.#lastSeen = Math.max(this.#lastSeen, after.getTime());
    const due = dueAfter(schedule, after);
    const jitterMs = Math.floor(Math.random() * (schedule.jitterMinutes ?? 0) * 60_000);
    const timer: Timer = {
      format: 1,
      schedule,
      next: due && { dueAt: due.toISOString(), firesAt: due.getTime() + jitterMs },
    };
    await writeWhole(join(this.#folder, name), JSON.stringify(timer), this.#folder);
    timers.set(name, timer);
  }

  #inTurn(task: (timers: Map<string, Timer>) => Promise<void>): Promise<void> {
    const done = this.#work.then(async () => {
      this.#timers ??= await this.#load();
      await task(this.#timers);
    });
    this.#work = done.catch(() => undefined);
    return done;
  }

  async #load(): Promise<Map<string, Timer>> {
    await mkdir(this.#folder, { recursive: true });
    const timers = new Map<string, Timer>();
    for (const name of (await readdir(this.#folder)).filter((file) => file.endsWith(".json"))) {
      const file = join(this.#folder, name);
      try {
        timers.set(name, JSON.parse(await readFile(file, "utf8")) as Timer);
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        this.#log.error("A schedule's file is damaged; pause and resume its site to write it again", { file });
      }
    }
    return timers;
  }
}
