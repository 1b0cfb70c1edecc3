import * as z from "zod";

const Selector = z.string().trim().min(1).max(500);

export const RenderSchema = z.union(
  [
    z.boolean(),
    z.strictObject({
      waitFor: Selector.optional().describe("A CSS selector of something that must be there first"),
      scroll: z
        .union([z.boolean(), z.int().min(1).max(1000)], { error: "must be true, false or a number of loads" })
        .optional()
        .describe("Whether to scroll for more records (the default), or the most times that more are loaded"),
      click: z
        .union([Selector, z.boolean()], { error: "must be a CSS selector, or true" })
        .optional()
        .describe('A CSS selector of what to click for more records, or true for a button such as "Load more"'),
    }),
  ],
  { error: "must be true, or an object with waitFor, scroll or click" },
);

export const SourceOfferSchema = z
  .object({
    url: z.string(),
    request: z
      .object({
        method: z.literal("POST"),
        form: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
        json: z.unknown().optional(),
      })
      .optional(),
  })
  .describe("The JSON request that gave all the rendered records. As settings in place of render, it needs no browser");

export const RenderingSchema = z.object({
  cut: z.string().optional().describe("Why the page may have more records than it shows"),
  notices: z.array(z.string()),
  source: SourceOfferSchema.optional(),
});
