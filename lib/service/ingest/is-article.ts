import type { Analysis } from "../../engine/article/index.ts";
import type { Engine, OpenPage } from "../engine.ts";

const SURE_CATEGORY = 0.9;

/** The analysis errs towards "no", so a dated news or blog page that shows no list of records counts too. */
export async function isArticle(
  engine: Engine,
  page: OpenPage,
  analysis: Pick<Analysis, "isArticle" | "category" | "published">,
): Promise<boolean> {
  if (analysis.isArticle) return true;
  const { label, confidence } = analysis.category;
  const isStory = (label === "news" || label === "blog") && confidence >= SURE_CATEGORY;
  return isStory && analysis.published !== undefined && !(await engine.run("hasList", page));
}
