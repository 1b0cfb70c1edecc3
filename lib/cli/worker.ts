import { parentPort, workerData } from "node:worker_threads";
import type { ParsedPage } from "../engine/dom/index.ts";
import type { Source } from "./pages/source.ts";
import { attempt, type Task } from "./pages/tasks.ts";

async function workFor(task: Task): Promise<(page: ParsedPage, name: string) => unknown> {
  if (task.kind === "extract") return (await import("./pages/extract-task.ts")).extractPage.bind(null, task);
  return (await import("./pages/analyze-task.ts")).analyzePage.bind(null, task);
}

const work = await workFor(workerData);
// JSON crosses between threads faster than a structured clone of many small objects.
parentPort?.on("message", (source: Source) => parentPort?.postMessage(JSON.stringify(attempt(source, work))));
