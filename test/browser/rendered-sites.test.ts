// The built command and `serve`, as a user has them.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { PASSWORD, startMembersShop } from "../support/members-shop.ts";
import { spawnServe } from "../support/serve.ts";
import { CARD, json, products, shell, startEndlessShop } from "./apps.ts";

const data = mkdtempSync(join(tmpdir(), "tpgrid-render-"));
let server: Awaited<ReturnType<typeof spawnServe>>;

beforeAll(async () => {
  vi.stubEnv("TPGRID_BROWSER", process.env.CHROMIUM);
  vi.stubEnv("SHOP_PASSWORD", PASSWORD);
  server = await spawnServe(data, { flags: ["--allow-private"] });
});
afterAll(async () => {
  await server?.stop();
  rmSync(data, { recursive: true });
});

const tpgrid = (...args: string[]) =>
  promisify(execFile)(process.execPath, ["dist/cli.cjs", ...args]).catch((failure) => failure);

async function run(site: string) {
  const { id } = await server.call("POST", `/v1/sites/${site}/runs`);
  const read = () => server.call("GET", `/v1/sites/${site}/runs/${id}`);
  await expect.poll(async () => (await read()).state, { timeout: 120_000, interval: 300 }).toMatch(/done|failed/);
  return read();
}

it("refuses a script-only page, renders it when asked, and then reads it with no browser", async () => {
  const shop = await startEndlessShop(30);
  onTestFinished(() => shop.stop());
  const extract = (...args: string[]) => tpgrid("extract", "--allow-private", "-f", "jsonl", ...args);
  expect(await extract(shop.url)).toMatchObject({ code: 1, stderr: expect.stringContaining("--render") });
  const missing = await extract(shop.url, "--render", "--browser", join(data, "chrome"));
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining("Install Chromium or Chrome") });

  const { stdout, stderr } = await extract(shop.url, "--render");
  expect(stdout.trim().split("\n")).toHaveLength(30);
  const [, offered] = /with no browser: (\S+)/.exec(stderr);
  expect((await extract(offered, "--pages", "9")).stdout.trim().split("\n")).toHaveLength(30);
});

it("runs a rendered site, calls a cut run incomplete, and takes the offered source", async () => {
  let isDown = false;
  const shop = await startEndlessShop(30, ({ url }) => (isDown && url.endsWith("=3") ? { status: 503 } : undefined));
  onTestFinished(() => shop.stop());
  await tpgrid("sites", "add", "joinery", shop.url, "--render", "--delay", "0", "--api", server.url);
  expect(await run("joinery")).toMatchObject({ state: "done", records: 30, complete: true });
  const { source } = (await server.call("GET", "/v1/sites/joinery")).status;
  const before = await server.call("GET", "/v1/sites/joinery/records");

  isDown = true;
  expect((await run("joinery")).error.message).toMatch(/had not finished loading.*HTTP 503/);
  await server.call("PUT", "/v1/sites/part", { url: shop.url, render: true, delayMs: 0 });
  expect(await run("part")).toMatchObject({ state: "done", records: 24, complete: false, cut: "browser" });

  isDown = false;
  await server.call("PATCH", "/v1/sites/joinery", { ...source, render: null });
  shop.requests.length = 0;
  expect(await run("joinery")).toMatchObject({ state: "done", records: 30, complete: true });
  expect(shop.paths()).toEqual([1, 2, 3].map((page) => `/api/products?page=${page}`));
  const titles = ({ records }) => records.map(({ title }) => title);
  expect(titles(await server.call("GET", "/v1/sites/joinery/records"))).toEqual(titles(before));
});

it("signs in for an app, and again when its API says that the session is over", async () => {
  const shop = await startMembersShop();
  onTestFinished(() => shop.origin.stop());
  const { handler } = shop.origin;
  shop.origin.handler = (request, response) => {
    if (request.url === "/api") {
      return [...shop.sessions].some((id) => request.headers.cookie?.includes(id))
        ? json(products(9))
        : { status: 401 };
    }
    const draw = `app.innerHTML = "<ul>" + all.map((it) => "<li>" + card(it) + "</li>").join("") + "</ul>"`;
    const script = `${CARD} const all = location.hash === "#/offers" ? await (await fetch("/api")).json() : []; ${draw}`;
    return request.url === "/app" ? shell(script) : handler(request, response);
  };
  const login = [
    "--login",
    shop.loginUrl,
    "--login-field",
    "user=ada",
    "--login-field",
    "password={env:SHOP_PASSWORD}",
  ];
  await tpgrid("sites", "add", "trade", `${shop.origin.url}/app#/offers`, "--render", ...login, "--api", server.url);
  expect(await run("trade")).toMatchObject({ state: "done", records: 9 });
  await run("trade");
  expect(shop.tried).toHaveLength(1);
  shop.sessions.clear();
  expect(await run("trade")).toMatchObject({ state: "done", records: 9, complete: true });
  expect(shop.tried).toHaveLength(2);
  for (const secret of ["cr&t", ...shop.sessions]) expect(server.log()).not.toContain(secret);

  const once = await tpgrid(
    "extract",
    `${shop.origin.url}/app#/offers`,
    "--allow-private",
    "--render",
    ...login,
    "-f",
    "jsonl",
  );
  expect(once.stdout.trim().split("\n")).toHaveLength(9);
});
