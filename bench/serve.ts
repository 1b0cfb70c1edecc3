import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../lib/engine/limits.ts";
import { report } from "./support/measure.ts";
import { generatedPage, generatedPageOfSize } from "./support/pages.ts";

const SMALL = { records: 20, uploads: 500, targetMs: 30 };
const SLOWEST_GET_MS = 200;
const CLOCK_TICK_MS = 10;

interface Server {
  url: string;
  /** Resolves when it has been ingested. */
  upload(key: string, page: Buffer): Promise<void>;
  /** Of all its threads. Linux only. */
  processorMs(): number;
  stop(): Promise<void>;
}

/** What the built `tpgrid serve` spends on a small upload, and how it answers during the largest. */
export async function run(): Promise<void> {
  const data = mkdtempSync(join(tmpdir(), "tpgrid-bench-"));
  const server = await startServer(data);
  try {
    await smallUploads(server);
    await largestUpload(server);
  } finally {
    await server.stop();
    rmSync(data, { recursive: true });
  }
}

async function smallUploads({ upload, processorMs }: Server): Promise<void> {
  const page = (n: number): Buffer => Buffer.from(generatedPage(SMALL.records, "cards", n * SMALL.records));
  const costOf = async (first: number, count: number): Promise<number> => {
    const before = processorMs();
    for (let n = first; n < first + count; n++) await upload(`small/${n}.html`, page(n));
    return (processorMs() - before) / count;
  };
  const [cold, warm] = [await costOf(0, SMALL.uploads), await costOf(SMALL.uploads, SMALL.uploads)];
  const size = (page(SMALL.uploads).length / 1000).toFixed(1);
  report(`a ${size} KB upload, among the first ${SMALL.uploads}: ${cold.toFixed(1)} ms of processor time`);
  report(`among the next ${SMALL.uploads}: ${warm.toFixed(1)} ms`, warm < SMALL.targetMs);
}

async function largestUpload({ upload, url }: Server): Promise<void> {
  const page = Buffer.from(generatedPageOfSize(LIMITS.pageBytes));
  const started = performance.now();
  let isDone = false;
  const ingested = upload("large/list.html", page).finally(() => {
    isDone = true;
  });
  const waits: number[] = [];
  while (!isDone) {
    const asked = performance.now();
    await (await fetch(`${url}/v1/sites/small/wrappers`)).arrayBuffer();
    waits.push(performance.now() - asked);
    await sleep(20);
  }
  await ingested;
  const [slowest, seconds] = [Math.max(...waits), (performance.now() - started) / 1000];
  const during = `${(page.length / 2 ** 20).toFixed(0)} MB page was ingested, in ${seconds.toFixed(0)} s`;
  report(`the slowest of ${waits.length} GETs while a ${during}: ${slowest.toFixed(0)} ms`, slowest < SLOWEST_GET_MS);
}

async function startServer(data: string): Promise<Server> {
  const child = spawn(process.execPath, ["dist/cli.cjs", "serve", "--port", "0", "--data", data]);
  const ended = once(child, "exit");
  const lines = createInterface(child.stderr)[Symbol.asyncIterator]();
  const lineWith = async (text: string): Promise<string> => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.includes(text)) return line.value;
    }
    throw new Error(`serve ended before it said "${text}".`);
  };
  const url = (await lineWith("tpgrid is at")).split(" ").at(-1) ?? "";
  return {
    url,
    async upload(key, body) {
      await fetch(`${url}/local/upload?key=${key}`, { method: "PUT", body: body as BodyInit });
      const line = await lineWith("Upload ingested");
      if (!line.includes("extracted")) throw new Error(`The upload gave no records: ${line}`);
    },
    processorMs() {
      const [user, system] = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(" ").slice(13, 15);
      return (Number(user) + Number(system)) * CLOCK_TICK_MS;
    },
    async stop() {
      child.kill();
      await ended;
    },
  };
}
