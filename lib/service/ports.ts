import type { Readable } from "node:stream";
import type { OpenFetcher, Renderer } from "../fetch/index.ts";
import type { PostJson } from "../fetch/post.ts";
import type { Announcement } from "../store/announcements.ts";
import type { Table } from "../store/table.ts";
import type { Engine } from "./engine.ts";
import type { QueueJobs, QueueName, UploadRef } from "./messages.ts";
/** All that a use case may touch. `lib/aws` and `lib/local` each build one. */
export interface Services {
  table: Table;
  engine: Engine;
  openFetcher: OpenFetcher;
  renderer: Renderer;
  post: PostJson;
  objects: Objects;
  inbox: Inbox;
  queues: Queues;
  schedules: Schedules;
  announcer: Announcer;
  secrets: Secrets;
  metrics: Metrics;
  log: Log;
  now(): Date;
  config: Config;
}

export interface Config {
  /** Whether fetches may reach loopback and private addresses. */
  allowPrivate: boolean;
  /** May hold references to secrets: see `proxyFor`. */
  proxy?: string;
  /** Days to keep uploaded and scheduled pages; for ever when absent. */
  pageDays?: number;
  /** Days to keep run history and changes; for ever when absent. */
  runDays?: number;
  /** The memory of a worker that can hand a job to a larger one; see `room.ts`. */
  smallWorkerMb?: number;
}

export interface ObjectInfo {
  key: string;
  size: number;
}

export interface PutOptions {
  contentType: string;
}

export interface DownloadOptions {
  filename: string;
  contentType: string;
  contentEncoding?: string;
}

/** The data bucket. A write is atomic, and readable as soon as it returns. */
export interface Objects {
  put(key: string, body: Uint8Array | string, options: PutOptions): Promise<void>;
  /** For bodies too large to hold in memory. Resolves to the size in bytes. */
  putStream(key: string, body: AsyncIterable<Uint8Array | string>, options: PutOptions): Promise<number>;
  get(key: string): Promise<Uint8Array | undefined>;
  /** Reads from the byte `start`, which must lie inside the object unless it is 0. */
  stream(key: string, start?: number): Promise<Readable | undefined>;
  size(key: string): Promise<number | undefined>;
  /** In key order. */
  list(prefix: string): AsyncIterable<ObjectInfo>;
  delete(keys: string[]): Promise<void>;
  /** A short-lived address that needs no credentials and serves the object as an attachment. */
  downloadUrl(key: string, options: DownloadOptions): Promise<string>;
}

export interface InboxFile {
  size: number;
  /** Absent when the file is larger than the reader asked for. */
  bytes?: Uint8Array;
  uploadedAt: string;
  /** The inbox keeps this version for as long as pages are kept, so it needs no copy. */
  lasts?: boolean;
  contentType?: string;
  /** `source-url` and `fetched-at`, where the uploader gave them. */
  metadata: Record<string, string>;
}

export interface UploadTarget {
  url: string;
  /** To send with the PUT. */
  headers: Record<string, string>;
}

export interface Inbox {
  /** Undefined when that version no longer exists. */
  read(upload: UploadRef, maxBytes: number): Promise<InboxFile | undefined>;
  uploadTarget(key: string, metadata: Record<string, string>): Promise<UploadTarget>;
}

export interface SendOptions {
  /** At most 900. */
  delaySeconds?: number;
}

/** Jobs arrive at least once and in any order. */
export interface Queues {
  send<Name extends QueueName>(queue: Name, jobs: QueueJobs[Name][], options?: SendOptions): Promise<void>;
}

export interface Schedule {
  site: string;
  purpose: "run" | "crawl";
  /** `rate(...)` or `cron(...)`, already checked. */
  expression: string;
  timeZone?: string;
  jitterMinutes?: number;
  /** When it was set: a rate counts from here. Now, when absent. */
  since?: string;
  paused: boolean;
}

/** When due, a schedule sends a `ScheduledJob`: to the verify queue for a run, to the crawl queue for a crawl. */
export interface Schedules {
  /** Why the scheduler would refuse a schedule, if so. Changes none. */
  refusal(schedule: Schedule): Promise<string | undefined>;
  put(schedule: Schedule): Promise<void>;
  /** Removing one that does not exist is no error. */
  remove(site: string, purpose: Schedule["purpose"]): Promise<void>;
}

export interface Announcer {
  publish(announcement: Announcement): Promise<void>;
}

export interface Secrets {
  /** Reads `ssm:NAME` or `secretsmanager:NAME` on AWS, and `env:NAME` locally. Throws a TpgridError if it cannot. */
  read(reference: string): Promise<string>;
}

export type MetricName =
  | "PagesIngested"
  | "PagesRefused"
  | "RecordsPublished"
  | "Drift"
  | "RunsDone"
  | "RunsFailed"
  | "PagesCrawled"
  | "NotificationsDelivered"
  | "NotificationsFailing"
  | "UnrepairedSites"
  | "FailingSites"
  | "StalledSites";

/** Metrics have no site dimension, since each dimension value is billed. */
export interface Metrics {
  count(name: MetricName, value?: number): void;
}

export type LogFields = Record<string, unknown>;

export interface Log {
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  error(message: string, fields?: LogFields): void;
}
