import type { Call } from "../../test/aws/harness/calls.ts";

/** US dollars for a million units: list prices in us-east-1, on demand, with no free tier. */
export const PRICES = {
  "Lambda GB-seconds (arm64)": 13.3334,
  "Lambda requests": 0.2,
  "S3 writes and lists": 5,
  "S3 reads": 0.4,
  "DynamoDB write units": 0.625,
  "DynamoDB read units": 0.125,
  "SQS requests": 0.4,
  "SNS and EventBridge messages": 1,
  "CloudWatch Logs kilobytes": 0.5,
} as const;

export type Unit = keyof typeof PRICES;

export const GB_MONTH = { s3: 0.023, table: 0.25, recovery: 0.2 };

/** CloudWatch's, for one of each. */
export const MONTHLY = { dashboard: 3, alarmMetric: 0.1, metric: 0.3 };

/** What one request is billed as. DynamoDB's units come from sizes as JSON, which are a little above its own. */
export function billedAs({ operation, input, requestBytes, responseBytes }: Call): [Unit, number] | undefined {
  const writeUnits = (item: unknown): number => Math.ceil(JSON.stringify(item).length / 1024);
  const [batch] = Object.values<unknown[] & { Keys: unknown[] }>(input.RequestItems ?? {});
  const readUnits = Math.ceil(responseBytes / 4096);
  if (operation === "dynamodb:BatchWriteItem") {
    return ["DynamoDB write units", (batch ?? []).reduce<number>((sum, item) => sum + writeUnits(item), 0)];
  }
  if (operation === "dynamodb:BatchGetItem")
    return ["DynamoDB read units", Math.max(batch?.Keys.length ?? 0, readUnits)];
  if (/^dynamodb:(Put|Delete)/.test(operation)) return ["DynamoDB write units", writeUnits(input.Item ?? input.Key)];
  if (operation.startsWith("dynamodb:")) return ["DynamoDB read units", readUnits];
  if (/^s3:(Delete|Abort)/.test(operation)) return undefined;
  if (operation.startsWith("s3:")) return [/Get|Head/.test(operation) ? "S3 reads" : "S3 writes and lists", 1];
  if (operation.startsWith("sqs:")) return ["SQS requests", Math.ceil(requestBytes / 65_536)];
  return /^(sns|events):/.test(operation) ? ["SNS and EventBridge messages", 1] : undefined;
}
