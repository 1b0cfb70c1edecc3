import { Annotations, CfnOutput, CustomResource, Duration, Stack, Token } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import type { Alarm, Dashboard } from "aws-cdk-lib/aws-cloudwatch";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import { Rule, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { Grant, type IGrantable } from "aws-cdk-lib/aws-iam";
import type { Function as Lambda } from "aws-cdk-lib/aws-lambda";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import { QUEUE_NAMES } from "../service/messages.ts";
import { showsPassword } from "../service/sites/proxy.ts";
import { referencesIn } from "../service/sites/references.ts";
import { PREFIX } from "../store/keys.ts";
import { Alarms } from "./alarms.ts";
import { alertTopic } from "./alerts.ts";
import { Api } from "./api.ts";
import { BrowserFunction } from "./browser.ts";
import { dashboard } from "./dashboard.ts";
import { FUNCTION_NAMES, FUNCTION_SPECS, type FunctionName } from "./function-specs.ts";
import { BundledFunction } from "./functions.ts";
import { PERIOD } from "./metrics.ts";
import { byName, capitalized } from "./names.ts";
import { toReadSecrets } from "./permissions.ts";
import { checkProps, type TpgridProps } from "./props.ts";
import { JobQueue } from "./queues.ts";
import type { Resources } from "./resources.ts";
import { Scheduling } from "./scheduling.ts";
import { Storage } from "./storage.ts";
import { withWrapperFiles } from "./wrapper-files.ts";

/** The whole of tpgrid on AWS: inbox, schedules, crawler, API, alarms and dashboard. */
export class Tpgrid extends Construct {
  /** Takes pages as `<site>/<any path>.html`. */
  readonly inboxBucket: IBucket;
  /** Holds the records under `records/`, and pages, runs and archives beside them. */
  readonly dataBucket: IBucket;
  readonly table: ITable;
  readonly api: HttpApi;
  /** Gets alarms, and announcements of drift, repair and recovery. */
  readonly topic: ITopic;
  readonly functions: Readonly<Record<FunctionName, Lambda>>;
  /** Renders pages. Present with the option `browser`. */
  readonly browser?: Lambda;
  /** The workers' twins, which share their roles and logs. A variable added to a worker must be added here too. */
  readonly largeTwins: Readonly<Partial<Record<FunctionName, Lambda>>>;
  readonly alarms: readonly Alarm[];
  readonly dashboard: Dashboard;

  constructor(scope: Construct, id: string, given: TpgridProps = {}) {
    super(scope, id);
    const props = withWrapperFiles(given);
    checkProps(props);
    const resources = this.#resources(props);
    const functions = byName(FUNCTION_NAMES, (name) => new BundledFunction(this, capitalized(name), name, resources));
    this.inboxBucket = resources.storage.inboxBucket;
    this.dataBucket = resources.storage.dataBucket;
    this.table = resources.storage.table;
    this.topic = resources.topic;
    this.functions = byName(FUNCTION_NAMES, (name) => functions[name].lambda);
    this.largeTwins = byName(FUNCTION_NAMES, (name) => functions[name].largeTwin);
    this.api = new Api(this, "Gateway", this.functions.api, resources).http;
    const alarms = new Alarms(this, "Alarms", resources, { api: this.api, health: this.functions.health }).all;
    this.alarms = alarms;
    this.dashboard = dashboard(this, "Dashboard", resources, { api: this.api, alarms, functions });
    if (props.browser) this.browser = this.#addBrowser(resources);
    if (props.proxy) this.#allowProxySecrets(props.proxy);
    this.#scheduleHealthCheck();
    this.#declareSites(resources);
    this.#addOutputs(resources);
  }

  /** Allows every route of the API. */
  grantApi(grantee: IGrantable): Grant {
    const routes = Stack.of(this).formatArn({ service: "execute-api", resource: `${this.api.apiId}/*` });
    return Grant.addToPrincipal({ grantee, actions: ["execute-api:Invoke"], resourceArns: [routes] });
  }

  #resources(props: TpgridProps): Resources {
    const stack = Stack.of(this);
    const queues = byName(QUEUE_NAMES, (name) => new JobQueue(this, `${capitalized(name)}Queue`, name));
    return {
      deployment: `${stack.stackName}${this.node.path.slice(stack.node.path.length)}`,
      props,
      queues,
      storage: new Storage(this, "Storage", queues.ingest.jobs, props),
      scheduling: new Scheduling(this, "Schedules", [queues.verify.jobs, queues.crawl.jobs]),
      topic: alertTopic(this, "Alerts", props),
    };
  }

  #addBrowser(resources: Resources): Lambda {
    const browser = new BrowserFunction(this, "Browser", resources);
    for (const name of ["verify", "extract", "api"] as const) {
      for (const caller of [this.functions[name], this.largeTwins[name]]) if (caller) browser.serve(caller);
    }
    return browser.lambda;
  }

  /** The API fetches pages too, but may read no other secret. */
  #allowProxySecrets(proxy: string): void {
    for (const name of FUNCTION_NAMES.filter((name) => FUNCTION_SPECS[name].fetches || name === "api")) {
      for (const statement of toReadSecrets(Stack.of(this), referencesIn(proxy)))
        this.functions[name].addToRolePolicy(statement);
    }
    if (Token.isUnresolved(proxy) || !showsPassword(proxy)) return;
    const advice =
      "The proxy's password is written into the template. Put {ssm:NAME} or {secretsmanager:NAME} in its place.";
    Annotations.of(this).addWarningV2("tpgrid:proxy-password", advice);
  }

  #scheduleHealthCheck(): void {
    // The next check is the retry.
    this.functions.health.configureAsyncInvoke({ retryAttempts: 0, maxEventAge: PERIOD });
    new Rule(this, "HealthCheck", {
      schedule: Schedule.rate(PERIOD),
      targets: [new LambdaFunction(this.functions.health)],
    });
  }

  /** Present even with no sites, since it also releases those no longer declared and schedules adopted ones. */
  #declareSites({ props, scheduling }: Resources): void {
    const sites = new CustomResource(this, "DeclaredSites", {
      resourceType: "Custom::TpgridSites",
      serviceToken: this.functions.sites.functionArn,
      serviceTimeout: Duration.seconds(FUNCTION_SPECS.sites.timeoutSeconds + 60),
      // As one string, since CloudFormation would turn numbers and booleans into text.
      properties: { Sites: asciiJson(props.sites ?? {}) },
    });
    sites.node.addDependency(scheduling);
  }

  #addOutputs({ queues }: Resources): void {
    const stack = Stack.of(this);
    const consoleUrl = `https://${stack.region}.console.aws.amazon.com/cloudwatch/home?region=${stack.region}`;
    const outputs: [name: string, value: string, description: string][] = [
      ["InboxBucket", this.inboxBucket.bucketName, "Upload pages to this bucket, as SITE/ANY-PATH.html"],
      ["ApiUrl", this.api.apiEndpoint, "The API; requests are signed for the service execute-api"],
      ["RecordsLocation", this.dataBucket.s3UrlForObject(PREFIX.records), "JSON Lines for Athena or DuckDB"],
      ["DataBucket", this.dataBucket.bucketName, "Records, pages, runs and archives"],
      ["Table", this.table.tableName, "Sites, wrappers and indexes"],
      ["AlertTopic", this.topic.topicArn, "Alarms, and announcements of drift, repair and recovery"],
      [
        "DashboardUrl",
        `${consoleUrl}#dashboards/dashboard/${this.dashboard.dashboardName}`,
        "The CloudWatch dashboard",
      ],
    ];
    for (const name of QUEUE_NAMES) {
      outputs.push([`${capitalized(name)}DeadLetters`, queues[name].deadLetters.queueArn, `Failed ${name} jobs`]);
    }
    // Plain names, unless something in the stack has taken them.
    const taken = stack.node
      .findAll()
      .filter((node) => node instanceof CfnOutput)
      .map(({ node }) => node.id);
    const group = new Construct(this, "Outputs");
    for (const [name, value, description] of outputs) {
      const isFree = !taken.includes(name) && !stack.node.tryFindChild(name);
      new CfnOutput(group, name, { key: isFree ? name : undefined, value, description });
    }
  }
}

/** CloudFormation reads any other character of a deployed template back as "?", which spoils `cdk diff` and imports. */
function asciiJson(value: object): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
