import { setTimeout as sleep } from "node:timers/promises";
import type { Activity } from "./activity.ts";
import { RENDER_LIMITS, type RenderJob } from "./port.ts";
import { recordsOf } from "./source.ts";
import type { Tab } from "./tab.ts";
import type { Traffic } from "./traffic.ts";

/** How long a page must be quiet: after loading, after a step, and before the list counts as ended. */
const QUIET_MS = { loaded: 100, step: 30, end: 400 };
/** How long a page that is at rest and shows no list is given to show one. */
const LIST_MS = 5000;
const POLL_MS = 200;
/** Some buttons stay when the list has ended. */
const IDLE_CLICKS = 2;

/** Waits for the selector, or else for anything that the engine takes for a list. False if it does not come. */
export async function awaitContent(
  tab: Tab,
  activity: Activity,
  job: RenderJob,
  isLost: () => boolean,
): Promise<boolean> {
  const { waitFor } = job.settings;
  await tab.settle(job.isList ? QUIET_MS.loaded : QUIET_MS.end);
  if (!job.isList && !waitFor) return true;
  const isThere = async (): Promise<boolean> =>
    waitFor ? tab.has(waitFor) : recordsOf(await tab.ask("html"), job.document.url).length > 0;
  if (await isThere()) return true;
  const until = performance.now() + (waitFor ? RENDER_LIMITS.waitForMs : LIST_MS);
  while ((performance.now() < until || activity.hasOverdue) && tab.remainingMs > 0 && !isLost()) {
    await sleep(POLL_MS);
    if (await isThere()) return tab.settle(QUIET_MS.loaded).then(() => true);
  }
  return false;
}

/** Scrolls, and at the end clicks, until no more records come. Gives the reason if it has to stop before. */
export async function loadMore(tab: Tab, traffic: Traffic, job: RenderJob): Promise<string | undefined> {
  const { scroll = true, click = false } = job.settings;
  await tab.ask("look");
  if (!scroll && !click) return undefined;
  let clicksWork = false;
  for (let [loads, idleClicks] = [0, 0]; ; ) {
    const dueMs = Math.max(traffic.lastAskedAt + job.delayMs - performance.now(), 0);
    // A list that has not grown yet may be whole, and a very long delay must leave time to see that.
    const pauseMs = loads > 0 ? dueMs : Math.min(dueMs, tab.remainingMs / 2);
    if (tab.remainingMs <= pauseMs) return `The browser's ${job.budgetMs / 1000} s were up before the list's end`;
    if (loads === scroll) return `The browser stopped when the list had grown ${loads} times, as scroll asks`;
    await sleep(pauseMs);
    await tab.act();
    const scrolled = scroll !== false && (await tab.ask("scroll"));
    const clicked = !scrolled && click !== false && idleClicks < IDLE_CLICKS && (await tab.click(click));
    const isAtEnd = !scrolled && !clicked;
    if (isAtEnd && scroll) await tab.ask("nudge");
    await tab.settle(scrolled ? QUIET_MS.step : clicked ? QUIET_MS.loaded : QUIET_MS.end);
    if (await tab.ask("look")) [loads, idleClicks, clicksWork] = [loads + 1, 0, clicksWork || clicked];
    else if (clicked) idleClicks++;
    else if (isAtEnd && tab.remainingMs > 0) break;
  }
  if (click && clicksWork) await tab.retire(click);
  return undefined;
}
