import { randomUUID } from "node:crypto";
import { startCandidate } from "../../crawl/frontier.ts";
import { CRAWL_DEFAULTS, type CrawlPlan, type CrawlSettings } from "../../crawl/settings.ts";
import type { DublinCore } from "../../engine/xtm/index.ts";
import {
  allCrawls,
  type Crawl,
  type CrawlRef,
  changeCrawl,
  crawlId,
  createCrawl,
  getCrawl,
  isOpen,
  listCrawls,
} from "../../store/archive-crawls.ts";
import { putDerived } from "../../store/archive-metadata.ts";
import { ensureSite, getSite, type Site } from "../../store/sites.ts";
import { ConflictError, InvalidFieldError, NotFoundError } from "../errors.ts";
import { isLeased, isSilent } from "../jobs/lease.ts";
import type { ScheduledJob } from "../messages.ts";
import type { Services } from "../ports.ts";
import { isSpareFiring } from "../sites/schedule-expression.ts";
import { startUrls } from "../sites/start-urls.ts";
import { loadSite } from "../wrappers/versions.ts";
import { CrawlFrontier } from "./frontier.ts";

/** Longer than a message can wait behind others. */
const STALLED_MS = 3_600_000;

/** Starts a crawl, with `settings` laid over the site's own. A site that is given a start page need not exist yet. */
export async function startCrawl(services: Services, name: string, settings: CrawlSettings = {}): Promise<Crawl> {
  const site = settings.url ? await ensureSite(services.table, name, services.now()) : await loadSite(services, name);
  const crawl = await openCrawl(services, site, planCrawl(site, settings));
  await wake(services, crawl);
  return crawl;
}

/** A crawl that is still going when the next is due is woken, in case its job was lost, and not doubled. */
export async function startScheduledCrawl(services: Services, { site: name, dueAt }: ScheduledJob): Promise<void> {
  const site = await getSite(services.table, name);
  if (!site || site.removed || site.settings.paused || !startOf(site)) return;
  const { crawl, timeZone } = site.settings;
  if (crawl?.schedule && isSpareFiring(crawl.schedule, timeZone, dueAt)) return;
  const [latest] = (await listCrawls(services.table, name, { limit: 1 })).items;
  const id = crawlId(new Date(dueAt), name);
  await wake(services, latest && isOpen(latest) ? latest : await openCrawl(services, site, planCrawl(site, {}), id));
}

/** Wakes a site's recent crawls that no job has taken up for an hour, as after a failed send or a dead letter. */
export async function reviveCrawl(services: Services, site: string): Promise<void> {
  for (const crawl of (await listCrawls(services.table, site, { limit: 5 })).items) {
    const touched = { touchedAt: Date.parse(crawl.createdAt), ...crawl };
    if (isOpen(crawl) && isSilent(touched, services.now().getTime(), STALLED_MS)) await wake(services, crawl);
  }
}

/** Whether a worker may still write to the site. One stops at its next step once the site is removed. */
export async function isCrawling(services: Services, site: string): Promise<boolean> {
  for await (const crawl of allCrawls(services.table, site)) {
    if (isLeased(crawl, services.now().getTime())) return true;
  }
  return false;
}

/** Records a crawl and its first address, without setting any worker to it. */
export async function openCrawl(
  services: Services,
  site: Site,
  plan: CrawlPlan,
  id = crawlId(services.now(), randomUUID()),
): Promise<Crawl> {
  const { table } = services;
  const known = await getCrawl(table, { site: site.name, id });
  if (known) return known;
  const counts = { step: 0, depth: 0, pages: 0, resources: 0, bytes: 0, newBytes: 0, skipped: 0, spentMs: 0 };
  const crawl: Crawl = {
    site: site.name,
    id,
    state: "queued",
    plan,
    createdAt: services.now().toISOString(),
    progress: { ...counts, listed: 0, cursor: "", home: plan.url, pending: 1, pauses: 0 },
    turn: 0,
  };
  await new CrawlFrontier(table, crawl).admit([startCandidate(plan.url)]);
  await createCrawl(table, crawl);
  await putDerived(table, { site: site.name, level: "site", derived: describeSite(site, plan.url) });
  await indexCrawl(services, crawl);
  return crawl;
}

