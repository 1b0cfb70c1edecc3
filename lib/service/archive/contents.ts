/** What a crawl holds, in the forms that it is given out in. */

import { gunzipSync } from "node:zlib";
import { type Capture, describeCapture, pageOf } from "../../archive/capture.ts";
import { captureRecords, type WarcRecord, warcinfoRecord } from "../../archive/warc.ts";
import type { NamedFile } from "../../archive/zip.ts";
import { TpgridError } from "../../engine/errors.ts";
import { SiteMapWriter, standInMap } from "../../engine/xtm/index.ts";
import { CrawlLog } from "../../store/archive-captures.ts";
import { bytesKey, type Crawl } from "../../store/archive-crawls.ts";
import { getAdded } from "../../store/archive-metadata.ts";
import { sha256 } from "../../store/keys.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { loadSite } from "../wrappers/versions.ts";
import { describeCrawl, describeSite } from "./crawls.ts";

export const SITE_MAP = "site.xtm";
/** Bodies fetched from the bucket at once. */
const READ_AHEAD = 6;
const SITE_MAP_BATCH = 100;

export function warcName({ id }: Crawl): string {
  return `${id}.warc.gz`;
}

/** Checked against its hash, so that damage is never passed on under a fresh checksum. */
export async function bodyOf({ objects }: Services, site: string, capture: Capture): Promise<Uint8Array> {
  const key = bytesKey(site, capture.sha256);
  const body = await objects.get(key);
  if (body && sha256(body) === capture.sha256) return body;
  throw new TpgridError("damaged", `The stored copy of ${capture.url} is ${body ? "damaged" : "missing"}: ${key}`);
}

/** `earlier` may name a capture in another WARC file that holds the same body. */
export async function* warcRecords(
  services: Services,
  crawl: Crawl,
  captures: Capture[],
  earlier?: (capture: Capture) => Capture | undefined,
): AsyncGenerator<WarcRecord> {
  const { id, site, createdAt } = crawl;
  const recordsOf = async (capture: Capture): Promise<WarcRecord[]> =>
    captureRecords(id, capture, earlier?.(capture) ?? (await bodyOf(services, site, capture)));
  yield warcinfoRecord({ crawl: id, site, date: createdAt, filename: warcName(crawl) });
  for (let start = 0; start < captures.length; start += READ_AHEAD) {
    yield* (await Promise.all(captures.slice(start, start + READ_AHEAD).map(recordsOf))).flat();
  }
}

/** The topic map that joins a crawl's pages. `storedAt` gives the address of a capture's bytes, as seen from the map. */
export async function* siteMap(
  services: Services,
  crawl: Crawl,
  captures: Capture[],
  storedAt?: (capture: Capture) => string,
): AsyncGenerator<string> {
  const { table } = services;
  const { site, id } = crawl;
  const writer = new SiteMapWriter(new Set(captures.map(({ key }) => key)));
  const [ofSite = {}, ofCrawl = {}] = await getAdded(table, [{ site }, { site, crawl: id }]);
  yield writer.start(
    { name: site, metadata: [describeSite(await loadSite(services, site), crawl.plan.url), ofSite] },
    { id, metadata: [describeCrawl(crawl), ofCrawl] },
  );
  for (let start = 0; start < captures.length; start += SITE_MAP_BATCH) {
    const batch = captures.slice(start, start + SITE_MAP_BATCH);
    const subjects = batch.map(({ key }) => ({ site, key }));
    const [links, added] = await Promise.all([new CrawlLog(table, crawl).linksOf(batch), getAdded(table, subjects)]);
    for (const [index, capture] of batch.entries()) {
      const { key, url, page, location } = capture;
      const metadata = [describeCapture(capture), added[index] ?? {}];
      const places = { map: page && `${key}.xtm`, storedAt: storedAt?.(capture), redirectsTo: location };
      yield writer.entry({ key, url, metadata, links: links[index] ?? [], ...places });
    }
  }
  yield writer.end();
}

/** The site map, each page's map, and a stand-in for every other map that one of these merges. */
export async function* mapFiles(
  services: Services,
  crawl: Crawl,
  captures: Capture[],
  storedAt?: (capture: Capture) => string,
): AsyncGenerator<NamedFile> {
  yield { path: SITE_MAP, chunks: siteMap(services, crawl, captures, storedAt) };
  const byKey = new Map(captures.map((capture) => [capture.key, capture]));
  const waiting = captures.filter(({ page }) => page).map(({ key }) => key);
  const known = new Set(waiting);
  // The queue grows as maps name others.
  for (let start = 0; start < waiting.length; ) {
    const batch = waiting.slice(start, start + READ_AHEAD);
    start += batch.length;
    const made = batch.map(async (key) => ({ key, map: await pageMap(services, crawl.site, byKey.get(key)) }));
    for (const { key, map } of await Promise.all(made)) {
      for (const merged of mergedKeys(map)) if (!known.has(merged) && known.add(merged)) waiting.push(merged);
      yield { path: `${key}.xtm`, chunks: [map] };
    }
  }
}

/** The stored one, else one made from the captured page. */
export async function pageMap(services: Services, site: string, capture: Capture | undefined): Promise<Buffer> {
  if (!capture?.page) return Buffer.from(standInMap(capture?.location));
  const { map, metadata } = capture.page;
  const stored = await services.objects.get(map);
  return gunzipSync(
    stored ?? (await services.engine.run("gzippedXtm", await openCapture(services, site, capture), metadata)),
  );
}

export async function openCapture(services: Services, site: string, capture: Capture): Promise<OpenPage> {
  const page = pageOf(capture, await bodyOf(services, site, capture));
  return services.engine.open({ ...page, fetchedAt: capture.fetchedAt });
}

function* mergedKeys(map: Buffer): Generator<string> {
  const opening = '<mergeMap xlink:href="';
  for (let at = map.indexOf(opening); at >= 0; at = map.indexOf(opening, at + 1)) {
    const key = /^([0-9a-f]{24})\.xtm"/.exec(map.toString("latin1", at + opening.length, at + 64))?.[1];
    if (key) yield key;
  }
}
