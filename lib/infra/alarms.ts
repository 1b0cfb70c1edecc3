import { Duration } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { Alarm, ComparisonOperator, type IMetric, MathExpression, TreatMissingData } from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { Construct } from "constructs";
import { acrossQueues, ownMetric, PERIOD } from "./metrics.ts";
import type { Resources } from "./resources.ts";

const PACKAGED_RUNBOOK = "tpgrid/docs/runbook.md";
/** Longer than all the retries of one job together. */
const BACKLOG = Duration.hours(3);

interface AlarmSpec {
  /** The heading of its section in the runbook. */
  title: string;
  meaning: string;
  metric: IMetric;
  threshold?: number;
  periods?: number;
  /** For a state rather than an event: the alarm holds through a gap in the data, and its end is announced too. */
  lasting?: boolean;
  /** The metric counts signs of life: the alarm rings below the threshold, and when there is no data at all. */
  heartbeat?: boolean;
}

interface Watched {
  api: HttpApi;
  health: IFunction;
}

export class Alarms extends Construct {
  readonly all: Alarm[];

  constructor(scope: Construct, id: string, resources: Resources, watched: Watched) {
    super(scope, id);
    this.all = [...siteAlarms(resources), ...systemAlarms(resources, watched)].map((spec) =>
      this.#add(spec, resources),
    );
  }

  #add(
    { title, meaning, metric, threshold = 1, periods = 1, lasting, heartbeat }: AlarmSpec,
    resources: Resources,
  ): Alarm {
    const inAGap = lasting ? TreatMissingData.IGNORE : TreatMissingData.NOT_BREACHING;
    const section = title.toLowerCase().replaceAll(" ", "-");
    const alarm = new Alarm(
      this,
      title.replace(/ (.)/g, (_, initial: string) => initial.toUpperCase()),
      {
        alarmName: `${resources.deployment}: ${title}`,
        alarmDescription: `${meaning} Runbook: ${resources.props.runbookUrl ?? PACKAGED_RUNBOOK}#${section}`,
        metric,
        threshold,
        comparisonOperator: heartbeat
          ? ComparisonOperator.LESS_THAN_THRESHOLD
          : ComparisonOperator.GREATER_THAN_OR_EQUAL_TO_THRESHOLD,
        evaluationPeriods: periods,
        treatMissingData: heartbeat ? TreatMissingData.BREACHING : inAGap,
      },
    );
    alarm.addAlarmAction(new SnsAction(resources.topic));
    if (lasting) alarm.addOkAction(new SnsAction(resources.topic));
    return alarm;
  }
}

function siteAlarms(resources: Resources): AlarmSpec[] {
  return [
    {
      title: "Drift",
      meaning: "A site's layout changed. It may have been repaired at once; the announcement names the site.",
      metric: ownMetric(resources, "Drift"),
    },
    {
      title: "Unrepaired sites",
      meaning: "A site's records are held back until someone approves or edits a wrapper for its new layout.",
      metric: ownMetric(resources, "UnrepairedSites"),
      lasting: true,
    },
    {
      title: "Failing sites",
      meaning: "A site's runs keep failing, so its records are growing old.",
      metric: ownMetric(resources, "FailingSites"),
      lasting: true,
    },
    {
      title: "Stalled sites",
      meaning: "A scheduled site has not run when it was due.",
      metric: ownMetric(resources, "StalledSites"),
      lasting: true,
    },
    {
      title: "Failing notifications",
      meaning: "A notification keeps failing, or was given up. The log names the site.",
      metric: ownMetric(resources, "NotificationsFailing"),
    },
  ];
}

function systemAlarms(resources: Resources, { api, health }: Watched): AlarmSpec[] {
  return [
    {
      title: "Dead letters",
      meaning: "A job failed every attempt. Replay it within 14 days.",
      metric: acrossQueues(resources, "SUM", "Dead letters", ({ deadLetters }) =>
        deadLetters.metricApproximateNumberOfMessagesVisible(),
      ),
      lasting: true,
    },
    {
      title: "Backlog",
      meaning: `A job has waited for more than ${BACKLOG.toHumanString()}.`,
      metric: acrossQueues(resources, "MAX", "Oldest job", ({ jobs }) => jobs.metricApproximateAgeOfOldestMessage()),
      threshold: BACKLOG.toSeconds(),
    },
    {
      title: "API errors",
      meaning: "The API answered with a server error.",
      metric: api.metricServerError({ period: PERIOD, statistic: "Sum" }),
    },
    {
      title: "Health check",
      meaning:
        "The health check fails, is throttled or does not run, so the alarms on unrepaired, failing and stalled sites are blind.",
      metric: new MathExpression({
        expression: "invocations - errors",
        usingMetrics: { invocations: health.metricInvocations(), errors: health.metricErrors() },
        label: "Health checks that succeeded",
        period: PERIOD,
      }),
      heartbeat: true,
      lasting: true,
      periods: 3,
    },
  ];
}
