import type { Analysis, ArticleComment } from "../../engine/article/index.ts";
import { withoutControls } from "../../format/terminal.ts";

/** One Markdown document: the title, a line of facts, the text and the comments. */
export function analysisAsMarkdown(analysis: Analysis & { page: string }): string {
  const { page, title, author, published, modified, category, markdown, comments } = analysis;
  const facts = [
    author,
    published && `published ${published.date}${published.ambiguous ? " (ambiguous)" : ""}`,
    modified && `modified ${modified.date}`,
    category.label,
  ];
  const parts = [
    `# ${asText(title ?? page)}`,
    joinFacts(facts),
    markdown.trim(),
    ...(comments.length > 0 ? ["## Comments", ...comments.map(commentAsMarkdown)] : []),
  ];
  return withoutControls(`${parts.filter((part) => part !== "").join("\n\n")}\n`);
}

function commentAsMarkdown({ author, date, sentiment, text }: ArticleComment): string {
  const quote = asText(text).replace(/^/gm, "> ");
  return `${joinFacts([author, date, sentiment])}\n\n${quote}`.trim();
}

function joinFacts(facts: (string | undefined)[]): string {
  return asText(facts.filter((fact) => fact).join(" · "));
}

/** Keeps a page's text from becoming markup, links or emphasis. */
function asText(text: string): string {
  return text.replace(/[\\`*_[\]<>#]/g, "\\$&");
}
