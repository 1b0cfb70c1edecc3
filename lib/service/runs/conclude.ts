import { isRefusal } from "../../crawl/answers.ts";
import type { TpgridError } from "../../engine/errors.ts";
import { FetchError } from "../../fetch/index.ts";
import { mergeTypes } from "../../format/column-types.ts";
import { baselineKey } from "../../store/changes.ts";
import { type Run, type RunResult, refOf } from "../../store/runs.ts";
import { detailsOf, getSite, type Site } from "../../store/sites.ts";
import { compareRun, countChanges, misnamed } from "../changes/compare.ts";
import type { Listing } from "../changes/diff.ts";
import { noticesOfLinks } from "../follow/report.ts";
import type { Lease } from "../jobs/lease.ts";
import { loadSnapshot } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { keepForRun } from "../records/kept.ts";
import { publishRecords } from "../records/publish.ts";
import { needRoom } from "../room.ts";
import { storeBaselines } from "../wrappers/baselines.ts";
import { noteFit } from "../wrappers/recover.ts";
import { type Doubt, doubtOf } from "./doubt.ts";
import { joinPage } from "./links.ts";
import type { ReadPage } from "./pages.ts";
import { mayRepeat } from "./unchanged.ts";
import type { Findings, ListedPage } from "./walk.ts";
import { getPageTable, type PageTable } from "./work-files.ts";

export interface Conclusion extends Omit<RunResult, "finishedAt"> {
  records?: number;
}

const MAX_REASONS = 10;
const NAMED_SKIPS = 3;
const MAX_MESSAGE_LENGTH = 1000;
const TABLES_AT_ONCE = 16;

/** One step after the walk: it writes a page's records, or else gives the run's conclusion. */
export async function conclude(
  services: Services,
  site: Site,
  lease: Lease<Run>,
  findings: Findings,
): Promise<Conclusion | undefined> {
  const run = lease.state;
  const { pages, records } = findings;
  const doubt = doubtOf(site, run, findings);
  if (doubt?.withheld) return describe(run, findings, doubt);
  const repeat = doubt || run.written > 0 ? undefined : asRepeat(site, run, findings);
  if (repeat) {
    for (const { reading } of pages) services.metrics.count("RecordsPublished", reading.records);
    return repeat;
  }
  const unwritten = pages[run.written];
  if (unwritten) {
    const changes = { ...(await writeRecords(services, site, run, unwritten)), written: run.written + 1 };
    // A new lap must know that there are records to take back.
    await (run.written === 0 ? lease.update(changes) : lease.defer(changes));
    return undefined;
  }
  const seen = describe(run, findings, doubt);
  // A released run that a later one has overtaken only fills its gap in the history.
  if (site.published && site.published.run > run.id) return seen;

  await storeBaselines(services, site);
  const known =
    site.published && (await services.objects.size(baselineKey({ site: site.name, run: site.published.run })));
  needRoom(services, "records", known ?? 0);
  const listing = await gather(services, site, run, pages);
  const comparison = await compareRun(services, site, run.id, listing, !seen.cut && !doubt);
  await keepForRun(services, site, run.id, { ...listing, key: comparison.key });
  if (records > 0) await noteRunFit(services, site, run, pages);
  const { published } = site;
  const replaces = published && { run: published.run, repeat: published.repeat?.run, previous: published.previous };
  const reasons = [...comparison.reasons, ...seen.reasons];
  const { columns, joined } = listing;
  return { ...seen, ...comparison, reasons, published: true, columns, joined: joined?.columns, replaces };
}

function asRepeat(site: Site, run: Run, findings: Findings): Conclusion | undefined {
  const { published } = site;
  const fetchedAt = findings.isUnchanged && findings.pages[0]?.seenAt;
  if (!published || !fetchedAt) return undefined;
  const seen = describe(run, findings, undefined);
  if (!mayRepeat(site, seen.cut)) return undefined;
  const reasons = [...misnamed(site, published.columns), ...seen.reasons];
  return { ...seen, reasons, published: true, changes: countChanges([]), repeats: { run: published.run, fetchedAt } };
}

export function failure(error: Pick<TpgridError, "code" | "message">): Conclusion {
  const isBlocked = error instanceof FetchError && isRefusal(error);
  return {
    state: "failed",
    verdict: isBlocked ? "blocked" : undefined,
    reasons: [],
    error: { code: error.code, message: error.message.slice(0, MAX_MESSAGE_LENGTH) },
    complete: false,
    published: false,
  };
}

