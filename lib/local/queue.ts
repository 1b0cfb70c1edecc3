import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Delivery, MAX_ATTEMPTS } from "../service/messages.ts";
import type { Log } from "../service/ports.ts";
import { isDiskFull, writeWhole } from "./files.ts";

/** A waiting job. All of this is in its file's name, as a rename is atomic and works on a full disk. */
interface Ticket {
  dueAt: number;
  id: string;
  attempts: number;
}

export type Consumer<Job> = (job: Job, delivery: Delivery) => Promise<void>;

const CONCURRENCY = 4;
/** Stands in for a Lambda's timeout: long jobs hand over to a continuation, so that others get their turn. */
const TIME_SLICE_MS = 300_000;
const DISK_FULL_PAUSE_MS = 10_000;

const retryDelayMs = (attempts: number): number => Math.min(500 * 3 ** (attempts - 1), 300_000);
const fileName = ({ dueAt, id, attempts }: Ticket): string => `${dueAt}_${id}_${attempts}.json`;

function readTicket(name: string): Ticket[] {
  const [, dueAt, id, attempts] = /^(\d+)_([\w-]+)_(\d+)\.json$/.exec(name) ?? [];
  return id ? [{ dueAt: Number(dueAt), id, attempts: Number(attempts) }] : [];
}

/** A queue that survives a crash: a file a job, removed when the job is done. Dead letters go to `dead/`. */
export class FolderQueue<Job> {
  readonly #folder: string;
  readonly #scratch: string;
  readonly #log: Log;
  /** By due time. */
  #waiting: Ticket[] = [];
  readonly #running = new Set<Promise<void>>();
  #consumer: Consumer<Job> | undefined;
  #timer: NodeJS.Timeout | undefined;

  private constructor(folder: string, scratch: string, log: Log) {
    this.#folder = folder;
    this.#scratch = scratch;
    this.#log = log;
  }

  static async open<Job>(folder: string, scratch: string, log: Log): Promise<FolderQueue<Job>> {
    await mkdir(join(folder, "dead"), { recursive: true });
    const queue = new FolderQueue<Job>(folder, scratch, log);
    queue.#waiting = (await readdir(folder)).flatMap(readTicket).sort((a, b) => a.dueAt - b.dueAt);
    return queue;
  }

  /** Whether no job is running or due within `horizonMs`. */
  isIdle(horizonMs: number): boolean {
    return this.#running.size === 0 && (this.#waiting[0]?.dueAt ?? Infinity) > Date.now() + horizonMs;
  }

  async send(job: Job, delaySeconds = 0): Promise<void> {
    const ticket = { dueAt: Math.round(Date.now() + delaySeconds * 1000), id: randomUUID(), attempts: 0 };
    await writeWhole(this.#path(ticket), JSON.stringify(job), this.#scratch);
    this.#wait(ticket);
  }

  start(consumer: Consumer<Job>): void {
    this.#consumer = consumer;
    this.#dispatch();
  }

  /** Resolves when the running jobs have ended; they are told that no time remains. */
  async stop(): Promise<void> {
    this.#consumer = undefined;
    clearTimeout(this.#timer);
    await Promise.all(this.#running);
  }

  #path(ticket: Ticket): string {
    return join(this.#folder, fileName(ticket));
  }

  #wait(ticket: Ticket): void {
    this.#waiting.splice(this.#waiting.findLastIndex(({ dueAt }) => dueAt <= ticket.dueAt) + 1, 0, ticket);
    this.#dispatch();
  }

  #dispatch(): void {
    clearTimeout(this.#timer);
    while (this.#consumer && this.#waiting[0] && this.#running.size < CONCURRENCY) {
      const [ticket] = this.#waiting;
      if (ticket.dueAt > Date.now()) {
        this.#timer = setTimeout(() => this.#dispatch(), ticket.dueAt - Date.now());
        return;
      }
      this.#waiting.shift();
      const work = this.#deliver(ticket, this.#consumer)
        .catch((error: unknown) => this.#log.error("A job waits for the next start", { job: ticket.id, error }))
        .finally(() => {
          this.#running.delete(work);
          this.#dispatch();
        });
      this.#running.add(work);
    }
  }

  async #deliver(due: Ticket, consumer: Consumer<Job>): Promise<void> {
    if (due.attempts >= MAX_ATTEMPTS) return this.#bury(due);
    // Counted before the work, so that a job which kills the process does not do so for ever.
    const ticket = await this.#rewrite(due, { attempts: due.attempts + 1 });
    const deadline = Date.now() + TIME_SLICE_MS;
    const remainingMs = (): number => (this.#consumer ? deadline - Date.now() : 0);
    try {
      const job = JSON.parse(await readFile(this.#path(ticket), "utf8")) as Job;
      await consumer(job, { attempt: ticket.attempts, remainingMs });
      await rm(this.#path(ticket));
    } catch (error) {
      await this.#retry(ticket, error);
    }
  }

  async #retry(ticket: Ticket, error: unknown): Promise<void> {
    if (isDiskFull(error)) {
      this.#log.error("The disk is full. Work goes on when there is space", { folder: this.#folder });
      const later = { dueAt: Date.now() + DISK_FULL_PAUSE_MS, attempts: ticket.attempts - 1 };
      return this.#wait(await this.#rewrite(ticket, later));
    }
    this.#log.warn("A job failed", { job: ticket.id, attempt: ticket.attempts, error });
    if (ticket.attempts >= MAX_ATTEMPTS) return this.#bury(ticket);
    this.#wait(await this.#rewrite(ticket, { dueAt: Date.now() + retryDelayMs(ticket.attempts) }));
  }

  async #rewrite(ticket: Ticket, changes: Partial<Ticket>): Promise<Ticket> {
    const changed = { ...ticket, ...changes };
    await rename(this.#path(ticket), this.#path(changed));
    return changed;
  }

  /** The count starts again, so moving the file back is all that a replay takes. */
  async #bury(ticket: Ticket): Promise<void> {
    const file = join(this.#folder, "dead", fileName({ ...ticket, attempts: 0 }));
    await rename(this.#path(ticket), file);
    this.#log.error("A job failed every attempt and is kept as a dead letter", { file });
  }
}
