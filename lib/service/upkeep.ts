import { stableId } from "../store/keys.ts";
import { awaitsRepublishing } from "../store/layout.ts";
import { allSites, changeSite, driftOf, type Site, standInOf } from "../store/sites.ts";
import { flushOutbox } from "./announce.ts";
import { reviveCrawl } from "./archive/crawls.ts";
import type { Services } from "./ports.ts";
import { countRecords, needsCount } from "./records/count.ts";
import { releaseHeld } from "./runs/line.ts";
import { wake } from "./runs/start.ts";
import { HEALTH_LIMITS, isStalled } from "./sites/health.ts";
import { schedulesInStep, syncSchedules } from "./sites/schedules.ts";

const SITES_AT_ONCE = 20;
const PASS_EVERY_MS = 300_000;
const PASSES_AN_HOUR = 12;

/** Counts the sites in trouble, for the alarms, and takes up whatever a crash or a dead letter left undone. */
export async function checkHealth(services: Services): Promise<void> {
  const { table, metrics, log } = services;
  const troubled = { UnrepairedSites: [] as string[], FailingSites: [] as string[], StalledSites: [] as string[] };
  const unfinished: Site[] = [];
  for await (const site of allSites(table)) {
    if (hasLooseEnds(site) || needsCount(site) || isCrawlCheckDue(site, services.now())) unfinished.push(site);
    if (site.removed || site.settings.paused) continue;
    if (driftOf(site)) troubled.UnrepairedSites.push(site.name);
    else if (site.runs.failures >= HEALTH_LIMITS.failures) troubled.FailingSites.push(site.name);
    if (isStalled(site, services.now())) troubled.StalledSites.push(site.name);
  }
  for (const metric of ["UnrepairedSites", "FailingSites", "StalledSites"] as const) {
    const sites = troubled[metric];
    metrics.count(metric, sites.length);
    if (sites.length > 0) log.warn("Sites need attention", { metric, count: sites.length, sites: sites.slice(0, 100) });
  }
  const attend = async (): Promise<void> => {
    for (let site = unfinished.pop(); site; site = unfinished.pop()) {
      const { name } = site;
      await resume(services, site).catch((error: unknown) =>
        log.error("A site's work could not be resumed", { site: name, error }),
      );
    }
  };
  await Promise.all(Array.from({ length: SITES_AT_ONCE }, attend));
}

/** A site's item does not show its crawls, so each pass looks at those of one share of the sites: all within the hour. */
function isCrawlCheckDue({ name, removed }: Site, now: Date): boolean {
  const pass = Math.floor(now.getTime() / PASS_EVERY_MS);
  return !removed && (Number.parseInt(stableId(name).slice(0, 6), 16) + pass) % PASSES_AN_HOUR === 0;
}

function hasLooseEnds(site: Site): boolean {
  const { removed, outbox, runs } = site;
  return Boolean(
    removed?.purging ||
      outbox.length > 0 ||
      runs.line.length > 0 ||
      releaseHeld(site) ||
      !schedulesInStep(site) ||
      needsRepublishing(site),
  );
}

/** That job also clears away a stand-in that has lapsed, and finds one for a run that the first release rolled back. */
function needsRepublishing(site: Site): boolean {
  const { layout, published } = site;
  const isUnchecked = layout.rejected && layout.revision === undefined && published && published.served === undefined;
  return awaitsRepublishing(layout) || site.standIn !== standInOf(site) || Boolean(isUnchecked);
}

async function resume(services: Services, site: Site): Promise<void> {
  if (site.removed?.purging) return resumePurge(services, site.name, site.removed.at);
  const released = releaseHeld(site) && (await changeSite(services.table, site.name, releaseHeld));
  await wake(services, released ?? site, HEALTH_LIMITS.silenceMs);
  await flushOutbox(services, site);
  if (!schedulesInStep(site)) await syncSchedules(services, site);
  if (needsRepublishing(site)) await services.queues.send("ingest", [{ kind: "republish", site: site.name }]);
  await reviveCrawl(services, site.name);
  if (needsCount(site)) await countRecords(services.table, site);
}

async function resumePurge(services: Services, name: string, askedAt: string): Promise<void> {
  const now = services.now();
  if (Date.parse(askedAt) + HEALTH_LIMITS.silenceMs > now.getTime()) return;
  await services.queues.send("extract", [{ kind: "purge", site: name }]);
  await changeSite(
    services.table,
    name,
    (site) => site.removed && { ...site, removed: { ...site.removed, at: now.toISOString() } },
  );
}
