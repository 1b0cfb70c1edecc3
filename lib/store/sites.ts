import type { DownloadSettings, FollowSettings } from "../crawl/follow-settings.ts";
import type { CrawlSettings } from "../crawl/settings.ts";
import type { RequestSettings } from "../crawl/start.ts";
import type { CategoryLabel } from "../engine/category/index.ts";
import type { Schema, Wrapper } from "../engine/records/index.ts";
import type { LoginSettings, RenderSettings } from "../fetch/index.ts";
import type { Announcement } from "./announcements.ts";
import type { Paged, PageRequest } from "./cursor.ts";
import { type Drift, NO_WRAPPERS, type WrapperState } from "./layout.ts";
import type { Endpoint } from "./notifications.ts";
import type { Repeat } from "./repeats.ts";
import { NO_RUNS, type SiteRuns } from "./runs.ts";
import type { Key, Table } from "./table.ts";

/** lib/service/sites/settings.ts checks and describes each of these. */
export interface SiteSettings {
  url?: string | string[];
  urlsFrom?: { site: string; column: string } | { sitemap: string; match?: string };
  skipFailing?: boolean;
  request?: RequestSettings;
  next?: string;
  firstPage?: number;
  maxPages?: number;
  schedule?: string;
  timeZone?: string;
  jitterMinutes?: number;
  paused?: boolean;
  key?: string | string[];
  ignore?: string[];
  appendOnly?: boolean;
  dataset?: string;
  locale?: string;
  currency?: string;
  dateOrder?: "day-first" | "month-first";
  secretFeed?: boolean;
  notify?: Endpoint[];
  headers?: Record<string, string>;
  login?: LoginSettings;
  render?: boolean | RenderSettings;
  proxy?: string;
  delayMs?: number;
  encoding?: string;
  /** "auto" when absent. */
  repair?: "auto" | "review";
  /** Each page is one record. */
  item?: boolean;
  schema?: Schema;
  wrapper?: Wrapper;
  collection?: number;
  want?: string;
  within?: string;
  follow?: FollowSettings;
  download?: DownloadSettings;
  categoryWords?: Partial<Record<CategoryLabel, string[]>>;
  crawl?: CrawlSettings & { schedule?: string };
}

export interface Site {
  name: string;
  createdAt: string;
  settings: SiteSettings;
  layout: WrapperState;
  /** The last good run, whose records the site serves. */
  published?: Published;
  /** What is served, where a person has left no wrapper in use that fits that run. */
  standIn?: StandIn;
  /** Absent since its records last changed, until they are counted again. */
  recordCount?: RecordCount;
  /** Too many to count their records at each one. */
  hasManyUploads?: boolean;
  /** The last day on which an upload failed, or was blocked or held. */
  uploadFailedOn?: string;
  runs: SiteRuns;
  /** Present once the site has had a schedule. */
  schedules?: ScheduleState;
  /** Set by the stack, which alone may change the settings. */
  declared?: boolean;
  /** The secret part of the feed's address. */
  feedToken?: string;
  /** Names a change of settings that the wrapper has yet to follow. */
  relearn?: string;
  /** Whether that change states the columns, and not only which list to read. */
  restatesColumns?: boolean;
  /** A removed site has no settings and is not listed. Its item stays for as long as its data does. */
  removed?: { at: string; purging: boolean };
  /** By endpoint, why its notifications keep failing. */
  undelivered?: Record<string, string>;
  /** Written together with the change that they announce, and removed once sent. */
  outbox: Announcement[];
}

export interface Published {
  run: string;
  columns: string[];
  /** Those of them that came from its records' links. */
  joined?: string[];
  records: number;
  /** How many the site serves, where other wrappers have read the run since. */
  served?: number;
  /** The columns that identify a record. */
  key?: string[];
  /** The run published before this one, kept for readers who are part of the way through it. */
  previous?: string;
  /** The latest run that found its pages unchanged. Its records are served with that run's id and time. */
  repeat?: Repeat;
}

