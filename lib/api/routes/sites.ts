import * as ops from "../../service/operations/index.ts";
import { jsonAnswer, type Route, route } from "../router.ts";

const SITE = "/v1/sites/{site}";

export const SITE_ROUTES: Route[] = [
  route("GET /v1/sites", ops.listSites),
  route(`GET ${SITE}`, ops.getSite),
  route(`PUT ${SITE}`, ops.putSite, {
    body: "settings",
    bodyIsOptional: true,
    responses: { 200: jsonAnswer("The site", ops.getSite.output), 201: jsonAnswer("The new site", ops.getSite.output) },
    answer: ({ site, created }, c) => c.json(site as object, created ? 201 : 200),
  }),
  route(`PATCH ${SITE}`, ops.patchSite, { body: "patch" }),
  route(`DELETE ${SITE}`, ops.removeSite, { strictQuery: true }),

  route(`POST ${SITE}/runs`, ops.startRun, {
    status: 202,
    answer: (run, c) => c.json(run, 202, { location: `/v1/sites/${encodeURIComponent(run.site)}/runs/${run.id}` }),
  }),
  route(`GET ${SITE}/runs`, ops.listRuns),
  route(`GET ${SITE}/runs/{id}`, ops.getRun),
  route(`GET ${SITE}/runs/{id}/pages`, ops.listRunPages),

  route(`POST ${SITE}/uploads`, ops.createUpload, { body: true, bodyIsOptional: true, status: 201 }),
  route(`GET ${SITE}/uploads`, ops.listUploads),

  route(`GET ${SITE}/files/{name}`, ops.getFile, {
    responses: { 303: { description: "The file's short-lived address" } },
    answer: ({ url }, c) => c.redirect(url, 303),
  }),
];
