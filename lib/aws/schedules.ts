import { randomUUID } from "node:crypto";
import {
  CreateScheduleCommand,
  type CreateScheduleCommandInput,
  DeleteScheduleCommand,
  SchedulerClient,
  UpdateScheduleCommand,
} from "@aws-sdk/client-scheduler";
import type { ScheduledJob } from "../service/messages.ts";
import type { Schedule, Schedules } from "../service/ports.ts";
import { nextDue, rateMs, schedulerExpression } from "../service/sites/schedule-expression.ts";
import { stableId } from "../store/keys.ts";
import { CLIENT_OPTIONS, isAwsError, lazy, unless } from "./clients.ts";
import { required, VARIABLE } from "./environment.ts";

/** Scheduler fills this in. */
export const DUE_TIME_PLACEHOLDER = "<aws.scheduler.scheduled-time>";
const TARGET_VARIABLE = { run: VARIABLE.runTarget, crawl: VARIABLE.crawlTarget };

const scheduler = lazy(() => new SchedulerClient(CLIENT_OPTIONS));

/** Scheduler takes 64 plain characters. The start of the name is for people; the hash keeps sites apart. */
export function scheduleName(site: string, purpose: Schedule["purpose"]): string {
  const plain = site
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w.-]+/g, "-");
  return `${purpose}-${plain.slice(0, 32)}-${stableId(site)}`;
}

export class SchedulerSchedules implements Schedules {
  /** Scheduler has no dry run, so this makes a disabled schedule under a name of its own, and deletes it. */
  async refusal(schedule: Schedule): Promise<string | undefined> {
    const trial = { ...scheduleInput({ ...schedule, paused: true }), Name: `trial-${randomUUID()}` };
    try {
      await scheduler().send(new CreateScheduleCommand(trial));
    } catch (error) {
      if (isAwsError(error, "ValidationException") && /expression|time ?zone/i.test(error.message))
        return error.message;
      throw error;
    }
    await deleteSchedule(trial.Name);
    return undefined;
  }

  async put(schedule: Schedule): Promise<void> {
    const input = scheduleInput(schedule);
    const update = (): Promise<object> => scheduler().send(new UpdateScheduleCommand(input));
    const create = (): Promise<object> => scheduler().send(new CreateScheduleCommand(input));
    if (await unless(["ResourceNotFoundException"], update())) return;
    // A conflict means that another request made it just now.
    if (!(await unless(["ConflictException"], create()))) await update();
  }

  remove(site: string, purpose: Schedule["purpose"]): Promise<void> {
    return deleteSchedule(scheduleName(site, purpose));
  }
}

async function deleteSchedule(name: string): Promise<void> {
  const input = { Name: name, GroupName: required(VARIABLE.scheduleGroup) };
  await unless(["ResourceNotFoundException"], scheduler().send(new DeleteScheduleCommand(input)));
}

/** Every field each time, since an update resets those left out. */
function scheduleInput(schedule: Schedule): CreateScheduleCommandInput {
  const { site, purpose, expression, timeZone, jitterMinutes, paused } = schedule;
  const job: ScheduledJob = { kind: "scheduled", site, dueAt: DUE_TIME_PLACEHOLDER };
  return {
    Name: scheduleName(site, purpose),
    GroupName: required(VARIABLE.scheduleGroup),
    ScheduleExpression: schedulerExpression(expression),
    StartDate: startOf(schedule, new Date()),
    ScheduleExpressionTimezone: timeZone ?? "UTC",
    FlexibleTimeWindow: jitterMinutes ? { Mode: "FLEXIBLE", MaximumWindowInMinutes: jitterMinutes } : { Mode: "OFF" },
    State: paused ? "DISABLED" : "ENABLED",
    Target: {
      Arn: required(TARGET_VARIABLE[purpose]),
      RoleArn: required(VARIABLE.scheduleRole),
      Input: JSON.stringify(job),
    },
  };
}

/** With no start date a rate fires at once, and again on every update. */
function startOf({ expression, since }: Schedule, now: Date): Date | undefined {
  return rateMs(expression) ? nextDue({ expression, since: since ?? now.toISOString() }, now) : undefined;
}
