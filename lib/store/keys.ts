import { createHash } from "node:crypto";

export function sha256(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The same parts always give the same id, so repeated work lands on the same keys. */
export function stableId(...parts: (string | number)[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 24);
}

/** Spreads names evenly over `shards` numbers, from 0. */
export function shardOf(name: string, shards: number): number {
  return Number.parseInt(sha256(name).slice(0, 4), 16) % shards;
}

/** A site's name as one segment of a key or path, escaped the way Hive escapes partition values. */
export function siteSegment(site: string): string {
  return site.replace(/[^\w\u00a0-\u{10ffff}.-]|\.$/gu, (character) => {
    return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  });
}

/** The partition of a site's own items. Sort keys start with their entity: `wrapper#`, `run#`... */
export function sitePartition(site: string): string {
  return `site#${siteSegment(site)}`;
}

/** A number that sorts as text. */
export function sortable(count: number): string {
  return String(count).padStart(8, "0");
}

/** Top-level folders of the data bucket. Lifecycle rules and permissions follow them. */
export const PREFIX = {
  /** Published records: only what Athena should read. */
  records: "records/",
  /** Uploaded and scheduled pages and their XTM; expires after `pageDays`. */
  pages: "pages/",
  /** The files that records link to; expires after `pageDays`. */
  files: "files/",
  /** Runs' working files and changes; expires after `runDays`. */
  runs: "runs/",
  /** Datasets' changes, which expire with the runs'. */
  datasetChanges: "runs/datasets/",
  /** Each dataset's present table: only what Athena should read. */
  datasets: "datasets/",
  /** What crawls stored. */
  archive: "archive/",
  /** Other lasting things: wrappers too large for an item, and what changes are measured against. */
  state: "state/",
  /** Downloads, which can be made again; expires after `EXPORT_DAYS`. */
  exports: "exports/",
} as const;

export const EXPORT_DAYS = 2;

export type Area = keyof typeof PREFIX;

/** Where a site's objects of one area lie, with the closing slash. */
export function sitePrefix(area: Area, site: string): string {
  return `${PREFIX[area]}site=${siteSegment(site)}/`;
}

/** Fixed for a kept page, so that a second extraction overwrites the first. */
export function recordsKey(page: { site: string; id: string; fetchedAt: string }): string {
  return `${sitePrefix("records", page.site)}fetched_on=${page.fetchedAt.slice(0, 10)}/${page.id}.jsonl`;
}
