import type { QueueName } from "../service/messages.ts";
import type { Area } from "../store/keys.ts";

export const FUNCTION_NAMES = ["ingest", "verify", "extract", "crawl", "notify", "api", "health", "sites"] as const;

export type FunctionName = (typeof FUNCTION_NAMES)[number];

/** A function's size, and all that its role may touch besides the table and its own log. */
export interface FunctionSpec {
  description: string;
  memoryMb: number;
  /** If set, the function itself has only this much, and a twin with `memoryMb` does what does not fit. */
  smallMb?: number;
  timeoutSeconds: number;
  /** Areas of the data bucket. */
  reads?: Area[];
  writes?: Area[];
  deletes?: Area[];
  inbox?: ("read" | "upload")[];
  sendsTo?: QueueName[];
  announces?: boolean;
  keepsSchedules?: boolean;
  /** Whether it fetches for sites, and so needs the secrets in their headers. */
  fetches?: boolean;
}

const RUN_AREAS: Area[] = ["records", "pages", "files", "runs", "state"];
const ALL_AREAS: Area[] = [...RUN_AREAS, "archive", "exports"];

/** A little over the one whole processor that 1,769 MB brings, and room for the largest page that is accepted. */
const PAGE_MEMORY_MB = 2048;
/** A second of processor costs the same at any size, and a second of waiting costs by the megabyte. */
const WORKER = { memoryMb: PAGE_MEMORY_MB, smallMb: 512, timeoutSeconds: 180 };

export const FUNCTION_SPECS: Record<FunctionName, FunctionSpec> = {
  ingest: {
    ...WORKER,
    description: "Keeps uploaded pages, and learns or applies their site's wrapper",
    // It holds one page at a time, and never a run's records.
    smallMb: 384,
    // A third of this is the least that a page of a batch gets.
    timeoutSeconds: 360,
    reads: ALL_AREAS,
    writes: ["records", "pages", "runs", "state", "exports", "datasets"],
    deletes: ["records", "state", "exports", "datasets", "datasetChanges"],
    inbox: ["read"],
    sendsTo: ["ingest", "verify", "extract", "notify"],
    announces: true,
  },
  verify: {
    ...WORKER,
    description: "Starts a run: fetches the first page, and learns or verifies the wrapper",
    reads: RUN_AREAS,
    writes: RUN_AREAS,
    deletes: RUN_AREAS,
    inbox: ["read"],
    sendsTo: ["ingest", "verify", "extract", "notify"],
    announces: true,
    fetches: true,
  },
  extract: {
    ...WORKER,
    description:
      "Follows a run's further pages, publishes its records and changes, compares uploads, and purges removed sites",
    reads: RUN_AREAS,
    writes: RUN_AREAS,
    deletes: ALL_AREAS,
    inbox: ["read"],
    keepsSchedules: true,
    sendsTo: ["ingest", "verify", "extract", "notify"],
    announces: true,
    fetches: true,
  },
  crawl: {
    ...WORKER,
    description: "Crawls sites into the archive",
    // Exporting a large crawl is one job.
    timeoutSeconds: 900,
    reads: ["archive", "exports"],
    writes: ["archive", "exports"],
    sendsTo: ["ingest", "crawl"],
    fetches: true,
  },
  notify: {
    description: "Delivers notifications to webhooks and Slack",
    memoryMb: 512,
    // Holding a condition against all the changes of a large run is one job.
    timeoutSeconds: 180,
    reads: ["runs"],
    sendsTo: ["notify"],
    fetches: true,
  },
  api: {
    description: "Serves the HTTP API",
    memoryMb: PAGE_MEMORY_MB,
    // An HTTP API waits 30 seconds.
    timeoutSeconds: 29,
    reads: ALL_AREAS,
    writes: ["state", "exports", "datasetChanges"],
    inbox: ["read", "upload"],
    sendsTo: ["ingest", "verify", "extract", "crawl", "notify"],
    announces: true,
    keepsSchedules: true,
  },
  health: {
    description: "Counts unrepaired, failing and stalled sites for the alarms",
    memoryMb: 512,
    timeoutSeconds: 240,
    sendsTo: ["ingest", "verify", "extract", "crawl", "notify"],
    keepsSchedules: true,
    announces: true,
  },
  sites: {
    description: "Stores the sites that the stack declares, and schedules those that it adopts",
    memoryMb: 512,
    timeoutSeconds: 900,
    sendsTo: ["ingest", "verify"],
    keepsSchedules: true,
  },
};
