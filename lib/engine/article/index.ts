export { type Analysis, type AnalyzeOptions, analyze, type Summary, summarize } from "./analyze.ts";
export type { Article, ArticleComment, Sentiment } from "./types.ts";
