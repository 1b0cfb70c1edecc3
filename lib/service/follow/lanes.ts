// One step of fetching. Each lane makes a few requests in turn, and the lanes work side by side.
import { downloadPlan, FOLLOW_LIMITS } from "../../crawl/follow-settings.ts";
import type { Following, Lane, LinkKind } from "../../store/links.ts";
import { ALL_PAUSES, type Patience, pauseAfter, restOf } from "../jobs/retry.ts";
import { needRoom } from "../room.ts";
import { type FollowContext, type LinkRequest, STEP } from "./context.ts";
import { hostOf, laneName, postponed, waitingIn } from "./queues.ts";
import { giveUp, visit } from "./visit.ts";

const PATIENCE: Patience = { pauses: ALL_PAUSES, longestMs: 900_000 };
/** So many failures in a row are the pages' own. More are taken for their host's, which is then given pauses. */
const TOLERATED_FAILURES = 5;
const REMEMBERED_HOSTS = 50;
/** For the requests that are passed over, which cost nothing. */
const SKIPPED_AT_ONCE = 500;

export class FetchStep {
  readonly #context: FollowContext;
  readonly #kind: LinkKind;
  readonly #lanes: Lane[];
  readonly #abandoned: Set<string>;
  readonly #due: number;
  readonly #budget: { requests: number; bytes: number };
  readonly #endsAt: number;
  #fetched: number;
  #bytes: number;
  #underWay = 0;

  constructor(context: FollowContext, state: Following, kind: LinkKind) {
    const { follow, download } = context.site.settings;
    const { maxFiles, maxFileBytes, maxBytes } = downloadPlan(download);
    if (kind === "files") needRoom(context.services, "files", state.lanes.length * maxFileBytes);
    this.#context = context;
    this.#kind = kind;
    this.#lanes = structuredClone(state.lanes);
    this.#abandoned = new Set(state.abandoned);
    this.#due = state[kind]?.due ?? 0;
    this.#fetched = state[kind]?.fetched ?? 0;
    this.#bytes = state.bytes;
    const requests = kind === "files" ? maxFiles : (follow?.maxPages ?? FOLLOW_LIMITS.defaultRequests);
    this.#budget = { requests, bytes: maxBytes };
    this.#endsAt = this.#now() + STEP.ms;
  }

  /** @returns `waitMs` is undefined when nothing is left to fetch, and else the time until a lane can go on. */
  async run(): Promise<{ changes: Partial<Following>; waitMs?: number }> {
    const { idle = (wait) => wait } = this.#context;
    // No lane may still be writing when the step is given up and done again.
    const outcomes = await idle(Promise.allSettled(this.#lanes.map((lane, number) => this.#advance(lane, number))));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    const waits = this.#lanes.flatMap((lane) => (lane.cursor === undefined || this.#isSpent ? [] : this.#waitOf(lane)));
    return {
      changes: {
        lanes: waits.length > 0 ? this.#lanes : [],
        abandoned: [...this.#abandoned].slice(-REMEMBERED_HOSTS),
        bytes: this.#bytes,
        [this.#kind]: { due: this.#due, fetched: this.#fetched },
      },
      waitMs: waits.length > 0 ? Math.min(...waits) : undefined,
    };
  }

  get #isSpent(): boolean {
    return this.#fetched + this.#underWay >= this.#budget.requests || this.#bytes >= this.#budget.bytes;
  }

  async #advance(lane: Lane, number: number): Promise<void> {
    if (lane.cursor === undefined || this.#waitOf(lane) > 0) return;
    const queue = laneName(this.#kind, number);
    const limit = this.#abandoned.has(lane.host) ? SKIPPED_AT_ONCE : STEP.requests;
    const waiting = await waitingIn(this.#context, queue, lane.cursor, limit);
    if (waiting.length === 0) lane.cursor = undefined;
    for (const request of waiting) {
      if (this.#isSpent || !(await this.#make(lane, queue, request))) return;
      lane.cursor = request.position;
      if (this.#now() >= this.#endsAt || this.#waitOf(lane) > 0) return;
    }
  }

  /** @returns False if the request has to wait. */
  async #make(lane: Lane, queue: string, request: LinkRequest): Promise<boolean> {
    const [context, host] = [this.#context, hostOf(request)];
    if (this.#abandoned.has(host)) {
      if (request.failure) await this.#giveUp(request, request.failure);
      return true;
    }
    const restMs = restOf(request, this.#now());
    if (restMs > 0) return this.#pause(lane, host, { waitMs: restMs });
    this.#underWay++;
    const { bytes = 0, error, isRefused } = await visit(context, this.#kind, request).finally(() => this.#underWay--);
    if (error?.code === "host-busy") return this.#pause(lane, host, pauseAfter(error, 0, PATIENCE));
    const isFirstTry = request.label !== "retry" && !request.failure;
    this.#bytes += bytes;
    if (!error) this.#fetched++;
    else if (isFirstTry) await context.frontier.add([postponed(queue, request, error.message, this.#now())]);
    else await this.#giveUp(request, error.message);
    if (!error && !isRefused) lane.streak = undefined;
    else if (isFirstTry) this.#countFailure(lane, host);
    return true;
  }

  async #giveUp(request: LinkRequest, reason: string): Promise<void> {
    this.#fetched++;
    await giveUp(this.#context, this.#kind, request, reason);
  }

  #countFailure(lane: Lane, host: string): void {
    const failures = (lane.streak?.host === host ? lane.streak.failures : 0) + 1;
    lane.streak = { host, failures };
    if (failures <= TOLERATED_FAILURES) return;
    const failing = { passing: true, code: "http-status", retryAfterMs: 0 } as const;
    this.#pause(lane, host, pauseAfter(failing, failures - TOLERATED_FAILURES - 1, PATIENCE));
  }

  /** With no pause left to take, the host's other links are left to the next run. */
  #pause(lane: Lane, host: string, pause: { waitMs: number } | undefined): false {
    if (pause) lane.notBefore = this.#now() + pause.waitMs;
    else this.#abandoned.add(host);
    return false;
  }

  /** A wait that is longer than any can be was written by a wrong clock. */
  #waitOf({ notBefore = 0 }: Lane): number {
    const waitMs = notBefore - this.#now();
    return waitMs > 0 && waitMs <= PATIENCE.longestMs ? waitMs : 0;
  }

  #now(): number {
    return this.#context.services.now().getTime();
  }
}
