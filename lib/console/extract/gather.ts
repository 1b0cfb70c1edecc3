// Reads the rest of a list, and its detail pages, for a download.
import type { Extraction, Wrapper } from "../../api/types.ts";
import { call } from "../api/client.ts";
import { fetchPolitely, isFetchable } from "../api/pages.ts";
import { linkIn } from "../columns/follow-dialog.tsx";
import type { Bench } from "./workbench.tsx";

type Records = Extraction["records"];

export interface Gathered {
  records: Records;
  pages: number;
  /** The detail pages that have been read, by address. */
  details: Record<string, Records[number]>;
  /** Why this is not all that there is. */
  gaps: string[];
}

interface Gathering {
  maxPages: number;
  signal: AbortSignal;
  onProgress(gathered: Gathered): void;
}

export function atHand({ step, table }: Bench): Gathered {
  // The detail pages that were looked at were not parsed.
  const details = step.typed ? {} : (step.follow?.values ?? {});
  const gaps = table.more && !isFetchable(table.next) ? [outOfReach(table.more)] : [];
  return { records: table.typed ?? table.records, pages: 1, details, gaps };
}

export function linksToRead({ step: { follow } }: Bench, { records, details }: Gathered): string[] {
  const links = follow ? records.flatMap((record) => linkIn(record, follow.column) ?? []) : [];
  return [...new Set(links)].filter((link) => !details[link]);
}

/** Gives what it has, and says why, when a page fails or the user stops it. */
export async function gather(bench: Bench, gathering: Gathering): Promise<Gathered> {
  return gatherDetails(bench, await gatherPages(bench, gathering), gathering);
}

async function gatherPages(bench: Bench, { maxPages, signal, onProgress }: Gathering): Promise<Gathered> {
  const { draft, step, table } = bench;
  let gathered = atHand(bench);
  const seen = new Set([draft.page.url, JSON.stringify(gathered.records)]);
  let { next, more } = table;
  while (isFetchable(next) && !seen.has(next)) {
    if (signal.aborted || gathered.pages >= maxPages) return { ...gathered, gaps: ["The list goes on."] };
    seen.add(next);
    try {
      const page = await read(bench, next, step.wrapper);
      const content = JSON.stringify(page.records);
      // Past their end, some lists show the last page again.
      if (page.records.length > 0 && seen.has(content)) break;
      if (page.verdict?.status === "empty") return gathered;
      seen.add(content);
      gathered = { ...gathered, records: [...gathered.records, ...page.records], pages: gathered.pages + 1 };
      ({ next, more } = page);
    } catch (error) {
      return { ...gathered, gaps: [`Page ${gathered.pages + 1} was not read. ${(error as Error).message}`] };
    }
    onProgress(gathered);
  }
  return more ? { ...gathered, gaps: [outOfReach(more)] } : gathered;
}

function outOfReach(sign: string): string {
  return `The list shows that there is more (${sign}), which is not behind a link. Load it in a browser, or save it as a site.`;
}

async function gatherDetails(bench: Bench, list: Gathered, { signal, onProgress }: Gathering): Promise<Gathered> {
  const gathered = { ...list, details: { ...list.details } };
  const failures: string[] = [];
  for (const link of linksToRead(bench, list)) {
    if (signal.aborted) break;
    await read(bench, link, bench.step.follow?.wrapper).then(
      ({ records: [record = {}] }) => Object.assign(gathered.details, { [link]: record }),
      ({ message }) => failures.push(message),
    );
    onProgress({ ...gathered });
  }
  if (failures.length === 0) return gathered;
  return { ...gathered, gaps: [...list.gaps, `${failures.length} of the detail pages failed. ${failures[0]}`] };
}

/** @throws where the page does not fit, since its values could then be in the wrong columns */
async function read({ draft, step: { typed } }: Bench, url: string, wrapper: Wrapper | undefined): Promise<Extraction> {
  const { page } = await fetchPolitely(url, { render: draft.fetched?.render });
  const extraction = await call<Extraction>("POST", "/v1/extract", { ...page, wrapper, typed });
  const { status, reasons = [] } = extraction.verdict ?? {};
  if (status === "drifted" || status === "blocked") throw new Error(`It is not like the first. ${reasons[0] ?? ""}`);
  return extraction;
}
