import { randomUUID } from "node:crypto";
import { TpgridError } from "../../engine/errors.ts";
import { type Crawl, type CrawlRef, changeCrawl, isOpen } from "../../store/archive-crawls.ts";
import { getSite, type Site } from "../../store/sites.ts";
import type { AdvanceJob } from "../messages.ts";
import { type Delivery, MAX_ATTEMPTS, type Worker } from "../messages.ts";
import type { Services } from "../ports.ts";
import { Crawler } from "./crawler.ts";
import { startScheduledCrawl, stopCrawl, wake } from "./crawls.ts";
import { buildExport } from "./exports.ts";
import { crawlFetcher } from "./fetcher.ts";

/** Short, so that a killed worker holds a crawl up only briefly. A living one renews it. */
const LEASE_MS = 15_000;
/** What the slowest step can take: three tries of a fetch that times out. */
const STEP_RESERVE_MS = 100_000;
/** A longer wait for a host is spent in the queue, where it costs nothing. */
const MAX_WAIT_MS = 10_000;
const STEP_RETRIES = 2;

export const crawlWorker: Worker<"crawl"> = async (services, job, delivery) => {
  if (job.kind === "scheduled") return startScheduledCrawl(services, job);
  if (job.kind === "export") return buildExport(services, job);
  const ref = { site: job.site, id: job.crawl };
  try {
    await takeTurn(services, job, delivery);
  } catch (error) {
    const isUsersFault = error instanceof TpgridError;
    if (!isUsersFault && delivery.attempt < MAX_ATTEMPTS) throw error;
    const cause = isUsersFault
      ? error.message
      : "An internal error recurred; the log has it. The crawl can be resumed.";
    await stopCrawl(services, ref, "failed", cause);
    if (!isUsersFault) throw error;
  }
};

async function takeTurn(services: Services, job: AdvanceJob, delivery: Delivery): Promise<void> {
  const ref = { site: job.site, id: job.crawl };
  const owner = randomUUID();
  const now = services.now().getTime();
  const isCurrent = (crawl: Crawl): boolean => isOpen(crawl) && crawl.turn <= job.turn;
  const crawl = await changeCrawl(services.table, ref, (current) => {
    if (!isCurrent(current) || (current.lease && current.lease.until > now)) return undefined;
    return { ...current, turn: job.turn, takenAt: now, lease: { owner, until: now + LEASE_MS } };
  });
  if (!crawl || !isCurrent(crawl)) return;
  if (crawl.lease?.owner !== owner) {
    // The holder may be dead, and this the only job left.
    const delaySeconds = Math.ceil(Math.min((crawl.lease?.until ?? now) - now, LEASE_MS) / 1000);
    return services.queues.send("crawl", [job], { delaySeconds });
  }
  const pauseMs = await withLease(services, ref, owner, () => advance(services, crawl, delivery));
  if (pauseMs !== undefined) await wake(services, crawl, Math.ceil(pauseMs / 1000));
}

async function withLease<T>(services: Services, ref: CrawlRef, owner: string, work: () => Promise<T>): Promise<T> {
  // A write that fails only lets the lease run out.
  const setLease = (lease: Crawl["lease"]): Promise<unknown> =>
    changeCrawl(services.table, ref, (crawl) => (crawl.lease?.owner === owner ? { ...crawl, lease } : undefined)).catch(
      (error: unknown) => services.log.warn("A crawl's lease could not be written", { crawl: ref.id, error }),
    );
  const heartbeat = setInterval(() => setLease({ owner, until: services.now().getTime() + LEASE_MS }), LEASE_MS / 3);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await setLease(undefined);
  }
}

/** Resolves to the pause before the next turn, or to undefined when this worker owes none. */
async function advance(services: Services, start: Crawl, delivery: Delivery): Promise<number | undefined> {
  const site = await livingSite(services, start);
  if (!site) return undefined;
  const fetcher = await crawlFetcher(services, site, start, { maxWaitMs: MAX_WAIT_MS });
  const crawler = new Crawler(services, site, start, fetcher);
  const isLastTry = delivery.attempt >= MAX_ATTEMPTS;
  let current = start;
  try {
    do {
      const { crawl, pause } = await withRetries(() => crawler.step(current, current === start && isLastTry));
      if (!crawl || !isOpen(crawl) || crawl.lease?.owner !== start.lease?.owner) return undefined;
      if (!(await livingSite(services, crawl))) return undefined;
      if (pause) return pause.ms;
      current = crawl;
    } while (delivery.remainingMs() > STEP_RESERVE_MS);
  } catch (error) {
    // A turn that got somewhere starts afresh, so that only a step that always fails uses up a job's attempts.
    if (current === start) throw error;
    services.log.warn("A crawl's step failed, and will be done again", { site: site.name, crawl: start.id, error });
  } finally {
    await fetcher.close();
  }
  return 0;
}

/** A step makes some twenty calls, so a passing fault is met here, before it costs the job an attempt. */
async function withRetries<T>(work: () => Promise<T>, retries = STEP_RETRIES): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (retries === 0 || error instanceof TpgridError) throw error;
    return withRetries(work, retries - 1);
  }
}

/** Removing a site cancels its crawls. */
async function livingSite(services: Services, crawl: Crawl): Promise<Site | undefined> {
  const site = await getSite(services.table, crawl.site);
  if (site && !site.removed) return site;
  await stopCrawl(services, crawl, "cancelled");
  return undefined;
}
