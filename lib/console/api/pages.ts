import type { Inspection, PageSource } from "../../api/types.ts";
import { type Query, withQuery } from "../../client/query.ts";
import { call } from "./client.ts";

/** Between two requests to a site, as for a run. */
const DELAY_MS = 1000;

export const isFetchable = (url: unknown): url is string => typeof url === "string" && /^https?:\/\//i.test(url);

export function inspect({ page }: Pick<PageSource, "page">, options: object): Promise<Inspection> {
  return call("POST", "/v1/inspect", { ...page, brief: true, ...options });
}

/** The text of a file, or of the page that `query` names. */
export function getSource(query: Query, file?: File): Promise<PageSource> {
  return call("POST", withQuery("/v1/source", query), file);
}

export function politePause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, DELAY_MS));
}

export async function fetchPolitely(
  url: string,
  { render, bare = true }: { render?: boolean; bare?: boolean },
): Promise<PageSource> {
  await politePause();
  return call("POST", "/v1/source", { url, render, bare });
}