/** The conclusion of a run that a page held back or ended. */
export function obstructed({ finalUrl, reading, rendering }: ReadPage): Conclusion {
  const { state, code = state, reasons, verdict, under } = reading;
  if (state === "held") {
    const message = `The layout of ${finalUrl} drifted. The run's pages are kept, and it goes on when a wrapper that fits is approved.`;
    return { ...failure({ code: "drifted", message }), verdict, reasons, heldUnder: under };
  }
  const noticed = rendering ? [...(rendering.cut ? [`${rendering.cut}.`] : []), ...rendering.notices] : [];
  const cause = [...reasons, ...noticed].join(" ");
  const message = cause.includes(finalUrl) ? cause : `${finalUrl}${state === "blocked" ? " is blocked" : ""}: ${cause}`;
  return { ...failure({ code, message }), verdict, reasons };
}

function describe({ progress }: Run, { pages, records, skipped }: Findings, doubt: Doubt | undefined): Conclusion {
  const { repaired, following } = progress ?? {};
  const renderings = pages.flatMap(({ rendering }) => rendering ?? []);
  const stop = renderings.find((rendering) => rendering.cut)?.cut;
  const cut = stop ? ({ by: "browser", reason: stop } as const) : progress?.cut;
  const { reading } = tellingPage(pages) ?? {};
  const reasons = [
    ...(cut ? [`${cut.reason}, so no record counts as removed.`] : []),
    ...(doubt ? [doubt.reason] : []),
    ...(skipped.length > 1 ? [`${skipped.length} start URLs were skipped.`] : []),
    ...skipped,
    ...(repaired ? [`The layout had drifted, and was repaired by wrapper version ${repaired}.`] : []),
    ...(reading?.reasons ?? []).map((reason) =>
      repaired && reading?.verdict === "drifted" ? `Before that: ${reason}` : reason,
    ),
  ];
  const notices = new Set([
    ...skipped.slice(0, NAMED_SKIPS),
    ...(following ? noticesOfLinks(following) : []),
    ...pages.flatMap((page) => page.reading.notices ?? []),
    ...(renderings[0]?.notices ?? []),
  ]);
  return {
    state: "done",
    verdict: reading?.verdict,
    reasons: reasons.slice(0, MAX_REASONS),
    notices: [...notices].slice(0, MAX_REASONS),
    records,
    repaired,
    cut: cut?.by,
    // One request cannot stand for several pages.
    source: renderings.length === 1 ? renderings[0]?.source : undefined,
    complete: !cut && !doubt && skipped.length === 0,
    emptied: doubt?.places ?? [],
    published: false,
  };
}

/** One that was repaired, else the first with records: later pages always differ a little, if only in their pager. */
function tellingPage(pages: ReadPage[]): ReadPage | undefined {
  const repaired = pages.find(({ reading }) => reading.verdict === "drifted");
  return repaired ?? pages.find(({ reading }) => reading.records > 0) ?? pages[0];
}

async function writeRecords(
  services: Services,
  site: Site,
  run: Run,
  page: ListedPage,
): Promise<Pick<Run, "progress">> {
  const { reading } = page;
  const { progress } = run;
  const joined = progress?.following && (await joinPage(services, site, run, page, progress.following));
  const table = joined?.table ?? (await page.table());
  const { wrapper, reasons } = reading;
  await publishRecords(services, await page.ownSnapshot(), { ...table, wrapper, reasons });
  return { progress: progress && { ...progress, following: joined?.following } };
}

async function gather({ objects, table }: Services, site: Site, run: Run, pages: ListedPage[]): Promise<Listing> {
  const kind = run.progress?.following ? "joined" : "page";
  const tableOf = (page: ListedPage) =>
    kind === "page" ? page.table() : getPageTable(objects, refOf(run), page.number, kind);
  const tables: PageTable[] = [];
  for (let start = 0; start < pages.length; start += TABLES_AT_ONCE) {
    const batch = pages.slice(start, start + TABLES_AT_ONCE);
    tables.push(...(await Promise.all(batch.map(tableOf))));
  }
  const joined = [...new Set(tables.flatMap((each) => each.joined ?? []))];
  const details = site.settings.follow && (await getSite(table, detailsOf(site.name)));
  return {
    ...(kind === "joined" && { joined: { columns: joined, wrappers: details?.layout.active ?? [] } }),
    columns: [...new Set(tables.flatMap(({ columns }) => columns))],
    records: tables.flatMap(({ records }) => records),
    types: mergeTypes(tables.map(({ types }) => types)),
    emptied: [...new Set(pages.flatMap(({ reading }) => reading.emptied ?? []))],
    wrapper: pages.at(-1)?.reading.wrapper ?? 0,
  };
}

async function noteRunFit(services: Services, site: Site, run: Run, [first]: ReadPage[]): Promise<void> {
  if (!site.layout.drift || !first?.snapshot) return;
  const fetchedAt = first.seenAt ?? (await loadSnapshot(services, first.snapshot)).fetchedAt;
  await noteFit(services, site, { id: run.id, fetchedAt });
}
