import type { IncomingHttpHeaders } from "node:http";
import { arn, type Json } from "./template.ts";

export interface WireRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** One question to IAM. */
export interface Need {
  action: string;
  resource: string;
  context?: Record<string, string>;
}

/** An AWS request, as read off the wire. */
export interface Call {
  /** The access key that signed it: a function's name, or `TESTER`. */
  caller: string;
  /** Such as "s3:HeadObject". */
  operation: string;
  input: Json;
  needs: Need[];
  requestBytes: number;
  responseBytes: number;
}

type Reading = Pick<Call, "input" | "needs"> & { name: string };

/** Throws for a request that it cannot translate, so that none escapes the check. */
export function readCall(request: WireRequest): Call {
  const signed =
    request.url.searchParams.get("X-Amz-Credential") ?? request.headers.authorization?.split("Credential=")[1];
  const [caller = "anonymous", , , service = "unsigned"] = signed?.split("/") ?? [];
  const { name, input, needs } = (READERS[service] ?? readJsonCall)(request, service);
  return { caller, operation: `${service}:${name}`, input, needs, requestBytes: request.body.length, responseBytes: 0 };
}

const READERS: Record<string, (request: WireRequest, service: string) => Reading> = {
  s3: readS3Call,
  sns: ({ body }) => {
    const input = Object.fromEntries(new URLSearchParams(body.toString()));
    return {
      name: String(input.Action),
      input,
      needs: [{ action: `sns:${input.Action}`, resource: String(input.TopicArn) }],
    };
  },
  lambda: ({ url, body }) => {
    const FunctionName = decodeURIComponent(url.pathname.split("/")[3] ?? "");
    const resource = FunctionName.startsWith("arn:") ? FunctionName : arn("lambda", FunctionName);
    const input = { FunctionName, Payload: JSON.parse(body.toString()) };
    return { name: "Invoke", input, needs: [{ action: "lambda:InvokeFunction", resource }] };
  },
  scheduler: ({ method, url, body }) => {
    const input = body.length > 0 ? JSON.parse(body.toString()) : {};
    const name = `${{ POST: "Create", PUT: "Update", DELETE: "Delete" }[method] ?? "Get"}Schedule`;
    const path = `${input.GroupName ?? url.searchParams.get("groupName")}/${url.pathname.split("/")[2]}`;
    const needs: Need[] = [{ action: `scheduler:${name}`, resource: arn("scheduler", `schedule/${path}`) }];
    const context = { "iam:PassedToService": "scheduler.amazonaws.com" };
    if (input.Target) needs.push({ action: "iam:PassRole", resource: input.Target.RoleArn, context });
    return { name, input, needs };
  },
};

const JSON_NEEDS: Record<string, (input: Json) => Omit<Need, "action">[]> = {
  dynamodb: (input) => {
    const tables: string[] = input.RequestItems ? Object.keys(input.RequestItems) : [input.TableName];
    return tables.map((table) => ({ resource: arn("dynamodb", `table/${table}`) }));
  },
  sqs: (input) => [{ resource: arn("sqs", input.QueueUrl?.split("/").at(-1)) }],
  events: (input) =>
    input.Entries.map(({ EventBusName = "default", Source }: Json) => {
      return { resource: arn("events", `event-bus/${EventBusName}`), context: { "events:source": Source } };
    }),
  ssm: (input) => [{ resource: arn("ssm", `parameter/${input.Name.replace(/^\//, "")}`) }],
  secretsmanager: (input) => [{ resource: arn("secretsmanager", `secret:${input.SecretId}-AbC123`) }],
};

function readJsonCall({ headers, body, url }: WireRequest, service: string): Reading {
  const [name, needsOf] = [String(headers["x-amz-target"]).split(".").at(-1), JSON_NEEDS[service]];
  if (!name || !needsOf) throw new Error(`The harness cannot read a request to ${service} for ${url.pathname}.`);
  const input = JSON.parse(body.toString());
  const action = `${service}:${service === "sqs" ? name.replace(/Batch$/, "") : name}`;
  return { name, input, needs: needsOf(input).map((need) => ({ action, ...need })) };
}

const S3_ACTIONS: Record<string, string> = {
  HeadObject: "GetObject",
  CreateMultipartUpload: "PutObject",
  UploadPart: "PutObject",
  CompleteMultipartUpload: "PutObject",
  DeleteObjects: "DeleteObject",
  ListObjectsV2: "ListBucket",
};

function readS3Call({ method, url, body }: WireRequest): Reading {
  const [, Bucket, ...segments] = url.pathname.split("/").map(decodeURIComponent);
  const input = { Bucket, Key: segments.join("/") };
  const name = s3Operation(method, url.searchParams, input.Key);
  const action = `s3:${S3_ACTIONS[name] ?? name}${url.searchParams.has("versionId") ? "Version" : ""}`;
  const listed =
    name === "DeleteObjects" && [...body.toString().matchAll(/<Key>([^<]*)<\/Key>/g)].map(([, key]) => key);
  const needs = (listed || [input.Key]).map((key) => ({
    action,
    resource: `arn:aws:s3:::${Bucket}${key && `/${key}`}`,
  }));
  return { name, input, needs };
}

function s3Operation(method: string, query: URLSearchParams, key: string): string {
  if (query.has("list-type")) return "ListObjectsV2";
  if (query.has("delete")) return "DeleteObjects";
  if (query.has("uploads")) return "CreateMultipartUpload";
  if (query.has("uploadId"))
    return { PUT: "UploadPart", POST: "CompleteMultipartUpload" }[method] ?? "AbortMultipartUpload";
  return `${method.charAt(0)}${method.slice(1).toLowerCase()}${key ? "Object" : "Bucket"}`;
}
