// The WACZ file in the replay engine of ReplayWeb.page, which runs as a service worker.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, it } from "vitest";
import { launchChromium } from "../support/chromium.ts";
import { tpgrid } from "../support/cli.ts";
import { linksTo, picture, redirect, serveSite } from "../support/crawl-site.ts";
import { startOrigin } from "../support/origin.ts";
import { unzip } from "../support/zip.ts";

const QUERY = "/find?to=%2Fquay&filter%5Bsize%5D=2";
const pages = {
  "/": `<title>First</title><img src="/boat.svg">${linksTo("/tides/", "/old", QUERY)}`,
  "/boat.svg": picture("navy"),
  "/tides/": {
    body: Buffer.from("<title>Mar\xe9es</title>", "latin1"),
    type: "text/html; charset=iso-8859-1",
    gzip: true,
  },
  "/old": redirect("/tides/"),
  [QUERY]: "<title>Found</title>",
};
const folder = mkdtempSync(join(tmpdir(), "tpgrid-wabac-"));
const wacz = () => readFileSync(join(folder, "archive.wacz"));
let browser: Awaited<ReturnType<typeof launchChromium>>;
let host: Awaited<ReturnType<typeof startOrigin>>;
let page: Awaited<ReturnType<typeof browser.newPage>>;
let site: string;

function serveReplayer({ url, headers }) {
  if (url === "/sw.js") {
    return {
      body: readFileSync("node_modules/@webrecorder/wabac/dist/sw.js"),
      headers: { "content-type": "text/javascript" },
    };
  }
  if (url !== "/archive.wacz") return { body: "<title>Replayer</title>" };
  const file = wacz();
  const [, from = 0, to = file.length - 1] = /bytes=(\d+)-(\d+)?/.exec(headers.range) ?? [];
  const body = file.subarray(+from, +to + 1);
  const range = `bytes ${from}-${+from + body.length - 1}/${file.length}`;
  return {
    status: headers.range ? 206 : 200,
    body,
    headers: { "content-type": "application/zip", "content-length": `${body.length}`, "content-range": range },
  };
}

async function loadArchive() {
  await navigator.serviceWorker.register("/sw.js");
  const { active } = await navigator.serviceWorker.ready;
  await new Promise((resolve, reject) => {
    navigator.serviceWorker.onmessage = ({ data }) => {
      if (data.error) reject(new Error(data.error));
      if (data.msg_type === "collAdded") resolve(data);
    };
    active.postMessage({
      msg_type: "addColl",
      name: "harbour",
      file: { sourceUrl: `${location.origin}/archive.wacz` },
    });
  });
}

beforeAll(async () => {
  const origin = await serveSite(pages);
  site = origin.url;
  const crawl = () => tpgrid(["archive", `${site}/`, "-o", folder, "--allow-private", "--delay", "0"]);
  await crawl();
  // An index tells times apart by the second.
  await sleep(1100);
  pages["/"] = pages["/"].replace("First", "Second");
  await crawl();
  await origin.stop();
  [browser, host] = await Promise.all([launchChromium(), startOrigin(serveReplayer)]);
  page = await browser.newPage();
  await page.goto(host.url);
  await page.evaluate(loadArchive);
});

afterAll(async () => {
  await Promise.all([browser?.close(), host?.stop()]);
  rmSync(folder, { recursive: true });
});

/** Outside a frame, a replayed page sends the browser on to ReplayWeb.page's own. */
async function titleAt(year: string, path: string): Promise<string> {
  await page.goto(host.url);
  await page.setContent(`<iframe src="/w/harbour/${year}mp_/${site}${path}"></iframe>`);
  return page.frames()[1].title();
}

it("has an index under a name that pywb imports too, with revisits in it", () => {
  const [index] = [...unzip(wacz())].filter(([name]) => name.endsWith(".cdx"));
  expect(String(index[1].bytes).match(/warc\/revisit/g)).toHaveLength(3);
});

it.each([
  ["2000", "First"],
  ["2100", "Second"],
])("replays the crawl nearest to %s, with its image", async (year, title) => {
  expect(await titleAt(year, "/")).toBe(title);
  expect(await page.frames()[1].evaluate(() => document.images[0].naturalWidth)).toBe(40);
});

it.each([
  ["/tides/", "Marées"],
  ["/old", "Marées"],
  [QUERY, "Found"],
])("replays %s through a revisit record", async (path, title) => {
  expect(await titleAt("2100", path)).toBe(title);
});
