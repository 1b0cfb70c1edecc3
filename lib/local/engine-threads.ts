import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Page } from "../engine/dom/index.ts";
import {
  type Engine,
  mapPages,
  type OpenPage,
  type PageFacts,
  type TaskArguments,
  type TaskName,
  type TaskResult,
} from "../service/engine.ts";
import { type Answer, type Call, isLarge, readAnswer, type SentPage } from "./engine-messages.ts";

/** Two at least, so that one is there for small pages whatever the others are doing. */
const THREADS = Math.min(Math.max(availableParallelism(), 2), 4);

interface Thread {
  /** Started when first needed, and again after it has failed. */
  worker?: Worker;
  doing?: Request;
}

interface Request {
  call: Call;
  pages: Page[];
  large: boolean;
  settle(answer: Promise<Answer>): void;
}

/** The engine on worker threads, so that the main thread goes on answering while a page is parsed. */
export class EngineThreads implements Engine {
  readonly #script: URL;
  readonly #threads: Thread[] = Array.from({ length: THREADS }, () => ({}));
  readonly #waiting = new Set<Request>();
  readonly #ids = new WeakMap<Page, number>();
  /** The thread that last worked on a page, and so may still have its tree. */
  readonly #homes = new WeakMap<Page, Thread>();
  #lastId = 0;

  /** @param script The build of engine-thread.ts. */
  constructor(script: URL) {
    this.#script = script;
  }

  async open(page: Page): Promise<OpenPage> {
    return { ...((await this.#ask({ given: [this.#sent(page)] }, [page])) as PageFacts), opened: page };
  }

  async run<Name extends TaskName>(task: Name, ...given: TaskArguments<Name>): Promise<TaskResult<Name>> {
    const pages: Page[] = [];
    const sent = mapPages(given, ({ opened, fetchedAt }) => {
      pages.push(opened);
      return { ...this.#sent(opened), fetchedAt };
    });
    return (await this.#ask({ task, given: sent }, pages)) as TaskResult<Name>;
  }

  async stop(): Promise<void> {
    for (const { settle } of this.#waiting) settle(Promise.reject(new Error("The engine has stopped.")));
    this.#waiting.clear();
    await Promise.all(this.#threads.map(({ worker }) => worker?.terminate()));
  }

  #sent(page: Page): SentPage {
    const id = this.#ids.get(page) ?? ++this.#lastId;
    this.#ids.set(page, id);
    return { id, opened: page };
  }

  async #ask(call: Call, pages: Page[]): Promise<unknown> {
    const answer = await new Promise<Answer>((settle) => {
      this.#waiting.add({ call, pages, large: isLarge(pages), settle });
      this.#dispatch();
    });
    return readAnswer(answer);
  }

  #dispatch(): void {
    for (const request of this.#waiting) {
      const thread = this.#threadFor(request);
      if (!thread) continue;
      this.#waiting.delete(request);
      for (const page of request.pages) this.#homes.set(page, thread);
      thread.doing = request;
      request.settle(
        this.#exchange(thread, request.call).finally(() => {
          thread.doing = undefined;
          this.#dispatch();
        }),
      );
    }
  }

  /** A small page is sooner parsed again than waited for. A large one stays where its tree is, never on the first thread. */
  #threadFor({ pages: [page], large }: Request): Thread | undefined {
    const home = page && this.#homes.get(page);
    const allowed = large ? this.#threads.slice(1) : this.#threads;
    if (home && allowed.includes(home) && (large || !home.doing)) return home.doing ? undefined : home;
    return allowed.find(({ doing }) => !doing);
  }

  /** A thread that runs out of memory fails its own call, and no other. */
  async #exchange(thread: Thread, call: Call): Promise<Answer> {
    thread.worker ??= this.#start(thread);
    const { worker } = thread;
    worker.postMessage(call);
    const [answer] = await once(worker, "message");
    return answer as Answer;
  }

  #start(thread: Thread): Worker {
    const worker = new Worker(this.#script);
    const forget = (): void => {
      if (thread.worker === worker) thread.worker = undefined;
    };
    return worker.on("error", forget).on("exit", () => worker.emit("error", new Error("The engine has stopped.")));
  }
}
