import type { RepairPreview } from "../api/types.ts";
import * as ops from "../service/operations/index.ts";
import { CHANGES, READS, sitePath, type Tool, tool } from "./tool.ts";

const SAMPLE_RECORDS = 5;

export const DRIFT_TOOLS: Tool[] = [
  tool({
    name: "review_drift",
    description:
      "After a site's layout changed: why its wrapper no longer fits, which new field each old column would get, and the records that gives. Give a `mapping` to try corrections. Nothing is stored.",
    annotations: READS,
    input: ops.previewRepair.input.shape,
    async run({ api }, { site, ...request }) {
      const preview = await api.json<RepairPreview>("POST", sitePath(site, "/repair-preview"), request);
      const { verdict, repair, sample, rollsBackTo } = preview;
      return {
        reasons: verdict.reasons,
        confident: repair.confident,
        doubts: [...repair.reasons, ...repair.notices],
        columns: repair.mapping.map(({ column, samples, field, sure }) => ({
          column,
          heldBefore: samples,
          field: field?.id ?? null,
          sure,
        })),
        fields: repair.fields,
        records: sample?.records.slice(0, SAMPLE_RECORDS),
        rollsBackTo,
      };
    },
  }),
  tool({
    name: "approve_repair",
    description:
      "Puts the repair that review_drift showed into use, with the corrections in `mapping`. Pages that the drift held back are then read.",
    annotations: CHANGES,
    input: ops.previewRepair.input.shape,
    run: ({ api }, { site, version, mapping = {} }) =>
      api.json("PUT", sitePath(site, "/wrapper"), { version, mapping }),
  }),
  tool({
    name: "roll_back",
    description: "Puts an earlier wrapper version into use, such as review_drift's `rollsBackTo`.",
    annotations: CHANGES,
    input: ops.useWrapper.input.shape,
    run: ({ api }, { site, version }) => api.json("PUT", sitePath(site, "/wrapper"), { version }),
  }),
  tool({
    name: "dismiss_drift",
    description: "Forgets a drift that a stray page raised, and the repair that was proposed for it.",
    annotations: CHANGES,
    input: ops.dismissDrift.input.shape,
    run: ({ api }, { site }) => api.json("DELETE", sitePath(site, "/drift")).then(() => ({ dismissed: site })),
  }),
];
