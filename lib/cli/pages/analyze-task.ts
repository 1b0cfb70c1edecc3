import { type Analysis, analyze } from "../../engine/article/index.ts";
import type { CategoryWords } from "../../engine/category/index.ts";
import type { DateOrders } from "../../engine/dates/index.ts";
import type { ParsedPage } from "../../engine/dom/index.ts";

export interface AnalyzeTask {
  kind: "analyze";
  categoryWords: CategoryWords | undefined;
  /** The majorities of each page's domain, by the page's name. */
  dateOrders?: Map<string, DateOrders>;
}

export type Analyzed = { page: string; url: string | undefined } & Analysis;

export function analyzePage({ categoryWords, dateOrders }: AnalyzeTask, page: ParsedPage, name: string): Analyzed {
  return {
    page: name,
    url: page.url,
    ...analyze(page, { categoryWords, dateOrders: dateOrders?.get(name) }),
  };
}
