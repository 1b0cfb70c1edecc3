// A page that is as the last good run had it would be read just as it was then, so it is not parsed: the run borrows
// that reading. If it borrows all, it repeats that run, and keeps nothing of its own.
import { sha256, stableId } from "../../store/keys.ts";
import type { RecordPart } from "../../store/record-parts.ts";
import type { PageReading, Run, RunCut, RunPage } from "../../store/runs.ts";
import { driftOf, type Site } from "../../store/sites.ts";
import { readLines } from "../changes/lines.ts";
import { keptHeaders } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import type { StoredRecord } from "../records/publish.ts";
import { withoutProvenance } from "../typed/annex.ts";
import type { Judgement } from "../wrappers/judge.ts";
import type { RunRequest } from "./starts.ts";
import type { PageTable } from "./work-files.ts";

/** So that what a new release reads better reaches the pages that never change. */
const READ_AGAIN_MS = 30 * 86_400_000;

/** Many servers give the present time as a page's last change. */
export function checksumOf(body: Uint8Array, headers: Record<string, string>): string {
  const telling = Object.entries(keptHeaders(headers)).filter(([name]) => name !== "last-modified");
  return stableId(sha256(body), ...telling.sort().flat());
}

/** Stands for all that a page's reading depends on. Undefined where every run must read the page itself. */
export function termsOf({ config }: Services, site: Site, run: Run, request: RunRequest, page: RunPage) {
  const { settings, layout } = site;
  // An earlier run's page would expire too soon, and its records are stored with their links' details.
  if (config.pageDays !== undefined || settings.follow || settings.download) return undefined;
  if (request.skipped !== undefined || run.pass > 0 || run.progress?.obstacle || driftOf(site)) return undefined;
  return stableId(JSON.stringify([page.checksum, page.finalUrl, request, settings, layout.active, layout.revision]));
}

/** Whether reading the page again could only give the same. What a verdict remarks on, a grown baseline may accept. */
export function isLasting({ verdict, extraction }: Judgement, { further }: Pick<PageReading, "further">): boolean {
  const isPlain = verdict !== undefined && verdict.status !== "drifted" && verdict.notices.length === 0;
  // What is to be posted for the next page is deleted with its run.
  return isPlain && extraction !== undefined && !further?.request?.stowed;
}

/** @param part Where the earlier page's records are served from. They may have been extracted again since. */
export function canBorrow(reading: PageReading, part: RecordPart | undefined, terms: string, now: Date): boolean {
  const isFresh = reading.lasts?.terms === terms && Math.abs(now.getTime() - reading.lasts.since) < READ_AGAIN_MS;
  return isFresh && part?.wrapper === reading.wrapper && part?.records === reading.records;
}

/** Whether a run with the published one's pages may be its repeat, since comparing the two could find nothing. */
export function mayRepeat({ runs, settings }: Site, cut: RunCut | undefined): boolean {
  // A run that was cut or in doubt has left records for a later one to call removed.
  const hasSameReach = runs.last?.published === true && runs.last.cut === cut && runs.emptied.length === 0;
  // With `appendOnly`, every run writes the kept records anew.
  return hasSameReach && !settings.appendOnly;
}

export async function borrowedTable(
  { objects }: Services,
  { finalUrl, reading }: RunPage,
  part: RecordPart | undefined,
): Promise<PageTable> {
  const stored: StoredRecord[] = [];
  for await (const { text } of part?.records ? readLines(objects, part.key) : []) stored.push(JSON.parse(text));
  // The step's next try sees the change of wrappers that did this, and begins another lap.
  if (!part || stored.length !== reading?.records || stored.some(({ _wrapper }) => _wrapper !== reading.wrapper)) {
    throw new Error(`The last run's records of ${finalUrl} were extracted again meanwhile.`);
  }
  return { columns: part.columns, records: stored.map(withoutProvenance), types: part.types, locale: part.locale };
}
