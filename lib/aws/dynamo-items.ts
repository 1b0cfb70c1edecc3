import type { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import {
  BatchGetCommand,
  BatchWriteCommand,
  type BatchWriteCommandInput,
  DeleteCommand,
  DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  type PutCommandInput,
  QueryCommand,
} from "@aws-sdk/lib-dynamodb";
import { backOff, batches } from "../store/table.ts";
import type { Expected, Item, ItemRange, ItemStore, Key } from "../store/table-port.ts";
import { unless } from "./clients.ts";

type WriteRequest = NonNullable<BatchWriteCommandInput["RequestItems"]>[string][number];

const BATCH_GET_SIZE = 100;
const BATCH_WRITE_SIZE = 25;
const MAX_ROUNDS = 30;

/** The table's items in DynamoDB. */
export class DynamoItems implements ItemStore {
  readonly #client: DynamoDBDocumentClient;
  readonly #name: string;

  constructor(client: DynamoDBClient, name: string) {
    this.#client = DynamoDBDocumentClient.from(client, { marshallOptions: { removeUndefinedValues: true } });
    this.#name = name;
  }

  async read(key: Key): Promise<Item | undefined> {
    const request = new GetCommand({ TableName: this.#name, Key: key, ConsistentRead: true });
    return (await this.#client.send(request)).Item as Item | undefined;
  }

  async readMany(keys: Key[]): Promise<Item[]> {
    const found: Item[] = [];
    for (const batch of batches(keys, BATCH_GET_SIZE)) {
      await untilProcessed(batch, async (Keys) => {
        const RequestItems = { [this.#name]: { Keys, ConsistentRead: true } };
        const answer = await this.#client.send(new BatchGetCommand({ RequestItems }));
        found.push(...((answer.Responses?.[this.#name] ?? []) as Item[]));
        return (answer.UnprocessedKeys?.[this.#name]?.Keys ?? []) as Key[];
      });
    }
    return found;
  }

  async write(item: Item, expected?: Expected): Promise<boolean> {
    const request = new PutCommand({ TableName: this.#name, Item: item, ...conditionOf(expected) });
    return (await unless(["ConditionalCheckFailedException"], this.#client.send(request))) !== undefined;
  }

  writeMany(items: Item[]): Promise<void> {
    return this.#writeBatches(items.map((item) => ({ PutRequest: { Item: item } })));
  }

  async delete(key: Key): Promise<void> {
    await this.#client.send(new DeleteCommand({ TableName: this.#name, Key: key }));
  }

  deleteMany(keys: Key[]): Promise<void> {
    return this.#writeBatches(keys.map((key) => ({ DeleteRequest: { Key: key } })));
  }

  async query({ pk, low, high, after, descending, limit }: ItemRange): Promise<{ items: Item[]; more: boolean }> {
    const answer = await this.#client.send(
      new QueryCommand({
        TableName: this.#name,
        KeyConditionExpression: "pk = :pk AND sk BETWEEN :low AND :high",
        ExpressionAttributeValues: { ":pk": pk, ":low": low, ":high": high },
        ExclusiveStartKey: after === undefined ? undefined : { pk, sk: after },
        ScanIndexForward: !descending,
        Limit: limit,
        ConsistentRead: true,
      }),
    );
    return { items: (answer.Items ?? []) as Item[], more: answer.LastEvaluatedKey !== undefined };
  }

  async #writeBatches(requests: WriteRequest[]): Promise<void> {
    for (const batch of batches(requests, BATCH_WRITE_SIZE)) {
      await untilProcessed(batch, async (pending) => {
        const answer = await this.#client.send(new BatchWriteCommand({ RequestItems: { [this.#name]: pending } }));
        return answer.UnprocessedItems?.[this.#name] ?? [];
      });
    }
  }
}

function conditionOf(expected: Expected | undefined): Partial<PutCommandInput> {
  if (expected === undefined) return {};
  if (expected === "absent") return { ConditionExpression: "attribute_not_exists(pk)" };
  return { ConditionExpression: "revision = :revision", ExpressionAttributeValues: { ":revision": expected } };
}

/** A throttled batch succeeds in part and hands the rest back. */
async function untilProcessed<T>(batch: T[], send: (pending: T[]) => Promise<T[]>): Promise<void> {
  let pending = await send(batch);
  for (let round = 0; pending.length > 0; round++) {
    if (round === MAX_ROUNDS) throw new Error("The table kept throttling a batch.");
    await backOff(round);
    pending = await send(pending);
  }
}
