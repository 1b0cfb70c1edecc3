// Reads the rest of a list, and its detail pages, for a download.
import type { Extraction, Turn } from "../../api/types.ts";
import { call } from "../api/client.ts";
import { fetchPolitely, isFetchable, politePause } from "../api/pages.ts";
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

/** Whether there is a further page to try. A file that does not know its address can only follow a full one. */
export function goesOn({ draft, table }: Bench): boolean {
  return isFetchable(table.next) || (table.more !== undefined && isFetchable(draft.page.url));
}

export function atHand(bench: Bench): Gathered {
  const { step, table } = bench;
  // The detail pages that were looked at were not parsed.
  const details = step.typed ? {} : (step.follow?.values ?? {});
  const gaps = table.more && !goesOn(bench) ? [outOfReach(table.more)] : [];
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
  if (!goesOn(bench)) return gathered;
  const reader = { wrapper: step.wrapper, typed: step.typed, render: draft.fetched?.render };
  const pages: Records[] = [];
  // A form or a button may work only in a fresh session, so such a list is read from its start.
  let place: object = table.more && draft.fetched ? { url: draft.fetched.url } : draft.page;
  for (let count = 1; ; count++) {
    let turn: Turn;
    try {
      turn = await call<Turn>("POST", "/v1/turn", { ...place, ...reader });
    } catch (error) {
      return { ...gathered, gaps: [...gathered.gaps, `Page ${count} was not read. ${(error as Error).message}`] };
    }
    const { records, isCumulative, notice, cursor, unreached } = turn;
    if (isCumulative) pages.pop();
    if (records) pages.push(records);
    const gaps = [...new Set([...gathered.gaps, notice ?? [], unreached ? outOfReach(unreached) : []].flat())];
    gathered = { ...gathered, gaps, ...(records && { records: pages.flat(), pages: count }) };
    if (!cursor) return gathered;
    if (signal.aborted || count >= maxPages) return { ...gathered, gaps: [...gathered.gaps, "The list goes on."] };
    onProgress(gathered);
    await politePause();
    place = { cursor };
  }
}

function outOfReach(sign: string): string {
  return `The list shows that there is more (${sign}), which could not be fetched. A browser may reach it.`;
}

async function gatherDetails(bench: Bench, list: Gathered, { signal, onProgress }: Gathering): Promise<Gathered> {
  const gathered = { ...list, details: { ...list.details } };
  const failures: string[] = [];
  for (const link of linksToRead(bench, list)) {
    if (signal.aborted) break;
    await readDetails(bench, link).then(
      ({ records: [record = {}] }) => Object.assign(gathered.details, { [link]: record }),
      ({ message }) => failures.push(message),
    );
    onProgress({ ...gathered });
  }
  if (failures.length === 0) return gathered;
  return { ...gathered, gaps: [...list.gaps, `${failures.length} of the detail pages failed. ${failures[0]}`] };
}

/** @throws where the page does not fit, since its values could then be in the wrong columns */
async function readDetails({ draft, step: { typed, follow } }: Bench, url: string): Promise<Extraction> {
  const { page } = await fetchPolitely(url, { render: draft.fetched?.render });
  const extraction = await call<Extraction>("POST", "/v1/extract", { ...page, wrapper: follow?.wrapper, typed });
  const { status, reasons = [] } = extraction.verdict ?? {};
  if (status === "drifted" || status === "blocked") throw new Error(`It is not like the first. ${reasons[0] ?? ""}`);
  return extraction;
}
