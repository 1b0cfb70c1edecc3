import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { onTestFinished } from "vitest";

/** A copy of the released data folder. Each of `more`, a value in DynamoDB's notation, is an item of the partition "more". */
export async function format1Folder(more: object[] = []): Promise<string> {
  const data = mkdtempSync(join(tmpdir(), "tpgrid-format-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  cpSync("test/fixtures/format-1/data", data, { recursive: true });
  const old = new ClassicLevel(join(data, "table"), { valueEncoding: "json" });
  const item = (value, n) => ({
    pk: { S: "more" },
    sk: { S: `${n}` },
    format: { N: "1" },
    revision: { N: "3" },
    value,
  });
  await old.batch(more.map((value, n) => ({ type: "put", key: `item-tpgrid~more${n}`, value: item(value, n) })));
  await old.close();
  return data;
}
