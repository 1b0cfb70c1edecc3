// A repeat serves the files of the run that it repeats. SQL engines see only files, and must find every run's records
// under its own id and day. So a repeat gets a copy of them all, in one file, which costs one write.
import { type PlacedPart, partsOf } from "../../store/record-parts.ts";
import { getRecopyTime, isRepeated, putRecopyTime, type Repeat, repeatKey, repeatsOf } from "../../store/repeats.ts";
import type { RunRef } from "../../store/runs.ts";
import { batches } from "../../store/table.ts";
import type { Delivery, RecopyJob } from "../messages.ts";
import type { Objects, Services } from "../ports.ts";

const FILES_AT_ONCE = 16;
/** A run's pages are read again one by one, and only the last needs new copies. */
const GATHER_SECONDS = 10;
/** Enough for the largest run. */
const RESERVE_MS = 45_000;

/** Safe beside a worker that reads the original's pages again: a copy that it has outdated is made once more. */
export async function copyRecords({ table, objects }: Services, original: RunRef, repeat: Repeat): Promise<void> {
  const key = repeatKey(original.site, repeat);
  for (let copied: string | undefined; ; ) {
    const parts: PlacedPart[] = [];
    for await (const part of partsOf(table, original)) if (part.records > 0) parts.push(part);
    const contents = parts.map(({ digest }) => digest).join();
    if (contents === copied) return;
    if (parts.length === 0) await objects.delete([key]);
    else await objects.putStream(key, restamped(objects, parts, repeat), { contentType: "application/x-ndjson" });
    copied = contents;
  }
}

/** To be called after a published run's records have changed. */
export async function recopyLater({ table, queues, now }: Services, original: RunRef): Promise<void> {
  if (!(await isRepeated(table, original))) return;
  const at = now().getTime();
  // In this order, no job gives way to one that was never sent.
  await queues.send("ingest", [{ kind: "recopy", ...original, at }], { delaySeconds: GATHER_SECONDS });
  await putRecopyTime(table, original, at);
}

export async function recopy(services: Services, job: RecopyJob, delivery: Delivery): Promise<void> {
  const { table, queues } = services;
  if (job.at < ((await getRecopyTime(table, job)) ?? 0)) return;
  let hasBegun = false;
  for await (const repeat of repeatsOf(table, job, job.from)) {
    if (hasBegun && delivery.remainingMs() < RESERVE_MS) return queues.send("ingest", [{ ...job, from: repeat.run }]);
    await copyRecords(services, job, repeat);
    hasBegun = true;
  }
}

/** Inside a JSON string every quote has a backslash before it, so no page's text can pass for one of these fields. */
async function* restamped(objects: Objects, parts: PlacedPart[], { run, fetchedAt }: Repeat): AsyncGenerator<string> {
  for (const batch of batches(parts, FILES_AT_ONCE)) {
    for (const file of await Promise.all(batch.map(({ key }) => objects.get(key)))) {
      yield Buffer.from(file ?? [])
        .toString()
        .replace(/,"_fetched_at":"[^"]*"/g, `,"_fetched_at":"${fetchedAt}"`)
        .replace(/,"_run":"[^"]*"/g, `,"_run":"${run}"`);
    }
  }
}
