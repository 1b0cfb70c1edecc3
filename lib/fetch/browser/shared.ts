import type { Browser } from "playwright-core";
import type { Rendered, Renderer, RenderJob } from "./port.ts";

const PAGES_AT_ONCE = 2;
const IDLE_MS = 30_000;

/** One browser for a command or a server. It starts with the first page, and ends when none has come for a while. */
export class SharedBrowser implements Renderer {
  readonly #where: string | undefined;
  readonly #waiting: (() => void)[] = [];
  #busy = 0;
  #browser: Promise<Browser> | undefined;
  #idle: NodeJS.Timeout | undefined;

  /** @param where See `openBrowser`. */
  constructor(where?: string) {
    this.#where = where;
  }

  async render(job: RenderJob): Promise<Rendered> {
    clearTimeout(this.#idle);
    if (this.#busy++ >= PAGES_AT_ONCE) await new Promise<void>((go) => this.#waiting.push(go));
    try {
      const [browser, { renderPage }] = await Promise.all([this.#open(), import("./render.ts")]);
      return await renderPage(browser, job);
    } finally {
      this.#waiting.shift()?.();
      if (--this.#busy === 0) this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    const opening = this.#browser;
    this.#browser = undefined;
    clearTimeout(this.#idle);
    await opening?.then((browser) => browser.close()).catch(() => undefined);
  }

  #open(): Promise<Browser> {
    if (this.#browser) return this.#browser;
    const opening = import("./launch.ts").then(({ openBrowser }) => openBrowser(this.#where));
    const forget = (): void => {
      if (this.#browser === opening) this.#browser = undefined;
    };
    opening.then((browser) => browser.once("disconnected", forget), forget);
    this.#browser = opening;
    return opening;
  }
}
