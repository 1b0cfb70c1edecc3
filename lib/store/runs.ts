import type { ListPage } from "../crawl/list.ts";
import type { Rendering, SourceOffer, Validators } from "../fetch/types.ts";
import type { ChangeCounts } from "./changes.ts";
import type { Paged, PageRequest } from "./cursor.ts";
import type { JobState, Place } from "./jobs.ts";
import { sitePartition, sortable } from "./keys.ts";
import type { Following, LinkTally } from "./links.ts";
import type { Outcome } from "./snapshots.ts";
import type { Key, Table, WriteOptions } from "./table.ts";

export const RUN_STATES = ["queued", "running", "done", "failed"] as const;

export const RUN_VERDICTS = ["unchanged", "cosmetic", "empty", "blocked", "drifted"] as const;
export type RunVerdict = (typeof RUN_VERDICTS)[number];

/**
 * What keeps a run from a list's end: the setting, a lost next link, more that no request reaches, a page that failed,
 * or a browser that had to stop.
 */
export const RUN_CUTS = ["maxPages", "pager", "unreachable", "failed", "browser"] as const;
export type RunCut = (typeof RUN_CUTS)[number];

export interface RunRef {
  site: string;
  run: string;
}

/** A run's place in its site's line. */
export interface Turn {
  run: string;
  /** 0, and one more each time that the run is taken up again after drift held it back. */
  pass: number;
  trigger: "schedule" | "manual";
  createdAt: string;
  /** For a scheduled run. */
  dueAt?: string;
  /** The site already shows this run's result, and only tidying is left. */
  settled?: boolean;
}

export interface HeldRun extends Turn {
  /** The wrapper that was current: another one may fit. */
  wrapper: number;
}

/** What a site's item knows of its runs. */
export interface SiteRuns {
  /** Only the first may work, which is why runs never overlap. */
  line: Turn[];
  held: HeldRun[];
  /** The latest run's `createdAt`. */
  requestedAt?: string;
  /** The latest due time that has been acted on. */
  dueAt?: string;
  /** When a run last showed that it is getting somewhere. */
  activeAt?: string;
  last?: RunSummary;
  /** Failed runs since the last one that was done. */
  failures: number;
  /** The record counts of the latest good runs, oldest first. */
  counts: number[];
  /** Where the last run was in doubt: the places at which it missed records. */
  emptied: string[];
  /** That of the published run; see `RunProgress.basis`. */
  basis?: string;
}

export const NO_RUNS: SiteRuns = { line: [], held: [], failures: 0, counts: [], emptied: [] };

/** How a run ended. Once stored it stands, whatever happens to the worker. */
export interface RunResult {
  state: "done" | "failed";
  finishedAt: string;
  verdict?: RunVerdict;
  reasons: string[];
  /** What its pages' verdicts had to tell, though it held nothing back. */
  notices?: string[];
  source?: SourceOffer;
  /** The wrapper version that repaired a drift which this run met. */
  repaired?: number;
  cut?: RunCut;
  error?: { code: string; message: string };
  /** Whether the run saw the real end of every list. */
  complete: boolean;
  /** Whether its records became the site's. */
  published: boolean;
  columns?: string[];
  joined?: string[];
  key?: string[];
  changes?: ChangeCounts;
  /** The published run that this one was compared with, its latest repeat, and the one before it. */
  replaces?: { run: string; repeat?: string; previous?: string };
  /** In place of `replaces`, for a run that found the published one's pages unchanged. */
  repeats?: { run: string; fetchedAt: string };
  /** For a run that drift held back, the wrapper that was current. */
  heldUnder?: number;
  emptied?: string[];
}

export interface RunSummary
  extends Pick<RunResult, "state" | "finishedAt" | "verdict" | "error" | "changes">,
    Partial<Pick<RunResult, "complete" | "published" | "cut" | "repaired" | "notices" | "source">> {
  id: string;
  records: number;
  details?: LinkTally;
  files?: LinkTally;
}

export interface RunProgress extends Place {
  /** 0, and one more each time that an edit made it begin again. */
  lap: number;
  /** Stands for the settings that this lap goes by. */
  basis: string;
  /** The versions that have read its pages. */
  wrappers: number[];
  repaired?: number;
  /** Why a list's end was not reached, if so. */
  cut?: { by: RunCut; reason: string };
  /** The page that drifted, or that ended the run. */
  obstacle?: { key: string; held: boolean };
  /** How many lists and sitemaps it has, once it has read a sitemap. */
  lists?: number;
  sitemaps?: number;
  /** No page is left to read. */
  walked?: boolean;
  following?: Following;
}

