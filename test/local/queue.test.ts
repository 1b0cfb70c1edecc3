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

it("does not begin with the job that the last kill cut short", async () => {
  const before = await open();
  await before.send("cut short");
  const [name] = jobFiles();
  renameSync(join(folder, "queue", name), join(folder, "queue", name.replace(/^\d+(.*)_0/, "1$1_1")));
  for (let n = 0; n < 8; n++) await before.send("fresh");
  const [queue, begun] = [await open(), []];
  queue.start(async (job) => void begun.push(job));
  await waitFor(() => expect(jobFiles()).toEqual([]));
  await queue.stop();
  expect(begun.indexOf("cut short")).toBeGreaterThanOrEqual(4);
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

it("gives the slot of a job that waits to another, and no more than four work at once", async () => {
  const queue = await open();
  const started = [];
  let answer: () => void;
  const answered = new Promise<void>((resolve) => {
    answer = resolve;
  });
  for (let n = 0; n < 6; n++) await queue.send("waits");
  for (let n = 0; n < 6; n++) await queue.send("works");
  queue.start(async (job, { idle }) => {
    started.push(job);
    await (job === "waits" ? Promise.all([idle(answered), idle(answered)]) : answered);
  });
  await waitFor(() => expect(started).toHaveLength(10));
  expect(jobFiles().filter((name) => name.endsWith("_0.json"))).toHaveLength(2);
  answer();
  await waitFor(() => expect(jobFiles()).toEqual([]));
  await queue.stop();
});

it.each(["the same process", "a restart"])("delivers what was sent while the clock was ahead, in %s", async (when) => {
  const sender = await open();
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 86_400_000);
  await sender.send("job");
  clock.mockRestore();
  const queue = when === "a restart" ? await open() : sender;
  queue.start(async () => undefined);
  await waitFor(() => expect(jobFiles()).toEqual([]));
  await queue.stop();
});
