import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import {
  type Alarm,
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type IMetric,
  LogQueryWidget,
} from "aws-cdk-lib/aws-cloudwatch";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import type { Construct } from "constructs";
import { QUEUE_NAMES } from "../service/messages.ts";
import type { MetricName } from "../service/ports.ts";
import type { FunctionName } from "./function-specs.ts";
import type { BundledFunction } from "./functions.ts";
import { ownMetric } from "./metrics.ts";
import type { JobQueue } from "./queues.ts";
import type { Resources } from "./resources.ts";

const FULL_WIDTH = 24;
const CHARTED_FUNCTIONS = [...QUEUE_NAMES, "api"] as const;

interface Shown {
  api: HttpApi;
  alarms: Alarm[];
  functions: Record<FunctionName, BundledFunction>;
}

export function dashboard(
  scope: Construct,
  id: string,
  resources: Resources,
  { api, alarms, functions }: Shown,
): Dashboard {
  const own = (...names: MetricName[]): IMetric[] => names.map((name) => ownMetric(resources, name));
  const perQueue = (metric: (queue: JobQueue, label: string) => IMetric): IMetric[] =>
    QUEUE_NAMES.map((name) => metric(resources.queues[name], name));
  const perFunction = (metric: (lambda: IFunction, label: string) => IMetric): IMetric[] =>
    CHARTED_FUNCTIONS.map((name) => metric(functions[name].lambda, name));
  return new Dashboard(scope, id, {
    widgets: [
      [new AlarmStatusWidget({ title: "Alarms", alarms, width: FULL_WIDTH })],
      row({
        Pages: own("PagesIngested", "PagesRefused", "PagesCrawled"),
        Records: own("RecordsPublished"),
        Runs: own("RunsDone", "RunsFailed"),
        Notifications: own("NotificationsDelivered", "NotificationsFailing"),
        "Sites in trouble": own("Drift", "UnrepairedSites", "FailingSites", "StalledSites"),
      }),
      row({
        "Waiting jobs": perQueue(({ jobs }, label) => jobs.metricApproximateNumberOfMessagesVisible({ label })),
        "Oldest job": perQueue(({ jobs }, label) => jobs.metricApproximateAgeOfOldestMessage({ label })),
        "Dead letters": perQueue(({ deadLetters }, label) =>
          deadLetters.metricApproximateNumberOfMessagesVisible({ label }),
        ),
      }),
      row({
        "Duration, 99th percentile": perFunction((lambda, label) => lambda.metricDuration({ label, statistic: "p99" })),
        "Crashes and timeouts": perFunction((lambda, label) => lambda.metricErrors({ label })),
        "API requests": [api.metricCount({ statistic: "Sum" }), api.metricClientError(), api.metricServerError()],
      }),
      [
        new LogQueryWidget({
          title: "Warnings and errors",
          width: FULL_WIDTH,
          logGroupNames: Object.values(functions).map(({ logGroup }) => logGroup.logGroupName),
          queryLines: [
            "fields @timestamp, level, site, run, message, error.message",
            'filter level in ["WARN", "ERROR"]',
            "sort @timestamp desc",
            "limit 50",
          ],
        }),
      ],
    ],
  });
}

function row(graphs: Record<string, IMetric[]>): GraphWidget[] {
  const entries = Object.entries(graphs);
  return entries.map(
    ([title, left]) => new GraphWidget({ title, left, width: Math.floor(FULL_WIDTH / entries.length) }),
  );
}
