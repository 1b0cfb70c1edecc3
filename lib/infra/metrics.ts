import { Duration } from "aws-cdk-lib";
import { type IMetric, MathExpression, Metric } from "aws-cdk-lib/aws-cloudwatch";
import { METRIC_NAMESPACE } from "../aws/environment.ts";
import { QUEUE_NAMES } from "../service/messages.ts";
import type { MetricName } from "../service/ports.ts";
import { byName } from "./names.ts";
import type { JobQueue } from "./queues.ts";
import type { Resources } from "./resources.ts";

/** How often the health check runs, and so the period of every metric. */
export const PERIOD = Duration.minutes(5);

/** These are levels that the health check reports. The others count events. */
const LEVELS: MetricName[] = ["UnrepairedSites", "FailingSites", "StalledSites"];

export function ownMetric({ deployment }: Resources, metricName: MetricName): Metric {
  return new Metric({
    namespace: METRIC_NAMESPACE,
    metricName,
    dimensionsMap: { service: deployment },
    statistic: LEVELS.includes(metricName) ? "Maximum" : "Sum",
    period: PERIOD,
  });
}

/** One series from a metric of every queue. */
export function acrossQueues(
  { queues }: Resources,
  combine: "SUM" | "MAX",
  label: string,
  metricOf: (queue: JobQueue) => IMetric,
): MathExpression {
  return new MathExpression({
    expression: `${combine}([${QUEUE_NAMES.join(", ")}])`,
    usingMetrics: byName(QUEUE_NAMES, (name) => metricOf(queues[name])),
    label,
    period: PERIOD,
  });
}
