import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate as letMessagesIn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { LESS_INLINING, setV8Flag } from "../v8-flags.ts";
import type { Source } from "./source.ts";
import { attempt, type Outcome, type Perform, type Task } from "./tasks.ts";

/** The build puts it beside every chunk. Run from its sources, the command has none and uses one thread. */
const WORKER_SCRIPT = new URL("./worker.js", import.meta.url);

/** A thread needs about this many pages to repay its start. */
const PAGES_PER_THREAD = 50;
const MOST_THREADS = 8;
/** Enough to keep a helper busy while the main thread is in a long page of its own. */
const QUEUED_PER_HELPER = 6;
/** How far each thread may run ahead of the output. This is what keeps memory steady. */
const AHEAD_PER_THREAD = 32;

/** A page's place in the output. */
interface Slot<Result> {
  source: Source;
  outcome?: Outcome<Result>;
}

/** A worker thread, which answers in the order in which it is asked. */
class Helper<Result> {
  private readonly queue: Slot<Result>[] = [];
  private readonly worker: Worker;
  private alive = true;

  constructor(task: Task, onNews: () => void, onOrphans: (slots: Slot<Result>[]) => void) {
    this.worker = new Worker(WORKER_SCRIPT, { workerData: task })
      .on("message", (outcome: string) => {
        const slot = this.queue.shift();
        if (slot) slot.outcome = JSON.parse(outcome);
        onNews();
      })
      .on("error", (error) => {
        process.emitWarning(`A thread failed, and the others take over its pages: ${error.message}`);
        this.alive = false;
        onOrphans(this.queue.splice(0));
        onNews();
      });
  }

  get hasRoom(): boolean {
    return this.alive && this.queue.length < QUEUED_PER_HELPER;
  }

  take(slot: Slot<Result>): void {
    this.queue.push(slot);
    this.worker.postMessage(slot.source);
  }

  stop(): Promise<number> {
    return this.worker.terminate();
  }
}

function threadCount(pages: number, jobs: number | undefined): number {
  const wanted = jobs ?? Math.min(availableParallelism(), MOST_THREADS, Math.floor(pages / PAGES_PER_THREAD));
  return wanted > 1 && existsSync(WORKER_SCRIPT) ? Math.max(1, Math.min(wanted, pages)) : 1;
}

/** Performs a task on each page, on `jobs` threads including this one, and gives the outcomes in the pages' order. */
export async function* eachPage<T extends Task, Result>(
  sources: Source[],
  task: T,
  perform: Perform<T, Result>,
  jobs: number | undefined,
): AsyncGenerator<Outcome<Result>> {
  const threads = threadCount(sources.length, jobs);
  if (threads > 1) setV8Flag(LESS_INLINING);
  const performHere = (slot: Slot<Result>): void => {
    slot.outcome = attempt(slot.source, (page, name) => perform(task, page, name));
  };
  let wake = (): void => {};
  const helpers = Array.from(
    { length: threads - 1 },
    () =>
      new Helper<Result>(
        task,
        () => wake(),
        (orphans) => orphans.forEach(performHere),
      ),
  );
  const started: Slot<Result>[] = [];
  let next = 0;
  const startNext = (): Slot<Result> | undefined => {
    const source = started.length < threads * AHEAD_PER_THREAD ? sources[next] : undefined;
    if (!source) return undefined;
    next++;
    started.push({ source });
    return started.at(-1);
  };

  try {
    while (next < sources.length || started.length > 0) {
      const helper = helpers.find(({ hasRoom }) => hasRoom);
      const finished = started[0]?.outcome;
      const slot = finished ? undefined : startNext();
      if (finished) {
        started.shift();
        yield finished;
      } else if (!slot)
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      else if (helper) helper.take(slot);
      else {
        performHere(slot);
        await letMessagesIn();
      }
    }
  } finally {
    await Promise.all(helpers.map((helper) => helper.stop()));
  }
}
