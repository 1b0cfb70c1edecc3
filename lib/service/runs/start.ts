import { randomBytes } from "node:crypto";
import { changeRun, getRun, type Run, type Turn } from "../../store/runs.ts";
import { changeSite, type Site } from "../../store/sites.ts";
import { expiryAfter } from "../../store/table.ts";
import { ConflictError } from "../errors.ts";
import { isSilent } from "../jobs/lease.ts";
import type { Services } from "../ports.ts";
import { runsWhenAdded } from "../sites/first-run.ts";
import { listedSite } from "../sites/manage.ts";
import { isFetched } from "../sites/start-urls.ts";
import { join, type RunWish } from "./line.ts";

/** How long a run may go without a sign of life before someone who is waiting sends it another job. */
const PATIENCE_MS = 60_000;

/** Asks for a run now, even of a paused site. If one is already waiting to start, that is the run. */
export async function requestRun(services: Services, name: string): Promise<Run> {
  if (!isFetched((await listedSite(services, name)).settings)) {
    throw new ConflictError(`"${name}" has no url to fetch. Give it one, or upload its pages.`);
  }
  const { site, run } = await joinLine(services, name, { trigger: "manual" });
  if (!site || !run) throw new ConflictError(`"${name}" was removed just now.`);
  await wake(services, site);
  return run;
}

/** Gives those that have never had a run their first, so that their records need not wait for the schedule. */
export async function runNewSites(services: Services, sites: Site[]): Promise<void> {
  for (const { name, settings, runs } of sites) {
    if (!runs.requestedAt && runsWhenAdded(settings)) await requestRun(services, name);
  }
}

export async function joinLine(
  services: Services,
  name: string,
  request: Pick<RunWish, "trigger" | "dueAt">,
): Promise<{ site?: Site; run?: Run }> {
  const wish = { ...request, at: services.now(), nonce: randomBytes(4).toString("hex") };
  const site = await changeSite(services.table, name, (current) => (current.removed ? undefined : join(current, wish)));
  const turn = site?.removed ? undefined : site?.runs.line.findLast(({ pass }) => pass === 0);
  return { site, run: turn && (await changeRunOf(services, name, turn)) };
}

/** Sends a job for the first run in a site's line, unless one was sent, or worked, within `patienceMs`. */
export async function wake(services: Services, site: Site, patienceMs = PATIENCE_MS): Promise<void> {
  const [turn] = site.runs.line;
  if (!turn || site.removed?.purging) return;
  const now = services.now().getTime();
  const run = await getRun(services.table, { site: site.name, run: turn.run });
  if (run && run.pass >= turn.pass && !isSilent(run, now, patienceMs)) return;
  await services.queues.send("verify", [{ kind: "run", site: site.name, run: turn.run, turn: (run?.turn ?? 0) + 1 }]);
  await changeRunOf(services, site.name, turn, (current) => markWoken(current, now));
}

/** A silent run has no lease and no wait, unless a wrong clock wrote them. */
function markWoken(run: Run, now: number): Run | undefined {
  return isSilent(run, now, 0) ? { ...run, touchedAt: now, lease: undefined, notBefore: undefined } : undefined;
}

/** Edits the run of a turn, first making it, or making it ready for another pass, where that has not happened yet. */
export async function changeRunOf(
  services: Services,
  site: string,
  turn: Turn,
  edit: (run: Run) => Run | undefined = () => undefined,
): Promise<Run> {
  const { run: id, pass, trigger, createdAt } = turn;
  const fresh: Run = { id, site, pass, trigger, createdAt, state: "queued", pages: 0, records: 0, written: 0 };
  const changed = await changeRun(
    services.table,
    { site, run: id },
    (run) => (run && run.pass >= pass ? edit(run) : (edit(fresh) ?? fresh)),
    { expiresAt: expiryAfter(services.now(), services.config.runDays) },
  );
  return changed ?? fresh;
}
