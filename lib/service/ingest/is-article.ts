import type { Analysis } from "../../engine/article/index.ts";
import type { ParsedPage } from "../../engine/dom/page.ts";
import { findCollections } from "../../engine/records/index.ts";

const SURE_CATEGORY = 0.9;

/** The analysis errs towards "no", so a dated news or blog page that shows no list of records counts too. */
export function isArticle(page: ParsedPage, analysis: Pick<Analysis, "isArticle" | "category" | "published">): boolean {
  if (analysis.isArticle) return true;
  const { label, confidence } = analysis.category;
  const isStory = (label === "news" || label === "blog") && confidence >= SURE_CATEGORY;
  return isStory && analysis.published !== undefined && !findCollections(page).some(({ confident }) => confident);
}
