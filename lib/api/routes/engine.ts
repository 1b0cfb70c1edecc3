import { createRoute, z } from "@hono/zod-openapi";
import { analyze } from "../../engine/article/index.ts";
import { CATEGORIES } from "../../engine/category/types.ts";
import { parsePage } from "../../engine/dom/page.ts";
import { verifyAndExtract } from "../../engine/drift/index.ts";
import { extract, learn, readWrapper } from "../../engine/records/index.ts";
import { JsonPage, PageFacts, pageBody, readPageRequest } from "../page-request.ts";
import { described, Flag, jsonAnswer, PROBLEMS, router } from "../router.ts";

const Hints = { want: z.string().min(1).optional(), within: z.string().min(1).optional() };

const ExtractQuery = PageFacts.extend({
  ...Hints,
  collection: z.coerce.number().int().min(1).optional(),
  typed: Flag.optional(),
  tree: Flag.optional(),
});

const ExtractBody = JsonPage.extend({
  ...Hints,
  collection: z.number().int().min(1).optional(),
  typed: z.boolean().optional(),
  tree: z.boolean().optional(),
  wrapper: z.looseObject({}).optional(),
}).strict();

const AnalyzeBody = JsonPage.extend({
  categoryWords: z.partialRecord(z.enum(CATEGORIES), z.array(z.string())).optional(),
}).strict();

const Extracted = z.object({
  columns: z.array(z.string()),
  records: z.array(described("A value, a list of values or null for each column")),
  next: z.string().optional(),
  wrapper: described("The wrapper that was learned, when none was given").optional(),
  verdict: described("How the page fits the wrapper that was given: `status`, `reasons` and `diff`").optional(),
});

const extractRoute = createRoute({
  method: "post",
  path: "/v1/extract",
  summary: "A page's records. Nothing is stored",
  request: { query: ExtractQuery, body: pageBody(ExtractBody) },
  responses: { 200: jsonAnswer("The records", Extracted), ...PROBLEMS },
});

const analyzeRoute = createRoute({
  method: "post",
  path: "/v1/analyze",
  summary: "A page's title, text, comments, dates and category. Nothing is stored",
  request: { query: PageFacts, body: pageBody(AnalyzeBody) },
  responses: { 200: jsonAnswer("The analysis", described("What the library's `analyze` returns")), ...PROBLEMS },
});

export const engineRoutes = router()
  .openapi(extractRoute, async (c) => {
    const query = c.req.valid("query");
    const request = await readPageRequest(c.req, query, ExtractBody);
    const { wrapper: given, typed, tree, collection, want, within } = { ...query, ...request.options };
    const page = parsePage(request.page);
    if (given) {
      const { extraction, verdict } = verifyAndExtract(readWrapper(given), page, { typed, tree });
      return c.json({ ...extraction, verdict }, 200);
    }
    const wrapper = learn(page, { collection, want, within });
    return c.json({ ...extract(wrapper, page, { typed, tree }), wrapper }, 200);
  })
  .openapi(analyzeRoute, async (c) => {
    const { page, options } = await readPageRequest(c.req, c.req.valid("query"), AnalyzeBody);
    return c.json(analyze(page, { categoryWords: options.categoryWords }), 200);
  });
