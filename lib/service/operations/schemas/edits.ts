import * as z from "zod";
import { ColumnRuleShape } from "../../shapes.ts";
import { Texts } from "./common.ts";

/** The fields of one edit of a wrapper. */
export const EDITS = {
  rename: z.record(z.string(), z.string()).optional().describe("From old name to new"),
  drop: Texts.optional(),
  order: Texts.optional().describe("These come first; the rest keep their order"),
  add: z
    .array(ColumnRuleShape)
    .optional()
    .describe("New columns. A rule that has the name of a column changes that column"),
  split: z.record(z.string(), Texts).optional().describe("From a column to the names of its parts"),
  key: Texts.optional().describe("The columns that identify a record. An empty list takes the key away"),
  where: z.string().optional().describe("Keeps the rows that meet this condition. An empty text takes it away"),
};
