import * as z from "zod";
import { attachment } from "../../format/attachment.ts";
import * as ops from "../../service/operations/index.ts";
import { operation } from "../../service/operations/operation.ts";
import { Preparing } from "../../service/operations/schemas/common.ts";
import { stableId } from "../../store/keys.ts";
import { fileAnswer, jsonAnswer, type Route, route, type Translation } from "../router.ts";

const SITE = "/v1/sites/{site}";

const AS_FEED: Translation<{ address: string }, string> = {
  hidden: ["address"],
  read: (c) => ({ address: c.req.url }),
  responses: {
    200: fileAnswer("The feed", "application/atom+xml"),
    304: { description: "Nothing new since the given ETag" },
  },
  answer(feed, c) {
    const headers = {
      etag: `"${stableId(feed)}"`,
      "cache-control": "private, no-cache",
      "referrer-policy": "no-referrer",
    };
    if (c.req.header("if-none-match")?.includes(headers.etag)) return c.body(null, 304, headers);
    return c.body(feed, 200, { ...headers, "content-type": "application/atom+xml; charset=utf-8" });
  },
};

/** One address serves two operations, and `format` chooses. */
const listOrExportRecords = operation({
  ...ops.listRecords,
  input: {
    ...ops.listRecords.input.shape,
    format: ops.exportRecords.input.shape.format.optional().describe("Downloads all records as one file"),
  },
  output: z.union([ops.listRecords.output, ops.exportRecords.output]),
  run: (services, { format, ...query }) =>
    format ? ops.exportRecords.run(services, { ...query, format }) : ops.listRecords.run(services, query),
});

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

  route(`GET ${SITE}/changes`, ops.listChanges),
  route(`GET ${SITE}/feed.atom`, ops.getFeed, AS_FEED),
  route("GET /feeds/{site}/{token}/feed.atom", ops.getSecretFeed, AS_FEED),

  route(`POST ${SITE}/uploads`, ops.createUpload, { body: true, bodyIsOptional: true, status: 201 }),
  route(`GET ${SITE}/uploads`, ops.listUploads),

  route(`GET ${SITE}/records`, listOrExportRecords, {
    responses: {
      200: {
        description: "A page of records, or with `format` the file",
        content: {
          "application/json": { schema: ops.listRecords.output },
          "application/x-ndjson": { schema: z.string() },
          "text/csv": { schema: z.string() },
        },
      },
      202: jsonAnswer("A very large file is being written: ask again", Preparing),
      303: { description: "A large file's short-lived address" },
    },
    answer(output, c) {
      if (!("state" in output)) return c.json(output as object, 200);
      if (output.state === "ready") return c.redirect(output.url, 303);
      if (output.state === "preparing") return c.json(output, 202, { "retry-after": "5" });
      const { body, mediaType, filename = "" } = output;
      return c.body(body as string, 200, { "content-type": mediaType, "content-disposition": attachment(filename) });
    },
  }),
  route(`GET ${SITE}/records/first-day`, ops.getFirstRecordDay),
  route(`POST ${SITE}/extractions`, ops.reextractRecords, { body: true, bodyIsOptional: true, status: 202 }),
];
