import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir, readdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { type Delivery, MAX_ATTEMPTS } from "../service/messages.ts";
import type { Log } from "../service/ports.ts";
import { isDiskFull, removeFile, writeWhole } from "./files.ts";

/** A waiting job. All of this is in its file's name, as a rename is atomic and works on a full disk. */
interface Ticket {
  dueAt: number;
  id: string;
  attempts: number;
}

/** `readyAt` is by the monotonic clock, so that setting the computer's clock strands no job. */
interface Waiting {
  ticket: Ticket;
  readyAt: number;
}

export type Consumer<Job> = (job: Job, delivery: Delivery) => Promise<void>;

const CONCURRENCY = 4;
/** With those that wait for a web server, which hold memory and sockets all the same. */
const MOST_RUNNING = 128;
const LONGEST_DELAY_MS = 900_000;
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
  readonly #waiting: Waiting[] = [];
  readonly #running = new Set<Promise<void>>();
  /** How many of the running jobs are inside `Delivery.idle`. */
  #idling = 0;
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
    const tickets = (await readdir(folder)).flatMap(readTicket);
    // Those that a kill cut short go last, or the same few would pay for every kill until they were dead letters.
    for (const ticket of tickets.sort((a, b) => a.attempts - b.attempts || a.dueAt - b.dueAt)) {
      const delayMs = Math.max(0, ticket.dueAt - Date.now());
      // No job is sent with so long a delay: the clock was ahead.
      queue.#wait(ticket, delayMs > LONGEST_DELAY_MS ? 0 : delayMs);
    }
    return queue;
  }

  /** Whether no job is running or due within `horizonMs`. */
  isIdle(horizonMs: number): boolean {
    return this.#running.size === 0 && (this.#waiting[0]?.readyAt ?? Infinity) > performance.now() + horizonMs;
  }

  async send(job: Job, delaySeconds = 0): Promise<void> {
    const ticket = { dueAt: Math.round(Date.now() + delaySeconds * 1000), id: randomUUID(), attempts: 0 };
    await writeWhole(this.#path(ticket), JSON.stringify(job), this.#scratch);
    this.#wait(ticket, delaySeconds * 1000);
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

  #wait(ticket: Ticket, delayMs: number): void {
    const readyAt = performance.now() + delayMs;
    this.#waiting.splice(this.#waiting.findLastIndex((other) => other.readyAt <= readyAt) + 1, 0, { ticket, readyAt });
    this.#dispatch();
  }

  #dispatch(): void {
    clearTimeout(this.#timer);
    const slots = Math.min(CONCURRENCY + this.#idling, MOST_RUNNING);
    while (this.#consumer && this.#waiting[0] && this.#running.size < slots) {
      const [{ ticket, readyAt }] = this.#waiting;
      if (readyAt > performance.now()) {
        this.#timer = setTimeout(() => this.#dispatch(), readyAt - performance.now());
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
    const deadline = performance.now() + TIME_SLICE_MS;
    const remainingMs = (): number => (this.#consumer ? deadline - performance.now() : 0);
    try {
      const job = JSON.parse(readFileSync(this.#path(ticket), "utf8")) as Job;
      await consumer(job, { attempt: ticket.attempts, remainingMs, idle: this.#idler() });
      await removeFile(this.#path(ticket));
    } catch (error) {
      await this.#retry(ticket, error);
    }
  }

  /** A job lends its slot for as long as it waits for anything, and goes on at once afterwards. */
  #idler(): NonNullable<Delivery["idle"]> {
    let waits = 0;
    return async (wait) => {
      if (waits++ === 0) this.#idling++;
      this.#dispatch();
      try {
        return await wait;
      } finally {
        if (--waits === 0) this.#idling--;
      }
    };
  }

  async #retry(ticket: Ticket, error: unknown): Promise<void> {
    if (isDiskFull(error)) {
      this.#log.error("The disk is full. Work goes on when there is space", { folder: this.#folder });
      const later = { dueAt: Date.now() + DISK_FULL_PAUSE_MS, attempts: ticket.attempts - 1 };
      return this.#wait(await this.#rewrite(ticket, later), DISK_FULL_PAUSE_MS);
    }
    this.#log.warn("A job failed", { job: ticket.id, attempt: ticket.attempts, error });
    if (ticket.attempts >= MAX_ATTEMPTS) return this.#bury(ticket);
    const delayMs = retryDelayMs(ticket.attempts);
    this.#wait(await this.#rewrite(ticket, { dueAt: Date.now() + delayMs }), delayMs);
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
