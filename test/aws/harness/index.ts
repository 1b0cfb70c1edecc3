import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { getRequestListener } from "@hono/node-server";
import type { AnnouncementMessage } from "../../../lib/aws/announcer.ts";
import { DUE_TIME_PLACEHOLDER, scheduleName } from "../../../lib/aws/schedules.ts";
import type { FunctionName } from "../../../lib/infra/function-specs.ts";
import type { TpgridProps } from "../../../lib/infra/index.ts";
import type { QueueName } from "../../../lib/service/messages.ts";
import type { MetricName, Schedule } from "../../../lib/service/ports.ts";
import { buildFunctions } from "../../../scripts/build-functions.ts";
import type { Call } from "./calls.ts";
import { Checkpoint, type WireResponse } from "./checkpoint.ts";
import { throughGateway } from "./gateway.ts";
import { LambdaInstance } from "./lambda.ts";
import { listen, type Running, startMoto } from "./moto.ts";
import { allows, statementsOf } from "./policy.ts";
import { type Clients, clientsFor, provision } from "./provision.ts";
import { type DrainOptions, Pump } from "./pump.ts";
import { type Json, Template } from "./template.ts";

/** Builds the bundles, synthesizes the stack with these options, and "deploys" it to a moto of its own. */
export async function startCloud(props: TpgridProps = {}): Promise<Cloud> {
  const folder = await mkdtemp(join(tmpdir(), "tpgrid-cloud-"));
  const cleanups = [() => rm(folder, { recursive: true, force: true })];
  const keep = (running: Running): string => {
    cleanups.unshift(running.stop);
    return running.url;
  };
  const stop = async (): Promise<void> => {
    for (const cleanup of cleanups) await cleanup();
  };
  try {
    await buildFunctions(join(folder, "bundles"));
    const checkpoint = new Checkpoint(keep(await startMoto()));
    const endpoint = keep(await checkpoint.start());
    const cloud = new Cloud(new Template(props, folder, endpoint), checkpoint, endpoint, folder, stop);
    cleanups.unshift(async () => cloud.restart());
    cloud.apiUrl = keep(
      await listen(createServer(getRequestListener(cloud.gateway, { overrideGlobalObjects: false }))),
    );
    await provision(cloud.template, cloud.aws);
    await cloud.deploySites("Create");
    return cloud;
  } catch (error) {
    await stop();
    throw error;
  }
}

export class Cloud {
  readonly template: Template;
  readonly checkpoint: Checkpoint;
  /** Clients that may do anything. */
  readonly aws: Clients;
  /** The API on loopback, for real clients. */
  apiUrl = "";
  /** Headers that the gateway takes for a signature. */
  readonly signature = { authorization: "AWS4-HMAC-SHA256 Credential=tester" };
  /** Where every AWS service answers. */
  readonly endpoint: string;
  /** What reached EventBridge. */
  readonly announcements: AnnouncementMessage[] = [];
  /** What reached the SNS topic. */
  readonly notifications: AnnouncementMessage[] = [];
  /** Every JSON line that a function wrote, metrics included, with `function` added. */
  readonly logs: Json[] = [];
  readonly stop: () => Promise<void>;
  readonly #lambdas: LambdaInstance[];
  readonly #pump: Pump;
  readonly #unsentEvents: [queueArn: string, event: Json][] = [];
  #sequence = 0;

  constructor(
    template: Template,
    checkpoint: Checkpoint,
    endpoint: string,
    scratch: string,
    stop: () => Promise<void>,
  ) {
    this.template = template;
    this.checkpoint = checkpoint;
    this.stop = stop;
    this.endpoint = endpoint;
    this.aws = clientsFor(endpoint);
    const host = {
      endpoint,
      scratch,
      clockOffset: () => this.#pump.clockOffset,
      onLine: (line: Json) => this.logs.push(line),
    };
    this.#lambdas = template
      .all("AWS::Lambda::Function")
      .map((it) => new LambdaInstance(it, template.bundleOf(it), host));
    for (const { name, resource } of this.#lambdas) {
      checkpoint.statements.set(name, statementsOf(template, resource.properties.Role));
    }
    this.#pump = new Pump(template, this.aws.sqs, (reference) => this.lambda(reference));
    checkpoint.lambdaOf = (reference) => this.lambda(reference);
    checkpoint.onSuccess = (call, response) => this.#observe(call, response);
  }

