import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { ApiClient } from "../../lib/client/index.ts";
import { LIMITS } from "../../lib/engine/limits.ts";
import { consoleProxy } from "../../lib/local/console-proxy.ts";
import { books, listPage } from "../support/shop.ts";
import { type Cloud, startCloud } from "./harness/index.ts";

let cloud: Cloud;
beforeAll(async () => {
  cloud = await startCloud();
});
afterEach(() => expect(cloud.denied).toEqual([]));
afterAll(() => cloud?.stop());

const SOURCE = { "source-url": "https://shop.example/books?page=1", "fetched-at": "2026-03-01T10:00:00Z" };
const route = (site: string, rest: string): string => `/v1/sites/${encodeURIComponent(site)}/${rest}`;
const recordsOf = async (site: string): Promise<object[]> => (await cloud.json(route(site, "records"))).records;
const uploadsOf = async (site: string): Promise<{ code?: string }[]> =>
  (await cloud.json(route(site, "uploads"))).uploads;
const holding = (items: { title: string }[]): unknown[] => items.map(({ title }) => expect.arrayContaining([title]));

const HTML = { "content-type": "text/html" };

function throughConsole(body: Buffer): Promise<Response> {
  const credentials = { accessKeyId: "tester", secretAccessKey: "testing" };
  const proxy = consoleProxy(new ApiClient(cloud.apiUrl, { sign: true, region: "us-east-1", credentials }));
  return proxy.request("http://127.0.0.1/v1/extract", {
    method: "POST",
    headers: { ...HTML, host: "127.0.0.1" },
    body,
  });
}

