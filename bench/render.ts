import type { Page } from "playwright-core";
import { learnAndExtract } from "../lib/engine/records/index.ts";
import { type FetcherOptions, openFetcher, SharedBrowser } from "../lib/fetch/index.ts";
import { startEndlessShop } from "../test/browser/apps.ts";
import { launchChromium } from "../test/support/chromium.ts";
import { median, report } from "./support/measure.ts";
import { PRICES } from "./support/prices.ts";

const SIZES = [12, 120];
const ROUNDS = 5;
const MEMORY_GB = 2;
/** US dollars for a million GB-seconds, as `PRICES`. Chromium for Lambda is built for x86. */
const X86_GB_SECONDS = 16.6667;
/** As long as tpgrid waits before it takes a list to have ended. */
const PATIENCE_MS = 400;

interface Contestant {
  /** Gives the number of records. */
  read(url: string): Promise<number>;
  close(): Promise<void>;
}

type Scroll = (page: Page) => Promise<void>;

const countOf = (html: string | Uint8Array, url: string): number =>
  learnAndExtract({ html, url }).extraction.records.length;

async function fetchRecords(start: string, options: FetcherOptions = {}): Promise<number> {
  const fetcher = await openFetcher({ allowPrivate: true, delayMs: 0, ...options });
  let count = 0;
  for (let url: string | undefined = start; url; ) {
    const { extraction } = learnAndExtract({ html: (await fetcher.fetch(url)).body, url });
    count += extraction.records.length;
    url = options.render ? undefined : extraction.next;
  }
  await fetcher.close();
  return count;
}

async function tpgrid(): Promise<Contestant> {
  const renderer = new SharedBrowser(process.env.CHROMIUM);
  return { read: (url) => fetchRecords(url, { render: { renderer, settings: {} } }), close: () => renderer.close() };
}

async function playwright(scroll: Scroll): Promise<Contestant> {
  const browser = await launchChromium(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]);
  async function read(url: string): Promise<number> {
    const page = await browser.newPage();
    await page.goto(url);
    await scroll(page);
    const html = await page.content();
    await page.close();
    return countOf(html, url);
  }
  return { read, close: () => browser.close() };
}

const toEnd = (): number => {
  scrollTo(0, document.body.scrollHeight);
  return document.body.scrollHeight;
};

/** What one writes for a site that one knows nothing of. */
const untilItStopsGrowing: Scroll = async (page) => {
  await page.waitForLoadState("networkidle");
  for (let [before, height] = [-1, await page.evaluate(toEnd)]; height !== before; ) {
    await page.waitForTimeout(PATIENCE_MS);
    [before, height] = [height, await page.evaluate(toEnd)];
  }
};

/** The least that any browser needs: this script knows the app's markup, and how it shows its end. */
const untilTheLoaderIsGone: Scroll = async (page) => {
  await page.waitForFunction(() => {
    scrollTo(0, document.body.scrollHeight);
    return document.querySelector(".product") && !document.querySelector("li:not(.product)");
  });
};

const CONTESTANTS: Record<string, () => Promise<Contestant>> = {
  tpgrid,
  "Playwright, for any site": () => playwright(untilItStopsGrowing),
  "Playwright, for this site": () => playwright(untilTheLoaderIsGone),
  "tpgrid, from the JSON request": async () => ({
    read: (url) => fetchRecords(`${url}/api/products?page=1`),
    close: async () => undefined,
  }),
};

/** For 1,000 pages. tpgrid's worker waits for the browser function, and is billed as well. */
function dollars(name: string, ms: number): number {
  const arm = PRICES["Lambda GB-seconds (arm64)"];
  const rates = name === "tpgrid" ? [X86_GB_SECONDS, arm] : [name.startsWith("tpgrid") ? arm : X86_GB_SECONDS];
  return rates.reduce((sum, rate) => sum + (rate * MEMORY_GB * ms) / 1000 + PRICES["Lambda requests"], 0) / 1000;
}

/** An endless list, from its address to its records: with a browser started for it, as on Lambda, and with one at hand. */
export async function run([rounds = String(ROUNDS)]: string[]): Promise<void> {
  for (const size of SIZES) {
    const shop = await startEndlessShop(size);
    const results = Object.entries(CONTESTANTS).map(([name, open]) => {
      return { name, open, cold: [] as number[], warm: [] as number[], counts: new Set<number>() };
    });
    // By turns, so that a noisy moment hits them alike.
    for (let round = 0; round < Number(rounds); round++) {
      for (const { open, cold, warm, counts } of results) {
        const start = performance.now();
        const contestant = await open();
        counts.add(await contestant.read(shop.url));
        const first = performance.now();
        counts.add(await contestant.read(shop.url));
        warm.push(performance.now() - first);
        cold.push(first - start);
        await contestant.close();
      }
    }
    await shop.stop();
    console.log(`A list of ${size} records`);
    for (const { name, cold, warm, counts } of results) {
      const times = `${median(warm).toFixed(0)} ms, ${median(cold).toFixed(0)} ms with the browser's start`;
      const cost = `$${dollars(name, median(cold)).toFixed(3)} for 1,000`;
      const isWhole = counts.size === 1 && counts.has(size);
      report(`${name}: ${times}; ${cost}; ${[...counts].join(" or ")} records`, isWhole || !name.startsWith("tpgrid"));
    }
  }
}
