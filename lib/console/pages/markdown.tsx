import markdownIt from "markdown-it";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { isFetchable } from "../api/pages.ts";

/** Any HTML in the text is escaped. Pictures are only named, since the console loads nothing from the web. */
const markdown = markdownIt({ html: false });
const { escapeHtml } = markdown.utils;

markdown.renderer.rules.image = (tokens, at) => {
  const description = tokens[at]?.content;
  return description ? `<small class="picture">Picture: ${escapeHtml(description)}</small>` : "";
};
markdown.renderer.rules.link_open = (tokens, at) => {
  const href = String(tokens[at]?.attrGet("href"));
  return isFetchable(href) ? `<a href="${escapeHtml(href)}" target="_blank" rel="noreferrer">` : "<a>";
};

export function Markdown({ text }: { text: string }): VNode {
  const html = useMemo(() => markdown.render(text), [text]);
  return <div class="prose" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}
