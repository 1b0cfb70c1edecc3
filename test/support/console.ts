// A `tpgrid serve` and a browser for the tests of one file, with a fresh page for each test.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.ts";
import { startOrigin } from "./origin.ts";
import { spawnServe } from "./serve.ts";

const data = mkdtempSync(join(tmpdir(), "tpgrid-console-"));
export let serve: Awaited<ReturnType<typeof spawnServe>>;
let browser: Browser;
export let page: Page;
let crashes: string[];

beforeAll(async () => {
  [serve, browser] = await Promise.all([spawnServe(data, { flags: ["--allow-private"] }), launchChromium()]);
});
afterAll(async () => {
  await Promise.all([browser.close(), serve.stop()]);
  rmSync(data, { recursive: true });
});
beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  page.setDefaultTimeout(60_000);
  crashes = [];
  page.on("pageerror", ({ message }) => crashes.push(message));
});
afterEach(async () => {
  await page.close();
  expect(crashes).toEqual([]);
});

export const poll = (read) => expect.poll(read, { timeout: 60_000 });
export const button = (name) => page.getByRole("button", { name, exact: true });
export const cell = (name) => page.getByRole("cell", { name, exact: true });
export const shown = () => page.frameLocator('iframe[title="The page"]');
export const headers = () =>
  page.locator(".records thead th[title]").evaluateAll((all) => all.map(({ title }) => title));

export async function choose(html: string, name = "list.html", url = serve.url) {
  await page.goto(url);
  await page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/html", buffer: Buffer.from(html) });
}

export async function upload(site: string, name: string, body: string) {
  const { url } = await serve.call("POST", `/v1/sites/${site}/uploads`, { name });
  await fetch(url, { method: "PUT", body });
  const state = async () =>
    (await serve.call("GET", `/v1/sites/${site}/uploads`)).uploads?.find(({ key }) => key.endsWith(name))?.state;
  await poll(state).toMatch(/extracted|held|article|failed/);
}

export async function origin(handler) {
  const server = await startOrigin(handler);
  onTestFinished(() => server.stop());
  return server;
}

export const records = () => shown().locator("[data-tpgrid-record]").count();

/** The text of the file that a click downloads. */
export async function downloaded(clicked) {
  const [download] = await Promise.all([page.waitForEvent("download"), clicked.click()]);
  return readFileSync(await download.path(), "utf8");
}
