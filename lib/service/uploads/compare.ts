import { randomBytes } from "node:crypto";
import { changesKey, putChangeSet } from "../../store/changes.ts";
import { changeSite, getSite, type Site } from "../../store/sites.ts";
import { batches, expiryAfter } from "../../store/table.ts";
import {
  type Arrival,
  deleteArrivals,
  firstArrivals,
  getComparison,
  ledgerKey,
  replaceComparison,
  type UploadComparison,
} from "../../store/upload-changes.ts";
import { flushOutbox } from "../announce.ts";
import { changesNews, countChanges, diffOptions } from "../changes/compare.ts";
import type { Change } from "../changes/diff.ts";
import { writeLines } from "../changes/lines.ts";
import type { CompareUploadsJob } from "../messages.ts";
import type { Services } from "../ports.ts";
import { countFewUploads } from "../records/count.ts";
import { touchDataset } from "../records/touch-dataset.ts";
import { needRoom } from "../room.ts";
import { Ledger } from "./ledger.ts";
import { readLedger, readUpload, writeLedger } from "./ledger-file.ts";

const UPLOADS_A_JOB = 200;
const READ_AHEAD = 16;
const USUAL_RECORD_BYTES = 400;
/** Each comparison reads and writes the whole ledger, so a large one rests in between, unless a full batch waits. */
const REST = { fromRecords: 5000, msARecord: 1 };

/** Turns the uploads that have arrived into one set of changes, as a run would give. Safe to repeat, also at once. */
export async function compareUploads(services: Services, job: CompareUploadsJob): Promise<void> {
  const { table, queues } = services;
  const latest = await getComparison(table, job.site);
  if (latest) await finish(services, job, latest);
  const arrivals = await firstArrivals(table, job.site, UPLOADS_A_JOB);
  const restMs = arrivals.length > 0 && arrivals.length < UPLOADS_A_JOB ? restOf(latest, services.now().getTime()) : 0;
  if (restMs > 0) return queues.send("extract", [job], { delaySeconds: Math.ceil(restMs / 1000) });
  const isDue = (latest?.confirmAt ?? Infinity) <= services.now().getTime();
  const site = arrivals.length > 0 || isDue ? await getSite(table, job.site) : undefined;
  if (!site) return;
  // A site with runs serves theirs, and what is uploaded to it only fills in its history.
  const taken = site.published ? arrivals : await compare(services, site, latest, arrivals);
  await countFewUploads(table, site);
  await deleteArrivals(table, taken ?? []);
  if (taken?.length !== arrivals.length || arrivals.length === UPLOADS_A_JOB) await queues.send("extract", [job]);
}

function restOf(latest: UploadComparison | undefined, now: number): number {
  const { at = "", size = 0 } = latest ?? {};
  const sinceMs = now - Date.parse(at);
  return size >= REST.fromRecords && sinceMs >= 0 ? size * REST.msARecord - sinceMs : 0;
}

/** Resolves to the arrivals that it took, or to undefined if another job came first. */
async function compare(
  services: Services,
  site: Site,
  latest: UploadComparison | undefined,
  arrivals: Arrival[],
): Promise<Arrival[] | undefined> {
  const { table, objects } = services;
  const { name, layout } = site;
  const held = arrivals.reduce((sum, { file }) => sum + file.records, latest?.size ?? 0);
  needRoom(services, "records", held * USUAL_RECORD_BYTES);
  const ledger = new Ledger(await readLedger(services, site, latest?.id), layout.columns, diffOptions(site, true));
  const { taken, news } = await takeIn(services, site, ledger, arrivals);
  const now = services.now().getTime();
  const changes = news.concat(ledger.confirm(now));
  const { state } = ledger;

  // Ids sort in the order of the comparisons, even where two clocks disagree.
  const at = new Date(Math.max(now, latest ? Date.parse(latest.at) + 1 : 0)).toISOString();
  const id = `${at.replace(/[-:.]/g, "")}-${randomBytes(4).toString("hex")}`;
  const changesFile = changesKey({ site: name, run: id });
  await writeLedger(services, site, id, state);
  if (changes.length > 0) await writeLines(objects, changesFile, changes);
  const set = {
    run: id,
    since: latest?.id ?? id,
    at,
    key: state.key,
    columns: layout.columns,
    ...countChanges(changes),
  };
  const records = state.pages.reduce((sum, page) => sum + (page.isDeparture ? 0 : page.records.length), 0);
  const unfinished = { set: changes.length > 0 ? set : undefined, records, replaces: latest?.id };
  const mine = { id, at, size: records, confirmAt: ledger.confirmAt(), unfinished };
  const stored = await replaceComparison(table, name, latest?.id, mine);
  if (stored?.id !== id) {
    // Its changes stay until they expire: a write whose answer was lost may have counted, and been followed since.
    await objects.delete([ledgerKey(name, id)]);
    return undefined;
  }
  await finish(services, { kind: "compare-uploads", site: name }, stored);
  return taken;
}

/** Stops before a second version of a page, so that no set has two changes of one record. */
async function takeIn(services: Services, site: Site, ledger: Ledger, arrivals: Arrival[]) {
  const [taken, changes, fresh]: [Arrival[], Change[][], Set<string>] = [[], [], new Set()];
  const result = () => ({ taken, news: changes.flat() });
  for (const batch of batches(arrivals, READ_AHEAD)) {
    const uploads = await Promise.all(batch.map((arrival) => readUpload(services, site, arrival)));
    for (const [place, arrival] of batch.entries()) {
      const upload = uploads[place];
      if (upload && fresh.has(ledger.versionOf(upload)?.snapshot ?? "")) return result();
      if (upload) changes.push(ledger.take(upload, arrival));
      fresh.add(arrival.snapshot);
      taken.push(arrival);
    }
  }
  return result();
}

/** Lists and announces a comparison that counts. Whoever comes next does so after a crash. */
async function finish(services: Services, job: CompareUploadsJob, comparison: UploadComparison): Promise<void> {
  const { table, objects, queues, config, log } = services;
  const { site } = job;
  const { unfinished, ...finished } = comparison;
  if (!unfinished) return;
  const { set, records, replaces } = unfinished;
  const now = services.now();
  if (set) {
    await putChangeSet(table, { site }, set, { expiresAt: expiryAfter(now, config.runDays) });
    const news = changesNews(site, set, records);
    const noted = await changeSite(table, site, (current) =>
      current.outbox.some(({ id }) => id === news.id) ? undefined : { ...current, outbox: [...current.outbox, news] },
    );
    await touchDataset(services, noted);
    await flushOutbox(services, noted).catch((error: unknown) => log.warn("Announcing failed", { site, error }));
  }
  if (replaces) await objects.delete([ledgerKey(site, replaces)]);
  if (finished.confirmAt !== undefined) {
    const delaySeconds = Math.max(Math.ceil((finished.confirmAt - now.getTime()) / 1000), 0) + 1;
    await queues.send("extract", [job], { delaySeconds });
  }
  await replaceComparison(table, site, finished.id, finished);
}
