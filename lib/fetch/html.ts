import { type ParsedPage, parsePage } from "../engine/dom/index.ts";
import { BadPageError } from "../engine/errors.ts";
import type { Exchange } from "./types.ts";

function isHtml({ headers }: Pick<Exchange, "headers">): boolean {
  return /^\s*(?:text\/html|application\/xhtml\+xml)/i.test(headers["content-type"] ?? "text/html");
}

/** Undefined for an answer that is no page. */
export function pageOf(answer: Pick<Exchange, "url" | "headers" | "body">, encoding?: string): ParsedPage | undefined {
  try {
    return isHtml(answer)
      ? parsePage({ html: answer.body, url: answer.url, headers: answer.headers, encoding })
      : undefined;
  } catch (error) {
    if (error instanceof BadPageError) return undefined;
    throw error;
  }
}
