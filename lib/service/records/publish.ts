import type { Row } from "../../engine/records/index.ts";
import { toJsonLines } from "../../format/jsonl.ts";
import { recordsKey, sha256 } from "../../store/keys.ts";
import { isRejected } from "../../store/layout.ts";
import { placePart, vacatePart } from "../../store/record-parts.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { recordOutcome } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { forgetRecordCount } from "./count.ts";

const RECORD_FORMAT = 1;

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

export type StoredRecord = Record<string, Row[string] | number> & Provenance;

export interface PageRecords {
  columns: string[];
  records: Row[];
  wrapper?: number;
  reasons?: string[];
}

/** Writes a page's records, puts them in the set that its site serves, and then records that outcome. */
export async function publishRecords(services: Services, snapshot: Snapshot, table: PageRecords): Promise<void> {
  const { columns, records, wrapper, reasons = [] } = table;
  const { origin } = snapshot;
  const source = provenance(snapshot, wrapper);
  const body = Buffer.from(toJsonLines(records.map((record, at) => ({ ...record, ...source, _position: at + 1 }))));
  const key = recordsKey(snapshot);
  if (records.length > 0) await services.objects.put(key, body, { contentType: "application/x-ndjson" });
  else if (snapshot.outcome?.records) await services.objects.delete([key]);
  await placePart(services.table, snapshot, {
    key,
    snapshot: snapshot.id,
    columns,
    records: records.length,
    bytes: body.length,
    digest: sha256(body).slice(0, 16),
    order: origin.kind === "upload" ? origin.order : "",
    wrapper,
  });
  const state = records.length > 0 ? "extracted" : "empty";
  await recordOutcome(services, snapshot, { state, reasons, wrapper, records: records.length });
  services.metrics.count("RecordsPublished", records.length);
  await followUpPublication(services, snapshot, wrapper);
}

/**
 * A rollback finds pages by their outcome, and so misses one that has none yet. Looking at the site once the outcome
 * is written means that one of the two sees the other. Safe to repeat.
 */
export async function followUpPublication(
  { table, queues }: Services,
  snapshot: Snapshot,
  wrapper: number | undefined,
): Promise<void> {
  const site = await forgetRecordCount(table, snapshot.site);
  if (site && isRejected(site.layout, wrapper)) {
    await queues.send("ingest", [{ kind: "reextract-page", snapshot: snapshot.id, rejected: true }]);
  }
}

/** Takes a page's records back. An uploaded key then serves those of its last good upload. */
export async function withdrawRecords({ table, objects, queues }: Services, snapshot: Snapshot): Promise<void> {
  const fallbacks = await vacatePart(table, snapshot);
  await forgetRecordCount(table, snapshot.site);
  await objects.delete([recordsKey(snapshot)]);
  await queues.send(
    "ingest",
    fallbacks.map((id) => ({ kind: "reextract-page", snapshot: id })),
  );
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
