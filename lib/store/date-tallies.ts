import type { DateOrder, DateOrders, DateSource, DateTally } from "../engine/dates/index.ts";
import type { Key, Table } from "./table.ts";

/** How a domain writes day and month. */
export interface DomainTally {
  counts: DateTally;
  /** The latest pages counted: a retry finds itself here if it crashed before leaving its mark. */
  recent: string[];
  /** The majorities that the domain's stored dates were last revised under. */
  applied: DateOrders;
}

const EMPTY: DomainTally = { counts: {}, recent: [], applied: {} };
const RECENT_PAGES = 60;

const tallyKey = (domain: string): Key => ({ pk: `dates#${domain}`, sk: "tally" });

export async function getTally(table: Table, domain: string): Promise<DomainTally> {
  return (await table.get<DomainTally>(tallyKey(domain))) ?? EMPTY;
}

/** Counts a page's votes, once however often it comes. */
export async function countVotes(table: Table, domain: string, page: string, votes: DateOrders): Promise<DomainTally> {
  const mark = { ...tallyKey(domain), sk: `counted#${page}` };
  if (await table.get(mark)) return getTally(table, domain);
  const short = page.slice(0, 12);
  const tally = await table.change<DomainTally>(tallyKey(domain), (current = EMPTY) => {
    if (current.recent.includes(short)) return undefined;
    return { ...current, counts: plus(current.counts, votes), recent: [...current.recent, short].slice(-RECENT_PAGES) };
  });
  await table.put(mark, true);
  return tally ?? EMPTY;
}

export async function markApplied(table: Table, domain: string, applied: DateOrders): Promise<void> {
  await table.change<DomainTally>(tallyKey(domain), (current) => current && { ...current, applied });
}

function plus(counts: DateTally, votes: DateOrders): DateTally {
  const sum = { ...counts };
  for (const [source, order] of Object.entries(votes) as [DateSource, DateOrder][]) {
    sum[source] = { ...sum[source], [order]: (sum[source]?.[order] ?? 0) + 1 };
  }
  return sum;
}
