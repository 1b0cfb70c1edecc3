import { goneReason, isRefusal, stopsEveryFetch } from "../../crawl/answers.ts";
import { FOLLOW_LIMITS } from "../../crawl/follow-settings.ts";
import type { DetailState, Link } from "../../crawl/join.ts";
import { TpgridError } from "../../engine/errors.ts";
import { expectOk, FetchError, type Fetched, type FetchOptions } from "../../fetch/index.ts";
import type { Io } from "../io.ts";
import type { Inputs } from "../pages/inputs.ts";

export type Outcome<Value> =
  { state: "ok"; value: Value } | { state: Exclude<DetailState, "ok">; reason: string; value?: undefined };

export interface ListedLink extends Link {
  /** The address of the list page. */
  from?: string;
}

interface Errand {
  /** "Detail pages" or "Files". */
  subject: string;
  /** Why no further request may be made, if so. */
  spent(requests: number): string | undefined;
  fetching: FetchOptions;
}

/** A host that has failed so often in a row is asked for nothing more. */
const TOLERATED_FAILURES = 10;
const NAMED_FAILURES = 20;
const PROGRESS_EVERY_MS = 2000;

/** Fetches each link once, from several hosts at a time and from each in turn, and tells how that is going. */
export class Visitor<Value> {
  readonly #errand: Errand;
  readonly #inputs: Inputs;
  readonly #io: Io;
  readonly #outcomes = new Map<string, Outcome<Value>>();
  readonly #expected = new Set<string>();
  readonly #streaks = new Map<string, number>();
  #requests = 0;
  #failures = 0;
  #toldAt = Date.now();

  constructor(errand: Errand, inputs: Inputs, io: Io) {
    this.#errand = errand;
    this.#inputs = inputs;
    this.#io = io;
  }

  /** Counts links that are yet to come, for the progress. */
  expect(links: Link[]): void {
    for (const { identity } of links) this.#expected.add(identity);
  }

  /** @param take Makes an answer into an outcome, or leaves that to a later `settle`. A TpgridError fails the link. */
  async visit(links: ListedLink[], take: (link: Link, answer: Fetched) => Outcome<Value> | undefined): Promise<void> {
    this.expect(links);
    const byHost = new Map<string, Map<string, ListedLink>>();
    for (const link of links.filter(({ identity }) => !this.#outcomes.has(identity))) {
      const { host } = new URL(link.url);
      byHost.set(host, (byHost.get(host) ?? new Map()).set(link.identity, link));
    }
    const hosts = byHost.entries();
    const lane = async (): Promise<void> => {
      for (const [host, own] of hosts) {
        for (const link of own.values()) {
          const outcome = await this.#ask(host, link, take);
          if (outcome) this.settle(link, outcome);
        }
      }
    };
    await Promise.all(Array.from({ length: FOLLOW_LIMITS.hostsAtOnce }, lane));
  }

  settle({ identity }: Link, outcome: Outcome<Value>): void {
    this.#outcomes.set(identity, outcome);
    const isFailure = outcome.state === "failed" || outcome.state === "held";
    if (isFailure && ++this.#failures <= NAMED_FAILURES) this.#io.note(`tpgrid: ${outcome.reason}`);
    if (Date.now() - this.#toldAt < PROGRESS_EVERY_MS) return;
    this.#toldAt = Date.now();
    this.#io.note(`${this.#errand.subject}: ${this.#outcomes.size} of ${this.#expected.size} so far.`);
  }

  outcomeOf(link: Link | undefined): Outcome<Value> | undefined {
    return link && this.#outcomes.get(link.identity);
  }

  /** Sums up. Single failures only mark their records, but the command fails if nothing at all could be had. */
  report(): void {
    const outcomes = [...this.#outcomes.values()];
    const count = (...states: DetailState[]): number => outcomes.filter(({ state }) => states.includes(state)).length;
    const counts = { failed: count("failed", "held"), gone: count("gone"), "not fetched": count("pending") };
    const troubles = Object.entries(counts).flatMap(([words, number]) => (number > 0 ? `, ${number} ${words}` : []));
    const causes = new Set(outcomes.flatMap((outcome) => (outcome.state === "pending" ? ` ${outcome.reason}` : [])));
    const line = `${this.#errand.subject}: ${count("ok")} of ${outcomes.length}${troubles.join("")}.${[...causes].join("")}`;
    if (outcomes.length > 0 && count("ok") === 0) this.#io.fail(line);
    else this.#io.note(line);
  }

  async #ask(
    host: string,
    link: ListedLink,
    take: (link: Link, answer: Fetched) => Outcome<Value> | undefined,
  ): Promise<Outcome<Value> | undefined> {
    const streak = this.#streaks.get(host) ?? 0;
    const spent = streak >= TOLERATED_FAILURES ? `${host} kept failing.` : this.#errand.spent(this.#requests);
    if (spent) return { state: "pending", reason: spent };
    this.#requests++;
    this.#streaks.delete(host);
    try {
      const answer = await (await this.#inputs.open()).fetch(link.url, this.#errand.fetching);
      const gone = goneReason(link.url, answer, link.from);
      return gone ? { state: "gone", reason: gone } : take(link, expectOk(answer));
    } catch (error) {
      if (!(error instanceof TpgridError) || stopsEveryFetch(error)) throw error;
      if (error instanceof FetchError && (error.passing || isRefusal(error))) this.#streaks.set(host, streak + 1);
      const { message } = error;
      return { state: "failed", reason: message.includes(host) ? message : `${link.url}: ${message}` };
    }
  }
}
