import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContext } from "playwright-core";
import { TpgridError } from "../../engine/errors.ts";
import { LIMITS } from "../../engine/limits.ts";
import { tooLarge } from "../body.ts";
import { FetchError, isPassingStatus } from "../errors.ts";
import { USER_AGENT } from "../http-fetcher.ts";
import type { Rendering } from "../types.ts";
import { Activity } from "./activity.ts";
import { awaitContent, loadMore } from "./explore.ts";
import { Gateway } from "./gateway.ts";
import { AGENT_SCRIPT } from "./in-page/agent.ts";
import { Interceptor } from "./intercept.ts";
import { firstLine } from "./launch.ts";
import type { Rendered, RenderJob } from "./port.ts";
import { relaySockets } from "./sockets.ts";
import { findSource, recordsOf } from "./source.ts";
import { Tab } from "./tab.ts";
import { Traffic, withoutQuery } from "./traffic.ts";

/** Whatever we do not answer goes to a proxy that cannot exist. This holds for a remote browser too. */
const NO_WAY_OUT = { server: "http://no-network.invalid", bypass: "<-loopback>" };
/** A browser of one process cannot close a page that hangs. */
const CLOSE_MS = 3000;
const VIEWPORT = { width: 1280, height: 800 };

/** Renders one page in a context of its own, which shares nothing with any other. @throws FetchError */
export async function renderPage(browser: Browser, job: RenderJob): Promise<Rendered> {
  const gateway = new Gateway(job);
  let context: BrowserContext | undefined;
  try {
    context = await browser.newContext({
      proxy: NO_WAY_OUT,
      userAgent: USER_AGENT,
      viewport: VIEWPORT,
      // The same page must read the same on any computer.
      locale: "en-US",
      timezoneId: "UTC",
      reducedMotion: "reduce",
      serviceWorkers: "block",
      acceptDownloads: false,
    });
    return await visit(context, gateway, job);
  } catch (cause) {
    if (cause instanceof TpgridError) throw cause;
    const message = `The browser failed on ${job.document.url}: ${firstLine(cause)}`;
    throw new FetchError("render-failed", message, { cause, passing: !browser.isConnected() });
  } finally {
    await Promise.allSettled([Promise.race([context?.close(), sleep(CLOSE_MS, 0, { ref: false })]), gateway.close()]);
  }
}

async function visit(context: BrowserContext, gateway: Gateway, job: RenderJob): Promise<Rendered> {
  const { url: start } = job.document;
  // One that the browser finds malformed must not cost the others.
  await Promise.allSettled(job.cookies.map((cookie) => context.addCookies([cookie])));
  await context.addInitScript(AGENT_SCRIPT);
  const page = await context.newPage();
  context.on("page", (popup) => void popup.close().catch(() => undefined));
  const traffic = new Traffic(start);
  const [activity, interceptor] = [new Activity(page, traffic), new Interceptor(job, gateway, traffic)];
  await Promise.all([interceptor.attach(page), relaySockets(page, gateway, activity, traffic)]);

  const tab = new Tab(page, start, activity, performance.now() + job.budgetMs);
  await tab.open();
  const hasContent = await awaitContent(tab, activity, job, () => interceptor.failure !== undefined);
  const { status, failure } = interceptor;
  if (failure) throw failure;
  if (isPassingStatus(status)) throw passingFault(`${withoutQuery(page.url())} answered with HTTP ${status}.`);
  if (!hasContent) await explainAbsence(tab, traffic, job);
  // An endless list rewrites its address as it is scrolled.
  const url = page.url();
  traffic.isExploring = true;
  const stop = job.isList ? await loadMore(tab, traffic, job) : undefined;
  const html = await tab.ask("finish");
  if (Buffer.byteLength(html) > LIMITS.pageBytes) throw tooLarge(new URL(url), LIMITS.pageBytes);
  const cookies = await context.cookies();
  const isWhole = job.isList && hasContent && !traffic.failure;
  const access = traffic.unauthorized ? (isWhole ? "limited" : "denied") : undefined;
  const rendering: Rendering = { ...report({ url, html, cookies }, job, traffic, stop), access };
  return { url, status, html, cookies, robots: Object.fromEntries(gateway.robots), rendering };
}

const passingFault = (message: string): FetchError => new FetchError("http-status", message, { passing: true });

/** Throws, unless the page is to speak for itself: it may be an empty list, or a login wall. */
async function explainAbsence(tab: Tab, traffic: Traffic, { document, settings }: RenderJob): Promise<void> {
  if (traffic.unauthorized || (await tab.has("input[type=password]"))) return;
  if (traffic.failure) throw passingFault(`${document.url} could not load its data: ${traffic.failure}`);
  if (!settings.waitFor) return;
  const absence = `Nothing on ${document.url} matched ${JSON.stringify(settings.waitFor)} in time.`;
  throw new FetchError("render-failed", [absence, ...traffic.notices].join(" "));
}

function report(
  { url, html, cookies }: Pick<Rendered, "url" | "html" | "cookies">,
  job: RenderJob,
  { failure, notices, data }: Traffic,
  stop: string | undefined,
): Rendering {
  const headers = Object.values(job.headers?.values ?? {}).flatMap((value) => value.split(/[\s;=]/));
  const secrets = [...headers, ...cookies.map(({ value }) => value)];
  const found = job.isList && data.length > 0 ? findSource(recordsOf(html, url), data, secrets) : undefined;
  return {
    cut: failure ? `The page could not load all its data: ${failure.replace(/\.$/, "")}` : stop,
    notices: [...notices, ...(found ? [found.notice] : [])],
    source: found?.source,
  };
}
