// A run's pages must all be read under one set of settings and wrappers. When someone changes those meanwhile, the
// run begins another lap, in which it reads its kept pages again.

import { TpgridError } from "../../engine/errors.ts";
import { changesKey } from "../../store/changes.ts";
import { stableId } from "../../store/keys.ts";
import { deleteParts } from "../../store/record-parts.ts";
import { type Run, type RunProgress, refOf } from "../../store/runs.ts";
import type { Site, SiteSettings } from "../../store/sites.ts";
import { expiryAfter } from "../../store/table.ts";
import type { LinkRequest } from "../follow/context.ts";
import { Frontier } from "../jobs/frontier.ts";
import type { Lease } from "../jobs/lease.ts";
import type { Services } from "../ports.ts";
import type { RunNotes } from "./notes.ts";
import { startRequests } from "./starts.ts";

const MAX_LAPS = 10;

/** The same for settings that ask for the same records. */
function basisOf(settings: SiteSettings): string {
  const { url, firstPage, maxPages, collection, want, within, schema, wrapper, request, next, urlsFrom } = settings;
  // Left out where they are not set, so that a site keeps the basis that an earlier release stored.
  const reach = (request ?? next ?? urlsFrom) ? [request, next, urlsFrom] : [];
  return stableId(
    JSON.stringify([
      url,
      firstPage,
      maxPages,
      collection,
      want,
      within,
      schema,
      wrapper,
      ...reach,
      ...(settings.item ? ["item"] : []),
    ]),
  );
}

/** Whether an edit or a rollback has replaced a wrapper that read one of the run's pages. */
export function usesOldWrapper({ layout }: Site, progress: RunProgress | undefined): boolean {
  return progress?.wrappers.some((version) => !layout.active.includes(version)) ?? false;
}

/**
 * The run's progress, in a new lap if it needs one. Wrappers are looked at last, so that many edits cost one lap.
 * @param links See `Following.basis`.
 */
export async function currentLap(
  services: Services,
  site: Site,
  lease: Lease<Run>,
  notes: RunNotes,
  links?: string,
): Promise<RunProgress> {
  const run = lease.state;
  const before = run.progress;
  const basis = basisOf(site.settings);
  const isRelinked = (before?.following !== undefined || run.written > 0) && before?.following?.basis !== links;
  const isOutdated = before?.walked && !before.obstacle && (usesOldWrapper(site, before) || isRelinked);
  if (before?.basis === basis && !isOutdated) return before;
  const lap = before ? before.lap + 1 : 0;
  if (lap >= MAX_LAPS) throw new TpgridError("kept-changing", `The site was changed ${lap} times during the run.`);
  if (before && run.written > 0) {
    await deleteParts(services.table, refOf(run));
    await services.objects.delete([changesKey(refOf(run))]);
  }
  notes.restart(await startRequests(services, site.settings));
  const progress = { lap, basis, step: 0, cursor: "", pauses: 0, wrappers: [], repaired: before?.repaired };
  await lease.defer({ progress, written: before ? 0 : run.written });
  if (before) await lease.flush();
  return progress;
}

export async function clearLaps(services: Services, run: Run): Promise<void> {
  const { lap: last = 0, following } = run.progress ?? {};
  for (let lap = 0; lap <= last; lap++) {
    if (lap < last || (following && following.stage !== "done")) await linkFrontierOf(services, run, lap).clear();
  }
}

export function linkFrontierOf({ table, config, now }: Services, run: Run, lap: number): Frontier<LinkRequest> {
  const id = `${run.id}.${run.pass}.${lap}.links`;
  return new Frontier(table, { type: "run", site: run.site, id }, expiryAfter(now(), config.runDays));
}
