import { canonicalAddress } from "../engine/xtm/index.ts";
import type { Paged, PageRequest } from "./cursor.ts";
import { sitePartition, stableId } from "./keys.ts";
import type { Entry, Key, Range, Table } from "./table.ts";

/** Where a kept page came from. */
export type Origin =
  | { kind: "upload"; key: string; version: string; order: string; isUrlGiven?: boolean }
  | { kind: "run"; run: string; page: number }
  | { kind: "crawl"; crawl: string };

export const OUTCOME_STATES = ["extracted", "empty", "held", "blocked", "article", "failed"] as const;

/** What became of a page's records. */
export interface Outcome {
  state: (typeof OUTCOME_STATES)[number];
  /** For a failure, the error's code. */
  code?: string;
  reasons: string[];
  wrapper?: number;
  records?: number;
}

/** Whether another wrapper could give the page's records. A page with one record creates none, yet may fit one. */
export function awaitsWrapper(outcome: Outcome | undefined): boolean {
  return outcome?.state === "held" || outcome?.code === "no-collection";
}

/** Marks a held page of a published run, whose records a rollback took back. */
export const WITHDRAWN_CODE = "withdrawn";

export interface Original {
  key: string;
  /** Set for an upload that is kept as this version of its key in the inbox. Any other lies in the data bucket. */
  version?: string;
  sha256: string;
  size: number;
}

/** One page as it was at one time: the evidence for its records. */
export interface Snapshot {
  id: string;
  site: string;
  origin: Origin;
  url?: string;
  fetchedAt: string;
  /** The `content-type` and `last-modified` that it came with. */
  headers: Record<string, string>;
  /** Its site's setting when it was kept, which overrules what the page declares. */
  encoding?: string;
  /** The bytes as received. Absent for an upload too large to read, which stays in the inbox. */
  original?: Original;
  /** The object key of its gzipped XTM, which is made on demand if nothing lies there. Absent where it has none. */
  xtm?: string;
  title?: string;
  outcome?: Outcome;
  expiresAt?: number;
}

export interface SnapshotRange extends PageRequest {
  /** Days of fetching, both included. */
  from?: string;
  to?: string;
}

/** Lists of a site's snapshots by time of fetching: all of them, or those that need attention. */
const SNAPSHOT_LISTS = ["all", "held", "problems", "withdrawn"] as const;
export type SnapshotList = (typeof SNAPSHOT_LISTS)[number];

const snapshotKey = (id: string): Key => ({ pk: `snapshot#${id}`, sk: "snapshot" });
const urlPartition = (url: string): string => `url#${stableId(url)}`;
const listPrefix = (list: SnapshotList): string => `snapshots-${list}#`;

function isListed({ outcome, origin }: Snapshot, list: SnapshotList): boolean {
  if (list === "all") return true;
  if (list === "withdrawn") return outcome?.code === WITHDRAWN_CODE;
  if (origin.kind !== "upload") return false;
  if (list === "held") return outcome?.state === "held";
  return outcome?.state === "held" || outcome?.state === "blocked" || outcome?.state === "failed";
}

function indexKeys(snapshot: Snapshot): Key[] {
  const position = `${snapshot.fetchedAt}#${snapshot.id}`;
  const lists = SNAPSHOT_LISTS.filter((list) => isListed(snapshot, list));
  const keys = lists.map((list) => ({ pk: sitePartition(snapshot.site), sk: listPrefix(list) + position }));
  return [...keys, ...addressesOf(snapshot).map((url) => ({ pk: urlPartition(url), sk: position }))];
}

/** Each crawl meets a page under another session id, so its snapshots are also listed under the address without one. */
function addressesOf({ url, origin }: Snapshot): string[] {
  if (!url) return [];
  return origin.kind === "crawl" ? [...new Set([url, canonicalAddress(url)])] : [url];
}

export function getSnapshot(table: Table, id: string): Promise<Snapshot | undefined> {
  return table.get<Snapshot>(snapshotKey(id));
}

/** Index entries go first and readers check them against the snapshot, so a crash in between shows nothing wrong. */
export async function putSnapshot(table: Table, snapshot: Snapshot, previous?: Snapshot): Promise<void> {
  const [before, after] = [previous ? indexKeys(previous) : [], indexKeys(snapshot)];
  const without = (keys: Key[], others: Key[]) =>
    keys.filter((key) => !others.some(({ pk, sk }) => pk === key.pk && sk === key.sk));
  await table.putMany(snapshotEntries(snapshot, without(after, before)));
  await table.put(snapshotKey(snapshot.id), snapshot, { expiresAt: snapshot.expiresAt });
  await table.deleteMany(without(before, after));
}

/** For writing ahead of its item, together with other things. They count once that is there. */
export function snapshotEntries(snapshot: Snapshot, keys = indexKeys(snapshot)): Entry<string>[] {
  return keys.map((key) => ({ ...key, value: snapshot.id, expiresAt: snapshot.expiresAt }));
}

/** For one that may be only listed so far. */
export async function ensureSnapshot(table: Table, snapshot: Snapshot): Promise<void> {
  await table.create(snapshotKey(snapshot.id), snapshot, { expiresAt: snapshot.expiresAt });
}

export async function deleteSnapshots(table: Table, snapshots: Snapshot[]): Promise<void> {
  const keys = snapshots.flatMap(indexKeys);
  // The site's own list goes last, as it is how an interrupted removal finds the rest.
  const isSiteKey = ({ pk }: Key) => pk.startsWith("site#");
  await table.deleteMany(keys.filter((key) => !isSiteKey(key)));
  await table.deleteMany(snapshots.map(({ id }) => snapshotKey(id)));
  await table.deleteMany(keys.filter(isSiteKey));
}

/** Newest first. */
export async function listSiteSnapshots(
  table: Table,
  site: string,
  list: SnapshotList,
  range: SnapshotRange,
): Promise<Paged<Snapshot>> {
  const found = await readIndex(table, { ...range, pk: sitePartition(site), prefix: listPrefix(list) });
  return { ...found, items: found.items.filter((snapshot) => isListed(snapshot, list)) };
}

/** Newest first, over all sites. */
export function listUrlSnapshots(table: Table, url: string, range: SnapshotRange): Promise<Paged<Snapshot>> {
  return readIndex(table, { ...range, pk: urlPartition(url) });
}

async function readIndex(table: Table, range: Range): Promise<Paged<Snapshot>> {
  const { items, cursor } = await table.query<string>({ ...range, descending: true });
  const snapshots = await table.getMany<Snapshot>(items.map(({ value }) => snapshotKey(value)));
  return { items: snapshots.filter((snapshot) => snapshot !== undefined), cursor };
}
