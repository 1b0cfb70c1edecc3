import type { QueueName } from "../service/messages.ts";

/** The environment variables through which the construct tells its functions where things are. */
export const VARIABLE = {
  /** Tells this deployment's logs, metrics and events from those of another in the same account. */
  deployment: "POWERTOOLS_SERVICE_NAME",
  table: "TPGRID_TABLE",
  inboxBucket: "TPGRID_INBOX_BUCKET",
  dataBucket: "TPGRID_DATA_BUCKET",
  topic: "TPGRID_TOPIC_ARN",
  scheduleGroup: "TPGRID_SCHEDULE_GROUP",
  scheduleRole: "TPGRID_SCHEDULE_ROLE_ARN",
  runTarget: "TPGRID_RUN_TARGET_ARN",
  crawlTarget: "TPGRID_CRAWL_TARGET_ARN",
  /** Set for a small worker only. */
  largeTwin: "TPGRID_LARGE_TWIN",
  allowPrivate: "TPGRID_ALLOW_PRIVATE",
  proxy: "TPGRID_PROXY",
  browser: "TPGRID_BROWSER_FUNCTION",
  pageDays: "TPGRID_PAGE_DAYS",
  runDays: "TPGRID_RUN_DAYS",
} as const;

export const queueVariable = (queue: QueueName): string => `TPGRID_${queue.toUpperCase()}_QUEUE_URL`;

/** A page's budget, and time to start the browser and to give up on one that hangs. */
export const BROWSER_TIMEOUT_SECONDS = 95;

export const METRIC_NAMESPACE = "tpgrid";
export const EVENT_SOURCE = "tpgrid";

/** The only paths that the API serves without a signature: feed readers cannot sign. */
export const PUBLIC_PATH = "/feeds/";

export function required(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`The environment variable ${variable} is not set.`);
  return value;
}
