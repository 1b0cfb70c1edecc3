import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { ApiClient } from "../../lib/client/index.ts";
import { Passes } from "../../lib/local/passes.ts";
import { type System, startSystem } from "../../lib/local/system.ts";
import { tpgrid } from "../support/cli.ts";
import { serveSite } from "../support/crawl-site.ts";
import { listPage } from "../support/shop.ts";

const token = "a-token-that-is-long-enough";
const data = mkdtempSync(join(tmpdir(), "tpgrid-team-"));
let system: System;
let api: ApiClient;
beforeAll(async () => {
  system = await startSystem({ data, token, secrets: ["TPGRID_*"], allowPrivate: true });
  api = new ApiClient(system.url, { token });
  await api.json("PUT", "/v1/sites/shop", { secretFeed: true });
});
afterAll(async () => {
  await system.stop();
  rmSync(data, { recursive: true });
});
afterEach(() => vi.unstubAllEnvs());

const ask = (path, init = {}) => fetch(new URL(path, system.url), { redirect: "manual", ...init });
const statusOf = async (path, init = {}) => (await ask(path, init)).status;

async function signIn() {
  const answer = await ask("/local/session", { method: "POST", headers: { authorization: `Bearer ${token}` } });
  return answer.headers.get("set-cookie");
}
const session = async () => ({ cookie: (await signIn()).split(";")[0] });

it("refuses every route without the token, and with a wrong one", async () => {
  const { paths } = await api.json("GET", "/openapi.json");
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path.replace("{site}", "shop").replace(/{\w+}/g, "1")]),
  );
  expect(routes.length).toBeGreaterThan(40);
  routes.push(["GET", "/openapi.json"], ["PUT", "/local/upload?key=shop/1.html"], ["GET", "/local/download?key=a"]);
  routes.push(["POST", "/local/session"], ["GET", "/pass/9999999999.x/v1/sites"], ["GET", "/nowhere"]);
  const answered = [];
  for (const [method, path] of routes) {
    for (const headers of [{}, { authorization: `Bearer ${token}x` }]) {
      if ((await statusOf(path, { method, headers })) !== 401) answered.push(`${method} ${path}`);
    }
  }
  expect(answered).toEqual([]);
});

it("serves a secret feed to a reader that has only its address", async () => {
  expect(await statusOf((await api.json("GET", "/v1/sites/shop")).status.feedPath)).toBe(200);
});

it("gives upload and download addresses that need no token, and open nothing else", async () => {
  const known = new ApiClient(system.url.replace("127.0.0.1", "localhost"), { token });
  const { url } = await known.json("POST", "/v1/sites/shop/uploads", { name: "1.html" });
  expect(new URL(url).hostname).toBe("localhost");
  expect(await statusOf(url.replace("1.html", "2.html"), { method: "PUT", body: listPage() })).toBe(401);
  expect(await statusOf(url, { method: "PUT", body: listPage() })).toBe(200);
  await system.idle();
  expect((await api.json("GET", "/v1/sites/shop/records")).records).toHaveLength(8);

  await system.services.objects.put("exports/a b.txt", "kept", { contentType: "text/plain" });
  const file = await system.services.objects.downloadUrl("exports/a b.txt", {
    filename: "ä*'.txt",
    contentType: "a/b",
  });
  expect(await (await ask(file)).text()).toBe("kept");
  expect(await statusOf(file.replace(/\/local.*/, "/v1/sites"))).toBe(401);
});

it("never sends its token to a site", async () => {
  vi.stubEnv("TPGRID_TOKEN", token);
  await expect(system.services.secrets.read("env:TPGRID_TOKEN")).rejects.toThrow("server's own");
});

describe("the console's session", () => {
  it("is a cookie that scripts and other sites cannot use, and that is not the token", async () => {
    expect(await signIn()).toMatch(/HttpOnly; SameSite=Strict/);
    expect(await signIn()).not.toContain(token);
    const headers = await session();
    expect(await statusOf("/v1/sites", { headers })).toBe(200);
    const foreign = { ...headers, origin: "http://127.0.0.1:1" };
    expect(await statusOf("/v1/sites/shop/runs", { method: "POST", headers: foreign })).toBe(403);
    expect(await statusOf("/local/session", { method: "POST", headers })).toBe(401);
  });

  it("is traded for a pass to one crawl, for replay", async () => {
    const site = await serveSite({ "/": '<title>Home</title><img src="a.png">', "/a.png": { type: "image/png" } });
    await api.json("PUT", "/v1/sites/old", { delayMs: 0 });
    const { id } = await api.json("POST", "/v1/sites/old/crawls", { url: site.url });
    await system.idle();
    await site.stop();
    const [page] = (await api.json("GET", `/v1/sites/old/crawls/${id}/captures`)).captures;
    for (const path of [`/v1/replay/old/${id}/${page.key}`, `/v1/snapshots/${page.snapshot}/restored`]) {
      const passed = new URL((await ask(path, { headers: await session() })).headers.get("location"), system.url);
      const [, picture] = /<img src="([^"]+)"/.exec(await (await ask(passed)).text());
      expect(await statusOf(new URL(picture, passed))).toBe(200);
      for (const other of [`/v1/replay/shop/${id}/${page.key}`, `/v1/sites/old/crawls/${id}`]) {
        expect(await statusOf(passed.href.replace(path, other))).toBe(401);
      }
    }
  });
});

it("lets a pass expire", () => {
  let now = new Date();
  const passes = new Passes(() => now);
  const pass = passes.issue("a", 60);
  expect(passes.opens(pass, "a")).toBe(true);
  now = new Date(now.getTime() + 61_000);
  expect([passes.opens(pass, "a"), passes.opens(`9${pass}`, "a")]).toEqual([false, false]);
});

it("is reached by the commands with TPGRID_TOKEN", async () => {
  expect((await tpgrid(["sites", "list", "--api", system.url])).stderr).toContain("set TPGRID_TOKEN");
  vi.stubEnv("TPGRID_TOKEN", token);
  expect((await tpgrid(["sites", "list", "--api", system.url])).stdout).toContain("shop");
});

it.each([
  ["", ["--no-secrets"], /needs a token in TPGRID_TOKEN/],
  [token, [], /needs the secrets that sites may use/],
  [token, ["--secret", "*"], /Give a name/],
])("does not leave loopback with the token %j and %j", async (given, flags, message) => {
  vi.stubEnv("TPGRID_TOKEN", given);
  // The folder is in use, so nothing would listen even if the refusal were lost.
  const { code, stderr } = await tpgrid(["serve", "--host", "0.0.0.0", "--data", data, ...flags]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});
