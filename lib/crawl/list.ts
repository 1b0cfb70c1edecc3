// The order of a list's pages, for scheduled runs and for the command alike.
import { type JobRequest, padded } from "./request.ts";

/**
 * - `linked`: the page before links to it.
 * - `numbered`: a template's later page, which the page before links to.
 * - `guessed`: one that it does not link to.
 * - `unlinked`: only an earlier run had a link to it.
 */
export type ListLabel = "start" | "linked" | "numbered" | "guessed" | "unlinked";

export interface ListRequest extends JobRequest<ListLabel> {
  /** Which of the job's lists, from 0. */
  list: number;
  /** From 1. */
  page: number;
}

/** What came of a request. */
export interface ListPage {
  /** After redirects. */
  finalUrl: string;
  /** The same for pages with the same records. Absent when it has none. */
  digest?: string;
  next?: string;
  /** For a page that has lost its next link: where that led. */
  formerNext?: string;
}

export interface ListPlan {
  /** For a template, the address of a page. */
  urlOf?: (page: number) => string;
  /** Those of the traces that no earlier page of the list has left. */
  unseen(traces: string[]): Promise<string[]> | string[];
}

export interface ListStep {
  /** False for a page with no records, and for a repeat: many sites answer past the end with their first or last. */
  isNew: boolean;
  /** What a repeat of this page would be known by. */
  traces: string[];
  /** Absent at the list's end. */
  next?: ListRequest;
}

export function listRequest(url: string, label: ListLabel, list: number, page: number): ListRequest {
  return { url, label, key: url, position: `${padded(list, 3)}-${padded(page, 8)}`, list, page };
}

export async function turnPage(request: ListRequest, page: ListPage, plan: ListPlan): Promise<ListStep> {
  const { finalUrl, digest } = page;
  if (digest === undefined) return { isNew: false, traces: [] };
  const traces = [request.key, finalUrl, digest];
  const next = successor(request, page, plan);
  const unseen = await plan.unseen([finalUrl, digest, ...(next ? [next.key] : [])]);
  if (!unseen.includes(finalUrl) || !unseen.includes(digest)) return { isNew: false, traces: [] };
  return {
    isNew: true,
    traces,
    next: next && unseen.includes(next.key) && !traces.includes(next.key) ? next : undefined,
  };
}

function successor({ label, list, page }: ListRequest, found: ListPage, { urlOf }: ListPlan): ListRequest | undefined {
  const { next, formerNext } = found;
  const url = urlOf?.(page + 1) ?? next ?? formerNext;
  // Where a template's pages link to each other, the one that does not is the last.
  if (url === undefined || (label === "numbered" && next === undefined)) return undefined;
  if (urlOf) return listRequest(url, url === next ? "numbered" : "guessed", list, page + 1);
  return listRequest(url, url === next ? "linked" : "unlinked", list, page + 1);
}
