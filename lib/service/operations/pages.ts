import * as z from "zod";
import * as store from "../../store/pages.ts";
import { downloadPages } from "../pages/export.ts";
import { readPage, shownPage } from "../pages/read-page.ts";
import { operation } from "./operation.ts";
import { Analysis, Category, FoundDate } from "./schemas/analysis.ts";
import { Cursor, Day, Id, Inline, Preparing, paging, Ready, SiteName } from "./schemas/common.ts";

const Page = z
  .object({
    id: z.string(),
    site: z.string(),
    snapshot: z.string().describe("The latest of this uploaded key or URL"),
    url: z.string().optional(),
    fetchedAt: z.string(),
    title: z.string().optional(),
    author: z.string().optional(),
    language: z.string().optional(),
    category: Category,
    published: FoundDate.optional(),
    modified: FoundDate.optional(),
  })
  .meta({ id: "Page" });

const FILTER = {
  site: SiteName.optional(),
  category: Category.optional(),
  from: Day.optional().describe("The first day of publication"),
  to: Day.optional().describe("The last day of publication"),
  q: z.string().max(200).optional().describe("Words that the title must all have"),
};

export const searchPages = operation({
  id: "searchPages",
  summary: "Analysed pages, newest publication first",
  input: { ...paging(50, 200), ...FILTER },
  output: z.object({ pages: z.array(Page), cursor: Cursor }),
  async run({ table }, search) {
    const { items, cursor } = await store.searchPages(table, search);
    return { pages: items.map(shownPage), cursor };
  },
});

export const exportPages = operation({
  id: "exportPages",
  summary: "All pages that a search finds, as JSON Lines: each with its Markdown",
  input: FILTER,
  output: z.discriminatedUnion("state", [Inline, Ready, Preparing]),
  run: downloadPages,
});

export const getPage = operation({
  id: "getPage",
  summary: "One page with its text, comments and evidence",
  input: { id: Id },
  output: Page.extend({ analysis: Analysis }),
  async run(services, { id }) {
    const { page, analysis } = await readPage(services, id);
    return { ...shownPage(page), analysis };
  },
});
