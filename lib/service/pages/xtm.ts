import { gunzipSync } from "node:zlib";
import type { Analysis } from "../../engine/article/index.ts";
import { checksumIdentifier, type DublinCore } from "../../engine/xtm/index.ts";
import { sitePrefix, stableId } from "../../store/keys.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import type { OpenPage } from "../engine.ts";
import { NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";

const MAX_VALUE_LENGTH = 500;

/** Stores a page's gzipped topic map and gives its object key. */
export async function storeXtm(
  { objects, engine }: Services,
  snapshot: Snapshot,
  page: OpenPage,
  analysis: Analysis,
): Promise<string> {
  const key = mapKey(snapshot);
  if (snapshot.origin.kind === "crawl" && (await objects.size(key)) !== undefined) return key;
  const gzipped = await engine.run("gzippedXtm", page, describePage(snapshot, analysis));
  await objects.put(key, gzipped, { contentType: "application/gzip" });
  return key;
}

/** A page that a later crawl finds unchanged shares the map of the first. Other pages expire, each in its own time. */
function mapKey({ id, site, origin, url, headers, encoding, original }: Snapshot): string {
  if (origin.kind !== "crawl") return `${sitePrefix("pages", site)}${id}.xtm.gz`;
  const version = stableId(url ?? "", encoding ?? headers["content-type"] ?? "", original?.sha256 ?? id);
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
