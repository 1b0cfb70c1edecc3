import { randomUUID } from "node:crypto";
import { CLOCK_SKEW_MS } from "../../fetch/index.ts";
import type { JobState } from "../../store/jobs.ts";

/** How long a killed worker keeps others from its job. */
const LEASE_MS = 15_000;
const RENEW_EVERY_MS = 5000;
/** The most steps that a kill can undo. */
const MAX_DEFERRED = 50;

/** Edits the item of a job that exists; see `Table.change`. */
export type ChangeJob<State> = (edit: (state: State) => State | undefined) => Promise<State | undefined>;

/** Another worker has taken the job over, and has a message of its own for it. */
export class LeaseLostError extends Error {}

/** The time before which no worker can take a job. */
export function busyUntil(job: JobState, now: number): number {
  return isFromWrongClock(job, now) ? 0 : Math.max(job.lease?.until ?? 0, job.notBefore ?? 0);
}

/** Whether a worker may still write on a job's behalf. */
export function isLeased(job: JobState, now: number): boolean {
  return !isFromWrongClock(job, now) && (job.lease?.until ?? 0) > now;
}

/** Whether a job has neither worked nor had reason to wait for so long that its message may be lost. */
export function isSilent(job: JobState, now: number, patienceMs: number): boolean {
  return isFromWrongClock(job, now) || Math.max(job.touchedAt ?? 0, busyUntil(job, now)) + patienceMs <= now;
}

function isFromWrongClock({ touchedAt = 0 }: JobState, now: number): boolean {
  return touchedAt > now + CLOCK_SKEW_MS;
}

/** The sole right to work on a job. It renews itself, and every change of the job checks that it still holds. */
export class Lease<State extends JobState> {
  readonly #change: ChangeJob<State>;
  readonly #now: () => number;
  readonly #holder: string;
  readonly #renewal: NodeJS.Timeout;
  #state: State;
  #released = false;
  #heldUntil: number;
  /** After a worker that got nowhere, no step is deferred: the next must know which one it died at. */
  readonly #isWary: boolean;
  #deferred: { changes: Partial<State>; steps: number } | undefined;
  #shown: Partial<State> = {};
  /** Stores what the job's progress rests on, just before that is recorded, and gives the changes that point to it. */
  beforeUpdate: (() => Promise<Partial<State>>) | undefined;

  private constructor(change: ChangeJob<State>, now: () => number, holder: string, state: State) {
    this.#change = change;
    this.#now = now;
    this.#holder = holder;
    this.#state = state;
    this.#heldUntil = state.lease?.until ?? 0;
    this.#isWary = (state.attempts ?? 0) > 1;
    // A renewal that fails is made up for by the next, or shows in the next change.
    this.#renewal = setInterval(() => this.#write({}).catch(() => undefined), RENEW_EVERY_MS).unref();
  }

  /** @param admit Gives the job as it is to be taken up, or undefined to leave it. */
  static async take<State extends JobState>(
    change: ChangeJob<State>,
    now: () => number,
    admit: (state: State) => State | undefined,
  ): Promise<{ state?: State; lease?: Lease<State> }> {
    const holder = randomUUID();
    const state = await change((current) => {
      const admitted = current.lease?.holder === holder ? undefined : admit(current);
      const attempts = (current.attempts ?? 0) + 1;
      return admitted && { ...admitted, ...renewed(holder, now()), attempts, notBefore: undefined };
    });
    return { state, lease: state?.lease?.holder === holder ? new Lease(change, now, holder, state) : undefined };
  }

  get state(): State {
    return { ...this.#state, ...this.#deferred?.changes };
  }

  /** Records progress. @throws LeaseLostError */
  async update(changes: Partial<State>): Promise<void> {
    if (this.beforeUpdate) await this.check();
    this.#shown = {};
    await this.#confirm({ ...this.#deferred?.changes, ...changes, ...(await this.beforeUpdate?.()), attempts: 0 });
    this.#deferred = undefined;
  }

  /**
   * Records progress with the next `update` or `flush`, for a step that is cheap to do again.
   * @param shown Changes that are only for show, and so may go with any write.
   * @throws LeaseLostError
   */
  async defer(changes: Partial<State>, shown: Partial<State> = {}): Promise<void> {
    const steps = (this.#deferred?.steps ?? 0) + 1;
    this.#deferred = { changes: { ...this.#deferred?.changes, ...changes, ...shown }, steps };
    this.#shown = { ...this.#shown, ...shown };
    await (this.#isWary || steps >= MAX_DEFERRED ? this.flush() : this.check());
  }

  /** @throws LeaseLostError */
  async flush(): Promise<void> {
    if (this.#deferred) await this.update({});
  }

  /** `confirm`, unless the lease has so long to run that nobody can have taken it. */
  async check(): Promise<void> {
    const leftMs = this.#heldUntil - this.#now();
    if (leftMs < RENEW_EVERY_MS || leftMs > LEASE_MS) await this.confirm();
  }

  /** For after a long wait, before anything is written. @throws LeaseLostError */
  confirm(): Promise<void> {
    return this.#confirm({});
  }

  /** @param waitMs How long no other worker may take the job either. */
  async release(waitMs = 0): Promise<void> {
    clearInterval(this.#renewal);
    if (this.#released) return;
    await this.#write({ lease: undefined, notBefore: waitMs > 0 ? this.#now() + waitMs : undefined });
    this.#released = true;
  }

  async #confirm(changes: JobState): Promise<void> {
    const state = await this.#write(changes);
    if (state?.lease?.holder !== this.#holder) throw new LeaseLostError();
    this.#state = state;
  }

  async #write(changes: JobState): Promise<State | undefined> {
    const holder = this.#holder;
    const written = await this.#change((state) => {
      if (state.lease?.holder !== holder) return undefined;
      return { ...state, ...renewed(holder, this.#now()), ...this.#shown, ...changes };
    });
    this.#heldUntil = written?.lease?.holder === holder ? written.lease.until : 0;
    return written;
  }
}

function renewed(holder: string, now: number): JobState {
  return { touchedAt: now, lease: { holder, until: now + LEASE_MS } };
}
