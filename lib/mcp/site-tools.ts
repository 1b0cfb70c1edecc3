// Sites live on a server or a stack, so they run on when the agent has gone.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { RecordsPage, Run, Site } from "../api/types.ts";
import type { ApiClient } from "../client/index.ts";
import * as ops from "../service/operations/index.ts";
import { SiteName } from "../service/operations/schemas/common.ts";
import { SettingFields } from "../service/sites/settings.ts";
import { Paged } from "./answers.ts";
import { ADDS, CHANGES, READS, sitePath, type Tool, tool } from "./tool.ts";

/** Clients give up on a call after a minute. */
const WAIT = { mostMs: 40_000, pollMs: 250 };
const PREVIEW_RECORDS = 5;
const RECENT_RUNS = 3;
const FETCHED_AT_ONCE = 200;
const PAGE_FACT = /^_(?:snapshot|url|fetched_at|wrapper|position|run|upload|format)$/;

const SITE = { site: SiteName.describe("The site's name") };

export const SITE_TOOLS: Tool[] = [
  tool({
    name: "list_sites",
    description: "The sites, each with its health and its number of records.",
    annotations: READS,
    input: {},
    run: async ({ api }) => ({ sites: new Paged(summaries(api)) }),
  }),
  tool({
    name: "get_site",
    description: "A site's settings, status and latest runs. Read `status.notices` before you rely on its records.",
    annotations: READS,
    input: SITE,
    run: async ({ api }, { site }) => ({
      site: await api.json("GET", sitePath(site)),
      runs: (await api.json<{ runs: Run[] }>("GET", sitePath(site, "/runs", { limit: RECENT_RUNS }))).runs,
    }),
  }),
  tool({
    name: "add_site",
    description:
      "Adds a site, runs it once and shows its first records. With a `schedule` it then runs, and repairs itself, with no model.",
    annotations: ADDS,
    input: { ...SITE, ...SettingFields.omit({ wrapper: true, crawl: true, categoryWords: true }).shape },
    async run({ api }, { site, ...settings }, signal) {
      const added = await api.json<Site>("PUT", sitePath(site, "", { unless: "configured" }), settings);
      return (settings.url ?? settings.urlsFrom) ? runOnce(api, site, signal) : { status: added.status };
    },
  }),
  tool({
    name: "update_site",
    description: "Changes some of a site's settings.",
    annotations: CHANGES,
    input: { ...SITE, settings: z.looseObject({}).describe("As add_site takes them. null takes one away") },
    run: async ({ api }, { site, settings }) => ({ site: await api.json("PATCH", sitePath(site), settings) }),
  }),
  tool({
    name: "remove_site",
    description: "Removes a site and its schedule. Its data is kept.",
    annotations: CHANGES,
    input: SITE,
    run: ({ api }, { site }) => api.json("DELETE", sitePath(site)).then(() => ({ removed: site })),
  }),
  tool({
    name: "run_site",
    description: "Runs a site now. A long run goes on after the answer: get_site tells how it ends.",
    annotations: ADDS,
    input: SITE,
    run: ({ api }, { site }, signal) => runOnce(api, site, signal),
  }),
  tool({
    name: "read_records",
    description: "A site's latest good records, with its health.",
    annotations: READS,
    input: { ...SITE, typed: ops.extractRecords.input.shape.typed },
    async run({ api }, { site, typed }) {
      const {
        health,
        notices,
        columns,
        records: count,
        lastRun,
      } = (await api.json<Site>("GET", sitePath(site))).status;
      const path = sitePath(site, "/records", { typed, limit: FETCHED_AT_ONCE });
      const warnings = typed ? (await api.json<RecordsPage>("GET", path)).warnings : undefined;
      const records = new Paged(api.all<object>(path, "records"), (part) => part.map(cellsOf));
      return { health, notices, warnings, lastRun, columns, count, records };
    },
  }),
  tool({
    name: "read_changes",
    description: "The records that were added, changed and removed, the newest run's first.",
    annotations: READS,
    input: {
      ...ops.listChanges.input.pick({ site: true, after: true, type: true }).shape,
      typed: ops.extractRecords.input.shape.typed,
    },
    run: async ({ api }, { site, ...query }) => ({
      changes: new Paged(api.all(sitePath(site, "/changes", { ...query, limit: FETCHED_AT_ONCE }), "changes")),
    }),
  }),
  tool({
    name: "edit_columns",
    description: "Renames, drops, adds, splits or filters a site's columns. The edits survive repairs.",
    annotations: CHANGES,
    input: ops.editColumns.input.shape,
    run: ({ api }, { site, ...edits }) => api.json("PUT", sitePath(site, "/wrapper"), edits),
  }),
];

async function* summaries(api: ApiClient): AsyncGenerator<object> {
  for await (const { name, url, schedule, status } of api.all<Site>(`/v1/sites?limit=${FETCHED_AT_ONCE}`, "sites")) {
    yield { name, url, schedule, health: status.health, records: status.records };
  }
}

async function runOnce(api: ApiClient, site: string, signal: AbortSignal): Promise<object> {
  let run = await api.json<Run>("POST", sitePath(site, "/runs"));
  for (const until = Date.now() + WAIT.mostMs; ["queued", "running"].includes(run.state) && Date.now() < until; ) {
    await sleep(WAIT.pollMs, undefined, { signal });
    run = await api.json("GET", sitePath(site, `/runs/${run.id}`));
  }
  const { health, notices, columns, missing, nextRunAt } = (await api.json<Site>("GET", sitePath(site))).status;
  const preview = sitePath(site, "/records", { limit: PREVIEW_RECORDS });
  const firstRecords = run.published ? (await api.json<{ records: object[] }>("GET", preview)).records : undefined;
  return { run, health, notices, columns, missing, nextRunAt, firstRecords: firstRecords?.map(cellsOf) };
}

/** Provenance that is the same for a whole page would take half of an answer. */
function cellsOf(record: object): object {
  return Object.fromEntries(Object.entries(record).filter(([name]) => !PAGE_FACT.test(name)));
}
