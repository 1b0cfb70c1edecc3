import * as z from "zod";
import { isObject } from "../../engine/json.ts";
import { InvalidFieldError } from "../../service/errors.ts";
import * as ops from "../../service/operations/index.ts";
import { ofDetails } from "../../service/operations/of-details.ts";
import { operation } from "../../service/operations/operation.ts";
import { type Route, route } from "../router.ts";

const SITE = "/v1/sites/{site}";
const DETAILS = `${SITE}/details`;

const Change = z
  .strictObject({
    ...ops.correctRepair.input.shape,
    ...ops.replaceWrapper.input.shape,
    ...ops.editColumns.input.shape,
    relearn: z.literal([true, "afresh"]),
  })
  .omit({ site: true })
  .partial();

/** One address serves five operations, and the body's fields choose. A wrapper file may be sent as it is. */
const changeWrapper = operation({
  id: "changeWrapper",
  summary: "Approve, roll back, correct, edit, replace or relearn the wrapper",
  input: {
    site: ops.useWrapper.input.shape.site,
    change: z.preprocess((body) => (isObject(body) && "format" in body ? { wrapper: body } : body), Change),
  },
  output: ops.useWrapper.output,
  run(services, { site, change: { version, mapping, wrapper, relearn, ...edits } }) {
    if ([version ?? mapping, wrapper, relearn, Object.keys(edits).length].filter(Boolean).length !== 1) {
      throw new InvalidFieldError(
        "body",
        "must have one of: version or mapping; wrapper; rename, drop, order, add, split, key or where; relearn",
      );
    }
    if (mapping) return ops.correctRepair.run(services, { site, version, mapping });
    if (version) return ops.useWrapper.run(services, { site, version });
    if (wrapper) return ops.replaceWrapper.run(services, { site, wrapper });
    return relearn
      ? ops.relearnWrapper.run(services, { site, afresh: relearn === "afresh" })
      : ops.editColumns.run(services, { site, ...edits });
  },
});

export const WRAPPER_ROUTES: Route[] = [
  route(`GET ${SITE}/wrappers`, ops.listWrappers),
  route(`GET ${SITE}/wrappers/{version}`, ops.getWrapper),
  route(`PUT ${SITE}/wrapper`, changeWrapper, { body: "change" }),
  route(`POST ${SITE}/repair-preview`, ops.previewRepair, { body: true, bodyIsOptional: true }),
  route(`DELETE ${SITE}/drift`, ops.dismissDrift),
  route(`GET ${SITE}/announcements`, ops.listAnnouncements),

  route(`GET ${DETAILS}/wrappers`, ofDetails(ops.listWrappers)),
  route(`GET ${DETAILS}/wrappers/{version}`, ofDetails(ops.getWrapper)),
  route(`PUT ${DETAILS}/wrapper`, ofDetails(changeWrapper), { body: "change" }),
  route(`POST ${DETAILS}/repair-preview`, ofDetails(ops.previewRepair), { body: true, bodyIsOptional: true }),
  route(`DELETE ${DETAILS}/drift`, ofDetails(ops.dismissDrift)),
];
