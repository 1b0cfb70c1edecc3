import { Logger } from "@aws-lambda-powertools/logger";
import { Metrics as EmbeddedMetrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import middy, { type MiddyfiedHandler } from "@middy/core";
import type { Context } from "aws-lambda";
import type { Log, LogFields, Metrics } from "../service/ports.ts";
import { METRIC_NAMESPACE } from "./environment.ts";

const logger = new Logger();
/** Metrics travel in log lines, so counting costs no request. */
const embedded = new EmbeddedMetrics({ namespace: METRIC_NAMESPACE });

export const metrics: Metrics = {
  count: (name, value = 1) => void embedded.addMetric(name, MetricUnit.Count, value),
};

/** A log whose every line carries these fields. */
export function logWith(bound: LogFields): Log {
  return {
    info: (message, fields) => logger.info(message, { ...bound, ...fields }),
    warn: (message, fields) => logger.warn(message, { ...bound, ...fields }),
    error: (message, fields) => logger.error(message, { ...bound, ...fields }),
  };
}

/** A Lambda handler whose log lines name their invocation, and whose metrics are published even when it throws. */
export function observed<Event, Result>(
  handle: (event: Event, context: Context) => Promise<Result>,
): MiddyfiedHandler<Event, Result> {
  // The rest of Lambda's context would be half of each line, and the log's name says as much.
  // Middy's early timeout would answer while the work goes on, to be thawed inside the next invocation.
  return middy<Event, Result>({ timeoutEarlyInMillis: 0 })
    .before(({ context }) => logger.appendKeys({ function_request_id: context.awsRequestId }))
    .after(publishMetrics)
    .onError(publishMetrics)
    .handler(handle);
}

function publishMetrics(): void {
  if (embedded.hasStoredMetrics()) embedded.publishStoredMetrics();
}
