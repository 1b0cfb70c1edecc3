// What runs, crawls and commands all keep in their frontiers. A job advances in numbered steps, each of which visits
// the first waiting request. What a step adds depends only on the steps before it, so one that is done twice writes
// the same twice.
import type { HttpRequest } from "../fetch/index.ts";

export interface JobRequest<Label extends string = string> extends HttpRequest {
  /** Why it is wanted, which decides how its answer is read. */
  label: Label;
  /** The same for requests that ask for the same thing. */
  key: string;
  /** Requests are visited in the order of their positions, compared as text. A first one starts with a digit. */
  position: string;
  /** Present once it has been postponed: when it last failed, in milliseconds since 1970. */
  failedAt?: number;
}

/** What is known of a key: the strongest claim on it so far, and the step that made it. */
export interface Mark {
  claim: number;
  step: number;
}

const ROUND = /^r(\d+)-/;

/** A mark from the same step is the trace of a try that did not finish. */
export function prevails(mark: Mark, known: Mark | undefined): boolean {
  return !known || known.step === mark.step || known.claim < mark.claim;
}

export function padded(count: number, digits: number): string {
  return String(count).padStart(digits, "0");
}

/** Postponed requests wait in later rounds. What one of them leads to must start with this, to lie in its round. */
export function roundOf(position: string): string {
  return ROUND.exec(position)?.[0] ?? "";
}

/** A position's counterpart in the round after the one that `present` is in. */
export function inNextRound(position: string, present: string): string {
  const round = Number(ROUND.exec(present)?.[1] ?? 0) + 1;
  // The last letter keeps what it will lead to apart from what it led to before.
  return `r${padded(round, 5)}-${position.replace(ROUND, "").replace(/r$/, "")}r`;
}