/** A drift of the published run itself: the wrappers in use cannot read it. */
export interface StandIn extends Pick<Drift, "since" | "snapshot" | "reasons"> {
  /** The published run that it stands in for. It lapses when another is published. */
  for: string;
  /** The latest run whose records still stand. Absent if there is none. */
  run?: string;
}

export interface RecordCount {
  /** Tells this count from one that began after a change. */
  id: string;
  /** The run that was counted; absent for the uploads. */
  run?: string;
  /** Absent while they are being counted. */
  records?: number;
  /** The count stopped short of the last page. */
  more?: boolean;
}

export interface ScheduleState {
  /** Counts changes of the site's schedules. */
  revision: number;
  /** The revision that the scheduler is known to have. */
  synced: number;
  /** When the run schedule last changed: a `rate(...)` counts from here. */
  since: string;
}

const PARTITION = "sites";
const DETAILS = "/details";
const MAX_NAME_LENGTH = 64;

export const siteKey = (name: string): Key => ({ pk: PARTITION, sk: name });

/** Why a name cannot be a site's, if so. Whatever people call a folder is fine. */
export function siteNameProblem(name: string): string | undefined {
  if (name.length === 0 || name.length > MAX_NAME_LENGTH) return `must have 1 to ${MAX_NAME_LENGTH} characters`;
  if (/[/\\\p{Cc}\p{Cs}]/u.test(name)) return "must have no slash and no control character";
  if (/^\.+$/.test(name)) return "must be more than dots";
  return undefined;
}

/** The site that holds the wrappers and the snapshots of a site's detail pages. No user's site has a slash. */
export const detailsOf = (name: string): string => name + DETAILS;

export const isDetails = (name: string): boolean => name.endsWith(DETAILS);

export const ownerOf = (name: string): string => (isDetails(name) ? name.slice(0, -DETAILS.length) : name);

/** The list's, then those of its detail pages and files. */
export function columnsOf({ layout, published }: Site): string[] {
  return [...new Set([...layout.columns, ...(published?.joined ?? [])])];
}

export function newSite(name: string, now: Date): Site {
  return { name, createdAt: now.toISOString(), settings: {}, layout: NO_WRAPPERS, runs: NO_RUNS, outbox: [] };
}

export function standInOf({ standIn, published }: Site): StandIn | undefined {
  return standIn?.for === published?.run ? standIn : undefined;
}

export function driftOf(site: Site): Pick<Drift, "since" | "snapshot" | "reasons"> | undefined {
  return site.layout.drift ?? standInOf(site);
}

/** Finds a removed site too, unless its data is being deleted. */
export async function getSite(table: Table, name: string): Promise<Site | undefined> {
  const site = await table.get<Site>(siteKey(name));
  return site?.removed?.purging ? undefined : site;
}

/** Makes the site, or brings a removed one back. Throws while its data is being deleted, so that a job comes again. */
export async function ensureSite(table: Table, name: string, now: Date): Promise<Site> {
  const fresh = newSite(name, now);
  const site = await table.change<Site>(siteKey(name), (current) => {
    if (current?.removed?.purging) throw new Error(`The data of ${name} is still being deleted.`);
    if (!current) return fresh;
    return current.removed && { ...current, removed: undefined };
  });
  return site ?? fresh;
}

/** Edits a site that exists; see `Table.change`. */
export function changeSite(
  table: Table,
  name: string,
  edit: (site: Site) => Site | undefined,
): Promise<Site | undefined> {
  return table.change<Site>(siteKey(name), (site) => site && edit(site));
}

/** In name order, without removed sites and those of detail pages. */
export async function listSites(table: Table, page: PageRequest): Promise<Paged<Site>> {
  const found = await table.query<Site>({ pk: PARTITION, ...page });
  const items = found.items.map((entry) => entry.value).filter((site) => !site.removed && !isDetails(site.name));
  if (items.length === 0 && found.cursor) return listSites(table, { ...page, cursor: found.cursor });
  return { items, cursor: found.cursor };
}

/** Removed sites included. */
export async function* allSites(table: Table): AsyncGenerator<Site> {
  for await (const entry of table.all<Site>({ pk: PARTITION })) yield entry.value;
}
