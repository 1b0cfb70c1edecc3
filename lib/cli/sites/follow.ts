import { setTimeout as sleep } from "node:timers/promises";
import type { Run } from "../../api/types.ts";
import { EXIT, type Io } from "../io.ts";
import type { SitesApi } from "./api.ts";
import { runLine } from "./views.ts";

const POLL = { firstMs: 100, slowestMs: 2000 };

/** Waits for a run's end, showing its progress, and sets the exit code by how it went. */
export async function followRun(api: SitesApi, started: Run, io: Io): Promise<Run> {
  let run = started;
  for (let poll = 0; run.state === "queued" || run.state === "running"; poll++) {
    await sleep(Math.min(POLL.firstMs * 1.5 ** poll, POLL.slowestMs));
    const before = runLine(run);
    run = await api.run(run);
    if (run.state === "running" && (run.pages > 0 || run.waitsUntil) && runLine(run) !== before) io.note(runLine(run));
  }
  if (run.state === "failed") io.exitCode = run.verdict === "drifted" ? EXIT.drift : EXIT.failed;
  return run;
}
