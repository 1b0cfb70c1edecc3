import { inNextRound, type JobRequest, type Mark, prevails } from "../../crawl/request.ts";
import { JobItems, type JobRef } from "../../store/jobs.ts";
import type { Table } from "../../store/table.ts";

export interface Claim {
  key: string;
  mark: Mark;
}

const CLEARED_AT_ONCE = 1000;
const MAX_SETTLED = 100_000;

/** A job's requests in their order, the keys that it has met, and the requests that failed for a passing reason. */
export class Frontier<Request extends JobRequest> {
  readonly #queue: JobItems<Request>;
  readonly #marks: JobItems<Mark>;
  readonly #failed: JobItems<Request>;
  /** Marks of finished steps, which only ever grow stronger. Most links are in the menu of every page. */
  readonly #settled = new Map<string, Mark>();

  constructor(table: Table, job: JobRef, expiresAt?: number) {
    this.#queue = new JobItems(table, job, "queue", expiresAt);
    this.#marks = new JobItems(table, job, "mark", expiresAt);
    this.#failed = new JobItems(table, job, "failed", expiresAt);
  }

  /** The first requests after a position. */
  async waiting(after: string, limit: number): Promise<Request[]> {
    // "!" sorts before all that a longer position can go on with.
    return (await this.#queue.page({ from: `${after}!`, limit })).items;
  }

  /** Visited or not, in order. */
  all(): AsyncGenerator<Request> {
    return this.#queue.all();
  }

  /** The claims that are news, each with the mark that it would replace. */
  async news<Each extends Claim>(claims: Each[]): Promise<(Each & { known?: Mark })[]> {
    const open = claims.filter(({ key, mark }) => prevails(mark, this.#settled.get(key)));
    const marks = await this.#marks.get(open.map(({ key }) => key));
    return open.flatMap((claim, index) => {
      const known = marks[index];
      if (!known || prevails(claim.mark, known)) return [{ ...claim, known }];
      if (this.#settled.size < MAX_SETTLED) this.#settled.set(claim.key, known);
      return [];
    });
  }

  async add(requests: Request[], claims: Claim[] = []): Promise<void> {
    await this.#queue.put(requests.map((request) => [request.position, request]));
    // Marks go last and on their own, since a mark without its request would lose an address.
    await this.#marks.put(claims.map(({ key, mark }) => [key, mark]));
  }

  /** Queues failed requests again, behind all that waits at the position `present`. */
  postpone(requests: Request[], present: string): Promise<void> {
    return this.add(requests.map((request) => ({ ...request, position: inNextRound(request.position, present) })));
  }

  /** Remembers a request until it gets a lasting answer, so that a job that has ended can be resumed. */
  noteFailure(request: Request): Promise<void> {
    return this.#failed.put([[request.key, request]]);
  }

  forgetFailure({ key }: Request): Promise<void> {
    return this.#failed.delete([key]);
  }

  async failures(): Promise<Request[]> {
    const requests: Request[] = [];
    for await (const request of this.#failed.all()) requests.push(request);
    return requests;
  }

  async clear(): Promise<void> {
    while (!(await this.clearSome()));
  }

  /** Deletes as much as one step can, and tells whether that was all. */
  async clearSome(): Promise<boolean> {
    for (const items of [this.#queue, this.#marks, this.#failed]) {
      if (!(await items.clearSome(CLEARED_AT_ONCE))) return false;
    }
    return true;
  }
}
