import { createRoute, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { CHANGE_TYPES } from "../../service/changes/diff.ts";
import { atomFeed } from "../../service/changes/feed.ts";
import { listChanges } from "../../service/changes/read.ts";
import { NotFoundError } from "../../service/errors.ts";
import { loadSite } from "../../service/layout/versions.ts";
import { isFeedToken } from "../../service/sites/feed-token.ts";
import { stableId } from "../../store/keys.ts";
import { getSite, type Site } from "../../store/sites.ts";
import { type ApiEnv, described, jsonAnswer, PROBLEMS, pageQuery, router, SiteParams } from "../router.ts";
import { RunId } from "./runs-views.ts";

const ChangesQuery = pageQuery(1000, 10_000).extend({
  run: RunId.optional().describe("Only this run's"),
  after: RunId.optional().describe("Only those of runs later than this one"),
  type: z.enum(CHANGE_TYPES).optional(),
});

const ChangeView = z
  .object({
    run: z.string(),
    at: z.string(),
    type: z.enum(CHANGE_TYPES),
    key: described("The key columns' values"),
    record: described("As it is now, or, if removed, as it last was"),
    before: described("For a changed record, the former values of the columns that changed").optional(),
  })
  .openapi("Change");

const FEED_RESPONSES = {
  200: {
    description: "One entry for each run that changed something",
    content: { "application/atom+xml": { schema: z.string() } },
  },
  304: { description: "Nothing new since the given ETag" },
  ...PROBLEMS,
};

const changesRoute = createRoute({
  method: "get",
  path: "/v1/sites/{site}/changes",
  summary: "Records added, changed and removed, the newest run's first",
  request: { params: SiteParams, query: ChangesQuery },
  responses: {
    200: jsonAnswer("A page of changes", z.object({ changes: z.array(ChangeView), cursor: z.string().optional() })),
    ...PROBLEMS,
  },
});

const feedRoute = createRoute({
  method: "get",
  path: "/v1/sites/{site}/feed.atom",
  summary: "The changes as an Atom feed",
  request: { params: SiteParams },
  responses: FEED_RESPONSES,
});

const secretFeedRoute = createRoute({
  method: "get",
  path: "/feeds/{site}/{token}/feed.atom",
  summary: "The same feed with no signature, for a site whose secretFeed is set",
  request: { params: SiteParams.extend({ token: z.string().max(100) }) },
  responses: FEED_RESPONSES,
});

async function feedAnswer(c: Context<ApiEnv>, site: Site): Promise<Response> {
  const feed = await atomFeed(c.var.services, site, c.req.url);
  const headers = {
    etag: `"${stableId(feed)}"`,
    "cache-control": "private, no-cache",
    "referrer-policy": "no-referrer",
  };
  if (c.req.header("if-none-match")?.includes(headers.etag)) return c.body(null, 304, headers);
  return c.body(feed, 200, { ...headers, "content-type": "application/atom+xml; charset=utf-8" });
}

export const changeRoutes = router()
  .openapi(changesRoute, async (c) => {
    const { services } = c.var;
    const { name } = await loadSite(services, c.req.valid("param").site);
    const { items, cursor } = await listChanges(services, name, c.req.valid("query"));
    return c.json({ changes: items, cursor }, 200);
  })
  .openapi(feedRoute, async (c) => feedAnswer(c, await loadSite(c.var.services, c.req.valid("param").site)))
  .openapi(secretFeedRoute, async (c) => {
    const { site: name, token } = c.req.valid("param");
    const site = await getSite(c.var.services.table, name);
    // One answer for every miss, so that a stranger cannot tell which sites exist.
    if (!site || !isFeedToken(site, token)) throw new NotFoundError("There is no feed at this address.");
    return feedAnswer(c, site);
  });
