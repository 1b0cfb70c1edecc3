import { Duration } from "aws-cdk-lib";
import { Queue, QueueEncryption } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { MAX_ATTEMPTS, type QueueName } from "../service/messages.ts";
import { FUNCTION_SPECS } from "./function-specs.ts";

/** The longest that SQS keeps a message. */
export const MESSAGE_DAYS = 14;

/** What Lambda asks for, to leave time for its own retries when it is throttled. */
const VISIBILITY_PER_TIMEOUT = 6;

export class JobQueue extends Construct {
  readonly jobs: Queue;
  readonly deadLetters: Queue;

  constructor(scope: Construct, id: string, name: QueueName) {
    super(scope, id);
    const common = {
      encryption: QueueEncryption.SQS_MANAGED,
      enforceSSL: true,
      retentionPeriod: Duration.days(MESSAGE_DAYS),
    };
    this.deadLetters = new Queue(this, "DeadLetters", common);
    this.jobs = new Queue(this, "Jobs", {
      ...common,
      visibilityTimeout: Duration.seconds(FUNCTION_SPECS[name].timeoutSeconds * VISIBILITY_PER_TIMEOUT),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: MAX_ATTEMPTS },
    });
  }
}
