// Reads the rest of a list, page after page, for a download.
import type { Extraction, PageSource, Wrapper } from "../../api/types.ts";
import { call } from "../api/client.ts";
import { getSource } from "./source.ts";
import type { Bench } from "./workbench.tsx";

export interface Gathered {
  records: Extraction["records"];
  pages: number;
  /** Why the records are not all of the list. */
  cut?: string;
}

interface Gathering {
  maxPages: number;
  signal: AbortSignal;
  onProgress(gathered: Gathered): void;
}

/** Between two requests to a site, as for a run. */
const DELAY_MS = 1000;

export const isFetchable = (url: unknown): url is string => typeof url === "string" && /^https?:\/\//i.test(url);

export async function fetchPolitely(url: string, render: boolean | undefined): Promise<PageSource["page"]> {
  await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
  return (await getSource({ url, render, bare: true })).page;
}

/** @throws where the page does not fit, since its values could then be in the wrong columns */
export async function extractFitting(
  page: PageSource["page"],
  wrapper?: Wrapper,
  typed?: boolean,
): Promise<Extraction> {
  const extraction = await call<Extraction>("POST", "/v1/extract", { ...page, wrapper, typed });
  const { status, reasons = [] } = extraction.verdict ?? {};
  if (status === "drifted" || status === "blocked") throw new Error(`It is not like the first. ${reasons[0] ?? ""}`);
  return extraction;
}

/** Gives what it has, and says why, when a page fails or the user stops it. */
export async function gatherPages({ draft, step, table }: Bench, gathering: Gathering): Promise<Gathered> {
  const { maxPages, signal, onProgress } = gathering;
  let gathered: Gathered = { records: table.typed ?? table.records, pages: 1 };
  const seen = new Set([draft.page.url, JSON.stringify(gathered.records)]);
  let { next } = table;
  while (isFetchable(next) && !seen.has(next)) {
    if (signal.aborted || gathered.pages >= maxPages) return { ...gathered, cut: "The list goes on." };
    seen.add(next);
    try {
      const page = await extractFitting(await fetchPolitely(next, draft.fetched?.render), step.wrapper, step.typed);
      const content = JSON.stringify(page.records);
      // Past their end, some lists show the last page again.
      if (page.verdict?.status === "empty" || (page.records.length > 0 && seen.has(content))) break;
      seen.add(content);
      gathered = { records: [...gathered.records, ...page.records], pages: gathered.pages + 1 };
      next = page.next;
    } catch (error) {
      return { ...gathered, cut: `Page ${gathered.pages + 1} was not read. ${(error as Error).message}` };
    }
    onProgress(gathered);
  }
  return gathered;
}
