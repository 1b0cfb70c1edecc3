import { buffer } from "node:stream/consumers";
import { mergeTypes } from "../../format/column-types.ts";
import { FLAT_PROVENANCE, LINK_PROVENANCE } from "../../format/flat.ts";
import { FILE_TYPES, type FileFormat, recordsFile } from "../../format/records-file.ts";
import { stableId } from "../../store/keys.ts";
import { exportsPrefix, nameOf, type Owner, partitionOf } from "../../store/owner.ts";
import { partsOf } from "../../store/record-parts.ts";
import { getSite, type Site } from "../../store/sites.ts";
import { batches } from "../../store/table.ts";
import type { ExportRecordsJob } from "../messages.ts";
import type { Services } from "../ports.ts";
import { localeOf } from "../typed/tables.ts";
import type { StoredRecord } from "./publish.ts";
import { type RecordSource, recordSet, recordsOf, showRecord } from "./read.ts";
import { type ViewedPart, viewParts } from "./view.ts";

export type Download =
  | { state: "inline"; body: Uint8Array; mediaType: string; filename: string }
  | { state: "ready"; url: string }
  | { state: "preparing" };

export interface FileWish {
  format: FileFormat;
  /** By default only Parquet is. */
  typed?: boolean;
  source?: RecordSource;
}

/** All the records of a site or a dataset. */
export interface WholeTable {
  owner: Owner;
  parts: ViewedPart[];
  /** For a table with no parts. */
  columns: string[];
  /** Changes whenever the parts would be read differently. */
  view: string;
}

/** Up to this much is written while the caller waits; a job writes the rest. */
const WHILE_WAITING = { inlineBytes: 2_000_000, bytes: 100_000_000, typedBytes: 30_000_000, parts: 200 };
/** A caller who asks again within this time starts no second job. */
const EXPORT_JOB_MS = 15 * 60_000;
const RECORDS_PER_CHUNK = 1000;
const READ_AHEAD = { parts: 16, bytes: 1_000_000 };

const isTyped = ({ format, typed = format === "parquet" }: FileWish): boolean => typed;
const variantOf = (wish: FileWish): string => (isTyped(wish) ? `typed.${wish.format}` : wish.format);
const exportKey = (owner: Owner, id: string, wish: FileWish): string =>
  `${exportsPrefix(owner)}records-${id}.${variantOf(wish)}`;

export async function siteTable(services: Services, site: Site, source?: RecordSource): Promise<WholeTable> {
  const parts: ViewedPart[] = [];
  for await (const part of viewParts(services, site, partsOf(services.table, recordSet(site, source))))
    parts.push(part);
  const view = JSON.stringify([site.layout.active, localeOf(site.settings), site.published?.repeat?.run]);
  return { owner: { site: site.name }, parts, columns: site.layout.columns, view };
}

/** A table as one file. */
export async function download(services: Services, table: WholeTable, wish: FileWish): Promise<Download> {
  const { owner, parts, view } = table;
  const bytes = parts.reduce((sum, part) => sum + part.bytes, 0);
  const isQuick = bytes <= WHILE_WAITING[isTyped(wish) ? "typedBytes" : "bytes"] && parts.length <= WHILE_WAITING.parts;
  const { extension, mediaType } = FILE_TYPES[wish.format];
  const filename = `${nameOf(owner)}.${extension}`;
  if (isQuick && bytes <= WHILE_WAITING.inlineBytes) {
    return { state: "inline", body: await buffer(render(services, table, wish)), mediaType, filename };
  }
  const id = stableId(view, parts.map(({ digest }) => digest).join(""));
  const key = isQuick ? await writeExport(services, table, wish, id) : await fromJob(services, owner, wish, id);
  if (!key) return { state: "preparing" };
  return { state: "ready", url: await services.objects.downloadUrl(key, { filename, contentType: mediaType }) };
}

export async function exportRecords(services: Services, job: ExportRecordsJob): Promise<void> {
  const site = await getSite(services.table, job.site);
  if (site) await writeExport(services, await siteTable(services, site, job.source), job, job.id);
}

interface Export {
  id: string;
  startedAt: number;
}

/** A running export is waited for even if records arrive meanwhile, or a busy site's would never be ready. */
async function fromJob(services: Services, owner: Owner, wish: FileWish, contents: string) {
  const { table, objects, queues } = services;
  const { source, format, typed } = wish;
  const marker = { pk: partitionOf(owner), sk: `export#${source ?? "default"}#${variantOf(wish)}` };
  const now = services.now().getTime();
  const running = await table.get<Export>(marker);
  const id = running && now - running.startedAt < EXPORT_JOB_MS ? running.id : contents;
  const key = exportKey(owner, id, wish);
  if ((await objects.size(key)) !== undefined) {
    if (running) await table.delete(marker);
    return key;
  }
  if (running?.id !== id || now - running.startedAt >= EXPORT_JOB_MS) {
    await queues.send("ingest", [
      "site" in owner
        ? { kind: "export-records", ...owner, source, format, typed, id }
        : { kind: "export-dataset", ...owner, format, typed, id },
    ]);
    await table.put<Export>(marker, { id, startedAt: now });
  }
  return undefined;
}

export async function writeExport(services: Services, table: WholeTable, wish: FileWish, id: string): Promise<string> {
  const key = exportKey(table.owner, id, wish);
  if ((await services.objects.size(key)) === undefined) {
    const contentType = FILE_TYPES[wish.format].mediaType;
    await services.objects.putStream(key, render(services, table, wish), { contentType });
  }
  return key;
}

function render(services: Services, table: WholeTable, wish: FileWish): AsyncGenerator<string | Uint8Array> {
  const { owner, parts } = table;
  const typed = isTyped(wish);
  const columns = parts.length > 0 ? [...new Set(parts.flatMap((part) => part.columns))] : table.columns;
  async function* shown(): AsyncGenerator<object[]> {
    for await (const chunk of chunksOf(services, parts, typed))
      yield chunk.map((record) => showRecord(columns, record, typed));
  }
  const links = parts.some(({ joined }) => joined) ? LINK_PROVENANCE : [];
  const flat = [...columns, ...("dataset" in owner ? ["_site"] : []), ...FLAT_PROVENANCE, ...links];
  return recordsFile(wish.format, flat, typed ? mergeTypes(parts.map(({ types }) => types)) : {}, shown());
}

/** Small files are read several at a time, since waiting for each is most of a large site's export. */
export async function* chunksOf(
  services: Services,
  parts: ViewedPart[],
  typed: boolean,
): AsyncGenerator<StoredRecord[]> {
  const readWhole = async (part: ViewedPart): Promise<StoredRecord[]> => {
    const records: StoredRecord[] = [];
    for await (const record of recordsOf(services, part, typed)) records.push(record);
    return records;
  };
  for (const group of batches(parts, READ_AHEAD.parts)) {
    const early = await Promise.all(
      group.map((part) => (part.bytes <= READ_AHEAD.bytes ? readWhole(part) : undefined)),
    );
    for (const [at, part] of group.entries()) {
      const chunk: StoredRecord[] = [];
      for await (const record of early[at] ?? recordsOf(services, part, typed)) {
        if (chunk.push(record) === RECORDS_PER_CHUNK) yield chunk.splice(0);
      }
      if (chunk.length > 0) yield chunk;
    }
  }
}
