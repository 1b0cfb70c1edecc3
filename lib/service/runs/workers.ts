import { changeSite, getSite, type Site } from "../../store/sites.ts";
import { flushOutbox } from "../announce.ts";
import { drive } from "../jobs/drive.ts";
import type { Delivery, RunJob, ScheduledJob, Worker } from "../messages.ts";
import type { Services } from "../ports.ts";
import { purgeSite } from "../purge.ts";
import { isSpareFiring } from "../sites/schedule-expression.ts";
import { compareUploads } from "../uploads/compare.ts";
import { type RunQueue, runJob } from "./job.ts";
import { releaseHeld } from "./line.ts";
import { changeRunOf, joinLine, wake } from "./start.ts";

/** Starts runs, and reads their first page. */
export const verifyWorker: Worker<"verify"> = async (services, job, delivery) => {
  if (job.kind === "run") return advance(services, job, "verify", delivery);
  if (job.kind === "scheduled") return startScheduled(services, job, delivery);
  if (job.kind === "details-changed") return runAgain(services, job.site);
  return moveOn(services, await changeSite(services.table, job.site, releaseHeld));
};

/** Reads the rest of a run's pages and publishes it. */
export const extractWorker: Worker<"extract"> = (services, job, delivery) => {
  if (job.kind === "purge") return purgeSite(services, job, delivery);
  return job.kind === "compare-uploads" ? compareUploads(services, job) : advance(services, job, "extract", delivery);
};

/** A run reads the kept detail pages with the wrappers that are now in use. */
async function runAgain(services: Services, name: string): Promise<void> {
  const site = await getSite(services.table, name);
  if (!site?.settings.follow || !site.published) return;
  await moveOn(services, (await joinLine(services, name, { trigger: "manual" })).site);
}

async function startScheduled(services: Services, job: ScheduledJob, delivery: Delivery): Promise<void> {
  const { schedule, timeZone, paused } = (await getSite(services.table, job.site))?.settings ?? {};
  // The message may have been on its way when the schedule was taken away.
  if (!schedule || paused) return services.log.info("Skipped a run that is no longer scheduled", { site: job.site });
  const dueAt = new Date(Date.parse(job.dueAt) || services.now()).toISOString();
  if (isSpareFiring(schedule, timeZone, dueAt)) return;
  const { site } = await joinLine(services, job.site, { trigger: "schedule", dueAt });
  const [turn] = site?.runs.line ?? [];
  return turn?.dueAt === dueAt
    ? advance(services, { kind: "run", site: job.site, run: turn.run }, "verify", delivery)
    : moveOn(services, site);
}

/** Takes a run as far as this invocation can. A job for a run that is not first in its line only wakes the one that is. */
async function advance(services: Services, job: RunJob, queue: RunQueue, delivery: Delivery): Promise<void> {
  const site = await getSite(services.table, job.site);
  const [turn] = site?.runs.line ?? [];
  if (turn?.run !== job.run) return moveOn(services, site);
  await changeRunOf(services, job.site, turn);
  const hasEnded = await drive(services, runJob(services, job.site, turn, queue, delivery), job.turn, delivery);
  if (hasEnded) await moveOn(services, await getSite(services.table, job.site));
}

async function moveOn(services: Services, site: Site | undefined): Promise<void> {
  if (site) await wake(services, site);
  await flushOutbox(services, site);
}
