import type { ColumnTypes } from "../format/column-types.ts";
import type { ChangeSet } from "./changes.ts";
import { sitePartition, sitePrefix, stableId } from "./keys.ts";
import type { Key, Table } from "./table.ts";

/** An upload whose records are published, and wait to be compared with what is known. */
export interface Arrival {
  site: string;
  snapshot: string;
  /** Its key in the inbox. */
  path: string;
  url?: string;
  /** The uploader's word, where a page's own may name another page. */
  isUrlGiven?: boolean;
  fetchedAt: string;
  /** By time of fetching, then of upload. */
  order: string;
  /** When its records were published, in milliseconds since 1970. */
  at: number;
  /** Whether an earlier upload lay at its path. */
  overwrites: boolean;
  /** It had been published before, and a wrapper has read it again. */
  isReread: boolean;
  file: { key: string; digest: string; records: number };
  wrapper?: number;
  types?: ColumnTypes;
  emptied?: string[];
}

/** The latest comparison of a site's uploads. Writing it is what makes a comparison count. */
export interface UploadComparison {
  /** Shaped as a run's, and names the ledger. */
  id: string;
  at: string;
  /** How many records its ledger holds. */
  size?: number;
  /** When the records that have left their pages count as removed. */
  confirmAt?: number;
  /** Present until all that follows from it is done. */
  unfinished?: { set?: ChangeSet; records: number; replaces?: string };
}

const PREFIX = "arrival#";

const arrivalKey = ({ site, order, isReread, snapshot, file }: Arrival): Key => ({
  pk: sitePartition(site),
  sk: `${PREFIX}${order}#${Number(isReread)}#${stableId(snapshot, file.digest)}`,
});
const comparisonKey = (site: string): Key => ({ pk: sitePartition(site), sk: "upload-comparison" });

export function ledgerKey(site: string, id: string): string {
  return `${sitePrefix("state", site)}uploads-${id}.v1.jsonl`;
}

/** A repeat changes nothing. */
export async function addArrival(table: Table, arrival: Arrival): Promise<void> {
  await table.create(arrivalKey(arrival), arrival);
}

/** Oldest first. */
export async function firstArrivals(table: Table, site: string, limit: number): Promise<Arrival[]> {
  const { items } = await table.query<Arrival>({ pk: sitePartition(site), prefix: PREFIX, limit });
  return items.map(({ value }) => value);
}

export function deleteArrivals(table: Table, arrivals: Arrival[]): Promise<void> {
  return table.deleteMany(arrivals.map(arrivalKey));
}

export function getComparison(table: Table, site: string): Promise<UploadComparison | undefined> {
  return table.get(comparisonKey(site));
}

/** Writes `next` if the stored one still has the id `after`, and gives whichever is stored then. */
export function replaceComparison(
  table: Table,
  site: string,
  after: string | undefined,
  next: UploadComparison,
): Promise<UploadComparison | undefined> {
  return table.change<UploadComparison>(comparisonKey(site), (current) => (current?.id === after ? next : undefined));
}
