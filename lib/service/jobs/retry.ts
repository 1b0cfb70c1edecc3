// The one retry rule. A job's fetcher tries nothing twice by itself, so every pause is spent in the queue.
import type { JobRequest } from "../../crawl/request.ts";
import type { FetchError } from "../../fetch/index.ts";

/** How much a job has to lose by giving a request up. */
export interface Patience {
  /** How many of the pauses it takes. */
  pauses: number;
  /** The longest that a host may ask it to wait. */
  longestMs: number;
}

export interface Pause {
  waitMs: number;
  /** The request's new count of pauses. */
  pauses: number;
}

const PAUSES_MS = [1000, 2000, 4000, 30_000, 60_000, 120_000];
/** Enough to outlast a server's restart. */
export const ALL_PAUSES = PAUSES_MS.length;
const REST_MS = 10_000;

/** The pause before another try of a request that has had `pauses` so far. Undefined when it is to be given up. */
export function pauseAfter(
  { passing, code, retryAfterMs = 0 }: Pick<FetchError, "passing" | "code" | "retryAfterMs">,
  pauses: number,
  patience: Patience,
): Pause | undefined {
  if (!passing || retryAfterMs > patience.longestMs) return undefined;
  // Nothing was sent, so nothing failed.
  if (code === "host-busy") return { waitMs: retryAfterMs, pauses };
  if (pauses >= patience.pauses) return undefined;
  return { waitMs: Math.max(retryAfterMs, PAUSES_MS[pauses] ?? 0), pauses: pauses + 1 };
}

/** How much longer a postponed request should rest, in a job that had little else to do meanwhile. */
export function restOf({ failedAt }: JobRequest, now: number): number {
  return failedAt === undefined || failedAt > now ? 0 : Math.max(failedAt + REST_MS - now, 0);
}
