import * as z from "zod";
import * as store from "../../store/pages.ts";
import { readPage } from "../pages/read-page.ts";
import { operation } from "./operation.ts";
import { Analysis, Category, FoundDate } from "./schemas/analysis.ts";
import { Cursor, Day, Id, paging, SiteName } from "./schemas/common.ts";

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

export const searchPages = operation({
  id: "searchPages",
  summary: "Analysed pages, newest publication first",
  input: {
    ...paging(50, 200),
    site: SiteName.optional(),
    category: Category.optional(),
    from: Day.optional().describe("The first day of publication"),
    to: Day.optional().describe("The last day of publication"),
    q: z.string().max(200).optional().describe("Words that the title must all have"),
  },
  output: z.object({ pages: z.array(Page), cursor: Cursor }),
  async run({ table }, search) {
    const { items, cursor } = await store.searchPages(table, search);
    return { pages: items.map(asPage), cursor };
  },
});

export const getPage = operation({
  id: "getPage",
  summary: "One page with its text, comments and evidence",
  input: { id: Id },
  output: Page.extend({ analysis: Analysis }),
  async run(services, { id }) {
    const { page, analysis } = await readPage(services, id);
    return { ...asPage(page), analysis };
  },
});

const asPage = ({ domain: _domain, expiresAt: _expiresAt, ...page }: store.AnalysedPage): z.infer<typeof Page> => page;