  /** Calls that the template's roles do not allow, which were refused as AWS would. A test ends by expecting none. */
  get denied(): string[] {
    return this.checkpoint.denied;
  }

  get deadLetters(): { queue: string; body: string }[] {
    return this.#pump.deadLetters;
  }

  /** Errors that functions logged, and crashes. */
  get errors(): unknown[] {
    const crashes = this.#lambdas.flatMap(({ invocations }) => invocations.flatMap(({ error }) => error ?? []));
    return [...this.logs.filter(({ level }) => level === "ERROR"), ...crashes];
  }

  /** By its name, or by a reference in the template. */
  lambda(name: FunctionName | (string & {})): LambdaInstance {
    const found = this.#lambdas.find((it) => [it.name, it.resource.ref, it.resource.arn].includes(name));
    if (!found) throw new Error(`The template has no function ${name}.`);
    return found;
  }

  readonly gateway = (request: Request): Promise<Response> =>
    throughGateway(this.template, this.lambda("api"), request);

  /** A signed request. It follows no redirect. */
  request(path: string, init: RequestInit = {}): Promise<Response> {
    const request = new Request(new URL(path, this.apiUrl), init);
    request.headers.set("authorization", this.signature.authorization);
    return this.gateway(request);
  }

  /** A signed JSON request that must succeed. */
  async json<T = Json>(path: string, method = "GET", body?: unknown): Promise<T> {
    const headers = body === undefined ? undefined : { "content-type": "application/json" };
    const response = await this.request(path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok)
      throw new Error(`${method} ${path} answered ${response.status}: ${text} ${this.denied.join("; ")}`);
    return text && JSON.parse(text);
  }

  async upload(Key: string, content: string | Uint8Array, Metadata?: Record<string, string>): Promise<void> {
    await this.aws.s3.putObject({
      Bucket: this.template.outputs.InboxBucket,
      Key,
      Body: Buffer.from(content),
      Metadata,
    });
  }

