import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { shell, startEndlessShop } from "../browser/apps.ts";
import { PASSWORD, startMembersShop } from "../support/members-shop.ts";
import { type Handler, startOrigin } from "../support/origin.ts";
import { type Cloud, startCloud } from "./harness/index.ts";

let cloud: Cloud;
let proxy: Awaited<ReturnType<typeof startOrigin>>;

const forward: Handler = async (request) => {
  const { method, url, headers } = request;
  const { cookie = "", origin = "" } = headers;
  const body = method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
  const answer = await fetch(url, { method, body, headers: { cookie, origin }, redirect: "manual" });
  const passed = [...answer.headers].filter(([name]) => /^(?:content-type|location|set-cookie)$/.test(name));
  return { status: answer.status, headers: Object.fromEntries(passed), body: await answer.text() };
};

beforeAll(async () => {
  proxy = await startOrigin(forward);
  const proxyUrl = `http://ada:{ssm:/proxy/password}@127.0.0.1:${proxy.port}`;
  cloud = await startCloud({ browser: true, allowPrivate: true, proxy: proxyUrl, secrets: ["ssm:/sites/*"] });
  await cloud.aws.ssm.putParameter({ Name: "/proxy/password", Value: "open/sesame", Type: "SecureString" });
  await cloud.aws.ssm.putParameter({ Name: "/sites/trade", Value: PASSWORD, Type: "SecureString" });
});
afterAll(() => Promise.all([cloud?.stop(), proxy?.stop()]));

async function run(site: string, settings?: object) {
  if (settings) await cloud.json(`/v1/sites/${site}`, "PUT", { delayMs: 0, ...settings });
  const { id } = await cloud.json(`/v1/sites/${site}/runs`, "POST");
  await cloud.drain();
  return cloud.json(`/v1/sites/${site}/runs/${id}`);
}

it("renders an endless list in the browser function, through the stack's proxy", async () => {
  const shop = await startEndlessShop(30);
  onTestFinished(() => shop.stop());
  expect(await run("joinery", { url: shop.url, render: true })).toMatchObject({
    state: "done",
    records: 30,
    complete: true,
  });
  expect((await cloud.json("/v1/sites/joinery")).status.source).toEqual({ url: `${shop.url}/api/products?page=1` });
  expect(proxy.paths()).toEqual(shop.paths().map((path) => shop.url + path));
  expect(new Set(proxy.requests.map(({ headers }) => headers["proxy-authorization"]))).toEqual(
    new Set([`Basic ${btoa("ada:open/sesame")}`]),
  );
  expect(cloud.lambda("browser").invocations.map(({ usage }) => usage.node)).toEqual([
    process.env.LAMBDA_NODE ? 24 : Number.parseInt(process.versions.node, 10),
  ]);
});

it("renders one page for the API", async () => {
  const shop = await startEndlessShop(9);
  onTestFinished(() => shop.stop());
  expect((await cloud.json("/v1/inspect", "POST", { url: shop.url, render: true })).records).toHaveLength(9);
});

it("fails the run of a page that hangs, and the function lives on", async () => {
  const stuck = await startOrigin(() => shell("for (;;);"));
  onTestFinished(() => stuck.stop());
  expect((await run("stuck", { url: stuck.url, render: true })).error).toEqual({
    code: "render-failed",
    message: expect.stringContaining("hang"),
  });
});

it("keeps the function's browser from a server that the guard forbids", async () => {
  const forbidden = await startOrigin(() => ({ body: "Inside" }));
  onTestFinished(() => forbidden.stop());
  const { body } =
    shell(`const inside = 'fetch("${forbidden.url}"); new WebSocket("ws://127.0.0.1:${forbidden.port}");';
    eval(inside); new Worker(URL.createObjectURL(new Blob([inside]))); open("${forbidden.url}");`);
  const document = { url: `${proxy.url}/`, base64: btoa(String(body)), encoding: "UTF-8", headers: [] };
  const job = {
    document,
    settings: {},
    isList: false,
    budgetMs: 20_000,
    delayMs: 0,
    transport: {},
    cookies: [],
    robots: {},
  };
  const { result } = await cloud.lambda("browser").invoke({ packed: gzipSync(JSON.stringify(job)).toString("base64") });
  const outcome = JSON.parse(String(gunzipSync(Buffer.from(result.packed, "base64"))));
  expect(outcome).toMatchObject({ rendered: { rendering: { notices: [expect.stringContaining("is a private")] } } });
  expect(forbidden.connections).toBe(0);
});

it("signs in with a password from SSM, and keeps the session in the table", async () => {
  const shop = await startMembersShop();
  onTestFinished(() => shop.origin.stop());
  const login = { url: shop.loginUrl, form: { user: "ada", password: "{ssm:/sites/trade}" } };
  expect(await run("trade", { url: shop.url, login })).toMatchObject({ state: "done", records: 8 });
  cloud.restart();
  await run("trade");
  expect(shop.tried).toHaveLength(1);
  shop.sessions.clear();
  expect([(await run("trade")).state, shop.tried.length]).toEqual(["done", 2]);
});

it("had no secret in its template or logs, and needed no right that it lacks", () => {
  expect(JSON.stringify([cloud.template.resources, cloud.logs])).not.toMatch(/sesame|cr&t/);
  expect(cloud.checkpoint.calls.filter(({ caller }) => caller === "browser")).toEqual([]);
  expect([cloud.denied, cloud.errors, cloud.deadLetters]).toEqual([[], [], []]);
});
