import * as z from "zod";
import type { Site } from "../../../store/sites.ts";
import type { Services } from "../../ports.ts";
import { type Served, servedRecords } from "../../records/count.ts";
import { feedPath } from "../../sites/feed-token.ts";
import { HEALTH_STATES, healthOf } from "../../sites/health.ts";
import { nextRunAfter } from "../../sites/schedules.ts";
import { SettingFields } from "../../sites/settings.ts";
import { Texts } from "./common.ts";
import { RunView } from "./run.ts";

const Status = z.object({
  health: z.enum(HEALTH_STATES),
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
  }).optional(),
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
  key: Texts.optional().describe("The columns that changes are found by"),
  wrapper: z.number().optional().describe("The version in use"),
  proposal: z.number().optional().describe("A version that waits for approval"),
  drift: z.object({ since: z.string(), snapshot: z.string(), reasons: Texts }).optional(),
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
  return viewOf(site, served, services.now());
}

export async function siteViews(services: Services, sites: Site[]): Promise<SiteView[]> {
  const served = await servedRecords(services.table, sites);
  return sites.map((site, at) => viewOf(site, served[at], services.now()));
}

function viewOf(site: Site, served: Served | undefined, now: Date): SiteView {
  const { name, createdAt, declared = false, settings, layout, published, runs } = site;
  const { drift } = layout;
  const status = {
    health: healthOf(site, now),
    failures: runs.failures,
    nextRunAt: nextRunAfter(site, now)?.toISOString(),
    activeRun: runs.line.find(({ settled }) => !settled)?.run,
    lastRun: runs.last,
    heldRuns: runs.held.length,
    records: served?.records,
    moreRecords: served?.more,
    recordCounts: runs.counts,
    columns: layout.columns,
    key: published?.key,
    wrapper: layout.active[0],
    proposal: layout.proposal,
    drift: drift && { since: drift.since, snapshot: drift.snapshot, reasons: drift.reasons },
    feedPath: feedPath(site),
  };
  return { name, ...settings, createdAt, declared, status };
}
