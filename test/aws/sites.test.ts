import { createServer } from "node:http";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { scheduleName } from "../../lib/aws/schedules.ts";
import { listPage } from "../support/shop.ts";
import { type Cloud, startCloud } from "./harness/index.ts";
import { listen, type Running } from "./harness/moto.ts";

const DECLARED = "Café du coin";
const heard: (string | string[] | undefined)[] = [];
let cloud: Cloud;
let origin: Running;

beforeAll(async () => {
  origin = await listen(
    createServer((request, response) => {
      if (request.url === "/robots.txt") return void response.writeHead(404).end();
      heard.push(request.headers["x-token"]);
      response.writeHead(200, { "content-type": "text/html" }).end(listPage());
    }),
  );
  const settings = { url: origin.url, schedule: "cron(0 8 * * ? *)", timeZone: "Europe/Paris", jitterMinutes: 10 };
  const secrets = ["ssm:/tpgrid/*", "secretsmanager:shop"];
  cloud = await startCloud({ sites: { [DECLARED]: settings }, secrets, allowPrivate: true });
});
afterAll(() => Promise.all([cloud?.stop(), origin?.stop()]));

const route = (site: string, rest = ""): string => `/v1/sites/${encodeURIComponent(site)}${rest}`;

async function runWithToken(site: string, token?: string): Promise<unknown> {
  await cloud.json(route(site), "PUT", { url: origin.url, headers: { "x-token": token } });
  const { id } = await cloud.json(route(site, "/runs"), "POST");
  await cloud.drain();
  return cloud.json(route(site, `/runs/${id}`));
}

describe("sites that the stack declares", () => {
  it("are scheduled, run, and cannot be changed through the API", async () => {
    expect(await cloud.schedule(DECLARED)).toMatchObject({
      ScheduleExpression: "cron(0 8 * * ? *)",
      ScheduleExpressionTimezone: "Europe/Paris",
      FlexibleTimeWindow: { Mode: "FLEXIBLE", MaximumWindowInMinutes: 10 },
    });
    await cloud.fire(DECLARED);
    await cloud.drain();
    expect((await cloud.json(route(DECLARED, "/records"))).records).toHaveLength(8);
    expect(cloud.logs).toContainEqual(expect.objectContaining({ site: DECLARED, run: expect.any(String) }));
    await expect(cloud.json(route(DECLARED), "PATCH", { paused: true })).rejects.toThrow("409");
  });

  it("follow the next deployment, and keep their records when dropped from it", async () => {
    await cloud.deploySites("Update", { other: { url: origin.url, schedule: "rate(2 hours)" } });
    expect(await cloud.schedule(DECLARED)).toBeUndefined();
    expect((await cloud.schedule("other")).StartDate.getTime()).toBeGreaterThan(Date.now() + 3_600_000);
    expect((await cloud.json(route(DECLARED, "/records"))).records).toHaveLength(8);
    expect(cloud.denied).toEqual([]);
  });

  it("fail the deployment, with the reason, when they cannot be stored", async () => {
    await expect(cloud.deploySites("Update", { broken: { url: origin.url, schedule: "often" } })).rejects.toThrow(
      "schedule",
    );
  });
});

describe("the rarer jobs", () => {
  it("extract a site's run, upload and crawl again, and purge them, within their roles", async () => {
    await runWithToken("short-lived");
    await cloud.upload("short-lived/page.html", listPage());
    await cloud.json(route("short-lived", "/crawls"), "POST", { maxPages: 1 });
    await cloud.drain();
    await cloud.json(route("short-lived", "/extractions"), "POST", {});
    await cloud.drain();
    const areas = async (): Promise<Set<string | undefined>> => {
      const { Contents = [] } = await cloud.aws.s3.listObjectsV2({ Bucket: cloud.template.outputs.DataBucket });
      return new Set(Contents.filter(({ Key }) => Key?.includes("short-lived")).map(({ Key }) => Key?.split("/")[0]));
    };
    expect([...(await areas())]).toEqual(expect.arrayContaining(["archive", "pages", "records", "state"]));

    await cloud.json(route("short-lived", "?purge=true"), "DELETE");
    await cloud.drain();
    expect([...(await areas()), ...cloud.denied, ...cloud.deadLetters]).toEqual([]);
  });
});

describe("a new stack on a retained table", () => {
  it("schedules the sites that the old one had", async () => {
    await cloud.json(route("kept"), "PUT", { url: origin.url, schedule: "rate(1 day)" });
    await cloud.deploySites("Delete");
    const { GroupName, Name } = await cloud.schedule("kept");
    await cloud.aws.scheduler.deleteSchedule({ GroupName, Name });

    await cloud.deploySites("Create");
    expect(await cloud.schedule("kept")).toMatchObject({ ScheduleExpression: "rate(1 day)", State: "ENABLED" });
    expect(cloud.denied).toEqual([]);
  });
});

describe("a schedule's name", () => {
  it("is one that Scheduler takes, and no other site's", () => {
    const names = ["a b", "a-b", "á b", "日本", "中国", "é".repeat(64), "㎒".repeat(64)].map((it) =>
      scheduleName(it, "crawl"),
    );
    for (const name of names) expect(name).toMatch(/^[\w.-]{1,64}$/);
    expect(new Set(names).size).toBe(names.length);
  });
});

describe("secrets in headers", () => {
  it("are read from both stores, and reach no log", async () => {
    await cloud.aws.ssm.putParameter({ Name: "/tpgrid/token", Value: "first-half", Type: "SecureString" });
    await cloud.aws.secrets.createSecret({ Name: "shop", SecretString: "second-half" });
    expect(await runWithToken("members", "{ssm:/tpgrid/token} {secretsmanager:shop}")).toMatchObject({ state: "done" });
    expect(heard.at(-1)).toBe("first-half second-half");
    expect(JSON.stringify(cloud.logs)).not.toContain("-half");
    expect(cloud.denied).toEqual([]);
  });

  it("fail a run by name when they are missing, or not among those that the stack lists", async () => {
    await cloud.aws.secrets.createSecret({ Name: "shop-admin", SecretString: "private" });
    expect(JSON.stringify(await runWithToken("typo", "{ssm:/tpgrid/tokne}"))).toContain(
      "tokne cannot be read: it does not exist",
    );
    expect(JSON.stringify(await runWithToken("nosy", "{secretsmanager:shop-admin}"))).toContain("option must allow it");
    expect(heard).not.toContain("private");
    expect(cloud.denied).toContainEqual(expect.stringContaining("verify may not secretsmanager:GetSecretValue"));
  });
});
