import { type Category, type CategoryOptions, categorize } from "../category/index.ts";
import { type DateOptions, findDates, type PageDates, type ReadDateOptions, readDate } from "../dates/index.ts";
import type { PageInput } from "../dom/page.ts";
import { languageOf } from "./language.ts";
import type { Message } from "./messages.ts";
import { type Reading, readPage } from "./read.ts";
import { plainText } from "./render.ts";
import { sentimentOf } from "./sentiment.ts";
import type { Article, ArticleComment } from "./types.ts";

export type AnalyzeOptions = DateOptions & CategoryOptions;

export interface Analysis extends Article, PageDates {
  category: Category;
}

export type Summary = Omit<Analysis, "markdown" | "comments">;

/**
 * A page's title, author, language, main text, comments, dates and category.
 * @throws BadPageError
 */
export function analyze(input: PageInput, options: AnalyzeOptions = {}): Analysis {
  const read = readPage(input);
  const { heading, findings } = describePage(read, options);
  const order = options.dateOrders?.body ?? findings.dateVotes.body;
  const reading = { language: heading.language, fetchedAt: read.page.fetchedAt, order };
  const comments = read.comments.map((comment) => describeComment(comment, reading));
  return { ...heading, markdown: read.markdown(), comments, ...findings };
}

/** The part of `analyze` by which a page is filed. */
export function summarize(input: PageInput, options: AnalyzeOptions = {}): Summary {
  const { heading, findings } = describePage(readPage(input), options);
  return { ...heading, ...findings };
}

function describePage({ page, outline, author }: Reading, options: AnalyzeOptions) {
  const { title, language, text, isArticle } = outline;
  const dates = findDates(page, outline, options);
  return {
    heading: { ...(title && { title }), ...(author && { author }), ...(language && { language }), text },
    findings: { ...dates, category: categorize(page, outline, dates, options), isArticle },
  };
}

function describeComment({ author, dates, body }: Message, reading: ReadDateOptions): ArticleComment {
  const text = plainText(body);
  let date: string | undefined;
  for (const candidate of dates) date ??= readDate(candidate, reading)?.date;
  const sentiment = sentimentOf(text, languageOf(text, reading.language));
  return { text, ...(author && { author }), ...(date && { date }), ...(sentiment && { sentiment }) };
}
