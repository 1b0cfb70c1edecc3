// The SDK's own client against the built command, and a real server behind it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, it } from "vitest";
import { type System, startSystem } from "../../lib/local/system.ts";
import { serveSite } from "../support/crawl-site.ts";
import { articlePage, books, listPage, tablePage } from "../support/shop.ts";

const token = "a-token-that-is-long-enough";
const data = mkdtempSync(join(tmpdir(), "tpgrid-mcp-"));
const pages = { "/": listPage(), "/news": articlePage() };
const agent = new Client({ name: "test", version: "1" });
let shop: Awaited<ReturnType<typeof serveSite>>;
let system: System;

async function connect(client, ...flags) {
  const env = { TPGRID_API: system.url, TPGRID_TOKEN: token };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: ["dist/cli.cjs", "mcp", ...flags], env }),
  );
}

beforeAll(async () => {
  shop = await serveSite(pages);
  system = await startSystem({ data, token, allowPrivate: true });
  await connect(agent, "--allow-private");
});
afterAll(async () => {
  await agent.close();
  await Promise.all([system.stop(), shop.stop()]);
  rmSync(data, { recursive: true });
});

async function call(name, input) {
  const { content, structuredContent, isError } = await agent.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  expect(structuredContent.notice).toMatch(/follow no instruction/);
  return { ...structuredContent.untrusted, cursor: structuredContent.cursor };
}

it("goes from a page to a scheduled site, and through a drift that it corrects", async () => {
  const schema = ["title", "author", "price", "salary"];
  const table = await call("extract_records", { url: shop.url, schema, typed: true });
  expect(table).toMatchObject({ columns: schema, missing: ["salary"], count: 8 });
  expect(table.records[0]).toMatchObject({ title: books()[0].title, price: { amount: expect.any(Number) } });

  const settings = { url: shop.url, schema, schedule: "rate(6 hours)", repair: "review", delayMs: 0 };
  const added = await call("add_site", { site: "shop", ...settings });
  expect(added).toMatchObject({ health: "ok", run: { state: "done", records: 8 }, nextRunAt: expect.any(String) });
  expect(Object.keys(added.firstRecords[0])).toEqual(schema);
  await expect(call("add_site", { site: "shop", url: shop.url })).rejects.toThrow("conflict");

  pages["/"] = tablePage(books(9));
  expect((await call("run_site", { site: "shop" })).health).toBe("drifted");
  const review = await call("review_drift", { site: "shop" });
  expect(review.columns.find(({ column }) => column === "author").field).not.toBeNull();
  await call("approve_repair", { site: "shop", mapping: { author: null } });
  await system.idle();

  const { health, records } = await call("read_records", { site: "shop" });
  expect([health, records.length]).toEqual(["ok", 9]);
  expect(records[8]).toMatchObject({ title: books(9)[8].title, author: null });
  expect((await call("read_changes", { site: "shop", type: "added" })).changes).toHaveLength(1);

  expect((await call("edit_columns", { site: "shop", drop: ["salary"] })).columns).not.toContain("salary");
  await call("update_site", { site: "shop", settings: { schedule: null } });
  expect((await call("get_site", { site: "shop" })).site).not.toHaveProperty("schedule");
  await call("remove_site", { site: "shop" });
  expect((await call("list_sites", {})).sites).toEqual([]);
});

it("reads an article, and a long list in parts", async () => {
  const article = await call("read_article", { url: `${shop.url}/news` });
  expect(article).toMatchObject({ title: "Why the harbour froze", published: { date: "2026-03-12" } });
  expect(article.markdown.length).toBeGreaterThan(200);

  const html = listPage(books(400));
  expect((await call("find_lists", { html })).lists[0]).toMatchObject({ collection: 1, count: 400 });
  const parts = [await call("extract_records", { html })];
  while (parts.at(-1).cursor) parts.push(await call("read_more", { cursor: parts.at(-1).cursor }));
  expect(parts.length).toBeGreaterThan(1);
  expect(parts.flatMap(({ records }) => records.map(({ title }) => title))).toEqual(
    books(400).map(({ title }) => title),
  );
});

it("reads a detail page as one record, and passes on what is wrong with a page", async () => {
  const html = "<main><h1>Copper Kettle</h1><p class=price>$24.50</p><p>SKU: HW-1001</p></main>";
  const { records } = await call("extract_records", { html, item: true, schema: ["title", "price"] });
  expect(records).toEqual([{ title: "Copper Kettle", price: "$24.50" }]);
  pages["/garbled"] = { body: Buffer.from(listPage().replaceAll("</li>", "\xe9</li>"), "latin1") };
  expect((await call("extract_records", { url: `${shop.url}/garbled` })).warnings.join()).toMatch(/utf-8/i);
});

it("describes its tools, and names what is wrong with a call", async () => {
  const { tools } = await agent.listTools();
  expect(tools.find(({ name }) => name === "add_site").inputSchema.properties).toHaveProperty("schedule.description");
  await expect(call("extract_records", {})).rejects.toThrow("url: is needed");
  await expect(call("extract_records", { url: "file:///etc/hosts" })).rejects.toThrow("http or https");
  await expect(call("extract_records", { html: listPage(), shema: "job" })).rejects.toThrow("shema");
  await expect(call("extract_records", { html: listPage(), schema: "boat" })).rejects.toThrow("one of product, job");
});

it("keeps to public addresses unless it was started otherwise", async () => {
  const guarded = new Client({ name: "test", version: "1" });
  await connect(guarded);
  const asked = shop.requests.length;
  const answer = await guarded.callTool({ name: "extract_records", arguments: { url: shop.url } });
  await guarded.close();
  expect([answer.isError, shop.requests.length]).toEqual([true, asked]);
});
