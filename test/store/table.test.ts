import { afterAll, describe } from "vitest";
import { SqliteItems } from "../../lib/local/sqlite-items.ts";
import { Table } from "../../lib/store/table.ts";
import { tableContract } from "../support/table-contract.ts";

const items = new SqliteItems(":memory:");
afterAll(() => items.close());

describe("the table in SQLite", () => tableContract(() => new Table(items)));
