import type { Summary } from "../../engine/article/index.ts";
import type { Engine, OpenPage } from "../engine.ts";

const SURE_CATEGORY = 0.9;
const SHORTEST_PROSE = 500;

/** The analysis errs towards "no", so a dated news or blog page that shows no list of records counts too. */
export async function isArticle(
  engine: Engine,
  page: OpenPage,
  analysis: Pick<Summary, "isArticle" | "category" | "published">,
): Promise<boolean> {
  if (analysis.isArticle) return true;
  const { label, confidence } = analysis.category;
  const isStory = (label === "news" || label === "blog") && confidence >= SURE_CATEGORY;
  return isStory && analysis.published !== undefined && !(await engine.run("hasList", page));
}

/** For a page that has no list: whether it was still read as a text, such as a manual's page or a thread. */
export function isProse({ text, category }: Pick<Summary, "text" | "category">): boolean {
  return text.length >= SHORTEST_PROSE && category.label !== "listing" && category.label !== "product";
}
