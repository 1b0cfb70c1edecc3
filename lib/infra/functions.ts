import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { Policy, PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import {
  Architecture,
  Code,
  type FunctionProps,
  Function as Lambda,
  RecursiveLoop,
  Runtime,
} from "aws-cdk-lib/aws-lambda";
import { SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import { queueVariable, VARIABLE } from "../aws/environment.ts";
import { QUEUE_NAMES, type QueueName } from "../service/messages.ts";
import { exempt } from "./exceptions.ts";
import { FUNCTION_SPECS, type FunctionName } from "./function-specs.ts";
import { statementsFor } from "./permissions.ts";
import type { TpgridProps } from "./props.ts";
import type { Resources } from "./resources.ts";

/** The context key for a folder of bundles to deploy in place of the package's own. */
export const BUNDLES_CONTEXT = "tpgrid:bundles";

/** An upload is quick. Any other job may use a whole invocation. */
const BATCH_SIZE: Record<QueueName, number> = { ingest: 10, verify: 1, extract: 1, crawl: 1, notify: 1 };
/** The least that SQS allows. A new account may have ten invocations at once in all, and the API needs some. */
const DEFAULT_CONCURRENCY = 2;

/** One of the bundled functions, with a role and a log of its own. A queue's worker is fed by the queue of its name. */
export class BundledFunction extends Construct {
  readonly lambda: Lambda;
  /** Takes the jobs that `lambda` has too little memory for. */
  readonly largeTwin?: Lambda;
  readonly logGroup: LogGroup;

  constructor(scope: Construct, id: string, name: FunctionName, resources: Resources) {
    super(scope, id);
    const spec = FUNCTION_SPECS[name];
    const queue = QUEUE_NAMES.find((queue) => queue === name);
    const role = new Role(this, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    for (const statement of statementsFor(spec, resources)) role.addToPolicy(statement);
    exempt(role, "IAM5", "Objects, schedules and allowed secrets are named at run time, so each ARN ends in a prefix.");
    this.logGroup = expiringLog(this, "Log", resources.props);
    this.logGroup.grantWrite(role);
    const props: FunctionProps = {
      description: `tpgrid ${name}: ${spec.description}`,
      code: Code.fromAsset(bundleFolder(this, name)),
      handler: "index.handler",
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: spec.memoryMb,
      timeout: Duration.seconds(spec.timeoutSeconds),
      environment: environmentOf(resources),
      role,
      logGroup: this.logGroup,
      // Long work goes on by feeding its own queue, which Lambda would end after 16 rounds. Each job has its own budget.
      recursiveLoop: queue && RecursiveLoop.ALLOW,
    };
    this.lambda = this.#function("Function", { ...props, memorySize: spec.smallMb ?? spec.memoryMb });
    if (spec.smallMb) this.largeTwin = this.#addTwin(name, props, role);
    if (queue) this.#consume(queue, resources);
  }

  #function(id: string, props: FunctionProps): Lambda {
    const lambda = new Lambda(this, id, props);
    exempt(lambda, "L1", "The runtime is the one that the bundles are tested on, and moves with the package.");
    return lambda;
  }

  #addTwin(name: FunctionName, props: FunctionProps, role: Role): Lambda {
    const description = `tpgrid ${name}-large: Does the jobs that need more memory than ${name} has`;
    const twin = this.#function("Large", { ...props, description });
    this.lambda.addEnvironment(VARIABLE.largeTwin, twin.functionName);
    // A policy of its own, since the twin depends on the role's first.
    const statements = [new PolicyStatement({ actions: ["lambda:InvokeFunction"], resources: [twin.functionArn] })];
    this.lambda.node.addDependency(new Policy(this, "HandOver", { roles: [role], statements }));
    return twin;
  }

  #consume(queue: QueueName, { queues, props }: Resources): void {
    this.lambda.addEventSource(
      new SqsEventSource(queues[queue].jobs, {
        batchSize: BATCH_SIZE[queue],
        maxConcurrency: props.maxConcurrency ?? DEFAULT_CONCURRENCY,
        reportBatchItemFailures: true,
      }),
    );
  }
}

export function expiringLog(scope: Construct, id: string, { logRetention }: TpgridProps): LogGroup {
  return new LogGroup(scope, id, {
    retention: logRetention ?? RetentionDays.ONE_MONTH,
    removalPolicy: RemovalPolicy.DESTROY,
  });
}

export function bundleFolder(scope: Construct, name: FunctionName | "browser"): string {
  const bundles: string = scope.node.tryGetContext(BUNDLES_CONTEXT) ?? packagedBundles();
  const folder = join(bundles, name);
  if (!existsSync(folder)) throw new Error(`${folder} is missing. In a checkout of tpgrid, run "npm run build" first.`);
  return folder;
}

/** The package finds itself by name, whether this file runs as source or inside a bundle. */
function packagedBundles(): string {
  return join(dirname(createRequire(import.meta.url).resolve("tpgrid/package.json")), "dist", "functions");
}

function environmentOf({ deployment, props, storage, queues, scheduling, topic }: Resources): Record<string, string> {
  const settings: Record<
    Exclude<keyof typeof VARIABLE, "browser" | "largeTwin">,
    string | number | boolean | undefined
  > = {
    deployment,
    table: storage.table.tableName,
    inboxBucket: storage.inboxBucket.bucketName,
    dataBucket: storage.dataBucket.bucketName,
    topic: topic.topicArn,
    scheduleGroup: scheduling.groupName,
    scheduleRole: scheduling.role.roleArn,
    runTarget: queues.verify.jobs.queueArn,
    crawlTarget: queues.crawl.jobs.queueArn,
    allowPrivate: props.allowPrivate,
    proxy: props.proxy,
    pageDays: props.pageDays,
    runDays: props.runDays,
  };
  const environment = Object.fromEntries(QUEUE_NAMES.map((name) => [queueVariable(name), queues[name].jobs.queueUrl]));
  for (const [setting, value] of Object.entries(settings)) {
    if (value !== undefined) environment[VARIABLE[setting as keyof typeof VARIABLE]] = String(value);
  }
  return environment;
}
