import * as z from "zod";
import { awaitsRepublishing } from "../../../store/layout.ts";
import { columnsOf, detailsOf, driftOf, getSite, type Site, standInOf } from "../../../store/sites.ts";
import type { Services } from "../../ports.ts";
import { type Served, servedRecords } from "../../records/count.ts";
import { feedPath } from "../../sites/feed-token.ts";
import { HEALTH_STATES, healthOf } from "../../sites/health.ts";
import { noticesOf } from "../../sites/notices.ts";
import { SourceOfferSchema } from "../../sites/render.ts";
import { nextRunAfter } from "../../sites/schedules.ts";
import { SettingFields } from "../../sites/settings.ts";
import { mayHaveUploadProblems, type UploadProblems, uploadProblemsOf } from "../../sites/upload-problems.ts";
import { Texts } from "./common.ts";
import { RunView } from "./run.ts";

const OwnStatus = z.object({
  health: z.enum(HEALTH_STATES),
  notices: Texts.describe("What a user of the records should know, such as of a repair, a lost column or a cut list"),
  failures: z.number().describe("Failed runs in a row"),
  nextRunAt: z.string().optional().describe("Before jitter"),
  activeRun: z.string().optional(),
  lastRun: RunView.pick({
    id: true,
    state: true,
    finishedAt: true,
    verdict: true,
    records: true,
    details: true,
    files: true,
    error: true,
    changes: true,
    complete: true,
    cut: true,
    published: true,
    repaired: true,
    notices: true,
  }).optional(),
  updating: z.boolean().describe("Whether the records are being read again, after a change of the wrapper"),
  heldRuns: z.number().describe("Runs that wait for a wrapper to be approved"),
  records: z
    .number()
    .optional()
    .describe(
      "Of the last good run, else of each uploaded key's latest. A list may lack it for a few minutes after an upload",
    ),
  moreRecords: z.boolean().optional().describe("The site has too many pages to count, and records is a lower bound"),
  recordCounts: z.array(z.number()).describe("Of the latest good runs, oldest first"),
  columns: Texts,
  joined: Texts.optional().describe("Those of the columns that come from detail pages and files"),
  displayOrder: Texts.describe("The columns as a person is shown them: title, link and price first"),
  missing: Texts.optional().describe("The columns that are always null: not found, or lost in a repair"),
  key: Texts.optional().describe("The columns that changes are found by"),
  wrapper: z.number().optional().describe("The version in use"),
  proposal: z.number().optional().describe("A version that waits for approval"),
  repaired: z.object({ version: z.number(), at: z.string(), lost: Texts }).optional().describe("The repair in use"),
  standIn: z.string().optional().describe("The earlier run that is served, where no wrapper in use fits the latest"),
  drift: z.object({ since: z.string(), snapshot: z.string(), reasons: Texts }).optional(),
  uploadProblems: z
    .object({ count: z.number(), key: z.string(), reason: z.string().optional() })
    .optional()
    .describe(
      "The last week's failed, blocked and held uploads, counted up to 50, with the latest one's key and cause",
    ),
  source: SourceOfferSchema.optional(),
  feedPath: z.string().optional().describe("The feed's secret address, after the API's own"),
});

const Status = OwnStatus.extend({
  details: OwnStatus.pick({ columns: true, missing: true, wrapper: true, proposal: true, repaired: true, drift: true })
    .optional()
    .describe("The same of its detail pages' wrapper"),
});

const FACTS = {
  name: z.string(),
  createdAt: z.string(),
  declared: z.boolean().describe("Whether the stack declares it, which makes its settings read-only"),
  status: Status,
};

export const SiteView = z.object({ ...FACTS, ...SettingFields.shape }).meta({ id: "Site" });
export type SiteView = z.infer<typeof SiteView>;

export async function siteView(services: Services, site: Site): Promise<SiteView> {
  const [served] = await servedRecords(services.table, [site]);
  return viewOf(
    site,
    served,
    await uploadProblemsOf(services, site),
    await detailsSite(services, site),
    services.now(),
  );
}

export async function siteViews(services: Services, sites: Site[]): Promise<SiteView[]> {
  const served = await servedRecords(services.table, sites);
  const problems = await Promise.all(
    sites.map((site) => (mayHaveUploadProblems(services, site) ? uploadProblemsOf(services, site) : undefined)),
  );
  const details = await Promise.all(sites.map((site) => detailsSite(services, site)));
  return sites.map((site, at) => viewOf(site, served[at], problems[at], details[at], services.now()));
}

async function detailsSite({ table }: Services, { name, settings }: Site): Promise<Site | undefined> {
  return settings.follow && getSite(table, detailsOf(name));
}

function wrapperStatus(site: Site): NonNullable<SiteView["status"]["details"]> {
  const { columns, missing, active, proposal, repaired } = site.layout;
  const found = driftOf(site);
  const drift = found && { since: found.since, snapshot: found.snapshot, reasons: found.reasons };
  return { columns, missing, wrapper: active[0], proposal, repaired, drift };
}

function viewOf(
  site: Site,
  served: Served | undefined,
  uploadProblems: UploadProblems | undefined,
  details: Site | undefined,
  now: Date,
): SiteView {
  const { name, createdAt, declared = false, settings, layout, published, runs } = site;
  const ofDetails = details ? noticesOf(details, now).map((notice) => `Detail pages: ${notice}`) : [];
  const status = {
    ...wrapperStatus(site),
    details: details && wrapperStatus(details),
    health: details?.layout.drift && !settings.paused ? "drifted" : healthOf(site, now),
    notices: [...noticesOf(site, now), ...ofDetails],
    failures: runs.failures,
    nextRunAt: nextRunAfter(site, now)?.toISOString(),
    activeRun: runs.line.find(({ settled }) => !settled)?.run,
    lastRun: runs.last && { ...runs.last, repaired: runs.last.repaired !== undefined },
    updating: awaitsRepublishing(layout),
    heldRuns: runs.held.length,
    records: served?.records,
    moreRecords: served?.more,
    recordCounts: runs.counts,
    columns: columnsOf(site),
    joined: published?.joined?.filter((column) => !layout.columns.includes(column)),
    displayOrder: [...new Set([...(layout.leading ?? []), ...columnsOf(site)])],
    key: published?.key,
    standIn: standInOf(site)?.run,
    uploadProblems,
    source: settings.render ? runs.last?.source : undefined,
    feedPath: feedPath(site),
  };
  return { name, ...settings, createdAt, declared, status };
}
