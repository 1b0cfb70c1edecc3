import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { S3Client } from "@aws-sdk/client-s3";
import { openFetcher } from "../fetch/index.ts";
import { postJson } from "../fetch/post.ts";
import { inlineEngine } from "../service/engine.ts";
import type { Config, Services } from "../service/ports.ts";
import { withinRoom } from "../service/room.ts";
import { siteKey } from "../store/sites.ts";
import { Table } from "../store/table.ts";
import { AwsAnnouncer } from "./announcer.ts";
import { CLIENT_OPTIONS } from "./clients.ts";
import { DynamoItems } from "./dynamo-items.ts";
import { required, VARIABLE } from "./environment.ts";
import { S3Inbox } from "./inbox.ts";
import { type LargeTwin, largeTwin } from "./large-twin.ts";
import { S3Objects } from "./objects.ts";
import { SqsQueues } from "./queues.ts";
import { LambdaRenderer } from "./renderer.ts";
import { SchedulerSchedules } from "./schedules.ts";
import { AwsSecrets } from "./secrets.ts";
import { SpreadItems } from "./spread-items.ts";
import { logWith, metrics } from "./telemetry.ts";

/** Every run writes its site's item several times. Changing this number would hide the sites that are stored. */
const SITE_SHARDS = 16;

export interface AwsServices extends Services {
  queues: SqsQueues;
  largeTwin?: LargeTwin;
}

/** The ports on the resources that the environment names. */
export function awsServices(): AwsServices {
  const s3 = new S3Client({
    ...CLIENT_OPTIONS,
    // Otherwise a presigned upload carries the checksum of an empty body, and S3 refuses every real one.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
  });
  const items = new DynamoItems(new DynamoDBClient(CLIENT_OPTIONS), required(VARIABLE.table));
  const config = readConfig(process.env);
  const twin = process.env[VARIABLE.largeTwin];
  return {
    table: new Table(new SpreadItems(items, siteKey("").pk, SITE_SHARDS)),
    engine: twin ? withinRoom(inlineEngine(), config) : inlineEngine(),
    openFetcher,
    renderer: new LambdaRenderer(process.env[VARIABLE.browser]),
    post: postJson,
    objects: new S3Objects(s3, required(VARIABLE.dataBucket)),
    inbox: new S3Inbox(s3, required(VARIABLE.inboxBucket)),
    queues: new SqsQueues(),
    schedules: new SchedulerSchedules(),
    announcer: new AwsAnnouncer(),
    secrets: new AwsSecrets(),
    metrics,
    log: logWith({}),
    now: () => new Date(),
    config,
    largeTwin: twin ? largeTwin(twin) : undefined,
  };
}

function readConfig(environment: NodeJS.ProcessEnv): Config {
  return {
    allowPrivate: environment[VARIABLE.allowPrivate] === "true",
    proxy: environment[VARIABLE.proxy] || undefined,
    pageDays: Number(environment[VARIABLE.pageDays]) || undefined,
    runDays: Number(environment[VARIABLE.runDays]) || undefined,
    smallWorkerMb: environment[VARIABLE.largeTwin] ? Number(environment.AWS_LAMBDA_FUNCTION_MEMORY_SIZE) : undefined,
  };
}
