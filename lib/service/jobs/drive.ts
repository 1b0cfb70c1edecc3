// The one loop: it takes a job's lease, does its steps while there is time, and sends the message that goes on.
import { setTimeout as sleep } from "node:timers/promises";
import { TpgridError } from "../../engine/errors.ts";
import type { JobState } from "../../store/jobs.ts";
import { type Delivery, MAX_ATTEMPTS } from "../messages.ts";
import type { Services } from "../ports.ts";
import { OutgrownError } from "../room.ts";
import { busyUntil, type ChangeJob, Lease, LeaseLostError } from "./lease.ts";

/** A run or a crawl, as the loop sees it. */
export interface Job<State extends JobState> {
  change: ChangeJob<State>;
  /** The job as a worker begins on it, or undefined if it has no work left. */
  takeUp(state: State): State | undefined;
  open(lease: Lease<State>): Steps;
  /** Records that the job cannot go on. Its steps then do whatever is left. */
  fail(lease: Lease<State>, error: TpgridError): Promise<void>;
  send(state: State, turn: number, delaySeconds: number): Promise<void>;
}

export interface Steps {
  /** Does one step, which counts only with its last write to the job's item. Cut short, it can be done again. */
  next(): Promise<Next>;
  close(): Promise<void>;
}

/** With `waitMs`, which may be 0, the job goes on in a later delivery. */
export type Next = "more" | "done" | { waitMs: number };

/** No step but a delivery's first begins with less time left: enough for three requests that time out. */
const RESERVE_MS = 100_000;
const LONGEST_DELAY_SECONDS = 900;
/** A step makes some twenty calls, so a passing fault is met at once, before it costs the job an attempt. */
const STEP_RETRIES = 2;

/**
 * Takes a job as far as one delivery can.
 * @param turn The message's. One without is never a leftover.
 * @returns Whether the job has ended by this delivery's work.
 */
export async function drive<State extends JobState>(
  services: Services,
  job: Job<State>,
  turn: number | undefined,
  delivery: Delivery,
): Promise<boolean> {
  const now = (): number => services.now().getTime();
  const asCurrent = (state: State): State | undefined =>
    turn !== undefined && turn < (state.turn ?? 0) ? undefined : job.takeUp({ ...state, turn: turn ?? state.turn });
  // The queue counts every kill against the message, and the job only those since it got anywhere. A new message
  // evens the two, so that only a job that is stuck becomes a dead letter.
  const isWorn = ({ attempts = 0 }: State): boolean => delivery.attempt > attempts + 1;
  const { state, lease } = await Lease.take(job.change, now, (current) =>
    busyUntil(current, now()) > now() || isWorn(current) ? undefined : asCurrent(current),
  );
  const send = (latest: State, number: number, waitMs: number): Promise<void> =>
    job.send(latest, number, Math.min(Math.ceil(Math.max(waitMs, 0) / 1000), LONGEST_DELAY_SECONDS));
  if (!lease) {
    // Its holder may have been killed, and then this message is the only one left.
    if (state && asCurrent(state)) await send(state, turn ?? state.turn ?? 0, busyUntil(state, now()) - now());
    return false;
  }
  try {
    const waitMs = await work(job, lease, (next) => {
      if (next !== "more") return next.waitMs;
      return delivery.remainingMs() < RESERVE_MS ? 0 : undefined;
    });
    if (waitMs === undefined) return true;
    await lease.release(waitMs);
    await send(lease.state, (lease.state.turn ?? 0) + 1, waitMs);
  } catch (error) {
    if (!(error instanceof LeaseLostError)) throw error;
  } finally {
    // If even this fails, the lease runs out by itself.
    await lease.release().catch(() => undefined);
  }
  return false;
}

/** Takes a job to its end with no queue, for a process that has the store to itself. */
export async function driveAlone<State extends JobState>(services: Services, job: Job<State>): Promise<void> {
  const { lease } = await Lease.take(job.change, () => services.now().getTime(), job.takeUp);
  if (!lease) return;
  try {
    await work(job, lease, (next) => (next === "more" ? undefined : sleep(next.waitMs, undefined)));
  } finally {
    await lease.release();
  }
}

/** Does steps until the job is done, or `between` two of them gives the wait before a later delivery. */
async function work<State extends JobState>(
  job: Job<State>,
  lease: Lease<State>,
  between: (next: Exclude<Next, "done">) => number | undefined | Promise<undefined>,
): Promise<number | undefined> {
  const steps = job.open(lease);
  const attempts = (): number => lease.state.attempts ?? 0;
  try {
    if (attempts() > MAX_ATTEMPTS) await job.fail(lease, interruption(attempts() - 1));
    for (;;) {
      const next = await step(job, lease, steps);
      if (next === "done") return undefined;
      const waitMs = await between(next);
      if (waitMs !== undefined) return waitMs;
    }
  } catch (error) {
    // The message is about to become a dead letter, and nobody should wait for the job meanwhile.
    if (attempts() >= MAX_ATTEMPTS) await job.fail(lease, interruption(attempts())).catch(() => undefined);
    throw error;
  } finally {
    await steps.close();
  }
}

async function step<State extends JobState>(job: Job<State>, lease: Lease<State>, steps: Steps): Promise<Next> {
  for (let retries = STEP_RETRIES; ; retries--) {
    try {
      return await steps.next();
    } catch (error) {
      if (error instanceof TpgridError) return job.fail(lease, error).then(() => steps.next());
      if (retries === 0 || error instanceof LeaseLostError || error instanceof OutgrownError) throw error;
    }
  }
}

function interruption(times: number): TpgridError {
  return new TpgridError("interrupted", `The work broke off ${times} times at the same step. The logs have the cause.`);
}
