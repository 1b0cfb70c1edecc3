import { escapeText } from "entities/escape";
import { linkedText } from "../dom/metadata.ts";
import { type ParsedPage, parsePage } from "../dom/page.ts";
import { LIMITS } from "../limits.ts";
import { type Survey, surveyPage } from "./survey.ts";

/** A page with fewer words of prose than this may be a shell that scripts fill. */
const SHELL_PROSE = 100;
/** By what factor a fallback's prose must exceed the page's own. */
const FALLBACK_GAIN = 3;

/** Surveys the page, or where it is a shell, the page with the text in its structured data. */
export function surveyReadable(page: ParsedPage): Survey {
  const proseOf = ({ layout }: Survey): number => layout.prose(layout.body);
  const survey = surveyPage(page);
  if (proseOf(survey) >= SHELL_PROSE) return survey;
  const html = withArticleBody(survey);
  if (html === undefined) return survey;
  const { url, headers, fetchedAt } = page;
  const fallback = surveyPage(parsePage({ html, url, headers, fetchedAt }));
  return proseOf(fallback) > FALLBACK_GAIN * proseOf(survey) ? fallback : survey;
}

/** The head and structured data stay, so that the title and dates do. */
function withArticleBody({ layout: { page }, metadata }: Survey): string | undefined {
  const body = metadata.linkedData.map(({ properties }) => properties.articleBody).find(linkedText);
  if (typeof body !== "string" || page.source.length + 6 * body.length > LIMITS.pageBytes) return undefined;
  const paragraphs = body.split("\n").map((line) => `<p>${escapeText(linkedText(line) ?? "")}</p>`);
  return `${page.source}<article itemprop="articleBody">${/<\/p>/i.test(body) ? body : paragraphs.join("")}</article>`;
}
