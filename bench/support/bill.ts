// What AWS would charge for the work that the harness has seen.
import { paginateScan } from "@aws-sdk/client-dynamodb";
import { paginateListObjectsV2 } from "@aws-sdk/client-s3";
import { FUNCTION_SPECS } from "../../lib/infra/function-specs.ts";
import type { Call } from "../../test/aws/harness/calls.ts";
import type { Cloud } from "../../test/aws/harness/index.ts";
import type { LambdaInstance } from "../../test/aws/harness/lambda.ts";
import type { Json } from "../../test/aws/harness/template.ts";
import { report } from "./measure.ts";
import { billedAs, GB_MONTH, MONTHLY, PRICES, type Unit } from "./prices.ts";

/** Lambda bills waiting too, and moto's delays are not AWS's. No wait is taken to overlap another. */
export const ASSUMED_WAIT_MS = { dynamodb: 6, other: 30, fetch: 1000 };
/** A function with less memory gets that share of a processor. */
const WHOLE_PROCESSOR_MB = 1769;
/** What DynamoDB adds to each item's size when it bills storage. */
const ITEM_OVERHEAD_BYTES = 100;
const MONTH_MINUTES = 30 * 24 * 60;
/** Lambda keeps five long polls of 20 seconds open on each queue. */
const POLLS_A_MINUTE = 15;

export interface Work {
  pages: number;
  /** The function that waits for the pages. Absent for uploads. */
  fetcher?: string;
}

/** Empties the queues, and reports what that costs for a million such pages. */
export async function reportBill(cloud: Cloud, { pages, fetcher }: Work, before: Stored): Promise<void> {
  const lambdas = cloud.template.all("AWS::Lambda::Function").map(({ ref }) => cloud.lambda(ref));
  for (const list of [cloud.checkpoint.calls, ...lambdas.map(({ invocations }) => invocations)]) list.length = 0;
  const logsBefore = cloud.logs.length;
  await cloud.drain();

  const { calls } = cloud.checkpoint;
  const cpuMs = ({ invocations }: LambdaInstance): number => sum(invocations.map(({ usage }) => usage?.cpuMs ?? 0));
  const durationMs = (lambda: LambdaInstance, memoryMb: number): number =>
    cpuMs(lambda) * Math.max(WHOLE_PROCESSOR_MB / memoryMb, 1) +
    sum(calls.filter(({ caller }) => caller === lambda.name).map(waitOf)) +
    (lambda.name === fetcher ? pages * ASSUMED_WAIT_MS.fetch : 0);
  // A worker is billed while it waits for its twin.
  const billedMb = ({ name }: LambdaInstance): number =>
    sum(lambdas.filter((it) => [name, name.replace(/-large$/, "")].includes(it.name)).map(memoryOf));
  const gbSeconds = sum(lambdas.map((it) => (durationMs(it, memoryOf(it)) / 1000) * (billedMb(it) / 1024)));
  const large = FUNCTION_SPECS.ingest.memoryMb;
  const gbSecondsIfLarge = sum(lambdas.map((it) => (durationMs(it, large) / 1000) * (large / 1024)));

  const invocations = sum(lambdas.map((it) => it.invocations.length));
  const units = tally<Unit>([
    ["Lambda GB-seconds (arm64)", gbSeconds],
    ["Lambda requests", invocations],
    // Each invocation's receive and delete; and for an upload, the user's own PUT and S3's event.
    ["SQS requests", invocations * 2 + (fetcher ? 0 : pages)],
    ["S3 writes and lists", fetcher ? 0 : pages],
    ["CloudWatch Logs kilobytes", JSON.stringify(cloud.logs.slice(logsBefore)).length / 1000],
    ...calls.map(billedAs).filter((billed) => billed !== undefined),
  ]);
  const costs = [...units].map(([unit, count]): [Unit, number] => [unit, (count / pages) * PRICES[unit]]);
  const total = sum(costs.map(([, cost]) => cost));
  const ifLarge = total + ((gbSecondsIfLarge - gbSeconds) / pages) * PRICES["Lambda GB-seconds (arm64)"];
  const each = (count: number): string => (count / pages).toFixed(1);
  report(`${each(calls.length)} requests a page: ${list(tally(calls.map((it) => [it.operation, 1])), each)}`);
  report(`write units a page: ${list(tally(calls.flatMap(writesOf)), each)}`);
  report(`${each(sum(lambdas.map(cpuMs)))} ms of processor time a page`);
  const peaks = lambdas.flatMap((it) => it.invocations.slice(-1).map(({ usage }) => ({ it, mb: usage?.peakMb ?? 0 })));
  report(
    `peak memory: ${peaks.map(({ it, mb }) => `${it.name} ${mb.toFixed(0)} of ${memoryOf(it)} MB`).join(", ")}`,
    peaks.every(({ it, mb }) => mb < memoryOf(it)),
  );
  report(`${dollars(total)} a million pages: ${list(costs, dollars)}`);
  report(`${dollars(ifLarge)} if every function had ${large} MB`);

  const after = await storedBytes(cloud);
  const gb = (place: keyof Stored): number => (after[place] - before[place]) / pages / 1000;
  const keeping = tally([
    ["buckets", gb("buckets") * GB_MONTH.s3],
    ["table", gb("table") * GB_MONTH.table],
    ["point-in-time recovery", gb("table") * GB_MONTH.recovery],
  ]);
  report(`${dollars(sum([...keeping.values()]))} a month to keep a million: ${list(keeping, dollars)}`);
}

