import type { Locator, Page } from "playwright-core";
import { TpgridError } from "../../engine/errors.ts";
import { FetchError } from "../errors.ts";
import type { Activity } from "./activity.ts";
import { AGENT, type Agent } from "./in-page/agent.ts";
import { RENDER_LIMITS } from "./port.ts";

const REPLACED = /context was destroyed|Cannot find context|navigat/i;
/** However busy a page is, it is looked at this often. */
const LONGEST_SETTLING_MS = 15_000;
const OFFERS_MORE =
  /^\W*(?:(?:load|show|view|see|display)(?: \d+)? more|more results|(?:mehr|weitere)(?: \p{L}+)? (?:laden|anzeigen)|(?:voir|afficher|charger) plus|(?:ver|cargar|mostrar) m[áa]s|meer (?:laden|tonen))(?!\p{L})/iu;

/** A page in the browser. Nothing that is asked of it can take for ever. */
export class Tab {
  readonly #page: Page;
  readonly #url: string;
  readonly #activity: Activity;
  readonly #deadline: number;

  /** @param deadline By `performance.now()`. */
  constructor(page: Page, url: string, activity: Activity, deadline: number) {
    this.#page = page;
    this.#url = url;
    this.#activity = activity;
    this.#deadline = deadline;
  }

  get remainingMs(): number {
    return this.#deadline - performance.now();
  }

  async open(): Promise<void> {
    await this.#answer(this.#page.goto(this.#url, { waitUntil: "commit" }));
  }

  /** Asks again where a script has gone to another page meanwhile. */
  async ask<Name extends keyof Agent>(
    name: Name,
    ...given: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    for (;;) {
      try {
        return await this.#answer(
          this.#page.evaluate<Awaited<ReturnType<Agent[Name]>>>(`${AGENT}.${name}(...${JSON.stringify(given)})`),
        );
      } catch (error) {
        if (!REPLACED.test(String(error)) || this.remainingMs <= 0) throw error;
      }
    }
  }

  /** Before a scroll or a click: only what follows is waited for. */
  async act(): Promise<void> {
    this.#activity.act();
    await this.ask("act");
  }

  /** Waits until no request is out and the page has been quiet for `quietMs`. */
  async settle(quietMs: number): Promise<void> {
    const until = Math.min(this.#deadline, performance.now() + LONGEST_SETTLING_MS);
    for (let begun = -1; begun !== this.#activity.begun && performance.now() < until; ) {
      await this.#activity.idle(until);
      begun = this.#activity.begun;
      await this.ask("calm", quietMs);
    }
  }

  /** Playwright's selectors see into open shadow roots. */
  has(selector: string): Promise<boolean> {
    return this.#select(selector, this.#page.locator(`css=${selector}`).count().then(Boolean));
  }

  /** By script, so that a banner in front does not matter. False where there is nothing to click. */
  click(target: string | true): Promise<boolean> {
    const clicked = this.#buttons(target).evaluateAll((elements, isGuess) => {
      // A list has such a button above and below. One that comes more often belongs to each record.
      if (isGuess && elements.length > 2) return false;
      const last = elements.findLast((element) => !element.closest(":disabled, .disabled, [aria-disabled=true]"));
      last?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
      return last !== undefined;
    }, target === true);
    return this.#select(String(target), clicked);
  }

  /** Marks a button that has no more to give, which would else make the list look unfinished. */
  async retire(target: string | true): Promise<void> {
    const marking = this.#buttons(target).evaluateAll((all) =>
      all.map((it) => it.setAttribute("aria-disabled", "true")),
    );
    await this.#answer(marking);
  }

  #buttons(target: string | true): Locator {
    if (target !== true) return this.#page.locator(`css=${target}`).filter({ visible: true });
    return this.#page.locator("button, a, [role=button]").filter({ hasText: OFFERS_MORE, visible: true });
  }

  async #select(selector: string, selecting: Promise<boolean>): Promise<boolean> {
    try {
      return await this.#answer(selecting);
    } catch (error) {
      if (REPLACED.test(String(error))) return false;
      if (!/selector/i.test(String(error)) || error instanceof FetchError) throw error;
      throw new TpgridError("bad-selector", `${JSON.stringify(selector)} is not a valid CSS selector.`);
    }
  }

  async #answer<T>(asking: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_, reject) => {
      const message = `The scripts of ${this.#url} hang: the page did not answer for ${RENDER_LIMITS.hangMs / 1000} s.`;
      timer = setTimeout(() => reject(new FetchError("render-failed", message)), RENDER_LIMITS.hangMs);
    });
    return Promise.race([asking, silence]).finally(() => clearTimeout(timer));
  }
}
