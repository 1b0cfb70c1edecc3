import { CONTENT_POLICY } from "../../archive/rewrite.ts";
import { attachment } from "../../format/attachment.ts";
import { NotFoundError } from "../../service/errors.ts";
import * as ops from "../../service/operations/index.ts";
import type { Content } from "../../service/operations/schemas/common.ts";
import { fileAnswer, jsonAnswer, type Responses, type Route, route } from "../router.ts";

const CRAWLS = "/v1/sites/{site}/crawls";

/** With neither `allow-scripts` nor `allow-same-origin`, archived content is a stranger to the API's origin. */
const SANDBOX = "sandbox allow-popups allow-downloads allow-top-navigation-by-user-activation";

/** A sandboxed page has no origin, and a browser loads fonts and masks only where any origin may. */
const ANY_ORIGIN = { "access-control-allow-origin": "*" };

/** The only way that archived content leaves the API. */
function inert({ body, mediaType, filename }: Content, status = 200, more: Record<string, string> = {}): Response {
  const headers = {
    "content-type": mediaType,
    "content-security-policy": `${SANDBOX}; ${CONTENT_POLICY}`,
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
    "referrer-policy": "no-referrer",
    ...(filename !== undefined && { "content-disposition": attachment(filename) }),
    ...more,
  };
  return new Response(body as BodyInit, { status, headers });
}

function asFile(description: string, mediaType: string): { responses: Responses; answer(file: Content): Response } {
  return { responses: { 200: fileAnswer(description, mediaType) }, answer: (file) => inert(file) };
}

/** A page's map names its frames' maps as lying beside it. */
const frameMapRoute: Route = (router) =>
  void router.get("/v1/snapshots/:id/:name{[0-9a-f]+\\.xtm}", async (c) => {
    const { site, crawl } = await ops.getSnapshot.run(c.var.services, { id: c.req.param("id").slice(0, 64) });
    if (!crawl) throw new NotFoundError("Only a crawl captures a page's frames.");
    return c.redirect(`/v1/sites/${encodeURIComponent(site)}/crawls/${crawl}/maps/${c.req.param("name")}`);
  });

export const ARCHIVE_ROUTES: Route[] = [
  route(`POST ${CRAWLS}`, ops.startCrawl, { body: true, bodyIsOptional: true, status: 202 }),
  route(`GET ${CRAWLS}`, ops.listCrawls),
  route(`GET ${CRAWLS}/{id}`, ops.getCrawl),
  route(`POST ${CRAWLS}/{id}/cancel`, ops.cancelCrawl),
  route(`POST ${CRAWLS}/{id}/resume`, ops.resumeCrawl, { status: 202 }),
  route(`GET ${CRAWLS}/{id}/skipped`, ops.listSkipped),
  route(`GET ${CRAWLS}/{id}/captures`, ops.listCaptures),
  route(`GET ${CRAWLS}/{id}/locate`, ops.locateInCrawl),
  route(`GET ${CRAWLS}/{id}/graph`, ops.getCrawlGraph),
  route(`GET ${CRAWLS}/{id}/captures/{key}`, ops.getCapture, asFile("The bytes, as an attachment", "*/*")),
  route(`GET ${CRAWLS}/{id}/maps/{name}`, ops.getCrawlMap, asFile("XTM 1.0", "application/xml")),
  route(`GET ${CRAWLS}/{id}/exports/{format}`, ops.exportCrawl, {
    responses: {
      200: jsonAnswer("Where to download it", ops.exportCrawl.output.options[0]),
      202: jsonAnswer("It is being made: ask again", ops.exportCrawl.output.options[1]),
    },
    answer: (file, c) => c.json(file, file.state === "ready" ? 200 : 202),
  }),

  route("GET /v1/snapshots", ops.listSnapshots),
  route("GET /v1/snapshots/{id}", ops.getSnapshot),
  route("GET /v1/snapshots/{id}/original", ops.getSnapshotOriginal, asFile("The bytes, as an attachment", "text/html")),
  route("GET /v1/snapshots/{id}/appearance", ops.getSnapshotAppearance),
  route("GET /v1/snapshots/{id}/xtm", ops.getSnapshotMap, {
    responses: {
      200: fileAnswer("XTM 1.0", "application/xml"),
      303: { description: "A large map's short-lived address" },
    },
    answer: (file, c) => (file.state === "inline" ? inert(file) : c.redirect(file.url, 303)),
  }),
  route("GET /v1/snapshots/{id}/restored", ops.restoreSnapshot, {
    ...asFile("Sandboxed content", "text/html"),
    // In a browser's tab, the page's own links would lead into the API. A program gets them as they were.
    read: ({ req }) =>
      req.header("accept")?.startsWith("text/html") && !req.query("viewer") ? { viewer: "/#/snapshots" } : {},
  }),
  frameMapRoute,

  route("GET /v1/sites/{site}/metadata", ops.getMetadata),
  route("PATCH /v1/sites/{site}/metadata", ops.addMetadata, { body: "elements" }),
  route("GET /v1/metadata", ops.searchMetadata),

  route("GET /v1/replay/{site}/{id}/{key}", ops.replayCapture, {
    responses: { 200: fileAnswer("Sandboxed content", "*/*"), 302: { description: "An archived redirect" } },
    answer(replayed) {
      if (replayed.kind === "missing") return inert(replayed, 404);
      if (replayed.kind === "content") {
        return inert(replayed, 200, { "cache-control": "private, max-age=3600", ...(replayed.isAsset && ANY_ORIGIN) });
      }
      return new Response(null, { status: 302, headers: { location: replayed.location, ...ANY_ORIGIN } });
    },
  }),
];
