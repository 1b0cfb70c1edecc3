/** When a host may be asked again, and when that was decided, in milliseconds since 1970. */
export interface HostTurn {
  freeAt: number;
  setAt: number;
}

export interface HostTurns {
  /** Atomic. `edit` may run more than once, and returns undefined to leave the turn alone. */
  change(host: string, edit: (turn: HostTurn | undefined) => HostTurn | undefined): Promise<void>;
}

/** How far the clocks of two workers may differ. What was written further ahead, a wrong clock wrote. */
export const CLOCK_SKEW_MS = 10_000;

/** For one process. */
export function memoryTurns(): HostTurns {
  const turns = new Map<string, HostTurn>();
  return {
    async change(host, edit) {
      const next = edit(turns.get(host));
      if (next) turns.set(host, next);
    },
  };
}

/** The wait for the host's next turn, which is booked for the caller unless that is longer than `maxWaitMs`. */
export async function bookTurn(
  turns: HostTurns,
  host: string,
  { now, maxWaitMs, gapMs }: { now(): number; maxWaitMs: number; gapMs: number },
): Promise<{ waitMs: number; booked: boolean }> {
  let waitMs = 0;
  await turns.change(host, (stored) => {
    const setAt = now();
    const turn = byClock(stored, setAt);
    waitMs = Math.max((turn?.freeAt ?? 0) - setAt, 0);
    if (waitMs <= maxWaitMs && gapMs > 0) return { freeAt: setAt + waitMs + gapMs, setAt };
    return turn === stored ? undefined : turn;
  });
  return { waitMs, booked: waitMs <= maxWaitMs };
}

export function holdHost(turns: HostTurns, host: string, now: number, pauseMs: number): Promise<void> {
  const held = { freeAt: now + pauseMs, setAt: now };
  return turns.change(host, (turn) => (held.freeAt > (byClock(turn, now)?.freeAt ?? 0) ? held : undefined));
}

/** A turn that was set by a clock since put back keeps its length, but counts from now. */
function byClock(turn: HostTurn | undefined, now: number): HostTurn | undefined {
  return turn && turn.setAt > now + CLOCK_SKEW_MS ? { freeAt: now + turn.freeAt - turn.setAt, setAt: now } : turn;
}

/** A `Retry-After` header as milliseconds. A date counts from the server's own clock, where it shows that. */
export function retryAfterMs(headers: Record<string, string>, now: number): number | undefined {
  const value = headers["retry-after"]?.trim() ?? "";
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const until = /[a-z]{3}/i.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isNaN(until) ? undefined : Math.max(0, until - (Date.parse(headers.date ?? "") || now));
}
