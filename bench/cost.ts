import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { LIMITS } from "../lib/engine/limits.ts";
import { FUNCTION_NAMES, FUNCTION_SPECS } from "../lib/infra/function-specs.ts";
import { roomFor } from "../lib/service/room.ts";
import { type Cloud, startCloud } from "../test/aws/harness/index.ts";
import { listen } from "../test/aws/harness/moto.ts";
import { ASSUMED_WAIT_MS, reportBill, reportIdleBill, storedBytes } from "./support/bill.ts";
import { itemPage, jsonPage, listPage, PAGES, RECORDS, SKIPPED_LINKS, withLinks } from "./support/cost-pages.ts";
import { median, report } from "./support/measure.ts";
import { generatedPageOfSize } from "./support/pages.ts";
import { GB_MONTH, PRICES } from "./support/prices.ts";

const COLD_STARTS = 5;
const DENSE_PAGES = 5;
const DAY_MS = 86_400_000;

interface Case {
  title: string;
  /** The function that waits for the pages. Absent for uploads. */
  fetcher?: string;
  /** How often the work is done before it is counted: until the wrapper is known and the functions are warm. */
  rehearsals: number;
  start(cloud: Cloud, origin: string, round: number): Promise<unknown>;
}

let edition = 0;

const CASES: Record<string, Case> = {
  uploaded: uploads("Uploaded to a known site", "uploaded", listPage),
  item: uploads("Uploaded to a site with an item wrapper", "item", itemPage, { item: true }),
  json: uploads("Uploaded as JSON", "json", jsonPage),
  scheduled: runs(`In a scheduled run of ${PAGES} pages, which have all changed`, "changing"),
  unchanged: runs("The same, where none has changed", "still"),
  mixed: runs("The same, where only the last has changed", "ending"),
  crawled: crawls(`In a first crawl of ${PAGES} pages`, "still", {}),
  refused: crawls(`The same, with ${SKIPPED_LINKS} excluded links on each`, "refused", { exclude: ["/cart/**"] }),
  beyond: crawls(`The same, with ${SKIPPED_LINKS} links beyond the page budget on each`, "beyond", { maxPages: PAGES }),
};

const PARTS = { bundles: reportBundles, idle: reportIdle, largest: reportLargestPage, small: reportSmallWorker };

/**
 * The template's bundles against moto: their size and load time, and what a page costs. Given names from `CASES` and
 * `PARTS`, only those. `largest` and `small` give the functions' memory, and run only when they are named.
 */
export async function run(asked: string[]): Promise<void> {
  const names = asked.length > 0 ? asked : ["bundles", "idle", ...Object.keys(CASES)];
  const unknown = names.find((name) => !(name in CASES || name in PARTS));
  if (unknown) throw new Error(`${unknown} is none of ${Object.keys({ ...CASES, ...PARTS }).join(", ")}.`);
  const origin = await listen(
    createServer(({ url = "" }, response) => {
      const page = pageAt(url);
      response.writeHead(page ? 200 : 404, { "content-type": "text/html" }).end(page);
    }),
  );
  const cloud = await startCloud({ allowPrivate: true }).catch(async (error: unknown) => {
    await origin.stop();
    throw error;
  });
  try {
    console.log(`Prices a million: ${JSON.stringify(PRICES)}; a GB-month: ${JSON.stringify(GB_MONTH)}`);
    console.log(`Lambda time is measured processor time, plus assumed waits in ms: ${JSON.stringify(ASSUMED_WAIT_MS)}`);
    console.log(`Pages have ${RECORDS} records in ${Math.round(listPage(1).length / 1000)} KB`);
    for (const name of names) {
      const each = CASES[name];
      await (each ? measure(cloud, origin.url, each) : PARTS[name as keyof typeof PARTS](cloud));
    }
    report(
      `${cloud.denied.length} requests denied, ${cloud.errors.length} errors`,
      cloud.denied.length + cloud.errors.length === 0,
    );
  } finally {
    await Promise.all([cloud.stop(), origin.stop()]);
  }
}

function pageAt(path: string): string | undefined {
  const [, folder, name = ""] = path.split("/");
  if (folder === "beyond") return withLinks(listPage(PAGES), "/beyond/", name);
  const number = Number(name);
  if (!(number >= 1 && number <= PAGES)) return undefined;
  const changes = folder === "changing" || (folder === "ending" && number === PAGES);
  const page = listPage(number, changes ? edition : 0);
  return folder === "refused" ? withLinks(page, "/cart/", name) : page;
}

