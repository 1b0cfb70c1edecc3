import * as ops from "../../service/operations/index.ts";
import { pageRequest } from "../page-request.ts";
import { type Route, route } from "../router.ts";

export const PAGE_ROUTES: Route[] = [
  route("POST /v1/extract", ops.extractRecords, pageRequest(ops.extractRecords)),
  route("POST /v1/analyze", ops.analyzePage, pageRequest(ops.analyzePage)),
  route("POST /v1/source", ops.getSource, pageRequest(ops.getSource, { lenient: true })),
  route("POST /v1/inspect", ops.inspectPage, pageRequest(ops.inspectPage, { lenient: true })),
  route("GET /v1/pages", ops.searchPages),
  route("GET /v1/pages/{id}", ops.getPage),
];
