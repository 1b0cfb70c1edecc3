import { type Category, type CategoryOptions, categorize } from "../category/index.ts";
import { type DateOptions, findDates, type PageDates, type ReadDateOptions, readDate } from "../dates/index.ts";
import type { PageInput } from "../dom/page.ts";
import { languageOf } from "./language.ts";
import type { Message } from "./messages.ts";
import { readPage } from "./read.ts";
import { plainText } from "./render.ts";
import { sentimentOf } from "./sentiment.ts";
import type { Article, ArticleComment } from "./types.ts";

export type AnalyzeOptions = DateOptions & CategoryOptions;

export interface Analysis extends Article, PageDates {
  category: Category;
}

/**
 * A page's title, author, language, main text, comments, dates and category.
 * @throws BadPageError
 */
export function analyze(input: PageInput, options: AnalyzeOptions = {}): Analysis {
  const { page, outline, author, markdown, comments } = readPage(input);
  const { title, language, text, isArticle } = outline;
  const dates = findDates(page, outline, options);
  const reading = { language, fetchedAt: page.fetchedAt, order: options.dateOrders?.body ?? dates.dateVotes.body };
  return {
    ...(title && { title }),
    ...(author && { author }),
    ...(language && { language }),
    text,
    markdown,
    comments: comments.map((comment) => describeComment(comment, reading)),
    ...dates,
    category: categorize(page, outline, dates, options),
    isArticle,
  };
}

function describeComment({ author, dates, body }: Message, reading: ReadDateOptions): ArticleComment {
  const text = plainText(body);
  let date: string | undefined;
  for (const candidate of dates) date ??= readDate(candidate, reading)?.date;
  const sentiment = sentimentOf(text, languageOf(text, reading.language));
  return { text, ...(author && { author }), ...(date && { date }), ...(sentiment && { sentiment }) };
}
