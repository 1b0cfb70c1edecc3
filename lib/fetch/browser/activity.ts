import { setTimeout as sleep } from "node:timers/promises";
import type { Page, Request } from "playwright-core";
import { endpointOf, type Traffic } from "./traffic.ts";

const IGNORED_TYPES = new Set(["image", "media", "font", "ping", "eventsource", "manifest"]);
const DATA_TYPES = new Set(["xhr", "fetch"]);
/** A request that takes longer is taken for one that the server holds open on purpose. */
const PATIENCE_MS = 10_000;
const POLL_MS = 10;
const CLOCK_READING = /\d{10,}|0\.\d{8,}/g;

/** The requests that a page waits for. Those that poll, or are held open, would never let it rest. */
export class Activity {
  /** Counts the things that were waited for. */
  begun = 0;
  readonly #traffic: Traffic;
  readonly #pending = new Map<Request | Promise<unknown>, number>();
  readonly #asked = new Set<string>();
  readonly #heldOpen = new Set<string>();
  readonly #overdue = new Set<Request>();

  constructor(page: Page, traffic: Traffic) {
    this.#traffic = traffic;
    const ended = (request: Request): void => {
      this.#pending.delete(request);
      this.#overdue.delete(request);
    };
    page.on("request", (request) => this.#begin(request));
    page.on("requestfinished", ended).on("requestfailed", ended);
  }

  /** Whether an answer may still come that is no longer waited for. */
  get hasOverdue(): boolean {
    return this.#overdue.size > 0;
  }

  expect(event: Promise<unknown>): void {
    this.#wait(event);
    const ended = () => this.#pending.delete(event);
    event.then(ended, ended);
  }

  /** After a scroll or a click, the same request as before is news again. */
  act(): void {
    this.#asked.clear();
  }

  /** @param until By `performance.now()`. */
  async idle(until: number): Promise<void> {
    while (this.#pending.size > 0 && performance.now() < until) {
      await sleep(POLL_MS);
      for (const [awaited, since] of this.#pending) if (performance.now() - since > PATIENCE_MS) this.#giveUp(awaited);
    }
  }

  #begin(request: Request): void {
    if (IGNORED_TYPES.has(request.resourceType()) || !/^https?:/.test(request.url())) return;
    if (DATA_TYPES.has(request.resourceType())) {
      const asked = `${request.url()} ${request.postData()}`.replace(CLOCK_READING, "");
      if (this.#asked.has(asked) || this.#heldOpen.has(endpointOf(lineOf(request)))) return;
      this.#asked.add(asked);
    }
    this.#wait(request);
  }

  #wait(awaited: Request | Promise<unknown>): void {
    this.#pending.set(awaited, performance.now());
    this.begun++;
  }

  #giveUp(awaited: Request | Promise<unknown>): void {
    this.#pending.delete(awaited);
    if (awaited instanceof Promise) return;
    this.#overdue.add(awaited);
    if (!DATA_TYPES.has(awaited.resourceType())) return;
    this.#heldOpen.add(endpointOf(lineOf(awaited)));
    this.#traffic.failed(lineOf(awaited), { message: `${awaited.url()} did not answer in time.`, passing: false });
  }
}

const lineOf = (request: Request) => ({ method: request.method(), url: request.url() });
