import { createRoute, z } from "@hono/zod-openapi";
import type { HonoRequest } from "hono";
import { parsePage } from "../../engine/dom/page.ts";
import { InvalidFieldError } from "../../service/errors.ts";
import { fetchStyledPage, type StyledPage } from "../../service/inspect/fetch-page.ts";
import { inspect } from "../../service/inspect/inspect.ts";
import { loadSite, loadVersion } from "../../service/layout/versions.ts";
import { loadSnapshot, openPage } from "../../service/pages/keep.ts";
import type { Services } from "../../service/ports.ts";
import { JsonPage, PageFacts, pageBody, readPageRequest } from "../page-request.ts";
import { described, Flag, jsonAnswer, PROBLEMS, router } from "../router.ts";

const Query = PageFacts.extend({
  snapshot: z.string().max(64).optional().describe("A kept page, in place of a body"),
  version: z.coerce.number().int().min(1).optional().describe("Applies this wrapper version of the snapshot's site"),
  collection: z.coerce.number().int().min(1).optional(),
  want: z.string().optional(),
  within: z.string().optional(),
  grid: Flag.optional().describe("Adds the tpGrid, with its trail, block and holes"),
});

const Inspection = described(
  "`columns` and `records`; `html`, an inert copy whose elements carry their index in `data-tpgrid`; the " +
    "`locations` of each record and cell by those indexes; the `wrapper`; and the page's `collections`",
);

const inspectRoute = createRoute({
  method: "post",
  path: "/v1/inspect",
  summary: "A page's records and where they are on it. With no body, `url` is fetched. Nothing is stored",
  request: { query: Query, body: { ...pageBody(JsonPage), required: false } },
  responses: { 200: jsonAnswer("The page and its records", Inspection), ...PROBLEMS },
});

async function givenPage(services: Services, request: HonoRequest, query: z.infer<typeof Query>): Promise<StyledPage> {
  if (query.url && !request.raw.body) return fetchStyledPage(services, query.url);
  return { page: parsePage((await readPageRequest(request, query, JsonPage)).page) };
}

export const inspectRoutes = router().openapi(inspectRoute, async (c) => {
  const { services } = c.var;
  const query = c.req.valid("query");
  const { collection, want, within, grid, version } = query;
  const options = { collection, want, within, grid };
  if (!query.snapshot) {
    if (version) throw new InvalidFieldError("version", "needs a snapshot");
    return c.json(inspect(await givenPage(services, c.req, query), options), 200);
  }
  const snapshot = await loadSnapshot(services, query.snapshot);
  const stored = version ? await loadVersion(services, await loadSite(services, snapshot.site), version) : undefined;
  return c.json(inspect({ page: await openPage(services, snapshot) }, { ...options, wrapper: stored?.wrapper }), 200);
});