describe("the template's ingest and API bundles", () => {
  it("turn a page in the inbox into a wrapper and records, which outlast the functions", async () => {
    await cloud.upload("shop/page-1.html", listPage(), SOURCE);
    await cloud.drain();
    cloud.restart();

    expect((await cloud.json("/v1/sites")).sites).toMatchObject([{ name: "shop" }]);
    expect((await cloud.json(route("shop", "wrappers"))).wrappers).toMatchObject([{ version: 1 }]);
    const records = await recordsOf("shop");
    expect(records.map(Object.values)).toEqual(holding(books()));
    expect(Object.values(records[0] ?? {})).toContain("https://shop.example/book/1000");
    expect(cloud.metric("RecordsPublished")).toEqual([8]);
    expect(cloud.logs).toContainEqual(expect.objectContaining({ function: "ingest", level: "INFO", site: "shop" }));

    const { DataBucket: Bucket, RecordsLocation } = cloud.template.outputs;
    const { Contents = [] } = await cloud.aws.s3.listObjectsV2({
      Bucket,
      Prefix: RecordsLocation?.split(`${Bucket}/`)[1],
    });
    expect(Contents).toMatchObject([
      { Key: expect.stringMatching(/^records\/site=shop\/fetched_on=2026-03-01\/\w+\.jsonl$/) },
    ]);
    const lines = await (await cloud.aws.s3.getObject({ Bucket, Key: Contents[0]?.Key })).Body?.transformToString();
    expect(
      lines
        ?.trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject(records);
  });

  it("keep both versions of an overwritten upload, once each, though every event comes twice", async () => {
    const site = "Café + thé 100%";
    await cloud.upload(`${site}/liste d'été.HTM`, listPage(books(8)));
    await cloud.upload(`${site}/liste d'été.HTM`, gzipSync(listPage(books(6, 20))));
    await cloud.drain({ twice: true });

    expect(await uploadsOf(site)).toMatchObject([{ state: "extracted" }, { state: "extracted" }]);
    expect((await recordsOf(site)).map(Object.values)).toEqual(holding(books(6, 20)));
    expect((await cloud.json(route(site, "wrappers"))).wrappers).toHaveLength(1);
  });

  it("take an upload to a presigned address, with the page's URL and time", async () => {
    const source = { url: "https://shop.example/bücher?a=1&b=2", fetchedAt: "2026-02-03T04:05:06Z" };
    const { url, headers } = await cloud.json(route("signed", "uploads"), "POST", source);
    // moto checks neither, but S3 would refuse a body that fails a signed checksum, or a header that is missing.
    expect(url).not.toMatch(/checksum/i);
    expect(new URL(url).searchParams.get("X-Amz-SignedHeaders")).toBe(["host", ...Object.keys(headers)].join(";"));
    expect((await fetch(url, { method: "PUT", headers, body: listPage() })).status).toBe(200);
    await cloud.drain();

    const provenance = { _url: new URL(source.url).href, _fetched_at: "2026-02-03T04:05:06.000Z" };
    expect((await recordsOf("signed"))[0]).toMatchObject(provenance);
  });

  it("record bad files against their site, and try none of them again", async () => {
    await cloud.upload("bad/", "");
    await cloud.upload("bad/empty.html", "");
    await cloud.upload("bad/paper.html", "%PDF-1.7\n");
    await cloud.upload("bad/huge.html", Buffer.alloc(LIMITS.pageBytes + 1, "<p>"));
    await cloud.drain();

    expect((await uploadsOf("bad")).map(({ code }) => code).sort()).toEqual(["empty-page", "not-html", "too-large"]);
    expect([...cloud.errors, ...cloud.deadLetters]).toEqual([]);
  });

  it("extract from a request, and answer a kept page byte for byte", async () => {
    const body = Buffer.from(listPage().replace("utf-8", "windows-1252").replace("Harbour", "Hâvre"), "latin1");
    expect(await (await throughConsole(body)).text()).toContain("The Hâvre at Dusk");
    const asText = await cloud.request("/v1/extract", { method: "POST", headers: HTML, body });
    expect([asText.status, await asText.text()]).toEqual([415, expect.stringContaining("application/octet-stream")]);

    await cloud.upload("legacy/page.html", body);
    await cloud.drain();
    const [{ snapshot }] = (await cloud.json(route("legacy", "uploads"))).uploads;
    const original = await fetch(`${cloud.apiUrl}/v1/snapshots/${snapshot}/original`, { headers: cloud.signature });
    expect(Buffer.from(await original.arrayBuffer())).toEqual(body);
  });

  it("are kept as their version in the inbox, even once they are replaced and deleted there", async () => {
    const [Key, first] = ["replaced/page.html", listPage(books(6))];
    await cloud.upload(Key, first);
    await cloud.drain();
    const [{ snapshot }] = await uploadsOf("replaced");
    await cloud.upload(Key, listPage(books(9)));
    await cloud.aws.s3.deleteObject({ Bucket: cloud.template.outputs.InboxBucket, Key });
    await cloud.drain();

    const form = async (name: string) => (await cloud.request(`/v1/snapshots/${snapshot}/${name}`)).text();
    expect(await form("original")).toBe(first);
    expect(await form("xtm")).toMatch(/The Harbour at Dusk.*<\/topicMap>/s);
    const copies = await cloud.aws.s3.listObjectsV2({
      Bucket: cloud.template.outputs.DataBucket,
      Prefix: "pages/site=replaced/",
    });
    expect(copies.KeyCount).toBe(0);
  });

  it("go to the large twin only when they are large", async () => {
    const { invocations } = cloud.lambda("ingest-large");
    for (const [bytes, handed] of [
      [1_000_000, 0],
      [3_000_000, 1],
    ]) {
      const before = invocations.length;
      await cloud.upload(`padded-${bytes}/page.html`, listPage().padEnd(bytes));
      await cloud.drain();
      expect([invocations.length - before, (await recordsOf(`padded-${bytes}`)).length]).toEqual([handed, 8]);
    }
  });

  it("take 4.5 MB from the console, and say what to do with more", async () => {
    const padded = (bytes: number) => Buffer.from(listPage().padEnd(bytes));
    expect((await throughConsole(padded(4_499_000))).status).toBe(200);
    const over = await throughConsole(padded(4_800_000));
    expect([over.status, await over.text()]).toEqual([413, expect.stringContaining("4.5 MB")]);
  });

  it("hand out a download too large for Lambda from S3", async () => {
    await cloud.upload("large/page.html", listPage(books(20_000)), SOURCE);
    await cloud.drain();
    const answer = await cloud.request(route("large", "records?format=jsonl"));
    expect(answer.status).toBe(303);
    const file = await (await fetch(answer.headers.get("location") ?? "")).text();
    expect(file.length).toBeGreaterThan(6 * 2 ** 20);
    expect(file.trim().split("\n")).toHaveLength(20_000);
  });

  it("refuse an unsigned request, but let one through to the feeds", async () => {
    expect((await fetch(`${cloud.apiUrl}/v1/sites`)).status).toBe(403);
    expect((await fetch(`${cloud.apiUrl}/feeds/shop/wrong.atom`)).status).toBe(404);
  });

  it("send an unreadable message to the dead letters without holding up its batch", async () => {
    await cloud.send("ingest", "not JSON");
    await cloud.send("ingest", JSON.stringify({ Service: "Amazon S3", Event: "s3:TestEvent" }));
    await cloud.upload("neighbour/page.html", listPage());
    await cloud.drain({ seconds: 0 });
    expect(await recordsOf("neighbour")).toHaveLength(8);

    await cloud.drain();
    expect(cloud.deadLetters).toEqual([{ queue: "ingest", body: "not JSON" }]);
  });
});