export interface Run extends JobState, Pick<Turn, "pass" | "trigger" | "createdAt"> {
  id: string;
  site: string;
  state: (typeof RUN_STATES)[number];
  startedAt?: string;
  pages: number;
  records: number;
  /** Pages whose records have been written out. */
  written: number;
  /** Absent until it has begun. */
  progress?: RunProgress;
  /** The work file that holds the frontier of that progress. */
  notes?: string;
  result?: RunResult;
}

/** One page of a run. */
export interface RunPage {
  /** From 1, in the order of fetching. */
  number: number;
  /** As asked for. */
  url: string;
  /** Its request's, where that is not the address. */
  key?: string;
  /** After redirects. */
  finalUrl: string;
  status: number;
  /** Absent for the 404 that ends a template's pages. */
  snapshot?: string;
  /** While that snapshot is an earlier run's: when this run fetched the same page. */
  seenAt?: string;
  validators?: Validators;
  rendering?: Rendering;
  /** Of its bytes, which tells the next run what to expect. */
  size?: number;
  /** Of its bytes and the headers that bear on its reading. */
  checksum?: string;
  /** Absent until the page has been read. */
  reading?: PageReading;
}

export interface PageReading extends Pick<Outcome, "state" | "code" | "reasons" | "wrapper"> {
  pass: number;
  lap?: number;
  verdict?: RunVerdict;
  notices?: string[];
  /** The minor columns that its verdict emptied. */
  emptied?: string[];
  /** The site's current wrapper just before. */
  under: number;
  next?: string;
  /** The way on, where that is not just a link. */
  further?: ListPage["further"];
  /** For a page that has lost its next link though it is as full as before: where that led. */
  formerNext?: string;
  outline?: ListPage["outline"];
  isCumulative?: ListPage["isCumulative"];
  records: number;
  /** Of its records as JSON, or of the page itself if it was held. */
  digest: string;
  bytes: number;
  /** The work file that holds its records until the run ends. */
  notes?: string;
  /** Set if a later run may borrow it: what it depends on, and when it was made. */
  lasts?: { terms: string; since: number };
  /** If an earlier run made it, the snapshot whose file has its records. */
  borrowedFrom?: string;
}

const PREFIX = "run#";
const pagePrefix = (run: string): string => `run-page#${run}#`;
const runKey = ({ site, run }: RunRef): Key => ({ pk: sitePartition(site), sk: PREFIX + run });
const pageKey = ({ site, run }: RunRef, number: number): Key => ({
  pk: sitePartition(site),
  sk: pagePrefix(run) + sortable(number),
});

export function refOf({ site, id }: Run): RunRef {
  return { site, run: id };
}

export function getRun(table: Table, ref: RunRef): Promise<Run | undefined> {
  return table.get<Run>(runKey(ref));
}

/** See `Table.change`. */
export function changeRun(
  table: Table,
  ref: RunRef,
  edit: (run: Run | undefined) => Run | undefined,
  options?: WriteOptions,
): Promise<Run | undefined> {
  return table.change<Run>(runKey(ref), edit, options);
}

/** Newest first. */
export async function listRuns(table: Table, site: string, page: PageRequest): Promise<Paged<Run>> {
  const found = await table.query<Run>({ pk: sitePartition(site), prefix: PREFIX, descending: true, ...page });
  return { items: found.items.map((entry) => entry.value), cursor: found.cursor };
}

export function putRunPages(table: Table, ref: RunRef, pages: RunPage[], options: WriteOptions): Promise<void> {
  return table.putMany(pages.map((page) => ({ ...pageKey(ref, page.number), value: page, ...options })));
}

export async function listRunPages(table: Table, { site, run }: RunRef, page: PageRequest): Promise<Paged<RunPage>> {
  const found = await table.query<RunPage>({ pk: sitePartition(site), prefix: pagePrefix(run), ...page });
  return { items: found.items.map((entry) => entry.value), cursor: found.cursor };
}

export async function runPagesByKey(table: Table, { site, run }: RunRef): Promise<Map<string, RunPage>> {
  const pages = new Map<string, RunPage>();
  for await (const { value } of table.all<RunPage>({ pk: sitePartition(site), prefix: pagePrefix(run) })) {
    pages.set(value.key ?? value.url, value);
  }
  return pages;
}
