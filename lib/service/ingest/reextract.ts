import { isRejected } from "../../store/layout.ts";
import { isServedUpload, partsOf } from "../../store/record-parts.ts";
import { repeatedInto } from "../../store/repeats.ts";
import { getSite, type Site, standInOf } from "../../store/sites.ts";
import { awaitsWrapper, getSnapshot, listSiteSnapshots, type Snapshot, WITHDRAWN_CODE } from "../../store/snapshots.ts";
import type { ReextractJob, ReextractPageJob, ReleaseHeldJob } from "../messages.ts";
import { recordOutcome } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { withdrawRecords } from "../records/publish.ts";
import { markDrift } from "../wrappers/transitions.ts";
import { transition } from "../wrappers/versions.ts";
import { type Misfit, readAgain, reopenUnlessExpired, wasPublished } from "./read-again.ts";
import { settleServedRun } from "./republish.ts";
import { settleUpload } from "./settle.ts";

const PAGES_PER_JOB = 500;

/** Sends a job for each kept page of a slice, and one for the next slice. */
export async function spreadReextraction(services: Services, job: ReextractJob | ReleaseHeldJob): Promise<void> {
  const { table, queues } = services;
  const { from, to, afterVersion }: Partial<ReextractJob> = job.kind === "reextract" ? job : {};
  const list = job.kind === "release-held" ? (job.list ?? "problems") : "all";
  const slice = await listSiteSnapshots(table, job.site, list, { from, to, cursor: job.cursor, limit: PAGES_PER_JOB });
  const site = await getSite(table, job.site);
  if (!site) return;
  const isWanted = ({ outcome }: Snapshot): boolean =>
    job.kind === "release-held"
      ? awaitsWrapper(outcome)
      : afterVersion === undefined || isRejected(site.layout, outcome?.wrapper);
  const chosen = slice.items
    .filter(isRedoable)
    .filter(isWanted)
    .map(({ id }) => id);
  // The first days may have only repeats, whose pages were kept earlier.
  const run = from && !job.cursor && (await repeatedInto(table, job.site, from));
  for await (const { snapshot } of run ? partsOf(table, { site: job.site, run }) : []) chosen.push(snapshot);
  await queues.send(
    "ingest",
    chosen.map((id) => ({ kind: "reextract-page", snapshot: id })),
  );
  if (slice.cursor) await queues.send("ingest", [{ ...job, cursor: slice.cursor }]);
  else if (list === "problems")
    await spreadReextraction(services, { kind: "release-held", site: job.site, list: "withdrawn" });
}

/** A run's pages count only once it was published: an incomplete run stays unpublished. */
function isRedoable(snapshot: Snapshot): boolean {
  const { origin, outcome, original } = snapshot;
  if (!original || !outcome) return false;
  return origin.kind === "upload" || (origin.kind === "run" && wasPublished(snapshot));
}

export async function reextractPage(services: Services, job: ReextractPageJob): Promise<void> {
  const snapshot = await getSnapshot(services.table, job.snapshot);
  const site = snapshot && (await getSite(services.table, snapshot.site));
  if (!snapshot || !site) return;
  const isUpload = snapshot.origin.kind === "upload";
  if (!wasPublished(snapshot)) {
    const kept = isUpload ? await reopenUnlessExpired(services, snapshot) : undefined;
    if (kept?.page) await settleUpload(services, site, kept);
    return;
  }
  const misfit = await readAgain(services, site, snapshot);
  if (!misfit?.kept) return;
  // An old page that today's wrappers do not fit keeps its records, and as a rule is no sign of drift.
  if (!misfit.isLost)
    return misfit.isOtherTable && isUpload ? flagOtherTable(services, site, snapshot, misfit) : undefined;
  if (isUpload) return void (await settleUpload(services, site, misfit.kept));
  if (snapshot.origin.kind === "run" && snapshot.origin.run === site.published?.run && !standInOf(site)) {
    await settleServedRun(services, site);
  }
  await withdrawRecords(services, snapshot);
  await recordOutcome(services, snapshot, { state: "held", code: WITHDRAWN_CODE, reasons: misfit.reasons });
  // A wrapper that came into use meanwhile has released the withdrawn pages without this one.
  const latest = await getSite(services.table, site.name);
  if (latest?.layout.active.join() !== site.layout.active.join()) await reextractPage(services, job);
}

async function flagOtherTable(services: Services, site: Site, snapshot: Snapshot, { reasons }: Misfit): Promise<void> {
  if (!(await isServedUpload(services.table, snapshot))) return;
  const at = services.now().toISOString();
  await transition(services, site.name, (now) =>
    now.layout.revision === site.layout.revision ? markDrift(now, snapshot, reasons, at) : undefined,
  );
}
