import { pipeline, Readable } from "node:stream";
import { createGzip, gunzipSync } from "node:zlib";
import type { Analysis } from "../../engine/article/index.ts";
import type { ParsedPage } from "../../engine/dom/page.ts";
import { checksumIdentifier, type DublinCore } from "../../engine/xtm/dublin-core.ts";
import { xtmChunks } from "../../engine/xtm/write.ts";
import { sitePrefix, stableId } from "../../store/keys.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";

const MAX_VALUE_LENGTH = 500;
/** Markup this repetitive gains little from a slower level. */
const GZIP_LEVEL = 4;

/** Stores a page's gzipped topic map and gives its object key. */
export async function storeXtm(
  { objects }: Services,
  snapshot: Snapshot,
  page: ParsedPage,
  analysis: Analysis,
): Promise<string> {
  const key = mapKey(snapshot);
  if (snapshot.origin.kind === "crawl" && (await objects.size(key)) !== undefined) return key;
  const chunks = Readable.from(xtmChunks(page, { metadata: describePage(snapshot, analysis) }), { highWaterMark: 1 });
  // An error reaches the reader of the last stream, so the callback has nothing to do.
  const gzipped = pipeline(chunks, createGzip({ level: GZIP_LEVEL }), () => undefined);
  await objects.putStream(key, gzipped, { contentType: "application/gzip" });
  return key;
}

/** A page that a later crawl finds unchanged shares the map of the first. Other pages expire, each in its own time. */
function mapKey({ id, site, origin, url, headers, original }: Snapshot): string {
  if (origin.kind !== "crawl") return `${sitePrefix("pages", site)}${id}.xtm.gz`;
  const version = stableId(url ?? "", headers["content-type"] ?? "", original?.sha256 ?? id);
  return `${sitePrefix("archive", site)}xtm/${version}.xtm.gz`;
}

export function describePage({ title, url, fetchedAt, original }: Snapshot, analysis?: Analysis): DublinCore {
  return {
    title,
    creator: analysis?.author?.slice(0, MAX_VALUE_LENGTH),
    language: analysis?.language?.slice(0, MAX_VALUE_LENGTH),
    type: analysis?.category.label,
    issued: analysis?.published?.date,
    modified: analysis?.modified?.date,
    date: fetchedAt,
    source: url,
    identifier: original && checksumIdentifier(original.sha256),
  };
}

export async function readObject({ objects }: Services, key: string | undefined, what: string): Promise<Uint8Array> {
  const bytes = key === undefined ? undefined : await objects.get(key);
  if (!bytes) throw new NotFoundError(`${what} is not kept.`);
  return bytes;
}

export async function readXtm(services: Services, key: string | undefined): Promise<Buffer> {
  return gunzipSync(await readObject(services, key, "The page's topic map"));
}