type Stored = Record<"buckets" | "table", number>;

export async function storedBytes({ aws, template: { outputs } }: Cloud): Promise<Stored> {
  const stored = { buckets: 0, table: 0 };
  for (const Bucket of [outputs.InboxBucket, outputs.DataBucket]) {
    for await (const { Contents = [] } of paginateListObjectsV2({ client: aws.s3 }, { Bucket })) {
      stored.buckets += sum(Contents.map(({ Size = 0 }) => Size));
    }
  }
  for await (const { Items = [] } of paginateScan({ client: aws.dynamodb }, { TableName: outputs.Table })) {
    stored.table += sum(Items.map((item) => JSON.stringify(item).length + ITEM_OVERHEAD_BYTES));
  }
  return stored;
}

/** What the template costs in a month with no pages at all. */
export async function reportIdleBill(cloud: Cloud): Promise<void> {
  const { template } = cloud;
  const health = cloud.lambda("health");
  await cloud.checkHealth();
  const [logsBefore, callsBefore] = [cloud.logs.length, cloud.checkpoint.calls.length];
  await cloud.checkHealth();
  const calls = cloud.checkpoint.calls.slice(callsBefore);
  const cpuMs = health.invocations.at(-1)?.usage?.cpuMs ?? 0;
  const ms = (cpuMs * WHOLE_PROCESSOR_MB) / memoryOf(health) + sum(calls.map(waitOf));
  const check: [Unit, number][] = [
    ["Lambda GB-seconds (arm64)", (ms / 1000) * (memoryOf(health) / 1024)],
    ["Lambda requests", 1],
    ...calls.map(billedAs).filter((billed) => billed !== undefined),
  ];
  const published = cloud.logs.slice(logsBefore).flatMap((line) => line._aws?.CloudWatchMetrics[0].Metrics ?? []);
  const watched = template
    .all("AWS::CloudWatch::Alarm")
    .map(({ properties }) => properties.Metrics?.filter((it: Json) => it.MetricStat).length ?? 1);
  const polls = template.all("AWS::Lambda::EventSourceMapping").length * POLLS_A_MINUTE * MONTH_MINUTES;
  const costs = tally([
    ["dashboard", template.all("AWS::CloudWatch::Dashboard").length * MONTHLY.dashboard],
    ["alarms", sum(watched) * MONTHLY.alarmMetric],
    ["metrics", published.length * MONTHLY.metric],
    ["polling the queues", (polls / 1e6) * PRICES["SQS requests"]],
    ["health checks", (sum(check.map(([unit, count]) => count * PRICES[unit])) / 1e6) * (MONTH_MINUTES / 5)],
  ]);
  report(`${dollars(sum([...costs.values()]))} a month: ${list(costs, dollars)}`);
}

/** By the kind of partition, or in a site's own by the kind of item. */
function writesOf({ operation, input }: Call): [string, number][] {
  if (!/^dynamodb:(Put|Delete|BatchWrite)/.test(operation)) return [];
  const [batch] = Object.values<Json[]>(input.RequestItems ?? {});
  const items = batch?.map((it) => it.PutRequest?.Item ?? it.DeleteRequest.Key) ?? [input.Item ?? input.Key];
  return items.map((item) => {
    const kind = /^site#/.test(item.pk.S) ? `site#/${item.sk.S.split("#")[0]}` : /^(pages#)?\w+/.exec(item.pk.S)?.[0];
    return [kind ?? "", Math.ceil(JSON.stringify(item).length / 1024)];
  });
}

const memoryOf = ({ resource }: LambdaInstance): number => resource.properties.MemorySize;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const dollars = (amount: number): string => `$${amount.toFixed(2)}`;
const waitOf = ({ operation }: Call): number =>
  ASSUMED_WAIT_MS[operation.startsWith("dynamodb:") ? "dynamodb" : "other"];

function tally<Key>(entries: [Key, number][]): Map<Key, number> {
  const totals = new Map<Key, number>();
  for (const [key, count] of entries) totals.set(key, (totals.get(key) ?? 0) + count);
  return totals;
}

function list(entries: Iterable<[string, number]>, show: (value: number) => string): string {
  return [...entries]
    .sort(([, a], [, b]) => b - a)
    .map(([name, value]) => `${name} ${show(value)}`)
    .join(", ");
}
