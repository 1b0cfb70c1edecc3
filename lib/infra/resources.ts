import type { Topic } from "aws-cdk-lib/aws-sns";
import type { QueueName } from "../service/messages.ts";
import type { TpgridProps } from "./props.ts";
import type { JobQueue } from "./queues.ts";
import type { Scheduling } from "./scheduling.ts";
import type { Storage } from "./storage.ts";

/** What the functions work with, and the alarms watch. */
export interface Resources {
  /** The value of the `service` dimension in metrics and of the `service` field in logs. */
  deployment: string;
  props: TpgridProps;
  storage: Storage;
  queues: Record<QueueName, JobQueue>;
  scheduling: Scheduling;
  topic: Topic;
}
