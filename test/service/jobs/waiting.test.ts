import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { startSystem } from "../../../lib/local/system.ts";
import { startOrigin } from "../../support/origin.ts";
import { startShop } from "../../support/paged-shop.ts";

const HANGING_SITES = 6;
/** Less than the time after which a hanging request would give its worker back. */
const SOON = { timeout: 25_000 };

it("sites that hang hold up neither a healthy one's run, nor its crawl, nor an export", async () => {
  const data = mkdtempSync(join(tmpdir(), "tpgrid-waiting-"));
  const system = await startSystem({ data, allowPrivate: true });
  const [shop, hanging] = await Promise.all([startShop(), startOrigin(() => undefined)]);
  onTestFinished(async () => {
    await Promise.all([shop.origin.stop(), hanging.stop(), system.stop()]);
    rmSync(data, { recursive: true });
  });
  const call = async (method: string, path: string, body?: object) =>
    (await fetch(`${system.url}/v1/sites/${path}`, { method, body: body && JSON.stringify(body) })).json();
  async function runAndCrawl(site: string, url: string) {
    await call("PUT", site, { url, delayMs: 0 });
    return [(await call("POST", `${site}/runs`)).id, (await call("POST", `${site}/crawls`, { maxPages: 1 })).id];
  }
  const reaches = (path: string, state: string) =>
    vi.waitFor(async () => expect((await call("GET", path)).state).toBe(state), SOON);

  for (let n = 0; n < HANGING_SITES; n++) await runAndCrawl(`hanging-${n}`, hanging.url);
  await vi.waitFor(() => expect(hanging.requests).toHaveLength(2 * HANGING_SITES), SOON);
  const [run, crawl] = await runAndCrawl("shop", shop.url);
  await reaches(`shop/runs/${run}`, "done");
  await reaches(`shop/crawls/${crawl}`, "done");
  await reaches(`shop/crawls/${crawl}/exports/warc`, "ready");
  expect(hanging.requests).toHaveLength(2 * HANGING_SITES);
});
