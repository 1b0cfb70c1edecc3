import { Readable } from "node:stream";
import { createRoute, z } from "@hono/zod-openapi";
import type { Capture } from "../../archive/capture.ts";
import { fileName } from "../../archive/restored-site.ts";
import { ROLES } from "../../crawl/links.ts";
import { addressKey } from "../../engine/xtm/address.ts";
import { bodyOf, pageMap, SITE_MAP, siteMap } from "../../service/archive/contents.ts";
import { loadCrawl } from "../../service/archive/crawls.ts";
import { requestExport } from "../../service/archive/exports.ts";
import { loadCapture, originalType, replayPath } from "../../service/archive/replay.ts";
import { EXPORT_FORMATS } from "../../service/messages.ts";
import type { Services } from "../../service/ports.ts";
import type { CrawlRef } from "../../store/archive-crawls.ts";
import { Frontier } from "../../store/archive-frontier.ts";
import { jsonAnswer, PROBLEMS, pageQuery, router } from "../router.ts";
import { AddressKey, CrawlParams, Cursor, download, fileAnswers, inert, XTM_TYPE } from "./archive-answers.ts";

export const Skip = z.object({
  url: z.string(),
  reason: z.string(),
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

export const CaptureView = Address.extend({
  role: z.enum(ROLES),
  fetchedAt: z.string(),
  status: z.number(),
  location: z.string().optional(),
  type: z.string(),
  size: z.number(),
  sha256: z.string(),
}).openapi("Capture");

export const GraphPage = Address.extend({
  redirect: z.boolean().optional(),
  links: z.array(z.string()).describe("The keys that it leads to, captured or not"),
});

function address(crawl: CrawlRef, { key, url, depth, page }: Capture): z.infer<typeof Address> {
  const replay = replayPath(crawl, key);
  return { key, url, depth, title: page?.title, category: page?.category, snapshot: page?.snapshot, replay };
}

const listRoute = <Name extends string, Body extends z.ZodType>(name: Name, summary: string, body: Body) =>
  createRoute({
    method: "get",
    path: `/v1/sites/{site}/crawls/{id}/${name}` as const,
    summary,
    request: { params: CrawlParams, query: pageQuery(200, 1000) },
    responses: { 200: jsonAnswer("A page of them, perhaps short or empty", body), ...PROBLEMS },
  });

const skippedRoute = listRoute(
  "skipped",
  "The addresses that a crawl did not capture, and why",
  z.object({ skipped: z.array(Skip), cursor: Cursor }),
);

const capturesRoute = listRoute(
  "captures",
  "What a crawl captured, in the order of fetching",
  z.object({ captures: z.array(CaptureView), cursor: Cursor }),
);

const graphRoute = listRoute(
  "graph",
  "A crawl's pages and the links between them",
  z.object({ pages: z.array(GraphPage), cursor: Cursor }),
);

const bytesRoute = createRoute({
  method: "get",
  path: "/v1/sites/{site}/crawls/{id}/captures/{key}",
  summary: "One capture's original bytes",
  request: { params: CrawlParams.extend({ key: AddressKey }) },
  responses: fileAnswers("The bytes, as an attachment", "*/*"),
});

const mapRoute = createRoute({
  method: "get",
  path: "/v1/sites/{site}/crawls/{id}/maps/{name}",
  summary: "The site's topic map, site.xtm, or one of the maps that it merges",
  request: {
    params: CrawlParams.extend({ name: z.string().regex(/^(site|[0-9a-f]{24})\.xtm$/, "must be site.xtm or KEY.xtm") }),
  },
  responses: fileAnswers("XTM 1.0", "application/xml"),
});

const exportRoute = createRoute({
  method: "get",
  path: "/v1/sites/{site}/crawls/{id}/exports/{format}",
  summary: "A crawl as WARC, CDXJ, WACZ or a ZIP file of topic maps",
  request: { params: CrawlParams.extend({ format: z.enum(EXPORT_FORMATS) }) },
  responses: {
    200: jsonAnswer("Where to download it", z.object({ state: z.literal("ready"), url: z.string(), size: z.number() })),
    202: jsonAnswer("It is being made: ask again", z.object({ state: z.literal("preparing") })),
    ...PROBLEMS,
  },
});

async function frontierOf(services: Services, ref: CrawlRef): Promise<Frontier> {
  return new Frontier(services.table, await loadCrawl(services, ref));
}

export const contentRoutes = router()
  .openapi(skippedRoute, async (c) => {
    const frontier = await frontierOf(c.var.services, c.req.valid("param"));
    const { items, cursor } = await frontier.skips(c.req.valid("query"));
    return c.json({ skipped: items, cursor }, 200);
  })
  .openapi(capturesRoute, async (c) => {
    const crawl = c.req.valid("param");
    const { items, cursor } = await (await frontierOf(c.var.services, crawl)).captures(c.req.valid("query"));
    const captures = items.map((capture) => {
      const { role, fetchedAt, status, location, type, size, sha256 } = capture;
      return { ...address(crawl, capture), role, fetchedAt, status, location, type, size, sha256 };
    });
    return c.json({ captures, cursor }, 200);
  })
  .openapi(graphRoute, async (c) => {
    const crawl = c.req.valid("param");
    const frontier = await frontierOf(c.var.services, crawl);
    const { items, cursor } = await frontier.captures(c.req.valid("query"));
    const documents = items.filter(({ role }) => role === "page" || role === "frame");
    const links = await frontier.linksOf(documents);
    const pages = documents.map((capture, index) => ({
      ...address(crawl, capture),
      ...(capture.location ? { redirect: true, links: [addressKey(capture.location)] } : { links: links[index] ?? [] }),
    }));
    return c.json({ pages, cursor }, 200);
  })
  .openapi(bytesRoute, async (c) => {
    const { key, ...crawl } = c.req.valid("param");
    const capture = await loadCapture(c.var.services, crawl, key);
    return download(await bodyOf(c.var.services, crawl.site, capture), originalType(capture), fileName(capture));
  })
  .openapi(mapRoute, async (c) => {
    const { services } = c.var;
    const { name, ...ref } = c.req.valid("param");
    const crawl = await loadCrawl(services, ref);
    const frontier = new Frontier(services.table, crawl);
    if (name !== SITE_MAP) {
      const [capture] = await frontier.capturesOf([name.replace(".xtm", "")]);
      return inert(await pageMap(services, capture), XTM_TYPE);
    }
    const chunks = siteMap(services, crawl, await frontier.allCaptures(), ({ key }) => `../captures/${key}`);
    return inert(Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream, XTM_TYPE);
  })
  .openapi(exportRoute, async (c) => {
    const { format, ...crawl } = c.req.valid("param");
    const answer = await requestExport(c.var.services, crawl, format);
    return answer.state === "ready" ? c.json(answer, 200) : c.json(answer, 202);
  });
