import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { learn } from "../../lib/index.ts";
import { type Shop, startShop } from "../support/paged-shop.ts";
import { SIGNING_KEY, startReceiver } from "../support/receiver.ts";
import { articlePage, books, listPage } from "../support/shop.ts";
import { type Cloud, startCloud } from "./harness/index.ts";

const notify = [{ url: "{ssm:/tpgrid/hook}", secret: "{secretsmanager:hook-key}", where: "cost < before.cost" }];

let cloud: Cloud;
let shop: Shop;
let receiver: Awaited<ReturnType<typeof startReceiver>>;

beforeAll(async () => {
  [shop, receiver] = await Promise.all([startShop(8), startReceiver()]);
  const folder = await mkdtemp(join(tmpdir(), "tpgrid-wrapper-"));
  const wrapper = join(folder, "shop.json");
  const schema = { columns: [{ name: "title" }, { name: "cost", css: ".price", type: "money" as const }] };
  await writeFile(wrapper, JSON.stringify(learn([{ html: listPage() }], { schema })));
  const sites = { shop: { url: shop.url, delayMs: 0, schedule: "0 8 * * 1-5", wrapper, notify } };
  const secrets = ["ssm:/tpgrid/*", "secretsmanager:hook-key"];
  cloud = await startCloud({ sites, secrets, allowPrivate: true }).finally(() => rm(folder, { recursive: true }));
  await cloud.aws.ssm.putParameter({ Name: "/tpgrid/hook", Value: `${receiver.url}/hush`, Type: "SecureString" });
  await cloud.aws.secrets.createSecret({ Name: "hook-key", SecretString: SIGNING_KEY });
});
afterEach(() => expect([...cloud.denied, ...cloud.errors, ...cloud.deadLetters]).toEqual([]));
afterAll(() => Promise.all([cloud?.stop(), shop?.origin.stop(), receiver?.stop()]));

it("runs a declared site once, with the wrapper in its file", async () => {
  await cloud.drain();
  await cloud.deploySites("Update");
  await cloud.drain();
  expect((await cloud.json("/v1/sites/shop/runs")).runs).toMatchObject([{ state: "done", records: 8 }]);
  expect((await cloud.json("/v1/sites/shop/records")).columns).toEqual(["title", "cost"]);
  expect((await cloud.schedule("shop")).ScheduleExpression).toBe("cron(0 8 ? * 2-6 *)");
});

it("delivers a fallen price after a retry, signed, and logs no secret", async () => {
  receiver.replies.push({ status: 503 });
  shop.books[0].price = "$1.99";
  await cloud.fire("shop");
  await cloud.drain();
  const [, { body, headers, path }] = receiver.received;
  expect([path, new Webhook(SIGNING_KEY).verify(body, headers)]).toMatchObject([
    "/hush",
    { type: "changes", data: { changes: [{ record: { cost: "$1.99" } }] } },
  ]);
  const { notifications } = await cloud.json("/v1/sites/shop/notifications");
  expect(notifications).toMatchObject([{ state: "delivered", attempts: [{ status: 503 }, { status: 204 }] }]);
  expect(JSON.stringify([cloud.logs, notifications])).not.toMatch(/hush|whsec_/);
});

it("sends a test that the API asks for", async () => {
  await cloud.json("/v1/sites/shop/notifications/test", "POST");
  await cloud.drain();
  expect(receiver.messages().at(-1)).toMatchObject({ type: "test", data: { changes: [{ type: "changed" }] } });
});

it("notifies of an upload's changes, and feeds the alarm when that is given up", async () => {
  await cloud.json("/v1/sites/fed", "PUT", { notify: [{ url: notify[0].url }] });
  receiver.replies.push({ status: 410 });
  for (const count of [8, 7]) {
    await cloud.upload("fed/list.html", listPage(books(count)));
    await cloud.drain({ twice: true });
  }
  expect((await cloud.json("/v1/sites/fed/changes")).changes).toMatchObject([{ type: "removed" }]);
  expect(receiver.messages().filter(({ data }) => data.site === "fed")).toMatchObject([{ data: { removed: 1 } }]);
  expect(cloud.metric("NotificationsFailing")).toEqual([1]);
});

it("exports uploaded and crawled pages, at once and by its job", async () => {
  await cloud.upload("news/a.html", articlePage());
  await cloud.json("/v1/sites/shop/crawls", "POST", { maxPages: 1 });
  await cloud.drain();
  const lines = await (await cloud.request("/v1/pages?format=jsonl")).text();
  expect(lines).toContain("The harbour froze over");
  expect(lines).not.toContain('"markdown":null');

  await cloud.send("ingest", JSON.stringify({ kind: "export-pages", id: "all", filter: {} }));
  await cloud.drain();
  const Bucket = cloud.template.outputs.DataBucket;
  const { Body } = await cloud.aws.s3.getObject({ Bucket, Key: "exports/pages/all.jsonl" });
  expect(await Body.transformToString()).toBe(lines);
});
