import {
  ChangeMessageVisibilityCommand,
  DeleteMessageCommand,
  SendMessageBatchCommand,
  SQSClient,
} from "@aws-sdk/client-sqs";
import type { QueueJobs, QueueName } from "../service/messages.ts";
import type { Queues, SendOptions } from "../service/ports.ts";
import { CLIENT_OPTIONS, lazy } from "./clients.ts";
import { queueVariable, required } from "./environment.ts";

const BATCH_SIZE = 10;
const BATCH_BYTES = 256 * 1024;
const SEND_ROUNDS = 3;
const MAX_DELAY_SECONDS = 900;

export class SqsQueues implements Queues {
  readonly #client = lazy(() => new SQSClient({ ...CLIENT_OPTIONS, useQueueUrlAsEndpoint: false }));

  async send<Name extends QueueName>(queue: Name, jobs: QueueJobs[Name][], options?: SendOptions): Promise<void> {
    const delay = Math.min(Math.max(Math.ceil(options?.delaySeconds ?? 0), 0), MAX_DELAY_SECONDS);
    for (const bodies of inBatches(jobs.map((job) => JSON.stringify(job)))) await this.#sendBatch(queue, bodies, delay);
  }

  /** Has a received message delivered again after this long, in place of the queue's visibility timeout. */
  async retryAfter(queue: QueueName, ReceiptHandle: string, VisibilityTimeout: number): Promise<void> {
    const QueueUrl = required(queueVariable(queue));
    await this.#client().send(new ChangeMessageVisibilityCommand({ QueueUrl, ReceiptHandle, VisibilityTimeout }));
  }

  async acknowledge(queue: QueueName, ReceiptHandle: string): Promise<void> {
    await this.#client().send(new DeleteMessageCommand({ QueueUrl: required(queueVariable(queue)), ReceiptHandle }));
  }

  /** SQS answers 200 even when it took only some. */
  async #sendBatch(queue: QueueName, bodies: string[], DelaySeconds: number): Promise<void> {
    const QueueUrl = required(queueVariable(queue));
    let Entries = bodies.map((MessageBody, index) => ({ Id: String(index), MessageBody, DelaySeconds }));
    for (let round = 1; ; round++) {
      const { Failed = [] } = await this.#client().send(new SendMessageBatchCommand({ QueueUrl, Entries }));
      if (Failed.length === 0) return;
      if (round === SEND_ROUNDS) throw new Error(`The ${queue} queue refused a job: ${Failed[0]?.Code}.`);
      Entries = Entries.filter(({ Id }) => Failed.some((failure) => failure.Id === Id));
    }
  }
}

function* inBatches(bodies: string[]): Generator<string[]> {
  let [batch, bytes]: [string[], number] = [[], 0];
  for (const body of bodies) {
    const size = Buffer.byteLength(body);
    if (batch.length === BATCH_SIZE || (batch.length > 0 && bytes + size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(body);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}
