import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { LIMITS } from "../lib/engine/limits.ts";
import { FUNCTION_NAMES, FUNCTION_SPECS } from "../lib/infra/function-specs.ts";
import { QUEUE_NAMES } from "../lib/service/messages.ts";
import type { Call } from "../test/aws/harness/calls.ts";
import { type Cloud, startCloud } from "../test/aws/harness/index.ts";
import { listen } from "../test/aws/harness/moto.ts";
import { median, report } from "./support/measure.ts";
import { generatedPage, generatedPageOfSize } from "./support/pages.ts";
import { billedAs, PRICES, S3_GB_MONTH, type Unit } from "./support/prices.ts";

const PAGES = 20;
const RECORDS = 200;
const COLD_STARTS = 5;
/** Lambda bills waiting too, and moto's delays are not AWS's. */
const ASSUMED_WAIT_MS = { dynamodb: 6, other: 30, fetch: 1000 };

/** The template's bundles against moto: their size and load time, and what a page costs; or, given `largest`, their memory. */
export async function run([part]: string[]): Promise<void> {
  const origin = await listen(
    createServer(({ url = "" }, response) => {
      const number = Number(url.slice(1));
      if (!(number >= 1 && number <= PAGES)) return void response.writeHead(404).end();
      response.writeHead(200, { "content-type": "text/html" }).end(numberedPage(number));
    }),
  );
  const cloud = await startCloud({ allowPrivate: true }).catch(async (error: unknown) => {
    await origin.stop();
    throw error;
  });
  try {
    if (part === "largest") {
      await reportLargestPage(cloud);
    } else {
      await reportBundles(cloud);
      await reportCosts(cloud, `${origin.url}/1`);
    }
    report(
      `${cloud.denied.length} requests denied, ${cloud.errors.length} errors`,
      cloud.denied.length + cloud.errors.length === 0,
    );
  } finally {
    await Promise.all([cloud.stop(), origin.stop()]);
  }
}

/** Its records link within the page and share an image, so that a crawl finds little but the pages. */
function numberedPage(number: number): string {
  const next = number < PAGES ? `<a rel="next" href="/${number + 1}">Next</a>` : "";
  return generatedPage(RECORDS, "cards", number * RECORDS)
    .replaceAll("/item/", "#item-")
    .replace(/images\/\d+/g, "image")
    .replace("</main>", `${next}</main>`);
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

async function reportCosts(cloud: Cloud, url: string): Promise<void> {
  const prices = Object.entries(PRICES).map(([unit, price]) => `${unit} $${price}`);
  console.log(`Prices a million: ${prices.join(", ")}; S3 storage $${S3_GB_MONTH} a GB-month`);
  console.log(`Lambda time is measured processor time, plus assumed waits in ms: ${JSON.stringify(ASSUMED_WAIT_MS)}`);
  console.log(`Pages have ${RECORDS} records in ${Math.round(numberedPage(1).length / 1000)} KB`);
  let uploaded = 0;
  await measure(cloud, "Uploaded to a known site", false, async () => {
    for (let page = 0; page < PAGES; page++) await cloud.upload(`uploaded/${++uploaded}.html`, numberedPage(uploaded));
  });
  await cloud.json("/v1/sites/scheduled", "PUT", { url, schedule: "rate(1 day)" });
  await measure(cloud, `In a scheduled run of ${PAGES} pages`, true, () => cloud.fire("scheduled"));
  let crawls = 0;
  await measure(cloud, `In a first crawl of ${PAGES} pages`, true, async () => {
    const settings = { url, maxDepth: PAGES };
    await cloud.json(`/v1/sites/crawled-${++crawls}`, "PUT", {});
    await cloud.json(`/v1/sites/crawled-${crawls}/crawls`, "POST", settings);
  });
}

/** Does the work twice, and counts the second time, when the wrapper is known and the functions are warm. */
async function measure(cloud: Cloud, title: string, fetches: boolean, start: () => Promise<unknown>): Promise<void> {
  await start();
  await cloud.drain();
  cloud.advance(86_400_000);
  await start();
  const workers = QUEUE_NAMES.map((name) => cloud.lambda(name));
  for (const list of [cloud.checkpoint.calls, ...workers.map(({ invocations }) => invocations)]) list.length = 0;
  const logsBefore = cloud.logs.length;
  await cloud.drain();

  const { calls } = cloud.checkpoint;
  const invocations = workers.flatMap((worker) => worker.invocations);
  const cpuMs = sum(invocations.map(({ usage }) => usage?.cpuMs ?? 0));
  const waitMs = sum(calls.map(waitOf)) + (fetches ? PAGES * ASSUMED_WAIT_MS.fetch : 0);
  const units = tally<Unit>([
    ["Lambda GB-seconds (arm64)", ((cpuMs + waitMs) / 1000) * (FUNCTION_SPECS.ingest.memoryMb / 1024)],
    ["Lambda requests", invocations.length],
    // Each invocation's receive and delete; and for an upload, the user's own PUT and S3's event.
    ["SQS requests", invocations.length * 2 + (fetches ? 0 : PAGES)],
    ["S3 writes and lists", fetches ? 0 : PAGES],
    ["CloudWatch Logs kilobytes", JSON.stringify(cloud.logs.slice(logsBefore)).length / 1000],
    ...calls.map(billedAs).filter((billed) => billed !== undefined),
  ]);
  const costs = [...units].map(([unit, count]): [Unit, number] => [unit, (count / PAGES) * PRICES[unit]]);
  const written = sum(
    calls.filter(({ operation }) => /^s3:(Put|UploadPart)/.test(operation)).map((it) => it.requestBytes),
  );
  console.log(title);
  report(
    `${perPage(calls.length)} requests a page: ${list(tally(calls.map(({ operation }) => [operation, 1])), perPage)}`,
  );
  report(`${perPage(cpuMs)} ms of processor time a page`);
  report(
    `$${sum(costs.map(([, cost]) => cost)).toFixed(0)} a million pages: ${list(costs, (cost) => `$${cost.toFixed(2)}`)}`,
  );
  report(
    `${perPage(written / 1000)} KB written to S3 a page: at most $${((written / PAGES / 1000) * S3_GB_MONTH).toFixed(2)} a month to keep a million`,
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
    const { peakMb = Infinity, cpuMs = Infinity } = cloud.lambda("ingest").invocations.at(-1)?.usage ?? {};
    const [{ state, records }] = (await cloud.json(`/v1/sites/size-${bytes}/uploads`)).uploads;
    const figure = `${state}, ${records} records, ${peakMb.toFixed(0)} MB, ${(cpuMs / 1000).toFixed(1)} s of processor time`;
    report(`${(bytes / 2 ** 20).toFixed(0)} MB: ${figure}`, state === "extracted" && peakMb < allowedMb);
  }
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const perPage = (total: number): string => (total / PAGES).toFixed(1);
const waitOf = ({ operation }: Call): number =>
  ASSUMED_WAIT_MS[operation.startsWith("dynamodb:") ? "dynamodb" : "other"];

function tally<Key>(entries: [Key, number][]): Map<Key, number> {
  const totals = new Map<Key, number>();
  for (const [key, count] of entries) totals.set(key, (totals.get(key) ?? 0) + count);
  return totals;
}

function list(entries: Iterable<[string, number]>, show: (value: number) => string): string {
  return [...entries]
    .sort(([, a], [, b]) => b - a)
    .map(([name, value]) => `${name} ${show(value)}`)
    .join(", ");
}
