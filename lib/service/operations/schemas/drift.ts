import * as z from "zod";
import { RUN_VERDICTS } from "../../../store/runs.ts";
import { ColumnType, WrapperShape } from "../../shapes.ts";
import { Texts } from "./common.ts";

const DiffRow = z.object({ tagSet: z.string(), count: z.number(), sample: z.string() });
const AreaDiff = z.object({ shared: z.number(), removed: z.array(DiffRow), added: z.array(DiffRow) });

const ColumnHealth = z.object({
  name: z.string(),
  matters: z.boolean().describe("Whether trouble here holds the page"),
  health: z.enum(["ok", "emptied", "broken"]),
  reason: z.string().optional(),
});

export const Verdict = z
  .object({
    status: z.enum(RUN_VERDICTS),
    gone: z.literal(true).optional().describe("An item's page says that the item is no longer there"),
    reasons: Texts,
    notices: Texts.describe("What holds nothing back, such as a new field"),
    columns: z.array(ColumnHealth),
    diff: z.object({
      records: z.object({ before: z.number(), after: z.number() }),
      data: AreaDiff,
      elsewhere: AreaDiff,
    }),
  })
  .meta({ id: "Verdict", description: "How a page fits a wrapper" });

export const ManualMappings = z
  .record(z.string(), z.string().nullable())
  .describe("From an old column to a new field's id, or null");

const RepairField = z.object({ id: z.string(), type: ColumnType, samples: Texts, column: z.string().nullable() });

export const RepairReport = z.object({
  reasons: Texts,
  confident: z.boolean(),
  kept: Texts,
  added: Texts,
  lost: Texts,
  mapping: ManualMappings.optional().describe("A person's corrections"),
});

export const Repair = RepairReport.extend({
  notices: Texts.describe("The columns that are lost, or matched without certainty"),
  wrapper: WrapperShape.optional(),
  mapping: z.array(
    z.object({
      column: z.string(),
      type: ColumnType,
      samples: Texts,
      field: RepairField.nullable(),
      sure: z.boolean(),
      evidence: Texts,
    }),
  ),
  fields: z.array(RepairField),
}).meta({ id: "Repair" });