export function planCrawl(site: Site, settings: CrawlSettings): CrawlPlan {
  const url = settings.url ?? startOf(site);
  if (!url) throw new InvalidFieldError("url", `is needed, since the site ${site.name} has none`);
  const { username, password } = new URL(url);
  if (username || password) throw new InvalidFieldError("url", "must hold no password: give the site a header instead");
  const given: CrawlSettings = { ...site.settings.crawl, ...settings };
  const chosen = Object.entries(CRAWL_DEFAULTS).map(([name, usual]) => [name, given[name as keyof CrawlPlan] ?? usual]);
  return { url, ...Object.fromEntries(chosen) };
}

function startOf({ settings }: Site): string | undefined {
  return settings.crawl?.url ?? startUrls(settings)[0];
}

export async function loadCrawl({ table }: Services, ref: CrawlRef): Promise<Crawl> {
  const crawl = await getCrawl(table, ref);
  if (!crawl) throw new NotFoundError(`The site ${ref.site} has no crawl ${ref.id}.`);
  return crawl;
}

/** What was captured stays, and the crawl can be resumed. */
export async function cancelCrawl(services: Services, ref: CrawlRef): Promise<Crawl> {
  await stopCrawl(services, ref, "cancelled");
  const crawl = await loadCrawl(services, ref);
  if (crawl.state !== "cancelled") throw new ConflictError(`The crawl has ended already: it is ${crawl.state}.`);
  return crawl;
}

export async function stopCrawl(
  services: Services,
  ref: CrawlRef,
  state: "cancelled" | "failed",
  error?: string,
): Promise<Crawl | undefined> {
  const finishedAt = services.now().toISOString();
  return changeCrawl(services.table, ref, (crawl) =>
    isOpen(crawl) ? { ...crawl, state, error, finishedAt } : undefined,
  );
}

export function isUnfinished(crawl: Crawl): boolean {
  const { pending, reserve } = crawl.progress;
  return isOpen(crawl) || pending > 0 || (reserve !== undefined && crawl.state !== "done");
}

export function canResume(crawl: Crawl): boolean {
  return isUnfinished(crawl) || Boolean(crawl.retries || crawl.progress.retryable);
}

export async function reopenCrawl(services: Services, ref: CrawlRef): Promise<Crawl> {
  if (!canResume(await loadCrawl(services, ref))) {
    throw new ConflictError("The crawl has no address left to visit. Start a new one.");
  }
  await changeCrawl(services.table, ref, (crawl) => {
    if (isOpen(crawl) || !canResume(crawl)) return undefined;
    const progress = { ...crawl.progress, pauses: 0, retryable: undefined };
    const ending = { error: undefined, finishedAt: undefined, skippedBy: undefined };
    return { ...crawl, ...ending, progress, state: "queued", retries: true, attempts: 0, notBefore: undefined };
  });
  return loadCrawl(services, ref);
}

export async function resumeCrawl(services: Services, ref: CrawlRef): Promise<Crawl> {
  const crawl = await reopenCrawl(services, ref);
  await wake(services, crawl);
  return crawl;
}

function wake(services: Services, crawl: Crawl): Promise<void> {
  return sendTurn(services, crawl, (crawl.turn ?? 0) + 1, 0);
}

export function sendTurn(
  { queues }: Services,
  { site, id }: CrawlRef,
  turn: number,
  delaySeconds: number,
): Promise<void> {
  return queues.send("crawl", [{ kind: "advance", site, crawl: id, turn }], { delaySeconds });
}

export function describeSite(site: Site, source = startOf(site)): DublinCore {
  return { title: site.name, type: "Collection", source, date: site.createdAt };
}

export function describeCrawl({ site, id, plan, createdAt, finishedAt, progress }: Crawl): DublinCore {
  const { pages, resources, bytes } = progress;
  return {
    title: `Crawl of ${site} on ${createdAt.slice(0, 10)}`,
    type: "Collection",
    identifier: id,
    source: plan.url,
    date: createdAt,
    modified: finishedAt,
    extent: finishedAt && `${pages} pages, ${resources} resources, ${bytes} bytes`,
  };
}

export async function indexCrawl({ table }: Services, crawl: Crawl): Promise<void> {
  await putDerived(table, { site: crawl.site, crawl: crawl.id, level: "crawl", derived: describeCrawl(crawl) });
}
