import type { Json } from "../../json.ts";
import { escapeHtml } from "../serialize.ts";
import { readFeed } from "./feed.ts";
import { readJsonPage } from "./json.ts";
import { joinPieces, markupIn } from "./markup.ts";

/** @internal */
export interface PageData {
  format: "json" | "feed";
  value: Json;
}

/**
 * Reads a source that is data and not HTML, whatever its media type claims. `html` is what there is to show of it.
 * @throws BadPageError
 */
export function readData(source: string): { data: PageData; html: string } | undefined {
  const value = readJsonPage(source);
  if (value !== undefined) return { data: { format: "json", value }, html: joinPieces(markupIn(value)) };
  const feed = readFeed(source);
  return feed && { data: { format: "feed", value: feed }, html: `<title>${escapeHtml(`${feed.title ?? ""}`)}</title>` };
}
