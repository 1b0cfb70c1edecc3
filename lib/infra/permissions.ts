import { Stack } from "aws-cdk-lib";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import { EVENT_SOURCE } from "../aws/environment.ts";
import { type Area, PREFIX } from "../store/keys.ts";
import type { FunctionSpec } from "./function-specs.ts";
import type { Resources } from "./resources.ts";

/** No Scan: every read goes by key. */
const TABLE_ACTIONS = ["GetItem", "BatchGetItem", "Query", "PutItem", "DeleteItem", "BatchWriteItem"];

/** Spelled out, since the CDK's grants allow whole families of actions that nothing here calls. */
export function statementsFor(spec: FunctionSpec, resources: Resources): PolicyStatement[] {
  const { storage, queues, scheduling, props } = resources;
  const queueArns = (spec.sendsTo ?? []).map((name) => queues[name].jobs.queueArn);
  return [
    ...allow("dynamodb", TABLE_ACTIONS, [storage.table.tableArn]),
    ...onData(spec, resources),
    ...onInbox(spec, resources),
    ...allow("sqs", ["SendMessage"], queueArns),
    ...(spec.announces ? toAnnounce(resources) : []),
    ...(spec.keepsSchedules ? scheduling.statements() : []),
    ...(spec.fetches ? toReadSecrets(Stack.of(storage), props.secrets ?? []) : []),
  ];
}

function allow(service: string, actions: string[], resources: string[]): PolicyStatement[] {
  if (resources.length === 0) return [];
  return [new PolicyStatement({ actions: actions.map((action) => `${service}:${action}`), resources })];
}

function onData({ reads, writes, deletes }: FunctionSpec, { storage: { dataBucket } }: Resources): PolicyStatement[] {
  const objects = (areas: Area[] = []): string[] => areas.map((area) => dataBucket.arnForObjects(`${PREFIX[area]}*`));
  return [
    // Without ListBucket, S3 answers 403 in place of 404 for a missing key.
    ...allow("s3", ["ListBucket"], reads ? [dataBucket.bucketArn] : []),
    ...allow("s3", ["GetObject"], objects(reads)),
    ...allow("s3", ["PutObject", "AbortMultipartUpload"], objects(writes)),
    ...allow("s3", ["DeleteObject"], objects(deletes)),
  ];
}

function onInbox({ inbox = [] }: FunctionSpec, { storage: { inboxBucket } }: Resources): PolicyStatement[] {
  const uploads = inboxBucket.arnForObjects("*");
  const reading = [
    ...allow("s3", ["ListBucket", "ListBucketVersions"], [inboxBucket.bucketArn]),
    ...allow("s3", ["GetObject", "GetObjectVersion"], [uploads]),
  ];
  return inbox.flatMap((use) => (use === "read" ? reading : allow("s3", ["PutObject"], [uploads])));
}

function toAnnounce({ topic }: Resources): PolicyStatement[] {
  return [
    ...allow("sns", ["Publish"], [topic.topicArn]),
    new PolicyStatement({
      actions: ["events:PutEvents"],
      resources: [Stack.of(topic).formatArn({ service: "events", resource: "event-bus/default" })],
      conditions: { StringEquals: { "events:source": EVENT_SOURCE } },
    }),
  ];
}

export function toReadSecrets(stack: Stack, patterns: readonly string[]): PolicyStatement[] {
  const namesIn = (store: string): string[] =>
    patterns.filter((pattern) => pattern.startsWith(`${store}:`)).map((pattern) => pattern.slice(store.length + 1));
  const parameters = namesIn("ssm").map((name) => {
    return stack.formatArn({ service: "ssm", resource: `parameter/${name.replace(/^\//, "")}` });
  });
  // A secret's ARN is its name and six random characters.
  const secrets = namesIn("secretsmanager").map((name) => {
    return stack.formatArn({
      service: "secretsmanager",
      resource: `secret:${name}${name.endsWith("*") ? "" : "-??????"}`,
    });
  });
  return [...allow("ssm", ["GetParameter"], parameters), ...allow("secretsmanager", ["GetSecretValue"], secrets)];
}
