// The record engine's results, as operations give them out.
import * as z from "zod";
import { isObject } from "../../../engine/json.ts";
import { type Wrapper as EngineWrapper, readWrapper } from "../../../engine/records/index.ts";
import { Texts } from "./common.ts";

export const ColumnType = z.enum(["text", "number", "money", "date", "link", "image"]);

const Money = z.object({ amount: z.number(), currency: z.string().nullable() }).meta({ id: "Money" });
const TypedValue = z.union([z.string(), z.number(), Money]);

export type Row = { [column: string]: string | string[] | Row[] | null };
export const Row: z.ZodType<Row> = z
  .record(z.string(), z.union([z.string(), Texts, z.array(z.lazy(() => Row)), z.null()]))
  .meta({ id: "Row", description: "For each column a text, a list of texts, nested records or null" });

type TypedValue = z.infer<typeof TypedValue>;
type TypedRow = { [column: string]: TypedValue | TypedValue[] | TypedRow[] | null };
export const TypedRow: z.ZodType<TypedRow> = z
  .record(z.string(), z.union([TypedValue, z.array(TypedValue), z.array(z.lazy(() => TypedRow)), z.null()]))
  .meta({ id: "TypedRow", description: "A row whose numbers and amounts are parsed, if that was asked for" });

export const Table = z.object({ columns: Texts, records: z.array(Row) });

export const Wrapper = z
  .looseObject({
    format: z.literal("tpgrid-wrapper"),
    version: z.number(),
    url: z.string().optional(),
    columns: z.array(z.looseObject({ name: z.string(), type: ColumnType.optional(), fields: Texts.optional() })),
  })
  .meta({ id: "Wrapper", description: "As `tpgrid learn` writes it" }) as z.ZodType as z.ZodType<EngineWrapper>;

/** The engine's reader goes first, as its refusal names the fault and has a code of its own. */
export const GivenWrapper = z.preprocess((given) => (isObject(given) ? readWrapper(given) : given), Wrapper);
