import * as z from "zod";
import { WrapperShape } from "../../shapes.ts";
import { RenderingSchema } from "../../sites/render.ts";
import { Texts } from "./common.ts";
import { EXTRACTION_NOTES, Table, TypedRow } from "./records.ts";

const Indexes = z.array(z.number());
const Ranked = z.object({ rank: z.number(), path: z.string(), confidence: z.number(), confident: z.boolean() });
const Scored = Ranked.extend({ signals: z.record(z.string(), z.number()) });
const GridRow = z.object({ name: z.string(), items: Indexes });

const Block = Scored.extend({
  records: z.array(z.object({ first: z.number(), last: z.number() })),
  fields: z.array(z.object({ column: z.string(), tagSets: Texts, items: z.array(z.number().nullable()) })),
  addresses: z.array(z.object({ column: z.string(), elements: z.array(z.number().nullable()) })),
  holes: z.array(z.object({ record: z.number(), column: z.string() })),
});

const Grid = z
  .object({
    pairs: z.array(z.object({ tagSet: z.record(z.string(), z.number()), text: z.string() })),
    rows: z.array(GridRow),
    elements: Indexes,
    trail: Texts,
    rearranged: z.array(GridRow),
    block: Block.optional(),
    runnersUp: z.array(Scored.extend({ count: z.number(), columns: Texts })),
  })
  .meta({ id: "Grid", description: "The tpGrid, with its trail, block and holes" });

export const StyleSheets = z
  .record(z.string(), z.string())
  .describe("The text of linked style sheets, by the index of their `<link>`");

export const Inspection = Table.extend({
  ...EXTRACTION_NOTES,
  url: z.string().optional(),
  html: z.string().describe("An inert copy, whose elements carry their index in `data-tpgrid`"),
  displayOrder: Texts.describe("The columns as a person is shown them: title, link and price first"),
  locations: z
    .array(z.object({ elements: Indexes, cells: z.record(z.string(), Indexes) }))
    .describe("Where each record and cell is, by those indexes"),
  typed: z.array(TypedRow).optional(),
  leftOut: z.number().optional().describe("How many records the wrapper's condition leaves out"),
  wrapper: WrapperShape.optional(),
  pointed: z
    .union([z.object({ column: z.string(), isNew: z.boolean() }), z.object({ within: z.string() })])
    .optional()
    .describe("What `point` came to: a column, or another list"),
  chosen: z.number().optional().describe("The rank of the collection shown"),
  collections: z.array(Ranked.extend({ count: z.number(), columns: Texts, elements: Indexes })),
  notice: z.string().optional().describe("Why no collection was chosen"),
  needsBrowser: z.boolean().optional().describe("Whether scripts would have to fill the page first"),
  grid: Grid.optional(),
  rendering: RenderingSchema.optional(),
}).meta({ id: "Inspection" });
