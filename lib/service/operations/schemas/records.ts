// The record engine's results, as operations give them out.
import * as z from "zod";
import { isObject } from "../../../engine/json.ts";
import { readSchema, readWrapper } from "../../../engine/records/index.ts";
import { SchemaShape, WrapperShape } from "../../shapes.ts";
import { Texts } from "./common.ts";

const Money = z.object({ amount: z.number(), currency: z.string().nullable() }).meta({ id: "Money" });
const TypedValue = z.union([z.string(), z.number(), Money]);

export type Row = { [column: string]: string | string[] | Row[] | null };
export const Row: z.ZodType<Row> = z
  .record(z.string(), z.union([z.string(), Texts, z.array(z.lazy(() => Row)), z.null()]))
  .meta({ id: "Row", description: "For each column a text, a list of texts, nested records or null" });

type TypedValue = z.infer<typeof TypedValue>;
type TypedRow = { [column: string]: TypedValue | TypedValue[] | TypedRow[] | null };
export const TypedCell: z.ZodType<TypedRow[string]> = z.union([
  TypedValue,
  z.array(TypedValue),
  z.array(z.lazy(() => TypedRow)),
  z.null(),
]);
export const TypedRow: z.ZodType<TypedRow> = z
  .record(z.string(), TypedCell)
  .meta({ id: "TypedRow", description: "A row whose numbers and amounts are parsed, if that was asked for" });

export const Table = z.object({ columns: Texts, records: z.array(Row) });

/** What an extraction may say beside its table. */
export const EXTRACTION_NOTES = {
  next: z.string().optional(),
  more: z.string().optional().describe("What shows that the list goes on, where no link leads there"),
  missing: Texts.optional().describe("The columns that were asked for and not found. They are null"),
  warnings: Texts.optional(),
};

/** The engine's reader goes first, as its refusal names the fault and has a code of its own. */
export const GivenWrapper = z.preprocess((given) => (isObject(given) ? readWrapper(given) : given), WrapperShape);

export const GivenSchema = z.preprocess((given) => given && readSchema(given) && given, SchemaShape);
