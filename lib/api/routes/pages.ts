import * as z from "zod";
import * as ops from "../../service/operations/index.ts";
import { operation } from "../../service/operations/operation.ts";
import { LATER, pageOrFile } from "../downloads.ts";
import { pageRequest } from "../page-request.ts";
import { type Route, route } from "../router.ts";

/** One address serves two operations, and `format` chooses. */
const searchOrExportPages = operation({
  ...ops.searchPages,
  input: {
    ...ops.searchPages.input.shape,
    format: z.enum(["jsonl"]).optional().describe("Downloads all that the search finds, each with its Markdown"),
  },
  output: z.union([ops.searchPages.output, ops.exportPages.output]),
  run: (services, { format, limit, cursor, ...filter }) =>
    format ? ops.exportPages.run(services, filter) : ops.searchPages.run(services, { ...filter, limit, cursor }),
});

export const PAGE_ROUTES: Route[] = [
  route("POST /v1/extract", ops.extractRecords, pageRequest(ops.extractRecords)),
  route("POST /v1/turn", ops.turnListPage, { body: true }),
  route("POST /v1/analyze", ops.analyzePage, pageRequest(ops.analyzePage)),
  route("POST /v1/source", ops.getSource, pageRequest(ops.getSource, { lenient: true })),
  route("POST /v1/inspect", ops.inspectPage, pageRequest(ops.inspectPage, { lenient: true })),
  route("GET /v1/pages", searchOrExportPages, {
    responses: {
      200: {
        description: "Some of the pages, or with `format` the file",
        content: {
          "application/json": { schema: ops.searchPages.output },
          "application/x-ndjson": { schema: z.string() },
        },
      },
      ...LATER,
    },
    answer: pageOrFile,
  }),
  route("GET /v1/pages/{id}", ops.getPage),
];
