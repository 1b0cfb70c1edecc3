import * as z from "zod";
import { CrawlSettingsSchema } from "../../crawl/settings.ts";
import * as store from "../../store/archive-crawls.ts";
import * as crawls from "../archive/crawls.ts";
import { replayPath, startKey } from "../archive/replay.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { CRAWL, Cursor, paging, SiteName } from "./schemas/common.ts";

const CrawlView = z
  .object({
    id: z.string(),
    site: z.string(),
    url: z.string(),
    state: z.enum(store.CRAWL_STATES),
    settings: CrawlSettingsSchema,
    createdAt: z.string(),
    finishedAt: z.string().optional(),
    pages: z.number(),
    resources: z.number().describe("Requisites, frames, sitemaps and redirects"),
    bytes: z.number(),
    newBytes: z.number().describe("Bytes that the site's archive did not have yet"),
    skipped: z.number(),
    skippedBy: z.record(z.string(), z.number()).optional().describe("By reason, once the crawl has ended"),
    pending: z.number(),
    retryable: z.number().optional().describe("Skipped for a passing reason: resuming the crawl tries them again"),
    pause: z
      .object({ until: z.string(), cause: z.string() })
      .optional()
      .describe("Present while it waits to try an address again, or is doing so"),
    depth: z.number(),
    stoppedBy: z.enum(["pages", "bytes", "time"]).optional().describe("The budget that ran out"),
    error: z.string().optional(),
    replay: z.string().describe("The path at which the start page is replayed"),
  })
  .meta({ id: "Crawl" });

function view(crawl: store.Crawl): z.infer<typeof CrawlView> {
  const { id, site, state, plan, createdAt, finishedAt, skippedBy, error } = crawl;
  const { pages, resources, bytes, newBytes, skipped, pending, retryable, depth, stoppedBy } = crawl.progress;
  const counts = { pages, resources, bytes, newBytes, skipped, skippedBy, pending, retryable, depth, stoppedBy };
  const pause = store.isOpen(crawl) ? crawl.progress.pause : undefined;
  const replay = replayPath(crawl, startKey(crawl));
  return { id, site, url: plan.url, state, settings: plan, createdAt, finishedAt, ...counts, pause, error, replay };
}

export const startCrawl = operation({
  id: "startCrawl",
  summary: "Archive a site",
  input: { site: SiteName, ...CrawlSettingsSchema.shape },
  output: CrawlView,
  run: async (services, { site, ...settings }) => view(await crawls.startCrawl(services, site, settings)),
});

export const listCrawls = operation({
  id: "listCrawls",
  summary: "A site's crawls, newest first",
  input: { site: SiteName, ...paging(50, 200) },
  output: z.object({ crawls: z.array(CrawlView), cursor: Cursor }),
  async run(services, { site, ...page }) {
    await loadSite(services, site);
    const { items, cursor } = await store.listCrawls(services.table, site, page);
    return { crawls: items.map(view), cursor };
  },
});

export const getCrawl = operation({
  id: "getCrawl",
  summary: "A crawl's state and progress",
  input: CRAWL,
  output: CrawlView,
  run: async (services, crawl) => view(await crawls.loadCrawl(services, crawl)),
});

export const cancelCrawl = operation({
  id: "cancelCrawl",
  summary: "Stop a crawl, keeping what it has",
  input: CRAWL,
  output: CrawlView,
  run: async (services, crawl) => view(await crawls.cancelCrawl(services, crawl)),
});

export const resumeCrawl = operation({
  id: "resumeCrawl",
  summary:
    "Go on with a cancelled, failed or stalled crawl, or try again the addresses that failed for a passing reason",
  input: CRAWL,
  output: CrawlView,
  run: async (services, crawl) => view(await crawls.resumeCrawl(services, crawl)),
});