function uploads(title: string, site: string, page: (n: number) => string, settings = {}): Case {
  async function start(cloud: Cloud, _origin: string, round: number): Promise<void> {
    if (round === 0) await cloud.json(`/v1/sites/${site}`, "PUT", settings);
    for (let n = round * PAGES + 1; n <= (round + 1) * PAGES; n++) await cloud.upload(`${site}/${n}.html`, page(n));
  }
  return { title, rehearsals: 1, start };
}

/** The third run is the first that also tidies an earlier one away. */
function runs(title: string, site: string): Case {
  async function start(cloud: Cloud, origin: string, round: number): Promise<void> {
    const settings = { url: `${origin}/${site}/1`, schedule: "rate(1 day)" };
    if (round === 0) await cloud.json(`/v1/sites/${site}`, "PUT", settings);
    edition = round;
    await cloud.fire(site);
  }
  return { title, fetcher: "extract", rehearsals: 2, start };
}

function crawls(title: string, folder: string, settings: object): Case {
  async function start(cloud: Cloud, origin: string, round: number): Promise<void> {
    const site = `/v1/sites/crawl-${folder}-${round}`;
    await cloud.json(site, "PUT", {});
    await cloud.json(`${site}/crawls`, "POST", { url: `${origin}/${folder}/1`, maxDepth: PAGES, ...settings });
  }
  return { title, fetcher: "crawl", rehearsals: 1, start };
}

async function measure(cloud: Cloud, origin: string, { title, fetcher, rehearsals, start }: Case): Promise<void> {
  for (let round = 0; round < rehearsals; round++) {
    await start(cloud, origin, round);
    await cloud.drain();
    cloud.advance(DAY_MS);
  }
  const before = await storedBytes(cloud);
  const published = () =>
    cloud.metric(fetcher === "crawl" ? "PagesCrawled" : "RecordsPublished").filter(Boolean).length;
  const publishedBefore = published();
  await start(cloud, origin, rehearsals);
  console.log(title);
  await reportBill(cloud, { pages: PAGES, fetcher }, before);
  const done = published() - publishedBefore;
  if (done !== PAGES) report(`${done} of the ${PAGES} pages were read`, false);
}

function reportIdle(cloud: Cloud): Promise<void> {
  console.log("With nothing to do");
  return reportIdleBill(cloud);
}

async function reportBundles(cloud: Cloud): Promise<void> {
  console.log("Bundles");
  for (const name of FUNCTION_NAMES) {
    const lambda = cloud.lambda(name);
    const code = readFileSync(cloud.template.bundleOf(lambda.resource));
    const loads: number[] = [];
    for (let round = 0; round < COLD_STARTS; round++) loads.push(await lambda.coldStart());
    const [size, zipped] = [code, gzipSync(code)].map(({ length }) => (length / 1e6).toFixed(2));
    report(`${name}: ${size} MB, ${zipped} MB zipped, loads in ${median(loads).toFixed(0)} ms`);
  }
}

async function reportSmallWorker(cloud: Cloud): Promise<void> {
  const { smallMb = 0 } = FUNCTION_SPECS.ingest;
  const page = generatedPageOfSize(Math.floor(roomFor("page", smallMb) * 0.99));
  cloud.restart();
  for (let n = 0; n < DENSE_PAGES; n++) await cloud.upload(`dense/${n}.html`, page);
  await cloud.drain({ seconds: 0 });
  const { peakMb = Infinity } = cloud.lambda("ingest").invocations.at(-1)?.usage ?? {};
  const size = (page.length / 2 ** 20).toFixed(1);
  report(
    `${DENSE_PAGES} pages of ${size} MB, the most that ingest takes itself: ${peakMb.toFixed(0)} of ${smallMb} MB`,
    peakMb < smallMb,
  );
}

async function reportLargestPage(cloud: Cloud): Promise<void> {
  const { memoryMb, timeoutSeconds } = FUNCTION_SPECS.ingest;
  console.log(`The largest pages, through ingest (${memoryMb} MB, ${timeoutSeconds} s)`);
  for (const [bytes, allowedMb] of [
    [5 * 2 ** 20, 512],
    [Math.floor(LIMITS.pageBytes * 0.99), memoryMb],
  ] as const) {
    cloud.restart();
    await cloud.upload(`size-${bytes}/page.html`, generatedPageOfSize(bytes));
    await cloud.drain({ seconds: 0 });
    const { peakMb = Infinity, cpuMs = Infinity } = cloud.lambda("ingest-large").invocations.at(-1)?.usage ?? {};
    const [{ state, records }] = (await cloud.json(`/v1/sites/size-${bytes}/uploads`)).uploads;
    const figure = `${state}, ${records} records, ${peakMb.toFixed(0)} MB, ${(cpuMs / 1000).toFixed(1)} s of processor time`;
    report(`${(bytes / 2 ** 20).toFixed(0)} MB: ${figure}`, state === "extracted" && peakMb < allowedMb);
  }
}
