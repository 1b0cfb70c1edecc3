import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { afterEach, describe, expect, it, vi } from "vitest";
import { openDataFolder } from "../../lib/local/data-folder.ts";
import { SqliteItems } from "../../lib/local/sqlite-items.ts";
import { Table } from "../../lib/store/table.ts";
import { format1Folder } from "../support/format-1.ts";

const FIRST = { pk: "more", sk: "0" };
const state = (data) => [readFileSync(join(data, "format"), "utf8").trim(), existsSync(join(data, "table"))];

async function withTable(data, use) {
  const folder = await openDataFolder(data);
  return use(new Table(folder.items)).finally(folder.release);
}

afterEach(() => vi.restoreAllMocks());

describe("a format 1 table", () => {
  it("is migrated with every kind of value, and one that is over today's limit", async () => {
    const kinds = { L: [{ S: "" }, { N: "0" }, { N: "-1.5" }, { BOOL: false }, { NULL: true }, { L: [] }, { M: {} }] };
    const data = await format1Folder([kinds, { S: "é".repeat(300_000) }]);
    const values = await withTable(data, (table) => table.getMany([FIRST, { pk: "more", sk: "1" }]));
    expect(values).toEqual([["", 0, -1.5, false, null, [], {}], "é".repeat(300_000)]);
    expect(state(data)).toEqual(["2", false]);
  });

  it("stays the true one when its copy differs, and is migrated at the next start", async () => {
    const data = await format1Folder([{ S: "kept" }]);
    const { adopt } = SqliteItems.prototype;
    vi.spyOn(SqliteItems.prototype, "adopt").mockImplementationOnce(function (items) {
      return adopt.call(this, items.slice(1));
    });
    await expect(openDataFolder(data)).rejects.toThrow("differs from its copy");
    expect(state(data)).toEqual(["1", true]);
    expect(await withTable(data, (table) => table.get(FIRST))).toBe("kept");
  });

  it("is not read again when a kill left it beside the new one", async () => {
    const [data, twin] = [await format1Folder([{ S: "old" }]), await format1Folder([{ S: "old" }])];
    await withTable(data, (table) => table.change(FIRST, () => "new"));
    cpSync(join(twin, "table"), join(data, "table"), { recursive: true });
    expect(await withTable(data, (table) => table.get(FIRST))).toBe("new");
    expect(state(data)).toEqual(["2", false]);
  });

  it("is left alone while an earlier release has it open", async () => {
    const data = await format1Folder();
    const earlier = new ClassicLevel(join(data, "table"));
    await earlier.open();
    await expect(openDataFolder(data)).rejects.toMatchObject({ code: "folder-in-use" });
    await earlier.close();
    expect(state(data)).toEqual(["1", true]);
  });

  it("is never replaced by an empty one when it is damaged", async () => {
    const data = await format1Folder();
    writeFileSync(join(data, "table/CURRENT"), "junk");
    await expect(openDataFolder(data)).rejects.toMatchObject({ code: "bad-folder" });
    expect(state(data)).toEqual(["1", true]);
  });
});

it("refuses a format from a later release", async () => {
  const data = await format1Folder();
  writeFileSync(join(data, "format"), "3\n");
  await expect(openDataFolder(data)).rejects.toThrow("Upgrade");
});
