import { isRejected } from "../../store/layout.ts";
import { getSite } from "../../store/sites.ts";
import { awaitsWrapper, getSnapshot, listSiteSnapshots, type Snapshot, WITHDRAWN_CODE } from "../../store/snapshots.ts";
import { NotFoundError } from "../errors.ts";
import { tryWrappers } from "../layout/judge.ts";
import type { ReextractJob, ReextractPageJob, ReleaseHeldJob } from "../messages.ts";
import { type KeptPage, recordOutcome, reopenPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { publishRecords, withdrawRecords } from "../records/publish.ts";
import { settleUpload } from "./settle.ts";

const PAGES_PER_JOB = 500;

/** Sends a job for each kept page of a slice, and one for the next slice. */
export async function spreadReextraction(services: Services, job: ReextractJob | ReleaseHeldJob): Promise<void> {
  const { table, queues } = services;
  const { from, to, afterVersion }: Partial<ReextractJob> = job.kind === "reextract" ? job : {};
  const list = job.kind === "release-held" ? (job.list ?? "problems") : "all";
  const slice = await listSiteSnapshots(table, job.site, list, { from, to, cursor: job.cursor, limit: PAGES_PER_JOB });
  const rejected = afterVersion !== undefined;
  const isWanted = ({ outcome }: Snapshot): boolean =>
    job.kind === "release-held" ? awaitsWrapper(outcome) : !rejected || (outcome?.wrapper ?? 0) > afterVersion;
  const chosen = slice.items.filter(isRedoable).filter(isWanted);
  await queues.send(
    "ingest",
    chosen.map(({ id }) => ({ kind: "reextract-page", snapshot: id, rejected })),
  );
  if (slice.cursor) await queues.send("ingest", [{ ...job, cursor: slice.cursor }]);
  else if (list === "problems")
    await spreadReextraction(services, { kind: "release-held", site: job.site, list: "withdrawn" });
}

/** A run's pages count only once it was published: an incomplete run stays unpublished. */
function isRedoable({ origin, outcome, original }: Snapshot): boolean {
  if (!original || !outcome) return false;
  const wasPublished = outcome.state === "extracted" || outcome.code === WITHDRAWN_CODE;
  return origin.kind === "upload" || (origin.kind === "run" && wasPublished);
}

export async function reextractPage(services: Services, job: ReextractPageJob): Promise<void> {
  const snapshot = await getSnapshot(services.table, job.snapshot);
  const site = snapshot && (await getSite(services.table, snapshot.site));
  const kept = snapshot && site && (await reopenUnlessExpired(services, snapshot));
  if (!snapshot || !site || !kept?.page) return;
  const isUpload = snapshot.origin.kind === "upload";
  if (snapshot.outcome?.state !== "extracted" && snapshot.outcome?.code !== WITHDRAWN_CODE) {
    if (isUpload) await settleUpload(services, site, kept);
    return;
  }
  const judgement = await tryWrappers(services, site, kept.page);
  if (judgement?.state === "extracted" && judgement.extraction) {
    return publishRecords(services, snapshot, { ...judgement.extraction, wrapper: judgement.wrapper });
  }
  // An old page that today's wrappers do not fit keeps its records, and is no sign of drift.
  if (!job.rejected && !isRejected(site.layout, snapshot.outcome.wrapper)) return;
  await withdrawRecords(services, snapshot);
  if (isUpload) {
    await settleUpload(services, site, kept);
    return;
  }
  await recordOutcome(services, snapshot, { state: "held", code: WITHDRAWN_CODE, reasons: judgement?.reasons ?? [] });
  // A wrapper that came into use meanwhile has released the withdrawn pages without this one.
  const latest = await getSite(services.table, site.name);
  if (latest?.layout.active.join() !== site.layout.active.join()) await reextractPage(services, job);
}

async function reopenUnlessExpired(services: Services, snapshot: Snapshot): Promise<KeptPage | undefined> {
  try {
    return await reopenPage(services, snapshot);
  } catch (error) {
    if (error instanceof NotFoundError) return undefined;
    throw error;
  }
}
