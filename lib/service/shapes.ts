// The JSON of schemas and wrappers, as the API describes it. The engine's readers do the checking.
import * as z from "zod";
import type { ColumnRule, Schema, Wrapper } from "../engine/records/index.ts";

const Texts = z.array(z.string());

export const ColumnType = z.enum(["text", "number", "money", "date", "link", "image"]);

export const ColumnRuleShape: z.ZodType<ColumnRule> = z
  .looseObject({
    name: z.string(),
    type: ColumnType.optional(),
    required: z.boolean().optional().describe("Trouble here holds the page back"),
    aliases: Texts.optional().describe("Other words that the page may use for it"),
    example: z.string().optional().describe("One of its values, as the page shows it"),
    css: z.string().optional().describe("Where to read it, within the record"),
    attribute: z.string().optional(),
    from: z.union([z.string(), Texts]).optional().describe("Other columns to join or cut"),
    pattern: z.string().optional().describe("Keeps the first group of this regular expression"),
    value: z.string().optional().describe("A constant"),
  })
  .meta({ id: "ColumnRule" });

export const SchemaShape = z
  .union([
    z.enum(["product", "job", "property", "event", "article"]),
    z.array(z.union([z.string(), ColumnRuleShape])),
    z.looseObject({
      columns: z.array(z.union([z.string(), ColumnRuleShape])),
      key: Texts.optional(),
      where: z.string().optional(),
    }),
  ])
  .meta({ id: "Schema", description: "A ready-made set of columns, their names, or rules" }) as z.ZodType<Schema>;

export const WrapperShape = z
  .looseObject({
    format: z.literal("tpgrid-wrapper"),
    version: z.number(),
    url: z.string().optional(),
    columns: z.array(z.looseObject({ name: z.string(), type: ColumnType.optional(), fields: Texts.optional() })),
  })
  .meta({ id: "Wrapper", description: "As `tpgrid learn` writes it" }) as z.ZodType as z.ZodType<Wrapper>;
