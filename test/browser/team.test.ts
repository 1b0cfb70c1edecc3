import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { ApiClient } from "../../lib/client/index.ts";
import { startSystem } from "../../lib/local/system.ts";
import { launchChromium } from "../support/chromium.ts";
import { picture, serveSite } from "../support/crawl-site.ts";

const token = "a-token-that-is-long-enough";

it("signs in with the token, and replays a crawl that never meets it or the session", async () => {
  const data = mkdtempSync(join(tmpdir(), "tpgrid-team-"));
  const system = await startSystem({ data, token, allowPrivate: true });
  const site = await serveSite({
    "/": '<title>Harbour</title><img src="/boat.svg" alt="Boat"><a href="/tides">Tides</a>',
    "/boat.svg": picture("navy"),
    "/tides": "<title>Tides</title><h1>High water</h1>",
  });
  const browser = await launchChromium();
  onTestFinished(async () => {
    await Promise.all([browser.close(), site.stop(), system.stop()]);
    rmSync(data, { recursive: true });
  });
  const api = new ApiClient(system.url, { token });
  await api.json("PUT", "/v1/sites/harbour", { delayMs: 0 });
  const { id } = await api.json("POST", "/v1/sites/harbour/crawls", { url: site.url });
  await system.idle();

  const page = await browser.newPage();
  await page.goto(`${system.url}/#/sites`);
  await page.getByLabel("Token").fill("a guess");
  await page.keyboard.press("Enter");
  await page.getByText("That is not the token.").waitFor();
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "harbour" }).first().waitFor();
  expect(await page.evaluate(() => document.cookie + JSON.stringify([localStorage, sessionStorage]))).toBe("[{},{}]");

  const [{ key }] = (await api.json("GET", `/v1/sites/harbour/crawls/${id}/captures`)).captures;
  const pictureAsked = page.waitForResponse(
    (answer) => answer.headers()["content-type"]?.includes("svg") && answer.url().includes("/replay/"),
  );
  await page.goto(`${system.url}/#/archive/harbour/${id}?page=${key}`);
  const answer = await pictureAsked;
  expect(answer.status()).toBe(200);
  expect(Object.keys(await answer.request().allHeaders())).not.toEqual(expect.arrayContaining(["cookie"]));
  const replay = page.frameLocator('iframe[title="Replay"]');
  await replay.getByRole("link", { name: "Tides" }).click();
  await replay.getByRole("heading", { name: "High water" }).waitFor();
});
