import { BatchProcessor, EventType, processPartialResponse } from "@aws-lambda-powertools/batch";
import type { Context, S3EventRecord, SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import type { QueueJobs, QueueName, Worker } from "../service/messages.ts";
import type { LogFields } from "../service/ports.ts";
import { OutgrownError } from "../service/room.ts";
import { uploadsOf } from "./inbox.ts";
import type { HandedJob } from "./large-twin.ts";
import type { AwsServices } from "./services.ts";
import { logWith } from "./telemetry.ts";

/** Kept back from every job, for what it does after it sees its time run out. */
const MARGIN_MS = 10_000;
/** With less of an invocation left than this, a large page might not finish, so no further message is begun. */
const LEAST_SHARE_TO_BEGIN = 1 / 3;
const FIRST_RETRY_SECONDS = 15;
/** From this delivery on, a batch may hold a message that kills the process. */
const SUSPECT_ATTEMPT = 3;
/** The jobs that come with every page, and that say when they need more room. */
const SMALL_JOBS = new Set(["upload", "reextract-page", "compare-uploads", "scheduled", "run", "advance"]);
const LOGGED_JOB_FIELDS = ["site", "run", "crawl", "snapshot", "key"];

/** Gives a worker a batch's jobs one after another, and reports which messages must come again. */
export function queueHandler<Name extends QueueName>(
  services: AwsServices,
  queue: Name,
  worker: Worker<Name>,
): (event: SQSEvent | HandedJob<QueueJobs[Name]>, context: Context) => Promise<SQSBatchResponse | undefined> {
  async function perform({ job, messageId, attempt, allowedMs }: HandedJob<QueueJobs[Name]>): Promise<undefined> {
    const deadline = Date.now() + allowedMs;
    const remainingMs = (): number => Math.max(deadline - Date.now(), 0);
    const log = logWith({ messageId, attempt, ...jobFields(job) });
    const here = () => worker({ ...services, log }, job, { attempt, remainingMs });
    const { largeTwin } = services;
    if (!largeTwin) return void (await here());
    const there = () => largeTwin({ job, messageId, attempt, allowedMs: remainingMs() });
    // A job that comes again may have run this worker out of memory.
    if (attempt > 1 || !SMALL_JOBS.has(job.kind)) return void (await there());
    await here().catch((error: unknown) => (error instanceof OutgrownError ? there() : Promise.reject(error)));
  }

  async function work(message: SQSRecord, allowedMs: number | undefined): Promise<void> {
    const deadline = Date.now() + (allowedMs ?? 0);
    const attempt = attemptOf(message);
    let log = logWith({ messageId: message.messageId, attempt });
    try {
      if (allowedMs === undefined) throw new Error("Earlier messages of the batch used up the time.");
      for (const job of jobsIn<Name>(message.body)) {
        log = logWith({ messageId: message.messageId, attempt, ...jobFields(job) });
        await perform({ job, messageId: message.messageId, attempt, allowedMs: deadline - Date.now() });
      }
    } catch (error) {
      log.error("A job failed.", { error });
      await atBest(services.queues.retryAfter(queue, message.receiptHandle, FIRST_RETRY_SECONDS * 2 ** (attempt - 1)));
      throw error;
    }
  }

  /** For calls that only hasten what SQS would do anyway. */
  async function atBest(request: Promise<void>): Promise<void> {
    await request.catch((error: unknown) => services.log.warn("A message could not be settled early.", { error }));
  }

  return (event, context) => {
    if ("job" in event) return perform(event);
    const { Records } = event;
    // A process that dies reports nothing, and its whole batch returns. In a new order each time, and acknowledged one
    // by one, the innocent messages get away from the one that kills it.
    const suspect = Records.length > 1 && Records.some((message) => attemptOf(message) >= SUSPECT_ATTEMPT);
    const leastMs = context.getRemainingTimeInMillis() * LEAST_SHARE_TO_BEGIN;
    let waiting = Records.length;
    const handle = async (message: SQSRecord): Promise<void> => {
      const leftMs = context.getRemainingTimeInMillis();
      await work(message, leftMs < leastMs ? undefined : (leftMs - MARGIN_MS) / waiting--);
      if (suspect) await atBest(services.queues.acknowledge(queue, message.receiptHandle));
    };
    return processPartialResponse(
      { Records: suspect ? shuffled(Records) : Records },
      handle,
      new BatchProcessor(EventType.SQS),
      { processInParallel: false, throwOnFullBatchFailure: false },
    );
  };
}

/** A message is one job, or an S3 notification. Any other throws, and so is kept as a dead letter. */
function jobsIn<Name extends QueueName>(body: string): QueueJobs[Name][] {
  const message: { kind?: unknown; Event?: unknown; Records?: S3EventRecord[] } | null = JSON.parse(body);
  if (typeof message?.kind === "string") return [message as QueueJobs[Name]];
  if (Array.isArray(message?.Records)) return uploadsOf(message.Records) as QueueJobs[Name][];
  if (message?.Event === "s3:TestEvent") return [];
  throw new Error("The message is neither a job nor an S3 event.");
}

function jobFields(job: { kind: string }): LogFields {
  return {
    job: job.kind,
    ...Object.fromEntries(Object.entries(job).filter(([name]) => LOGGED_JOB_FIELDS.includes(name))),
  };
}

const attemptOf = (message: SQSRecord): number => Number(message.attributes?.ApproximateReceiveCount) || 1;

function shuffled<T>(items: T[]): T[] {
  const ranked = items.map((item) => ({ item, rank: Math.random() }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}
