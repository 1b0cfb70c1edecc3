import { cdxj, type IndexEntry } from "../../archive/cdxj.ts";
import { waczFile } from "../../archive/wacz.ts";
import { warcFile } from "../../archive/warc.ts";
import { zipFile } from "../../archive/zip.ts";
import { TpgridError } from "../../engine/errors.ts";
import { CrawlLog } from "../../store/archive-captures.ts";
import {
  type Crawl,
  type CrawlRef,
  type ExportRequest,
  exportRequestKey,
  getCrawl,
  isOpen,
} from "../../store/archive-crawls.ts";
import { addedVersion } from "../../store/archive-metadata.ts";
import { EXPORT_DAYS, sitePrefix, stableId } from "../../store/keys.ts";
import { expiryAfter } from "../../store/table.ts";
import { ConflictError } from "../errors.ts";
import type { ExportFormat, ExportJob } from "../messages.ts";
import type { Services } from "../ports.ts";
import { mapFiles, warcName, warcRecords } from "./contents.ts";
import { loadCrawl } from "./crawls.ts";

export type Export = { state: "ready"; url: string; size: number } | { state: "preparing" };

const FILES: Record<ExportFormat, { ending: string; contentType: string }> = {
  warc: { ending: "warc.gz", contentType: "application/gzip" },
  cdxj: { ending: "cdxj", contentType: "text/plain; charset=utf-8" },
  wacz: { ending: "wacz", contentType: "application/wacz" },
  xtm: { ending: "xtm.zip", contentType: "application/zip" },
};

/** Longer than one job can run, after which a request counts as lost. */
const REQUEST_MS = 20 * 60_000;

/** The address of an export, or word that it is being made. Asking again queues no second job. */
export async function requestExport(services: Services, ref: CrawlRef, format: ExportFormat): Promise<Export> {
  const { table, objects, queues } = services;
  const crawl = await loadCrawl(services, ref);
  if (isOpen(crawl)) throw new ConflictError("The crawl is still going. Wait for it, or cancel it first.");
  const key = await exportKey(services, crawl, format);
  const { ending, contentType } = FILES[format];
  const size = await objects.size(key);
  if (size !== undefined) {
    const url = await objects.downloadUrl(key, { filename: `${crawl.id}.${ending}`, contentType });
    return { state: "ready", url, size };
  }
  const request = await table.get<ExportRequest>(exportRequestKey(crawl, key));
  if (!request || services.now().getTime() - request.at > REQUEST_MS) {
    await queues.send("crawl", [{ kind: "export", site: crawl.site, crawl: crawl.id, format }]);
    await noteRequest(services, crawl, key);
  } else if (request.error) throw new TpgridError("export-failed", request.error);
  return { state: "preparing" };
}

export async function buildExport(services: Services, { site, crawl: id, format }: ExportJob): Promise<void> {
  const crawl = await getCrawl(services.table, { site, id });
  if (!crawl || isOpen(crawl)) return;
  const key = await exportKey(services, crawl, format);
  if ((await services.objects.size(key)) !== undefined) return;
  try {
    await (format === "xtm" ? buildMaps(services, crawl, key) : buildWarc(services, crawl, format === "wacz"));
  } catch (error) {
    if (!(error instanceof TpgridError)) throw error;
    await noteRequest(services, crawl, key, error.message);
  }
}

async function noteRequest(services: Services, crawl: Crawl, key: string, error?: string): Promise<void> {
  const now = services.now();
  const request: ExportRequest = { at: now.getTime(), error };
  await services.table.put(exportRequestKey(crawl, key), request, { expiresAt: expiryAfter(now, EXPORT_DAYS) });
}

/** A resumed crawl, and for the maps new metadata too, gives a new key. */
async function exportKey({ table }: Services, { site, id, progress }: Crawl, format: ExportFormat): Promise<string> {
  const version = stableId(progress.step, format === "xtm" ? await addedVersion(table, site) : "");
  return `${sitePrefix("exports", site)}crawl-${id}-${version}.${FILES[format].ending}`;
}

async function buildMaps(services: Services, crawl: Crawl, key: string): Promise<void> {
  const captures = await new CrawlLog(services.table, crawl).allCaptures();
  const zip = zipFile(mapFiles(services, crawl, captures), { compress: true, mtime: new Date(crawl.createdAt) });
  await services.objects.putStream(key, zip, FILES.xtm);
}

/** The index is a by-product of the WARC file, and the package is made of both. */
async function buildWarc(services: Services, crawl: Crawl, asPackage: boolean): Promise<void> {
  const { table, objects } = services;
  const keyOf = (format: ExportFormat): Promise<string> => exportKey(services, crawl, format);
  const captures = await new CrawlLog(table, crawl).allCaptures();
  const filename = warcName(crawl);
  const entries: IndexEntry[] = [];
  const warcKey = await keyOf("warc");
  await objects.putStream(warcKey, warcFile(warcRecords(services, crawl, captures), filename, entries), FILES.warc);
  const index = cdxj(entries);
  await objects.put(await keyOf("cdxj"), index, FILES.cdxj);
  if (!asPackage) return;
  async function* open(): AsyncGenerator<Uint8Array> {
    const stream = await objects.stream(warcKey);
    if (!stream) throw new Error(`${warcKey} vanished while it was being packed.`);
    yield* stream;
  }
  const content = { title: crawl.site, created: crawl.createdAt, warcs: [{ filename, open }], cdxj: index, captures };
  await objects.putStream(await keyOf("wacz"), waczFile(content), FILES.wacz);
}
