import type { RecordPart } from "../store/record-parts.ts";
import type { Snapshot } from "../store/snapshots.ts";
import type { Table } from "../store/table.ts";
import { addArrival } from "../store/upload-changes.ts";
import type { Services } from "./ports.ts";

/** Uploads that come together are compared together, and give one notification. */
const GATHER_SECONDS = { least: 2, most: 8 };
const MAX_REMEMBERED_SITES = 1000;

/** A job that this process sent, which is sure not to begin for so many seconds. */
interface Gathering {
  at: number;
  seconds: number;
}

/** The latest, by site. */
const sent = new WeakMap<Table, Map<string, Gathering>>();

/**
 * Has an upload's records compared with those known. Call it once their file is written, and before its part is placed.
 * @param served What lies in that part's place.
 */
export async function noteArrival(
  services: Services,
  snapshot: Snapshot,
  { key, digest, records, wrapper, types }: RecordPart,
  served: RecordPart | undefined,
  emptied: string[] | undefined,
): Promise<void> {
  const { table, now } = services;
  const { id, site, origin, url, fetchedAt, outcome } = snapshot;
  if (origin.kind !== "upload") return;
  await addArrival(table, {
    ...{ site, snapshot: id, path: origin.key, url, isUrlGiven: origin.isUrlGiven, fetchedAt, wrapper, types, emptied },
    order: `${fetchedAt} ${origin.order}`,
    at: now().getTime(),
    overwrites: served !== undefined && served.snapshot !== id,
    isReread: outcome?.records !== undefined,
    file: { key, digest, records },
  });
  await compareSoon(services, site);
}

async function compareSoon({ table, queues, now }: Services, site: string): Promise<void> {
  const sites = sent.get(table) ?? new Map<string, Gathering>();
  sent.set(table, sites);
  const at = now().getTime();
  const last = sites.get(site);
  const since = last && at >= last.at ? (at - last.at) / 1000 : Infinity;
  if (last && since < last.seconds) return;
  // A comparison costs as much for one upload as for many, so it waits longer while they keep coming.
  const isStream = last && since < last.seconds + GATHER_SECONDS.least;
  const seconds = isStream ? GATHER_SECONDS.most : GATHER_SECONDS.least;
  await queues.send("extract", [{ kind: "compare-uploads", site }], { delaySeconds: seconds });
  if (sites.size >= MAX_REMEMBERED_SITES) sites.clear();
  sites.set(site, { at, seconds });
}
