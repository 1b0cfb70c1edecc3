// What travels through the queues. A message that one release sent must be understood by the next.

import type { FileFormat } from "../format/records-file.ts";
import type { Announcement } from "../store/announcements.ts";
import type { PageFilter } from "../store/pages.ts";
import type { Services } from "./ports.ts";

/** One version of one inbox object. */
export interface UploadRef {
  key: string;
  version: string;
}

export interface UploadJob extends UploadRef {
  kind: "upload";
  /** Orders versions of one key that share an upload time, compared as text. */
  sequence: string;
}

/** Extracts kept pages again, a few at a time. */
export interface ReextractJob {
  kind: "reextract";
  site: string;
  /** Days of fetching, both included. */
  from?: string;
  to?: string;
  /** Only pages whose records came from a rejected version. All of those are later than this one. */
  afterVersion?: number;
  cursor?: string;
}

/** Gives another try to the uploads that no wrapper fitted, and then to the runs' pages that a rollback withdrew. */
export interface ReleaseHeldJob {
  kind: "release-held";
  site: string;
  /** "problems" when absent. */
  list?: "problems" | "withdrawn";
  cursor?: string;
}

export interface ReextractPageJob {
  kind: "reextract-page";
  snapshot: string;
}

/** Brings the records that a site serves in line with its wrappers in use. */
export interface RepublishJob {
  kind: "republish";
  site: string;
  /** The place among the uploads at which to go on. */
  from?: string;
}

/** Writes the files of a run's repeats anew, after its records have changed. */
export interface RecopyJob {
  kind: "recopy";
  site: string;
  run: string;
  /** When it was sent, in milliseconds since 1970. It gives way to a later one. */
  at: number;
  /** The repeat at which to go on. */
  from?: string;
}

/** Reads a domain's ambiguous dates again after its majority changed. */
export interface ReviseDatesJob {
  kind: "revise-dates";
  domain: string;
  cursor?: string;
}

export interface ExportRecordsJob {
  kind: "export-records";
  site: string;
  source?: "run" | "uploads";
  format: FileFormat;
  typed?: boolean;
  /** Names the file to write. */
  id: string;
}

export interface ExportDatasetJob extends Pick<ExportRecordsJob, "format" | "typed" | "id"> {
  kind: "export-dataset";
  dataset: string;
}

/** Brings a dataset's table in line with its sites. */
export interface UpdateDatasetJob {
  kind: "update-dataset";
  dataset: string;
  /** The dataset's, when this was sent. */
  stamp: string;
}

/** Writes the next part of an export of analysed pages. */
export interface ExportPagesJob {
  kind: "export-pages";
  id: string;
  filter: PageFilter;
  cursor?: string;
}

export type IngestJob =
  | UploadJob
  | ReextractJob
  | ReleaseHeldJob
  | ReextractPageJob
  | RepublishJob
  | RecopyJob
  | ReviseDatesJob
  | ExportRecordsJob
  | ExportPagesJob
  | ExportDatasetJob
  | UpdateDatasetJob;

export interface ScheduledJob {
  kind: "scheduled";
  site: string;
  /** The time it was due: the same on every delivery. */
  dueAt: string;
}

/** A wrapper was approved, so a run that drift held back can go on. */
export interface WrapperApprovedJob {
  kind: "wrapper-approved";
  site: string;
}

/** A person has changed the wrappers of a site's detail pages. */
export interface DetailsChangedJob {
  kind: "details-changed";
  site: string;
}

/** Takes a run further, from wherever the table says that it is. */
export interface RunJob {
  kind: "run";
  site: string;
  run: string;
  /** See `JobState.turn`. The first release sent none. */
  turn?: number;
}

/** Deletes a removed site's data. */
export interface PurgeJob {
  kind: "purge";
  site: string;
}

/** Finds the changes in a site's latest uploads. */
export interface CompareUploadsJob {
  kind: "compare-uploads";
  site: string;
}

export type VerifyJob = ScheduledJob | WrapperApprovedJob | DetailsChangedJob | RunJob;
export type ExtractJob = RunJob | PurgeJob | CompareUploadsJob;

export const EXPORT_FORMATS = ["warc", "cdxj", "wacz", "xtm"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** Carries a crawl on for as long as one delivery lasts, and then hands it to the next turn. */
export interface AdvanceJob {
  kind: "advance";
  site: string;
  crawl: string;
  turn: number;
}

export interface ExportJob {
  kind: "export";
  site: string;
  crawl: string;
  format: ExportFormat;
}

export type CrawlJob = ScheduledJob | AdvanceJob | ExportJob;

/** Makes a notification for each endpoint that wants the announcement. */
export interface DispatchJob {
  kind: "dispatch";
  announcement: Announcement;
}

/** Makes a notification's next attempt, once that is due. */
export interface DeliverJob {
  kind: "deliver";
  site: string;
  id: string;
}

export interface QueueJobs {
  ingest: IngestJob;
  verify: VerifyJob;
  extract: ExtractJob;
  crawl: CrawlJob;
  notify: DispatchJob | DeliverJob;
}

export type QueueName = keyof QueueJobs;

export const QUEUE_NAMES: readonly QueueName[] = ["ingest", "verify", "extract", "crawl", "notify"];

/** Deliveries of a job before it becomes a dead letter. */
export const MAX_ATTEMPTS = 8;

export interface Delivery {
  /** Counts from 1 to `MAX_ATTEMPTS`. */
  attempt: number;
  /** Time left to work; a longer job sends its continuation and returns. */
  remainingMs(): number;
  /** Awaits something slow that needs no processor, such as a web server. Another job may have the slot meanwhile. */
  idle?<T>(wait: Promise<T>): Promise<T>;
}

/** Returning finishes the job; throwing has it delivered again. */
export type Worker<Name extends QueueName> = (
  services: Services,
  job: QueueJobs[Name],
  delivery: Delivery,
) => Promise<void>;
