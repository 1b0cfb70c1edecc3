import { CreateTableCommand, DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { DynamoItems } from "../../lib/aws/dynamo-items.ts";
import { Table } from "../../lib/store/table.ts";
import { tableContract } from "../support/table-contract.ts";
import { type Running, startMoto } from "./harness/moto.ts";

let moto: Running;
let client: DynamoDBClient;
const table = () => new Table(new DynamoItems(client, "contract"));

beforeAll(async () => {
  moto = await startMoto();
  client = new DynamoDBClient({ endpoint: moto.url });
  await client.send(
    new CreateTableCommand({
      TableName: "contract",
      BillingMode: "PAY_PER_REQUEST",
      AttributeDefinitions: ["pk", "sk"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
      KeySchema: [
        { AttributeName: "pk", KeyType: "HASH" },
        { AttributeName: "sk", KeyType: "RANGE" },
      ],
    }),
  );
});
afterAll(() => moto?.stop());

describe("the table in DynamoDB", () => {
  tableContract(table);

  it("sends again what a throttled batch hands back", async () => {
    let sent = 0;
    client.middlewareStack.add(
      (next, { commandName }) =>
        async (args) => {
          if (commandName !== "BatchWriteItemCommand" || sent++ > 1) return next(args);
          return { output: { UnprocessedItems: args.input.RequestItems, $metadata: {} }, response: {} };
        },
      { step: "initialize" },
    );
    await table().putMany([{ pk: "slow", sk: "a", value: "kept" }]);
    expect([sent, await table().get({ pk: "slow", sk: "a" })]).toEqual([3, "kept"]);
  });
});
