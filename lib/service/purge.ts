import { type Area, PREFIX, sitePartition, sitePrefix } from "../store/keys.ts";
import { getRun } from "../store/runs.ts";
import { detailsOf, type Site, siteKey } from "../store/sites.ts";
import { isCrawling } from "./archive/crawls.ts";
import { forgetDatasetChanges } from "./datasets/forget.ts";
import { isLeased } from "./jobs/lease.ts";
import type { Delivery, PurgeJob } from "./messages.ts";
import { forgetPages } from "./pages/forget.ts";
import type { Services } from "./ports.ts";
import { schedulesInStep, syncSchedules } from "./sites/schedules.ts";

const SLICE = 500;
const RESERVE_MS = 30_000;
const WAIT_FOR_RUN_SECONDS = 2;

/** Deletes a slice of something, and tells whether that was all. */
type Sweep = (services: Services, site: string) => Promise<boolean>;

/** Snapshots first, since the site's partition is how they are found. */
const SWEEPS: Sweep[] = [
  forgetPages,
  forgetDatasetChanges,
  ...(Object.keys(PREFIX) as Area[]).map(sweepObjects),
  sweepItems,
];

/** Deletes all that a removed site has, over as many invocations as it takes, and last the site's item. */
export async function purgeSite(services: Services, job: PurgeJob, delivery: Delivery): Promise<void> {
  const { table, queues, log } = services;
  const isPurging = async (): Promise<Site | undefined> => {
    const site = await table.get<Site>(siteKey(job.site));
    return site?.removed?.purging ? site : undefined;
  };
  const site = await isPurging();
  if (!site) return;
  if (await isRunning(services, site)) return queues.send("extract", [job], { delaySeconds: WAIT_FOR_RUN_SECONDS });
  if (!schedulesInStep(site)) await syncSchedules(services, site);
  const names = [detailsOf(job.site), job.site];
  for (const [name, sweep] of names.flatMap((each) => SWEEPS.map((sweep) => [each, sweep] as const))) {
    for (let done = false; !done; ) {
      // A second delivery of this job may have finished, and the name be in use again.
      if (!(await isPurging())) return;
      done = await sweep(services, name);
      if (!done && delivery.remainingMs() < RESERVE_MS) return queues.send("extract", [job]);
    }
  }
  if (await isPurging()) for (const name of names) await table.delete(siteKey(name));
  log.info("Site deleted with its data", { site: job.site });
}

/** A run or a crawl stops at its next page; until then it would write behind the sweep. */
async function isRunning(services: Services, { name, runs }: Site): Promise<boolean> {
  const run = runs.line[0] && (await getRun(services.table, { site: name, run: runs.line[0].run }));
  return isLeased(run ?? {}, services.now().getTime()) || isCrawling(services, name);
}

function sweepObjects(area: Area): Sweep {
  return async ({ objects }, site) => {
    const keys: string[] = [];
    for await (const { key } of objects.list(sitePrefix(area, site))) if (keys.push(key) === SLICE) break;
    if (keys.length > 0) await objects.delete(keys);
    return keys.length < SLICE;
  };
}

async function sweepItems({ table }: Services, site: string): Promise<boolean> {
  const { items, cursor } = await table.query({ pk: sitePartition(site), limit: SLICE });
  await table.deleteMany(items);
  return cursor === undefined;
}
