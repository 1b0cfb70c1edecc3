import type { FetchError } from "../../fetch/errors.ts";
import type { Run } from "../../store/runs.ts";
import type { Delivery } from "../messages.ts";

export const PACE = {
  /** No step begins with less time than this left: enough for a slow page, or for comparing a large run. */
  reserveMs: 75_000,
  /** A longer wait for a host is spent in the queue, where it costs nothing. */
  waitInPlaceMs: 20_000,
  /** The longest that a queue can delay a job. A host that asks for more fails the run. */
  waitInQueueMs: 900_000,
  /** Times that one page may be put off. */
  deferrals: 3,
  /** A run this far along is worth more patience with a passing error than the fetcher's own retries. */
  pagesWorthWaiting: 10,
  firstDeferralMs: 30_000,
} as const;

/** Thrown to end an invocation: the run goes on in a later one. */
export class Handover extends Error {
  readonly delayMs: number;
  /** The run's new count of deferrals, where a failure caused this. */
  readonly deferrals: number | undefined;

  constructor(delayMs = 0, deferrals?: number) {
    super("The run goes on in a later invocation.");
    this.delayMs = delayMs;
    this.deferrals = deferrals;
  }
}

/** Decides how much of a run one invocation does: the verify queue's one step, or the extract queue's time. */
export class Pace {
  readonly #queue: "verify" | "extract";
  readonly #delivery: Delivery;
  #steps = 0;

  constructor(queue: "verify" | "extract", delivery: Delivery) {
    this.#queue = queue;
    this.#delivery = delivery;
  }

  /** Where the run's next job goes. */
  get nextQueue(): "verify" | "extract" {
    return this.#steps > 1 ? "extract" : this.#queue;
  }

  remainingMs(): number {
    return this.#delivery.remainingMs();
  }

  /** Call before each step. The first is always allowed, so that every invocation gets somewhere. */
  step(): void {
    if (this.#steps++ > 0 && (this.#queue === "verify" || this.remainingMs() < PACE.reserveMs)) throw new Handover();
  }

  /** The handover that a failed fetch deserves, if it should not fail the run. */
  deferral({ passing, code, retryAfterMs = 0 }: FetchError, { pages, deferrals }: Run): Handover | undefined {
    if (!passing || retryAfterMs > PACE.waitInQueueMs) return undefined;
    if (code === "host-busy") return new Handover(retryAfterMs);
    const worthWaiting = retryAfterMs > PACE.waitInPlaceMs || pages >= PACE.pagesWorthWaiting;
    if (deferrals >= PACE.deferrals || !(worthWaiting || this.remainingMs() < PACE.reserveMs)) return undefined;
    const backoffMs = worthWaiting ? PACE.firstDeferralMs * 2 ** deferrals : 0;
    return new Handover(retryAfterMs || backoffMs, deferrals + 1);
  }
}
