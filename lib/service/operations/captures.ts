// What a crawl holds.
import { Readable } from "node:stream";
import * as z from "zod";
import type { Capture } from "../../archive/capture.ts";
import { fileName } from "../../archive/restored-site.ts";
import { ROLES } from "../../crawl/links.ts";
import { addressKey } from "../../engine/xtm/index.ts";
import { CrawlLog } from "../../store/archive-captures.ts";
import type { CrawlRef } from "../../store/archive-crawls.ts";
import { bodyOf, pageMap, SITE_MAP, siteMap } from "../archive/contents.ts";
import { loadCrawl } from "../archive/crawls.ts";
import { requestExport } from "../archive/exports.ts";
import { loadCapture, originalType, replayPath } from "../archive/replay.ts";
import { EXPORT_FORMATS } from "../messages.ts";
import type { Services } from "../ports.ts";
import { operation } from "./operation.ts";
import { Content, CRAWL, Cursor, Id, Preparing, paging, Ready, Texts, XTM_TYPE } from "./schemas/common.ts";

const Skip = z.object({
  url: z.string(),
  reason: z.string(),
  passing: z.boolean().optional().describe("Whether a later try may succeed: resuming the crawl makes one"),
  detail: z.string().optional(),
  via: z.string().optional().describe("The page that led there"),
});

const Address = z.object({
  key: z.string(),
  url: z.string(),
  depth: z.number(),
  title: z.string().optional(),
  category: z.string().optional(),
  snapshot: z.string().optional(),
  replay: z.string(),
});

const CaptureView = Address.extend({
  role: z.enum(ROLES),
  fetchedAt: z.string(),
  status: z.number(),
  location: z.string().optional(),
  type: z.string(),
  size: z.number(),
  sha256: z.string(),
}).meta({ id: "Capture" });

const GraphPage = Address.extend({
  redirect: z.boolean().optional(),
  links: Texts.describe("The keys that it leads to, captured or not"),
});

function address(crawl: CrawlRef, { key, url, depth, page }: Capture): z.infer<typeof Address> {
  const replay = replayPath(crawl, key);
  return { key, url, depth, title: page?.title, category: page?.category, snapshot: page?.snapshot, replay };
}

const LIST = { ...CRAWL, ...paging(200, 1000) };

export const listSkipped = operation({
  id: "listSkipped",
  summary: "The addresses that a crawl did not capture, and why",
  input: LIST,
  output: z.object({ skipped: z.array(Skip), cursor: Cursor }),
  async run(services, { site, id, ...page }) {
    const { items, cursor } = await (await logOf(services, { site, id })).skips(page);
    return { skipped: items, cursor };
  },
});

export const listCaptures = operation({
  id: "listCaptures",
  summary: "What a crawl captured, in the order of fetching",
  input: LIST,
  output: z.object({ captures: z.array(CaptureView), cursor: Cursor }),
  async run(services, { site, id, ...page }) {
    const crawl = { site, id };
    const { items, cursor } = await (await logOf(services, crawl)).captures(page);
    const captures = items.map((capture) => {
      const { role, fetchedAt, status, location, type, size, sha256 } = capture;
      return { ...address(crawl, capture), role, fetchedAt, status, location, type, size, sha256 };
    });
    return { captures, cursor };
  },
});

export const getCrawlGraph = operation({
  id: "getCrawlGraph",
  summary: "A crawl's pages and the links between them",
  input: LIST,
  output: z.object({ pages: z.array(GraphPage), cursor: Cursor }),
  async run(services, { site, id, ...page }) {
    const crawl = { site, id };
    const log = await logOf(services, crawl);
    const { items, cursor } = await log.captures(page);
    const documents = items.filter(({ role }) => role === "page" || role === "frame");
    const links = await log.linksOf(documents);
    const pages = documents.map((capture, index) => ({
      ...address(crawl, capture),
      ...(capture.location ? { redirect: true, links: [addressKey(capture.location)] } : { links: links[index] ?? [] }),
    }));
    return { pages, cursor };
  },
});

export const getCapture = operation({
  id: "getCapture",
  summary: "One capture's original bytes",
  input: { ...CRAWL, key: Id.describe("A capture's `key`") },
  output: Content,
  async run(services, { key, ...crawl }) {
    const capture = await loadCapture(services, crawl, key);
    const body = await bodyOf(services, crawl.site, capture);
    return { body, mediaType: originalType(capture), filename: fileName(capture) };
  },
});

export const getCrawlMap = operation({
  id: "getCrawlMap",
  summary: "The site's topic map, site.xtm, or one of the maps that it merges",
  input: { ...CRAWL, name: z.string().regex(/^(site|[0-9a-f]{24})\.xtm$/, "must be site.xtm or KEY.xtm") },
  output: Content,
  async run(services, { name, ...ref }) {
    const crawl = await loadCrawl(services, ref);
    const log = new CrawlLog(services.table, crawl);
    if (name !== SITE_MAP) {
      const [capture] = await log.capturesOf([name.replace(".xtm", "")]);
      return { body: await pageMap(services, crawl.site, capture), mediaType: XTM_TYPE };
    }
    const chunks = siteMap(services, crawl, await log.allCaptures(), ({ key }) => `../captures/${key}`);
    const body = Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream;
    return { body, mediaType: XTM_TYPE };
  },
});

export const exportCrawl = operation({
  id: "exportCrawl",
  summary: "A crawl as WARC, CDXJ, WACZ or a ZIP file of topic maps",
  input: { ...CRAWL, format: z.enum(EXPORT_FORMATS) },
  output: z.discriminatedUnion("state", [Ready.extend({ size: z.number() }), Preparing]),
  run: (services, { format, ...crawl }) => requestExport(services, crawl, format),
});

async function logOf(services: Services, ref: CrawlRef): Promise<CrawlLog> {
  return new CrawlLog(services.table, await loadCrawl(services, ref));
}
