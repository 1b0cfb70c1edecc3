// A page in, a result out. These need no server.
import * as z from "zod";
import { analyze } from "../engine/article/index.ts";
import { type ParsedPage, parsePage } from "../engine/dom/index.ts";
import { findCollections, learnAndExtract } from "../engine/records/index.ts";
import { InvalidFieldError } from "../service/errors.ts";
import { extractRecords } from "../service/operations/engine.ts";
import { HttpUrl } from "../service/operations/schemas/common.ts";
import { Paged, pagedText } from "./answers.ts";
import { READS, type Reach, type Tool, tool } from "./tool.ts";

const LISTS_SHOWN = 8;

const PAGE = {
  url: HttpUrl.optional().describe("The page to fetch, or the address of `html`"),
  html: z.string().optional().describe("The page itself, if you have it"),
  render: z.boolean().optional().describe("Loads the page in a browser, for one that needs its scripts"),
};

type GivenPage = z.output<z.ZodObject<typeof PAGE>>;

async function open(reach: Reach, { url, html, render }: GivenPage, item?: boolean): Promise<ParsedPage> {
  if (html !== undefined) return parsePage({ html, url });
  if (url === undefined) throw new InvalidFieldError("url", "is needed, or else html");
  return reach.fetchPage(url, { render, item });
}

const { schema, item, collection, want, within, typed } = extractRecords.input.shape;

export const PAGE_TOOLS: Tool[] = [
  tool({
    name: "extract_records",
    description:
      "A page's list as a table, or with `item` a detail page as one record. `schema` gives exactly your columns: one that the page lacks is null and named in `missing`. `next` is the list's next page. To keep the table up to date, give add_site the same url and schema.",
    annotations: READS,
    input: { ...PAGE, schema, item, collection, want, within, typed },
    async run(reach, { url, html, render, typed, ...hints }) {
      const page = await open(reach, { url, html, render }, hints.item);
      const { records, ...notes } = learnAndExtract(page, hints, { typed }).extraction;
      const warnings = [...(page.warnings ?? []), ...(notes.warnings ?? [])];
      return { ...notes, warnings, count: records.length, records: new Paged(records) };
    },
  }),
  tool({
    name: "find_lists",
    description: "The lists on a page, likeliest first. If extract_records took the wrong one, give it a `collection`.",
    annotations: READS,
    input: PAGE,
    async run(reach, page) {
      const found = findCollections(await open(reach, page), { limit: LISTS_SHOWN });
      const lists = found.map(({ rank, confidence, count, columns, sample }) => ({
        collection: rank,
        confidence,
        count,
        columns,
        first: sample[0],
      }));
      return { lists: new Paged(lists) };
    },
  }),
  tool({
    name: "read_article",
    description: "A page's title, author, dates and category, with its main text as Markdown, or else its comments.",
    annotations: READS,
    input: { ...PAGE, comments: z.boolean().optional().describe("Gives the comments in place of the text") },
    async run(reach, { comments: wantsComments, ...page }) {
      const { title, author, language, published, modified, category, isArticle, markdown, comments } = analyze(
        await open(reach, page),
      );
      const facts = { title, author, language, published, modified, category: category.label, isArticle };
      if (wantsComments) return { ...facts, comments: new Paged(comments) };
      return { ...facts, commentCount: comments.length, markdown: pagedText(markdown) };
    },
  }),
];
