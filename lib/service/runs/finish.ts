import { baselineKey, putChangeSet } from "../../store/changes.ts";
import { deleteParts } from "../../store/record-parts.ts";
import { putRepeat } from "../../store/repeats.ts";
import { type Run, type RunRef, type RunResult, refOf } from "../../store/runs.ts";
import { changeSite } from "../../store/sites.ts";
import { expiryAfter } from "../../store/table.ts";
import { flushOutbox } from "../announce.ts";
import { totalOf } from "../changes/compare.ts";
import type { Lease } from "../jobs/lease.ts";
import type { Services } from "../ports.ts";
import { copyRecords } from "../records/repeats.ts";
import { touchDataset } from "../records/touch-dataset.ts";
import { clearLaps } from "./laps.ts";
import { awaitsSettling, leave, settle } from "./line.ts";
import { deleteWorkFiles } from "./work-files.ts";

/**
 * Carries out a run's stored result. Every step can be repeated, and the run leaves its site's line last, so that
 * it is woken again until all is done. By the time that it shows as ended, its records and changes are being served.
 * @returns False if an edit came just before, so that the run must read its pages again.
 */
export async function finish(services: Services, lease: Lease<Run>, result: RunResult): Promise<boolean> {
  const { table, log } = services;
  const run = lease.state;
  const ref = refOf(run);
  const site = await changeSite(table, ref.site, (current) => settle(current, run, result));
  if (site && awaitsSettling(site, run)) return lease.update({ result: undefined }).then(() => false);
  await listChangeSet(services, ref, result);
  await storeRepeat(services, ref, result);
  await touchDataset(services, site);
  // An announcer that is down must not hold up the site's runs: the outbox keeps what it did not take.
  await flushOutbox(services, site).catch((error: unknown) => log.warn("Announcing failed", { ...ref, error }));
  if (run.state !== result.state) {
    await lease.update({ state: result.state });
    report(services, run, result);
  }
  await tidy(services, ref, result);
  await clearLaps(services, run);
  await lease.release();
  await changeSite(table, ref.site, (current) => leave(current, run));
  return true;
}

async function listChangeSet(services: Services, { site, run }: RunRef, result: RunResult): Promise<void> {
  const { changes, replaces, finishedAt: at, key = [], columns = [] } = result;
  if (!changes || !replaces || totalOf(changes) === 0) return;
  const expiresAt = expiryAfter(services.now(), services.config.runDays);
  await putChangeSet(
    services.table,
    { site },
    { run, since: replaces.repeat ?? replaces.run, at, key, columns, ...changes },
    { expiresAt },
  );
}

async function storeRepeat(services: Services, { site, run }: RunRef, { repeats }: RunResult): Promise<void> {
  if (!repeats) return;
  const [original, repeat] = [
    { site, run: repeats.run },
    { run, fetchedAt: repeats.fetchedAt },
  ];
  await putRepeat(services.table, original, repeat);
  await copyRecords(services, original, repeat);
}

function report({ log, metrics }: Services, { site, id, pages, records }: Run, result: RunResult): void {
  const { state, verdict, changes, error } = result;
  metrics.count(state === "done" ? "RunsDone" : "RunsFailed");
  if (error) log.warn("Run failed", { site, run: id, verdict, pages, code: error.code, cause: error.message });
  else log.info("Run done", { site, run: id, verdict, pages, records, ...changes });
}

async function tidy({ table, objects }: Services, ref: RunRef, { published, replaces }: RunResult): Promise<void> {
  const { site } = ref;
  await deleteWorkFiles(objects, ref);
  if (replaces) await objects.delete([baselineKey({ site, run: replaces.run })]);
  const unserved = published ? replaces?.previous : ref.run;
  if (unserved) await deleteParts(table, { site, run: unserved });
}
