import { mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { SILENT_LOG, streamLog } from "../../lib/local/log.ts";
import { FolderQueue } from "../../lib/local/queue.ts";
import { MAX_ATTEMPTS } from "../../lib/service/messages.ts";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "tpgrid-queue-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

const open = (log = SILENT_LOG) => FolderQueue.open(join(folder, "queue"), folder, log);
const jobFiles = (below = "") => readdirSync(join(folder, "queue", below)).filter((name) => name.endsWith(".json"));
const waitFor = (check) => vi.waitFor(check, { timeout: 20_000 });

it("delivers after a restart what was sent before it, and again what failed", async () => {
  await (await open()).send("job");
  const queue = await open();
  const attempts = [];
  queue.start(async (_job, { attempt }) => {
    if (attempts.push(attempt) === 1) throw new Error("once");
  });
  await waitFor(() => expect(jobFiles()).toEqual([]));
  await queue.stop();
  expect(attempts).toEqual([1, 2]);
});

it("keeps a job that failed its last attempt, ready to be moved back", async () => {
  await (await open()).send("job");
  const [name] = jobFiles();
  renameSync(join(folder, "queue", name), join(folder, "queue", name.replace("_0.json", `_${MAX_ATTEMPTS - 1}.json`)));
  const queue = await open();
  queue.start(() => Promise.reject(new Error("always")));
  await waitFor(() => expect(jobFiles("dead")).toEqual([name]));
  await queue.stop();
});

it("says that the disk is full, and does not count that against the job", async () => {
  const lines = [];
  const queue = await open(streamLog({ write: (line) => lines.push(line) }));
  await queue.send("job");
  queue.start(() => Promise.reject(Object.assign(new Error("write"), { code: "ENOSPC" })));
  await waitFor(() => expect(lines.join()).toContain("The disk is full"));
  await queue.stop();
  expect(jobFiles()).toEqual([expect.stringMatching(/_0\.json$/)]);
});

it("logs text from pages without its escape codes", () => {
  const lines = [];
  streamLog({ write: (line) => lines.push(line), isTTY: true }).warn("a\u001b[2J", { title: "\u009b31m" });
  expect(lines[0].trimEnd()).not.toMatch(/\p{Cc}/u);
});
