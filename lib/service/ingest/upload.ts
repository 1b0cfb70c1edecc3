import { BadPageError } from "../../engine/errors.ts";
import { LIMITS } from "../../engine/limits.ts";
import { stableId } from "../../store/keys.ts";
import { ensureSite } from "../../store/sites.ts";
import { getSnapshot, type Origin, type Outcome, putSnapshot, type Snapshot } from "../../store/snapshots.ts";
import { expiryAfter } from "../../store/table.ts";
import { type Delivery, MAX_ATTEMPTS, type UploadJob } from "../messages.ts";
import { keepNewPage, reopenPage, tryParse } from "../pages/keep.ts";
import type { InboxFile, Services } from "../ports.ts";
import { followUpPublication } from "../records/publish.ts";
import { noteUploadProblem } from "../sites/upload-problems.ts";
import { hasFolder, isStrayFile, siteOfUpload } from "./inbox-keys.ts";
import { GAVE_UP_CODE, settleUpload } from "./settle.ts";

const GAVE_UP: Outcome = {
  state: "failed",
  code: GAVE_UP_CODE,
  reasons: [`Processing failed ${MAX_ATTEMPTS} times. The upload is kept: replay the dead letters to try it again.`],
};

export const uploadId = ({ key, version }: { key: string; version: string }): string =>
  stableId("upload", key, version);

/** Takes one version of an inbox file to its records, or to a recorded failure. Safe to repeat at any point. */
export async function ingestUpload(services: Services, job: UploadJob, delivery: Delivery): Promise<void> {
  if (isStrayFile(job.key)) return;
  let known = await getSnapshot(services.table, uploadId(job));
  if (known && isSettled(known)) {
    if (known.outcome?.records !== undefined) await followUpPublication(services, known, known.outcome.wrapper);
    return;
  }
  // Written ahead, since a page that kills the process leaves no later moment to say so.
  if (delivery.attempt >= MAX_ATTEMPTS) known = await recordFailure(services, job, GAVE_UP, known);
  const settled = known?.original ? await resume(services, known) : await take(services, job, delivery, known);
  const { site, outcome } = settled;
  services.metrics.count(outcome.state === "failed" ? "PagesRefused" : "PagesIngested");
  const { state, records, reasons } = outcome;
  const level = state === "failed" || state === "held" || state === "blocked" ? "warn" : "info";
  if (level === "warn") await noteUploadProblem(services, site);
  services.log[level]("Upload ingested", {
    site,
    key: job.key,
    snapshot: uploadId(job),
    state,
    records,
    reason: reasons[0],
  });
}

/** A held page is looked at again, in case its wrapper was approved just as it was held. */
function isSettled({ outcome }: Snapshot): boolean {
  return outcome !== undefined && outcome.state !== "held" && outcome.code !== GAVE_UP_CODE;
}

interface Settled {
  site: string;
  outcome: Outcome;
}

async function resume(services: Services, snapshot: Snapshot): Promise<Settled> {
  const site = await ensureSite(services.table, snapshot.site, services.now());
  return { site: site.name, outcome: await settleUpload(services, site, await reopenPage(services, snapshot)) };
}

async function take(services: Services, job: UploadJob, { attempt }: Delivery, known?: Snapshot): Promise<Settled> {
  const file = await services.inbox.read(job, LIMITS.pageBytes);
  if (!file?.bytes) return refuse(services, job, file, known);
  const { bytes } = file;
  const url = statedUrl(file.metadata["source-url"]);
  const fetchedAt = statedTime(file.metadata["fetched-at"]);
  const headers: Record<string, string> = file.contentType ? { "content-type": file.contentType } : {};
  // Only a file with no folder must be read to learn its site.
  const parsed = hasFolder(job.key) ? undefined : await tryParse(services, { html: bytes, url, headers, fetchedAt });
  const name = siteOfUpload(job.key, parsed instanceof BadPageError ? url : parsed?.url);
  const site = await ensureSite(services.table, name, services.now());
  const identity = {
    id: uploadId(job),
    site: name,
    origin: originOf(job, file.uploadedAt, url),
    receivedAt: file.uploadedAt,
  };
  const { encoding, categoryWords } = site.settings;
  const incoming = {
    ...identity,
    bytes,
    storedAt: file.lasts ? { key: job.key, version: job.version } : undefined,
    url,
    headers,
    fetchedAt,
    encoding,
    categoryWords,
    siteCreatedAt: site.createdAt,
    parsed: encoding ? undefined : parsed,
    // Not for a page that may have killed a process, nor where a wrapper will be learned from the kept pages.
    isOutcomeNear: attempt === 1 && site.layout.active.length > 0 && !site.relearn && !site.settings.item,
  };
  return { site: name, outcome: await settleUpload(services, site, await keepNewPage(services, incoming, known)) };
}

async function refuse(
  services: Services,
  job: UploadJob,
  file: InboxFile | undefined,
  known?: Snapshot,
): Promise<Settled> {
  // A file is gone, too, when a repeat of this job has just finished with it.
  const finished = file ? undefined : await getSnapshot(services.table, uploadId(job));
  if (finished?.outcome && finished.outcome.code !== GAVE_UP_CODE)
    return { site: finished.site, outcome: finished.outcome };
  const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);
  const reason = file
    ? `The file has ${megabytes(file.size)} MB, and the limit is ${megabytes(LIMITS.pageBytes)} MB. It stays in the inbox.`
    : "The upload was deleted before it could be read.";
  const outcome: Outcome = { state: "failed", code: file ? "too-large" : "gone", reasons: [reason] };
  return { site: (await recordFailure(services, job, outcome, known)).site, outcome };
}

async function recordFailure(
  services: Services,
  job: UploadJob,
  outcome: Outcome,
  known?: Snapshot,
): Promise<Snapshot> {
  const now = services.now();
  const snapshot: Snapshot = {
    id: uploadId(job),
    site: siteOfUpload(job.key, undefined),
    origin: originOf(job, now.toISOString()),
    fetchedAt: now.toISOString(),
    headers: {},
    expiresAt: expiryAfter(now, services.config.pageDays),
    ...known,
    outcome,
  };
  await ensureSite(services.table, snapshot.site, now);
  await putSnapshot(services.table, snapshot, known);
  return snapshot;
}

function originOf({ key, version, sequence }: UploadJob, uploadedAt: string, url?: string): Origin {
  return { kind: "upload", key, version, order: `${uploadedAt} ${sequence}`, ...(url && { isUrlGiven: true }) };
}

function statedUrl(text: string | undefined): string | undefined {
  return text && /^https?:/i.test(text.trim()) && URL.canParse(text) ? new URL(text).href : undefined;
}

/** A time with no zone is UTC, whatever this computer's zone is. */
function statedTime(text = ""): string | undefined {
  const zoneless = /^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(text.trim());
  const time = new Date(zoneless ? `${text.trim().replace(" ", "T")}Z` : text);
  const year = time.getUTCFullYear();
  return year >= 1990 && year <= 9999 && /\d{4}/.test(text) ? time.toISOString() : undefined;
}
