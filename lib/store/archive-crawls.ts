import type { Spent } from "../crawl/frontier.ts";
import type { CrawlPlan } from "../crawl/settings.ts";
import type { Budget, SkipReason } from "../crawl/skips.ts";
import type { LinkPlace } from "./archive-passed-links.ts";
import type { Paged, PageRequest } from "./cursor.ts";
import type { JobState, Place } from "./jobs.ts";
import { sitePartition, sitePrefix, stableId } from "./keys.ts";
import type { Key, Table } from "./table.ts";

export const CRAWL_STATES = ["queued", "running", "done", "failed", "cancelled"] as const;

export interface CrawlRef {
  site: string;
  id: string;
}

/** Moves as a whole, one step at a time. */
export interface Progress extends Place, Spent {
  /** What the scope is measured from. */
  home: string;
  /** Where the start page was captured. A site whose start page no longer answers is down. */
  landing?: string;
  depth: number;
  /** Captures other than linked pages: requisites, frames, sitemaps and redirects. */
  resources: number;
  newBytes: number;
  /** A running tally, counted anew at the end. */
  skipped: number;
  pending: number;
  /** Set once the queue has held all the pages that the budget allows: further links wait among the passed ones, from here. */
  reserve?: LinkPlace;
  stoppedBy?: Budget;
  /** Addresses that had failed for a passing reason when the crawl ended. */
  retryable?: number;
  /** Its latest pause, and the cause. */
  pause?: { until: string; cause: string };
  /** The fetcher's session, until the crawl ends. */
  cookies?: string;
}

export interface Crawl extends CrawlRef, JobState {
  state: (typeof CRAWL_STATES)[number];
  plan: CrawlPlan;
  createdAt: string;
  finishedAt?: string;
  progress: Progress;
  skippedBy?: Partial<Record<SkipReason, number>>;
  error?: string;
  /** It was resumed, so those addresses get another try when no others wait. */
  retries?: boolean;
}

const PREFIX = "crawl#";

const crawlKey = ({ site, id }: CrawlRef): Key => ({ pk: sitePartition(site), sk: PREFIX + id });

/** Sorts by time, and is the same for the same time and seed. */
export function crawlId(time: Date, seed: string): string {
  return `${time.toISOString().replace(/\D/g, "")}-${stableId(seed).slice(0, 12)}`;
}

export function isOpen({ state }: Crawl): boolean {
  return state === "queued" || state === "running";
}

export function getCrawl(table: Table, crawl: CrawlRef): Promise<Crawl | undefined> {
  return table.get<Crawl>(crawlKey(crawl));
}

/** Leaves one that exists alone. */
export async function createCrawl(table: Table, crawl: Crawl): Promise<void> {
  await table.create(crawlKey(crawl), crawl);
}

/** Edits a crawl that exists; see `Table.change`. */
export function changeCrawl(
  table: Table,
  crawl: CrawlRef,
  edit: (current: Crawl) => Crawl | undefined,
): Promise<Crawl | undefined> {
  return table.change<Crawl>(crawlKey(crawl), (current) => current && edit(current));
}

/** Newest first. */
export async function listCrawls(table: Table, site: string, page: PageRequest = {}): Promise<Paged<Crawl>> {
  const found = await table.query<Crawl>({ pk: sitePartition(site), prefix: PREFIX, descending: true, ...page });
  return { items: found.items.map((entry) => entry.value), cursor: found.cursor };
}

/** Oldest first. */
export async function* allCrawls(table: Table, site: string): AsyncGenerator<Crawl> {
  for await (const { value } of table.all<Crawl>({ pk: sitePartition(site), prefix: PREFIX })) yield value;
}

/** Bytes are stored by their hash, so every crawl of a site shares them. */
export function bytesKey(site: string, sha256: string): string {
  return `${sitePrefix("archive", site)}sha256/${sha256}`;
}

/** The last time that an export was asked for, and why it could not be made. */
export interface ExportRequest {
  at: number;
  error?: string;
}

export function exportRequestKey({ site }: CrawlRef, objectKey: string): Key {
  return { pk: sitePartition(site), sk: `crawl-export#${stableId(objectKey)}` };
}
