import { createRoute, z } from "@hono/zod-openapi";
import { readWrapper } from "../../engine/records/index.ts";
import { InvalidFieldError } from "../../service/errors.ts";
import { correctRepair, editColumns, relearnSite, replaceWrapper, useVersion } from "../../service/layout/manage.ts";
import { type LoadedVersion, loadSite, loadVersion, openVersion } from "../../service/layout/versions.ts";
import type { Services } from "../../service/ports.ts";
import type { SiteLayout } from "../../store/layout.ts";
import type { Site } from "../../store/sites.ts";
import { listWrappers, WRAPPER_ORIGINS } from "../../store/wrappers.ts";
import { described, jsonAnswer, jsonBody, PROBLEMS, pageQuery, router, SiteParams } from "../router.ts";

const Names = z.array(z.string());

export const Version = z
  .object({
    version: z.number(),
    state: z.enum(["current", "active", "proposed", "retired"]).describe("Active ones serve the site's other layouts"),
    origin: z.enum(WRAPPER_ORIGINS),
    createdAt: z.string(),
    columns: Names,
    snapshot: z.string().optional().describe("The page that it was learned or repaired on"),
    basedOn: z.number().optional(),
    repair: z.object({ reasons: Names, confident: z.boolean(), kept: Names, added: Names, lost: Names }).optional(),
    wrapper: described("As `tpgrid learn` writes it"),
  })
  .openapi("WrapperVersion");

const InUse = z.object({
  current: z.number().optional(),
  active: z.array(z.number()),
  proposal: z.number().optional(),
});

export const Mapping = z
  .record(z.string(), z.string().nullable())
  .describe("From an old column to a new field's id, or null");

const Change = z.strictObject({
  version: z.number().int().min(1).optional().describe("Approves this version, or rolls back to it"),
  mapping: Mapping.optional(),
  wrapper: z.looseObject({}).optional(),
  rename: z.record(z.string(), z.string()).optional(),
  drop: Names.optional(),
  order: Names.optional(),
  relearn: z.literal(true).optional(),
});

/** A wrapper file may be sent as it is. */
const ChangeOrWrapper = z.preprocess(
  (body) => (typeof body === "object" && body !== null && "format" in body ? { wrapper: body } : body),
  Change,
);

const listRoute = createRoute({
  method: "get",
  path: "/v1/sites/{site}/wrappers",
  summary: "A site's wrapper versions, newest first",
  request: { params: SiteParams, query: pageQuery(20, 50) },
  responses: {
    200: jsonAnswer("A page of versions", InUse.extend({ wrappers: z.array(Version), cursor: z.string().optional() })),
    ...PROBLEMS,
  },
});

const getRoute = createRoute({
  method: "get",
  path: "/v1/sites/{site}/wrappers/{version}",
  summary: "One wrapper version",
  request: { params: SiteParams.extend({ version: z.coerce.number().int().min(1) }) },
  responses: { 200: jsonAnswer("The version", Version), ...PROBLEMS },
});

const putRoute = createRoute({
  method: "put",
  path: "/v1/sites/{site}/wrapper",
  summary: "Approve, roll back, correct, edit, replace or relearn the wrapper",
  request: { params: SiteParams, body: jsonBody(ChangeOrWrapper) },
  responses: { 200: jsonAnswer("The versions now in use", InUse.extend({ columns: Names })), ...PROBLEMS },
});

const inUse = ({ active, proposal }: SiteLayout): z.infer<typeof InUse> => ({ current: active[0], active, proposal });

function asVersion({ active, proposal }: SiteLayout, loaded: LoadedVersion): z.infer<typeof Version> {
  const { version, origin, createdAt, columns, snapshot, basedOn, repair, wrapper } = loaded;
  const unused = version === proposal ? "proposed" : "retired";
  const state = version === active[0] ? "current" : active.includes(version) ? "active" : unused;
  return { version, state, origin, createdAt, columns, snapshot, basedOn, repair, wrapper };
}

function applyChange(services: Services, site: string, change: z.infer<typeof Change>): Promise<Site> {
  const { version, mapping, wrapper, relearn, ...edits } = change;
  const asked = [version ?? mapping, wrapper, relearn, edits.rename ?? edits.drop ?? edits.order].filter(Boolean);
  if (asked.length !== 1) {
    throw new InvalidFieldError(
      "body",
      "must have one of: version or mapping; wrapper; rename, drop or order; relearn",
    );
  }
  if (mapping) return correctRepair(services, site, { version, mapping });
  if (version) return useVersion(services, site, version);
  if (wrapper) return replaceWrapper(services, site, readWrapper(wrapper));
  return relearn ? relearnSite(services, site) : editColumns(services, site, edits);
}

export const wrapperRoutes = router()
  .openapi(listRoute, async (c) => {
    const { services } = c.var;
    const { name, layout } = await loadSite(services, c.req.valid("param").site);
    const { items, cursor } = await listWrappers(services.table, name, c.req.valid("query"));
    const versions = await Promise.all(items.map((stored) => openVersion(services, stored)));
    return c.json({ ...inUse(layout), wrappers: versions.map((loaded) => asVersion(layout, loaded)), cursor }, 200);
  })
  .openapi(getRoute, async (c) => {
    const { site: name, version } = c.req.valid("param");
    const site = await loadSite(c.var.services, name);
    return c.json(asVersion(site.layout, await loadVersion(c.var.services, site, version)), 200);
  })
  .openapi(putRoute, async (c) => {
    const { layout } = await applyChange(c.var.services, c.req.valid("param").site, c.req.valid("json"));
    return c.json({ ...inUse(layout), columns: layout.columns }, 200);
  });
