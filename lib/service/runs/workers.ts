import { changeSite, getSite, type Site } from "../../store/sites.ts";
import { flushOutbox } from "../announce.ts";
import type { RunJob } from "../messages.ts";
import { MAX_ATTEMPTS, type ScheduledJob, type Worker } from "../messages.ts";
import type { Services } from "../ports.ts";
import { purgeSite } from "../purge.ts";
import { conclude, failure } from "./conclude.ts";
import { finish } from "./finish.ts";
import { Lease, LeaseLostError } from "./lease.ts";
import { markActive, releaseHeld } from "./line.ts";
import { Handover, PACE, Pace } from "./pace.ts";
import { joinLine, wake } from "./start.ts";

/** Starts runs, and reads their first page. */
export const verifyWorker: Worker<"verify"> = async (services, job, delivery) => {
  const pace = new Pace("verify", delivery);
  if (job.kind === "run") return advance(services, job, pace);
  if (job.kind === "scheduled") return startScheduled(services, job, pace);
  return moveOn(services, await changeSite(services.table, job.site, releaseHeld));
};

/** Reads the rest of a run's pages and publishes it. */
export const extractWorker: Worker<"extract"> = (services, job, delivery) =>
  job.kind === "purge" ? purgeSite(services, job, delivery) : advance(services, job, new Pace("extract", delivery));

async function startScheduled(services: Services, job: ScheduledJob, pace: Pace): Promise<void> {
  const { schedule, paused } = (await getSite(services.table, job.site))?.settings ?? {};
  // The message may have been on its way when the schedule was taken away.
  if (!schedule || paused) return services.log.info("Skipped a run that is no longer scheduled", { site: job.site });
  const dueAt = new Date(Date.parse(job.dueAt) || services.now()).toISOString();
  const { site } = await joinLine(services, job.site, { trigger: "schedule", dueAt });
  const [turn] = site?.runs.line ?? [];
  return turn?.dueAt === dueAt
    ? advance(services, { kind: "run", site: job.site, run: turn.run }, pace)
    : moveOn(services, site);
}

/** Takes a run as far as this invocation can. A job for a run that is not first in its line only wakes the one that is. */
async function advance(services: Services, job: RunJob, pace: Pace): Promise<void> {
  const site = await getSite(services.table, job.site);
  const [turn] = site?.runs.line ?? [];
  if (turn?.run !== job.run) return moveOn(services, site);
  const lease = await Lease.take(services, job.site, turn);
  // Its holder may have been killed, and then this job is the only one left.
  if (typeof lease === "number") return sendOn(services, job, pace, Math.max(lease, 1000));
  try {
    await work(services, lease, pace);
  } catch (error) {
    if (error instanceof Handover) return await handOver(services, job, pace, lease, error);
    if (!(error instanceof LeaseLostError)) throw error;
  } finally {
    // If even this fails, the lease runs out by itself.
    await lease.release().catch(() => undefined);
  }
  await moveOn(services, await getSite(services.table, job.site));
}

async function work(services: Services, lease: Lease, pace: Pace): Promise<void> {
  const { attempts } = lease.run;
  let { result } = lease.run;
  if (!result) {
    const conclusion =
      attempts > MAX_ATTEMPTS
        ? failure("interrupted", `The run broke off ${attempts - 1} times at the same step. The logs have the cause.`)
        : await conclude(services, lease, pace);
    result = { ...conclusion, finishedAt: services.now().toISOString() };
    await lease.update({ result });
  }
  await finish(services, lease, result);
}

async function handOver(services: Services, job: RunJob, pace: Pace, lease: Lease, handover: Handover): Promise<void> {
  const { delayMs, deferrals = lease.run.deferrals } = handover;
  const now = services.now();
  await lease.release({ attempts: 0, deferrals, notBefore: delayMs > 0 ? now.getTime() + delayMs : undefined });
  if (delayMs > 0) services.log.info("Run waits for its host", { ...lease.ref, delayMs });
  else await changeSite(services.table, job.site, (site) => markActive(site, now));
  await sendOn(services, job, pace, delayMs);
}

function sendOn({ queues }: Services, job: RunJob, pace: Pace, delayMs: number): Promise<void> {
  return queues.send(pace.nextQueue, [job], { delaySeconds: Math.ceil(Math.min(delayMs, PACE.waitInQueueMs) / 1000) });
}

async function moveOn(services: Services, site: Site | undefined): Promise<void> {
  if (site) await wake(services, site);
  await flushOutbox(services, site);
}
