import * as z from "zod";
import { awaitsRepublishing } from "../../../store/layout.ts";
import { driftOf, type Site, standInOf } from "../../../store/sites.ts";
import type { Services } from "../../ports.ts";
import { type Served, servedRecords } from "../../records/count.ts";
import { feedPath } from "../../sites/feed-token.ts";
import { HEALTH_STATES, healthOf } from "../../sites/health.ts";
import { noticesOf } from "../../sites/notices.ts";
import { nextRunAfter } from "../../sites/schedules.ts";
import { SettingFields } from "../../sites/settings.ts";
import { mayHaveUploadProblems, type UploadProblems, uploadProblemsOf } from "../../sites/upload-problems.ts";
import { Texts } from "./common.ts";
import { RunView } from "./run.ts";

const Status = z.object({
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
  feedPath: z.string().optional().describe("The feed's secret address, after the API's own"),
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
  return viewOf(site, served, await uploadProblemsOf(services, site), services.now());
}

export async function siteViews(services: Services, sites: Site[]): Promise<SiteView[]> {
  const served = await servedRecords(services.table, sites);
  const problems = await Promise.all(
    sites.map((site) => (mayHaveUploadProblems(services, site) ? uploadProblemsOf(services, site) : undefined)),
  );
  return sites.map((site, at) => viewOf(site, served[at], problems[at], services.now()));
}

function viewOf(
  site: Site,
  served: Served | undefined,
  uploadProblems: UploadProblems | undefined,
  now: Date,
): SiteView {
  const { name, createdAt, declared = false, settings, layout, published, runs } = site;
  const drift = driftOf(site);
  const status = {
    health: healthOf(site, now),
    notices: noticesOf(site, now),
    failures: runs.failures,
    nextRunAt: nextRunAfter(site, now)?.toISOString(),
    activeRun: runs.line.find(({ settled }) => !settled)?.run,
    lastRun: runs.last && { ...runs.last, repaired: runs.last.repaired !== undefined },
    updating: awaitsRepublishing(layout),
    heldRuns: runs.held.length,
    records: served?.records,
    moreRecords: served?.more,
    recordCounts: runs.counts,
    columns: layout.columns,
    displayOrder: [...new Set([...(layout.leading ?? []), ...layout.columns])],
    missing: layout.missing,
    key: published?.key,
    wrapper: layout.active[0],
    proposal: layout.proposal,
    repaired: layout.repaired,
    standIn: standInOf(site)?.run,
    drift: drift && { since: drift.since, snapshot: drift.snapshot, reasons: drift.reasons },
    uploadProblems,
    feedPath: feedPath(site),
  };
  return { name, ...settings, createdAt, declared, status };
}
