import { getPart, type RecordPart } from "../store/record-parts.ts";
import type { Snapshot } from "../store/snapshots.ts";
import type { Table } from "../store/table.ts";
import { addArrival } from "../store/upload-changes.ts";
import type { Services } from "./ports.ts";

/** Uploads that come together are compared together, and give one notification. */
const GATHER_SECONDS = 2;
const MAX_REMEMBERED_SITES = 1000;

/** By site, until when a job that this process sent is sure not to have begun. */
const covered = new WeakMap<Table, Map<string, number>>();

/** Has an upload's records compared with those known. Call it once their file is written, and before its part is placed. */
export async function noteArrival(
  { table, queues, now }: Services,
  snapshot: Snapshot,
  { key, digest, records, wrapper, types }: RecordPart,
  emptied: string[] | undefined,
): Promise<void> {
  const { id, site, origin, url, fetchedAt, outcome } = snapshot;
  if (origin.kind !== "upload") return;
  const served = await getPart(table, snapshot);
  await addArrival(table, {
    ...{ site, snapshot: id, path: origin.key, url, isUrlGiven: origin.isUrlGiven, fetchedAt, wrapper, types, emptied },
    order: `${fetchedAt} ${origin.order}`,
    at: now().getTime(),
    overwrites: served !== undefined && served.snapshot !== id,
    isReread: outcome?.records !== undefined,
    file: { key, digest, records },
  });
  const sites = covered.get(table) ?? new Map<string, number>();
  covered.set(table, sites);
  const time = now().getTime();
  const leftMs = (sites.get(site) ?? 0) - time;
  if (leftMs > 0 && leftMs <= GATHER_SECONDS * 1000) return;
  await queues.send("extract", [{ kind: "compare-uploads", site }], { delaySeconds: GATHER_SECONDS });
  if (sites.size >= MAX_REMEMBERED_SITES) sites.clear();
  sites.set(site, time + GATHER_SECONDS * 1000);
}
