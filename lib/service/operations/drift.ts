import * as z from "zod";
import * as store from "../../store/announcements.ts";
import { dismiss } from "../wrappers/recover.ts";
import { reviewRepair } from "../wrappers/review.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Cursor, Ordinal, paging, SiteName, Texts } from "./schemas/common.ts";
import { ManualMappings, Repair, Verdict } from "./schemas/drift.ts";
import { Table } from "./schemas/records.ts";

const Announcement = z
  .object({
    id: z.string(),
    type: z.enum(store.ANNOUNCEMENT_TYPES),
    site: z.string(),
    at: z.string(),
    summary: z.string(),
    detail: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean(), Texts]).optional())
      .describe("The facts that the summary rests on. Which there are depends on the type"),
  })
  .meta({ id: "Announcement" });

export const previewRepair = operation({
  id: "previewRepair",
  summary: "A drift's evidence and its column mapping, with any corrections. Nothing is stored",
  input: {
    site: SiteName,
    version: Ordinal.optional().describe(
      "A repaired version. By default the proposal, else the present drift, else the repair in use",
    ),
    mapping: ManualMappings.optional(),
  },
  output: z.object({
    before: z.object({ version: z.number(), snapshot: z.string().optional() }),
    after: z.object({ snapshot: z.string() }),
    corrects: z.number().optional().describe("The stored version that this repair would stand in for"),
    rollsBackTo: z.number().optional().describe("The version from before the repair and all its corrections"),
    mapping: ManualMappings.describe("The stored corrections, and those asked for now"),
    verdict: Verdict,
    repair: Repair,
    sample: Table.optional().describe("The first records under the repair"),
  }),
  run: async (services, { site, ...request }) => reviewRepair(services, await loadSite(services, site), request),
});

export const dismissDrift = operation({
  id: "dismissDrift",
  summary: "Dismiss a drift that a stray page raised, and its proposal",
  input: { site: SiteName },
  output: z.void(),
  run: async (services, { site }) => void (await dismiss(services, site)),
});

export const listAnnouncements = operation({
  id: "listAnnouncements",
  summary: "A site's drifts, repairs, recoveries, failures and changes, newest first",
  input: { site: SiteName, ...paging() },
  output: z.object({ announcements: z.array(Announcement), cursor: Cursor }),
  async run(services, { site, ...page }) {
    await loadSite(services, site);
    const { items, cursor } = await store.listAnnouncements(services.table, site, page);
    return { announcements: items, cursor };
  },
});
