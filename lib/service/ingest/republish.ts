// After a person has changed a site's wrappers, the records that it serves are read again from their pages.
import { awaitsRepublishing } from "../../store/layout.ts";
import { deleteParts, type PlacedPart, partsOf, sumRecords } from "../../store/record-parts.ts";
import { listRuns, runPagesByKey } from "../../store/runs.ts";
import { getSite, isDetails, ownerOf, type Site, type StandIn, standInOf } from "../../store/sites.ts";
import { getSnapshot } from "../../store/snapshots.ts";
import type { Delivery, RepublishJob } from "../messages.ts";
import type { Services } from "../ports.ts";
import { recordSet } from "../records/read.ts";
import { recopyLater } from "../records/repeats.ts";
import { touchDataset } from "../records/touch-dataset.ts";
import { SITE_LIMITS } from "../sites/settings.ts";
import { markRepublished, setServed } from "../wrappers/transitions.ts";
import { transition } from "../wrappers/versions.ts";
import { type Misfit, readAgain, wasPublished } from "./read-again.ts";

/** Enough for the largest page. */
const RESERVE_MS = 30_000;
/** In the search for the last good run, the runs of one version are passed over once this many have not fitted. */
const TRIES_A_VERSION = 20;
const UPLOADS_A_JOB = 500;

class OutOfTime extends Error {}

/** Every page that is read again stays so, which lets a job that runs out of time simply start over. */
export async function republish(services: Services, job: RepublishJob, delivery: Delivery): Promise<void> {
  const site = await getSite(services.table, job.site);
  if (!site) return;
  if (isDetails(site.name)) return askForRun(services, site);
  try {
    if (job.from === undefined) await settleServedRun(services, site, () => delivery.remainingMs() > RESERVE_MS);
  } catch (error) {
    if (error instanceof OutOfTime) return services.queues.send("ingest", [job]);
    throw error;
  }
  const { revision, republished, rejected = [] } = site.layout;
  if (revision === republished) return;
  const from = await spreadUploads(services, site, job.from);
  if (from !== undefined) return services.queues.send("ingest", [{ ...job, from }]);
  await services.queues.send("ingest", [
    ...rejected
      .slice(0, 1)
      .map((oldest) => ({ kind: "reextract" as const, site: site.name, afterVersion: oldest - 1 })),
    { kind: "release-held", site: site.name },
  ]);
  await transition(services, site.name, (now) => markRepublished(now, revision));
}

/** Details are joined to their records by a run of the site that they belong to. */
async function askForRun(services: Services, { name, layout }: Site): Promise<void> {
  if (!awaitsRepublishing(layout)) return;
  await services.queues.send("verify", [{ kind: "details-changed", site: ownerOf(name) }]);
  await transition(services, name, (now) => markRepublished(now, layout.revision));
}

/** Sends a job for each served upload that a wrapper now out of use has read. Resolves to where to go on. */
async function spreadUploads({ table, queues }: Services, site: Site, from?: string): Promise<string | undefined> {
  const parts: PlacedPart[] = [];
  for await (const part of partsOf(table, { site: site.name }, from)) if (parts.push(part) > UPLOADS_A_JOB) break;
  const stale = parts.slice(0, UPLOADS_A_JOB).filter((part) => !isCurrent(site, part));
  await queues.send(
    "ingest",
    stale.map(({ snapshot }) => ({ kind: "reextract-page", snapshot })),
  );
  return parts[UPLOADS_A_JOB]?.position;
}

export async function settleServedRun(services: Services, site: Site, hasTime?: () => boolean): Promise<void> {
  if (!site.published) return;
  const standIn = await renewServedRun(services, site, hasTime);
  // An earlier try may have broken off between a page's part and this.
  await recopyLater(services, { site: site.name, run: site.published.run });
  const { records } = await sumRecords(services.table, recordSet({ ...site, standIn }), SITE_LIMITS.maxPages, {
    withKept: false,
  });
  const isOvertaken = ({ published, layout }: Site): boolean =>
    published?.run !== site.published?.run || layout.revision !== site.layout.revision;
  const settled = await transition(services, site.name, (now) =>
    isOvertaken(now) ? undefined : setServed(now, standIn, records),
  );
  await touchDataset(services, settled);
  const former = site.standIn?.run;
  if (former && ![settled.standIn?.run, settled.published?.run, settled.published?.previous].includes(former)) {
    await deleteParts(services.table, { site: site.name, run: former });
  }
}

/** Reads the published run again. If the wrappers in use cannot read all of it, resolves to what must stand in. */
export async function renewServedRun(
  services: Services,
  site: Site,
  hasTime = (): boolean => true,
): Promise<StandIn | undefined> {
  const { published, layout } = site;
  if (!published || layout.active.length === 0) return standInOf(site);
  const misfit = await renewRun(services, site, published.run, hasTime);
  if (!misfit) return undefined;
  const run = misfit.isLost ? await lastGoodRun(services, site, hasTime) : published.run;
  return {
    for: published.run,
    run,
    since: services.now().toISOString(),
    snapshot: misfit.snapshot,
    reasons: misfit.reasons,
  };
}

async function lastGoodRun(services: Services, site: Site, hasTime: () => boolean): Promise<string | undefined> {
  const { table } = services;
  const { run: latest = "", previous } = site.published ?? {};
  const tries = new Map<number | undefined, number>();
  let cursor: string | undefined;
  do {
    const runs = await listRuns(table, site.name, { cursor, limit: 100 });
    for (const { id, result, records } of runs.items) {
      const run = result?.repeats?.run ?? id;
      if (!result?.published || records === 0 || run >= latest) continue;
      const pages = [...(await runPagesByKey(table, { site: site.name, run: id })).values()];
      const version = pages[0]?.reading?.wrapper;
      tries.set(version, (tries.get(version) ?? 0) + 1);
      if (pages.length === 0 || (tries.get(version) ?? 0) > TRIES_A_VERSION) continue;
      const snapshots = pages.flatMap(({ snapshot }) => snapshot ?? []);
      if (!(await renewRun(services, site, run, hasTime, snapshots))?.isLost) return run;
      if (run !== previous) await deleteParts(table, { site: site.name, run });
    }
    ({ cursor } = runs);
  } while (cursor);
  return undefined;
}

/**
 * Brings a run's records in line with the wrappers in use, and resolves to its worst page if that cannot be done.
 * @param snapshots Its pages, for a run that may no longer have its parts.
 */
async function renewRun(
  services: Services,
  site: Site,
  run: string,
  hasTime: () => boolean,
  snapshots?: string[],
): Promise<Misfit | undefined> {
  const parts = new Map<string, PlacedPart>();
  for await (const part of partsOf(services.table, { site: site.name, run })) parts.set(part.snapshot, part);
  let worst: Misfit | undefined;
  for (const id of snapshots ?? parts.keys()) {
    const part = parts.get(id);
    if (part?.records && isCurrent(site, part)) continue;
    if (!hasTime()) throw new OutOfTime();
    const snapshot = await getSnapshot(services.table, id);
    if (snapshot && !wasPublished(snapshot)) continue;
    const misfit = snapshot ? await readAgain(services, site, snapshot) : { snapshot: id, reasons: [] };
    // A page with no part has no records to keep.
    if (misfit && (misfit.isLost || !part)) return { ...misfit, isLost: true };
    if (misfit?.isOtherTable) worst ??= misfit;
  }
  return worst;
}

function isCurrent({ layout }: Site, { wrapper = 0 }: PlacedPart): boolean {
  return layout.active.includes(wrapper);
}
