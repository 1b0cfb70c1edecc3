import { createHash } from "node:crypto";
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { DetailState } from "../../crawl/join.ts";
import type { Row } from "../../engine/records/index.ts";
import type { Locale } from "../../engine/values/index.ts";
import type { ColumnTypes } from "../../format/column-types.ts";
import { recordsKey } from "../../store/keys.ts";
import { getPart, placePart, vacatePart } from "../../store/record-parts.ts";
import type { Site } from "../../store/sites.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { batches } from "../../store/table.ts";
import { noteArrival } from "../arrivals.ts";
import { recordOutcome } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { storedLine } from "../typed/annex.ts";
import { dropRecordCount } from "./count.ts";
import { placeUpload } from "./kept.ts";
import { recordSet } from "./read.ts";
import { recopyLater } from "./repeats.ts";
import { touchDataset } from "./touch-dataset.ts";

const RECORD_FORMAT = 1;
const RECORDS_AT_ONCE = 1000;

/** Where a record came from. No column's name starts with an underscore. */
export interface Provenance {
  _snapshot: string;
  _url: string | null;
  _fetched_at: string;
  _wrapper: number | null;
  /** Its place on its page, from 1. */
  _position: number;
  _run: string | null;
  _upload: string | null;
  _format: number;
}

/** What a record also says where its site follows or downloads links. */
export interface LinkProvenance {
  /** Null for a record with no link. */
  _detail_state?: DetailState | null;
  _detail_url?: string | null;
  _detail_snapshot?: string | null;
  /** When the page was last seen to hold these values. */
  _detail_fetched_at?: string | null;
  _detail_wrapper?: number | null;
  _detail_error?: string | null;
  _file_error?: string | null;
}

export type StoredRecord = Record<string, Row[string] | number> & Provenance;

export interface PageRecords {
  columns: string[];
  records: object[];
  joined?: string[];
  types?: ColumnTypes;
  locale?: Locale;
  wrapper?: number;
  reasons?: string[];
  /** The columns that the page's verdict emptied. */
  emptied?: string[];
}

/**
 * Writes a page's records, puts them in the set that its site serves, and then records that outcome.
 * @param site For an upload, which replaces the last to its key or, with `appendOnly`, adds to it.
 */
export async function publishRecords(
  services: Services,
  snapshot: Snapshot,
  table: PageRecords,
  site?: Site,
): Promise<void> {
  const { columns, joined, records, types, locale, wrapper, reasons = [] } = table;
  const { origin } = snapshot;
  const { body, digest } = await recordsFile(records, provenance(snapshot, wrapper));
  const key = recordsKey(snapshot);
  if (records.length > 0) await services.objects.put(key, body, { contentType: "application/x-ndjson" });
  else if (snapshot.outcome?.records) await services.objects.delete([key]);
  const part = {
    key,
    snapshot: snapshot.id,
    columns,
    joined,
    types,
    locale,
    records: records.length,
    bytes: body.length,
    digest,
    order: origin.kind === "upload" ? origin.order : "",
    wrapper,
  };
  const served = origin.kind === "upload" ? await getPart(services.table, snapshot) : undefined;
  await noteArrival(services, snapshot, part, served, table.emptied);
  const isVacant = !served && !snapshot.outcome;
  if (site?.settings.appendOnly) await placeUpload(services, site, snapshot, part);
  else await placePart(services.table, snapshot, part, { keeps: !site, isVacant });
  // The pages of a run in progress have no outcome yet.
  if (snapshot.outcome) await noteReread(services, snapshot);
  const state = records.length > 0 ? "extracted" : "empty";
  await recordOutcome(services, snapshot, { state, reasons, wrapper, records: records.length });
  services.metrics.count("RecordsPublished", records.length);
  await followUpPublication(services, snapshot, wrapper);
}

/**
 * A change of wrappers finds the pages to read again by their part or outcome, and so misses one that has none yet. Looking at the site once the outcome
 * is written means that one of the two sees the other. Safe to repeat.
 */
export async function followUpPublication(
  services: Services,
  snapshot: Snapshot,
  wrapper: number | undefined,
): Promise<void> {
  const site = await noteChangedRecords(services, snapshot);
  const { active = [] } = site?.layout ?? {};
  if (wrapper !== undefined && active.length > 0 && !active.includes(wrapper)) {
    await services.queues.send("ingest", [{ kind: "reextract-page", snapshot: snapshot.id }]);
  }
}

/** Takes a page's records back. An uploaded key then serves those of its last good upload. */
export async function withdrawRecords(services: Services, snapshot: Snapshot): Promise<void> {
  const { table, objects, queues } = services;
  const fallbacks = await vacatePart(table, snapshot);
  await noteChangedRecords(services, snapshot);
  await objects.delete([recordsKey(snapshot)]);
  await noteReread(services, snapshot);
  await queues.send(
    "ingest",
    fallbacks.map((id) => ({ kind: "reextract-page", snapshot: id })),
  );
}

async function noteReread(services: Services, { site, origin }: Snapshot): Promise<void> {
  if (origin.kind === "run") await recopyLater(services, { site, run: origin.run });
}

/** Resolves to the site as it is now. A run that is not served yet tells the site's dataset when it ends. */
async function noteChangedRecords(services: Services, snapshot: Snapshot): Promise<Site | undefined> {
  const site = await dropRecordCount(services.table, snapshot.site);
  const { origin } = snapshot;
  const isServed = site && recordSet(site).run === (origin.kind === "run" ? origin.run : undefined);
  if (isServed) await touchDataset(services, site);
  return site;
}

/** Made in slices, since under `serve` this thread answers requests too. */
async function recordsFile(records: object[], source: Provenance): Promise<{ body: Buffer; digest: string }> {
  const slices: Buffer[] = [];
  const hash = createHash("sha256");
  let position = 0;
  for (const batch of batches(records, RECORDS_AT_ONCE)) {
    // A spread here makes the whole line twice as slow.
    const lines = batch.map((record) => storedLine(Object.assign({}, record, source, { _position: ++position })));
    const slice = Buffer.from(lines.join(""));
    slices.push(slice);
    hash.update(slice);
    await letOthersRun();
  }
  return { body: Buffer.concat(slices), digest: hash.digest("hex").slice(0, 16) };
}

function provenance({ id, url, fetchedAt, origin }: Snapshot, wrapper: number | undefined): Provenance {
  return {
    _snapshot: id,
    _url: url ?? null,
    _fetched_at: fetchedAt,
    _wrapper: wrapper ?? null,
    _position: 0,
    _run: origin.kind === "run" ? origin.run : null,
    _upload: origin.kind === "upload" ? origin.key : null,
    _format: RECORD_FORMAT,
  };
}