  async send(queue: QueueName, MessageBody: string): Promise<void> {
    await this.aws.sqs.sendMessage({ QueueUrl: this.#pump.queueOf(queue).ref, MessageBody });
  }

  /** Delivers messages until none is left. The functions' clock jumps over delays and retries. */
  async drain(options?: DrainOptions): Promise<void> {
    for (const [queueArn, event] of this.#unsentEvents.splice(0)) {
      await this.aws.sqs.sendMessage({
        QueueUrl: this.template.find(queueArn).ref,
        MessageBody: JSON.stringify(event),
      });
    }
    await this.#pump.drain(options);
  }

  now(): Date {
    return new Date(this.#pump.now());
  }

  advance(milliseconds: number): void {
    this.#pump.clockOffset += milliseconds;
  }

  /** A site's schedule as Scheduler holds it. */
  async schedule(site: string, purpose: Schedule["purpose"] = "run"): Promise<Json | undefined> {
    const [GroupName, Name] = [
      this.template.all("AWS::Scheduler::ScheduleGroup")[0]?.name,
      scheduleName(site, purpose),
    ];
    const { Schedules = [] } = await this.aws.scheduler.listSchedules({ GroupName });
    return Schedules.some((it) => it.Name === Name) ? this.aws.scheduler.getSchedule({ GroupName, Name }) : undefined;
  }

  /** Does what Scheduler does when the schedule is due. False if it is missing or paused. */
  async fire(site: string, purpose: Schedule["purpose"] = "run"): Promise<boolean> {
    const schedule = await this.schedule(site, purpose);
    if (schedule?.State !== "ENABLED") return false;
    const { Arn, RoleArn, Input } = schedule.Target;
    if (!allows(statementsOf(this.template, RoleArn), { action: "sqs:SendMessage", resource: Arn })) {
      throw new Error(`The schedule's role may not send to ${Arn}.`);
    }
    const MessageBody = Input.replace(DUE_TIME_PLACEHOLDER, this.now().toISOString().replace(/\.\d+/, ""));
    await this.aws.sqs.sendMessage({ QueueUrl: this.template.find(Arn).ref, MessageBody });
    return true;
  }

  /** Invokes what the template's five-minute rule invokes. */
  async checkHealth(): Promise<void> {
    const [target] = this.template.all("AWS::Events::Rule").flatMap(({ properties }) => properties.Targets);
    const { error } = await this.lambda(target.Arn).invoke({ "detail-type": "Scheduled Event" });
    if (error) throw new Error(error);
  }

  /** The values published so far under the namespace and dimension that the template's alarms watch. */
  metric(name: MetricName): number[] {
    const alarm = this.template
      .all("AWS::CloudWatch::Alarm")
      .find(({ properties }) => properties.MetricName === "Drift");
    const { Namespace, Dimensions } = alarm?.properties ?? {};
    const isWatched = (line: Json, directive: Json): boolean =>
      directive.Namespace === Namespace &&
      directive.Metrics.some((metric: Json) => metric.Name === name) &&
      String(directive.Dimensions) === String(Dimensions.map(({ Name }: Json) => Name)) &&
      Dimensions.every(({ Name, Value }: Json) => line[Name] === Value);
    const lines = this.logs.filter((line) => line._aws?.CloudWatchMetrics.some((it: Json) => isWatched(line, it)));
    return lines.flatMap((line) => line[name]);
  }

  /** Sends the custom resource a request, by default with the template's sites, and throws if it reports failure. */
  async deploySites(RequestType: "Create" | "Update" | "Delete", sites?: TpgridProps["sites"]): Promise<void> {
    const { id, properties } = this.template.all("Custom::TpgridSites")[0] ?? {};
    let report: Json;
    const cloudFormation = await listen(
      createServer(async (request, response) => {
        report = await json(request);
        response.end();
      }),
    );
    const ResourceProperties = { ...properties, ...(sites && { Sites: JSON.stringify(sites) }) };
    const event = { RequestType, ResourceProperties, LogicalResourceId: id, ResponseURL: cloudFormation.url };
    const { error } = await this.lambda(properties.ServiceToken).invoke(event);
    await cloudFormation.stop();
    if (report?.Status !== "SUCCESS") throw new Error(`The deployment failed: ${report?.Reason ?? error}`);
  }

  /** Ends every function's process, so that nothing stays in memory. */
  restart(): void {
    for (const lambda of this.#lambdas) lambda.stop();
  }

  #observe(call: Call, response: WireResponse): void {
    const { operation, input } = call;
    if (operation.startsWith("sqs:")) this.#pump.observe(call, response);
    if (operation === "sns:Publish") this.notifications.push(JSON.parse(input.Message));
    if (operation === "events:PutEvents")
      this.announcements.push(...input.Entries.map((it: Json) => JSON.parse(it.Detail)));
    if (operation === "s3:PutObject") this.#notify(call, response);
  }

  /** moto's own S3 events lack the version and the sequencer. */
  #notify({ input: { Bucket, Key }, requestBytes }: Call, { headers }: WireResponse): void {
    const object = {
      key: encodeURIComponent(Key).replaceAll("%20", "+").replaceAll("%2F", "/"),
      size: requestBytes,
      versionId: headers["x-amz-version-id"],
      sequencer: (++this.#sequence).toString(16).toUpperCase(),
    };
    const record = { eventSource: "aws:s3", eventName: "ObjectCreated:Put", s3: { bucket: { name: Bucket }, object } };
    for (const { Queue } of this.template.find(Bucket).properties.NotificationConfiguration?.QueueConfigurations ??
      []) {
      this.#unsentEvents.push([Queue, { Records: [record] }]);
    }
  }
}
