// The records and changes of sites and of datasets.

import * as z from "zod";
import * as ops from "../../service/operations/index.ts";
import { operation } from "../../service/operations/operation.ts";
import { FILE_WISH, RecordsFile } from "../../service/operations/schemas/data.ts";
import { stableId } from "../../store/keys.ts";
import { LATER, pageOrFile } from "../downloads.ts";
import { fileAnswer, type Route, route, type Translation } from "../router.ts";

const SITE = "/v1/sites/{site}";
const DATASET = "/v1/datasets/{name}";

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

const format = FILE_WISH.format.optional().describe("Downloads all records as one file");

/** One address serves two operations, and `format` chooses. */
const listOrExportRecords = operation({
  ...ops.listRecords,
  input: { ...ops.listRecords.input.shape, format },
  output: z.union([ops.listRecords.output, RecordsFile]),
  run: (services, { format, ...query }) =>
    format ? ops.exportRecords.run(services, { ...query, format }) : ops.listRecords.run(services, query),
});

const listOrExportDatasetRecords = operation({
  ...ops.listDatasetRecords,
  input: { ...ops.listDatasetRecords.input.shape, format },
  output: z.union([ops.listDatasetRecords.output, RecordsFile]),
  run: (services, { format, ...query }) =>
    format ? ops.exportDatasetRecords.run(services, { ...query, format }) : ops.listDatasetRecords.run(services, query),
});

function asPageOrFile(page: z.ZodType): Translation<object, { columns: string[] } | z.output<typeof RecordsFile>> {
  return {
    responses: {
      200: {
        description: "A page of records, or with `format` the file",
        content: {
          "application/json": { schema: page },
          "application/x-ndjson": { schema: z.string() },
          "text/csv": { schema: z.string() },
          "application/vnd.apache.parquet": { schema: z.string().meta({ format: "binary" }) },
        },
      },
      ...LATER,
    },
    answer: pageOrFile,
  };
}

export const DATA_ROUTES: Route[] = [
  route(`GET ${SITE}/records`, listOrExportRecords, asPageOrFile(ops.listRecords.output)),
  route(`GET ${SITE}/records/first-day`, ops.getFirstRecordDay),
  route(`POST ${SITE}/extractions`, ops.reextractRecords, { body: true, bodyIsOptional: true, status: 202 }),
  route(`GET ${SITE}/changes`, ops.listChanges),
  route(`GET ${SITE}/history`, ops.getRecordHistory),
  route(`GET ${SITE}/feed.atom`, ops.getFeed, AS_FEED),
  route("GET /feeds/{site}/{token}/feed.atom", ops.getSecretFeed, AS_FEED),

  route("GET /v1/datasets", ops.listDatasets),
  route(`GET ${DATASET}`, ops.getDataset),
  route(`GET ${DATASET}/records`, listOrExportDatasetRecords, asPageOrFile(ops.listDatasetRecords.output)),
  route(`GET ${DATASET}/changes`, ops.listDatasetChanges),
  route(`GET ${DATASET}/history`, ops.getDatasetRecordHistory),
  route(`GET ${DATASET}/feed.atom`, ops.getDatasetFeed, AS_FEED),
  route("GET /feeds/datasets/{name}/{token}/feed.atom", ops.getSecretDatasetFeed, AS_FEED),
];
