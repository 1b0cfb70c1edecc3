import { csvHeader, csvRows } from "../../format/csv.ts";
import { toJson, toJsonLines } from "../../format/jsonl.ts";
import { sitePartition, sitePrefix, stableId } from "../../store/keys.ts";
import { partsOf } from "../../store/record-parts.ts";
import { getSite, type Site } from "../../store/sites.ts";
import type { ExportRecordsJob } from "../messages.ts";
import type { Services } from "../ports.ts";
import type { StoredRecord } from "./publish.ts";
import { type RecordSource, recordSet, recordsOf, withColumns } from "./read.ts";
import { type ViewedPart, viewParts } from "./view.ts";

export const DOWNLOAD_TYPES = {
  json: "application/json",
  jsonl: "application/x-ndjson",
  csv: "text/csv; charset=utf-8",
} as const;

export type DownloadFormat = keyof typeof DOWNLOAD_TYPES;

export type Download =
  { state: "inline"; body: string; filename: string } | { state: "ready"; url: string } | { state: "preparing" };

/** Up to this much is written while the caller waits; a job writes the rest. */
const WHILE_WAITING = { inlineBytes: 2_000_000, bytes: 100_000_000, parts: 200 };
/** A caller who asks again within this time starts no second job. */
const EXPORT_JOB_MS = 15 * 60_000;
const RECORDS_PER_CHUNK = 1000;
const READ_AHEAD = { parts: 16, bytes: 1_000_000 };
const CSV_PROVENANCE = ["_url", "_fetched_at", "_snapshot", "_wrapper"];

/** All of a site's records as one file. */
export async function downloadRecords(
  services: Services,
  site: Site,
  format: DownloadFormat,
  source?: RecordSource,
): Promise<Download> {
  const parts = await allParts(services, site, source);
  const bytes = parts.reduce((sum, part) => sum + part.bytes, 0);
  const isQuick = bytes <= WHILE_WAITING.bytes && parts.length <= WHILE_WAITING.parts;
  const filename = `${site.name}.${format}`;
  if (isQuick && bytes <= WHILE_WAITING.inlineBytes) {
    let body = "";
    for await (const chunk of render(services, site, parts, format)) body += chunk;
    return { state: "inline", body, filename };
  }
  const contents = stableId(site.layout.active.join(), parts.map(({ digest }) => digest).join(""));
  const key = isQuick
    ? await write(services, site, parts, format, contents)
    : await fromJob(services, site, format, contents, source);
  if (!key) return { state: "preparing" };
  return {
    state: "ready",
    url: await services.objects.downloadUrl(key, { filename, contentType: DOWNLOAD_TYPES[format] }),
  };
}

export async function exportRecords(services: Services, job: ExportRecordsJob): Promise<void> {
  const site = await getSite(services.table, job.site);
  if (site) await write(services, site, await allParts(services, site, job.source), job.format, job.id);
}

interface Export {
  id: string;
  startedAt: number;
}

/** A running export is waited for even if records arrive meanwhile, or a busy site's would never be ready. */
async function fromJob(
  services: Services,
  site: Site,
  format: DownloadFormat,
  contents: string,
  source?: RecordSource,
) {
  const { table, objects, queues } = services;
  const marker = { pk: sitePartition(site.name), sk: `export#${source ?? "default"}#${format}` };
  const now = services.now().getTime();
  const running = await table.get<Export>(marker);
  const id = running && now - running.startedAt < EXPORT_JOB_MS ? running.id : contents;
  const key = exportKey(site, id, format);
  if ((await objects.size(key)) !== undefined) {
    if (running) await table.delete(marker);
    return key;
  }
  if (running?.id !== id || now - running.startedAt >= EXPORT_JOB_MS) {
    await queues.send("ingest", [{ kind: "export-records", site: site.name, source, format, id }]);
    await table.put<Export>(marker, { id, startedAt: now });
  }
  return undefined;
}

const exportKey = (site: Site, id: string, format: DownloadFormat): string =>
  `${sitePrefix("exports", site.name)}records-${id}.${format}`;

async function write(
  services: Services,
  site: Site,
  parts: ViewedPart[],
  format: DownloadFormat,
  id: string,
): Promise<string> {
  const key = exportKey(site, id, format);
  if ((await services.objects.size(key)) === undefined) {
    await services.objects.putStream(key, render(services, site, parts, format), {
      contentType: DOWNLOAD_TYPES[format],
    });
  }
  return key;
}

async function allParts({ table }: Services, site: Site, source?: RecordSource): Promise<ViewedPart[]> {
  const parts: ViewedPart[] = [];
  for await (const part of viewParts(table, site, partsOf(table, recordSet(site, source)))) parts.push(part);
  return parts;
}

async function* render(
  services: Services,
  site: Site,
  parts: ViewedPart[],
  format: DownloadFormat,
): AsyncGenerator<string> {
  const columns = parts.length > 0 ? [...new Set(parts.flatMap((part) => part.columns))] : site.layout.columns;
  const csvColumns = [...columns, ...CSV_PROVENANCE];
  if (format !== "jsonl") yield format === "csv" ? csvHeader(csvColumns) : "[";
  let separator = "\n";
  for await (const chunk of chunksOf(services, parts)) {
    const records = chunk.map((record) => withColumns(columns, record));
    if (format === "csv") yield csvRows(csvColumns, records);
    else if (format === "jsonl") yield toJsonLines(records);
    else yield separator + records.map((record) => toJson(record)).join(",\n");
    separator = ",\n";
  }
  if (format === "json") yield "\n]\n";
}

/** Small files are read several at a time, since waiting for each is most of a large site's export. */
async function* chunksOf(services: Services, parts: ViewedPart[]): AsyncGenerator<StoredRecord[]> {
  const readWhole = async (part: ViewedPart): Promise<StoredRecord[]> => {
    const records: StoredRecord[] = [];
    for await (const record of recordsOf(services, part)) records.push(record);
    return records;
  };
  for (let start = 0; start < parts.length; start += READ_AHEAD.parts) {
    const group = parts.slice(start, start + READ_AHEAD.parts);
    const early = await Promise.all(
      group.map((part) => (part.bytes <= READ_AHEAD.bytes ? readWhole(part) : undefined)),
    );
    for (const [at, part] of group.entries()) {
      const records = early[at] ?? (await readWhole(part));
      for (let from = 0; from < records.length; from += RECORDS_PER_CHUNK)
        yield records.slice(from, from + RECORDS_PER_CHUNK);
    }
  }
}
