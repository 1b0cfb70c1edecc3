import { gunzipSync } from "node:zlib";
import type { Summary } from "../../engine/article/index.ts";
import { checksumIdentifier, type DublinCore } from "../../engine/xtm/index.ts";
import { sitePrefix, stableId } from "../../store/keys.ts";
import { getSite } from "../../store/sites.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import type { OpenPage } from "../engine.ts";
import { NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { unzippedSize } from "../room.ts";
import { storedPage } from "./original.ts";

const MAX_VALUE_LENGTH = 500;
const LARGEST_MAPPED_ON_DEMAND = 1024 * 1024;

/**
 * Gives the object key of a page's topic map. Few maps are ever read, so one is stored now only if a request could not
 * wait for it to be made.
 */
export async function provideXtm(
  services: Services,
  snapshot: Snapshot,
  page: OpenPage,
  analysis: Summary,
): Promise<string> {
  const key = mapKey(snapshot);
  if (unzippedSize(page.opened.html) <= LARGEST_MAPPED_ON_DEMAND) return key;
  if (snapshot.origin.kind === "crawl" && (await services.objects.size(key)) !== undefined) return key;
  await storeXtm(services, key, page, describePage(snapshot, analysis));
  return key;
}

export async function storeXtm(services: Services, key: string, page: OpenPage, metadata: DublinCore): Promise<void> {
  const gzipped = await services.engine.run("gzippedXtm", page, metadata);
  await services.objects.put(key, gzipped, { contentType: "application/gzip" });
}

/** A page that a later crawl finds unchanged shares the map of the first. Other pages expire, each in its own time. */
function mapKey({ id, site, origin, url, headers, encoding, original }: Snapshot): string {
  if (origin.kind !== "crawl") return `${sitePrefix("pages", site)}${id}.xtm.gz`;
  const version = stableId(url ?? "", encoding ?? headers["content-type"] ?? "", original?.sha256 ?? id);
  return `${sitePrefix("archive", site)}xtm/${version}.xtm.gz`;
}

export function describePage({ title, url, fetchedAt, original }: Snapshot, analysis?: Summary): DublinCore {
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

/** A page's topic map: the stored one, else one made from the kept page. */
export async function readXtm(services: Services, snapshot: Snapshot): Promise<Buffer> {
  const { objects, engine, table } = services;
  if (!snapshot.xtm) throw new NotFoundError("The page's topic map is not kept.");
  const stored = await objects.get(snapshot.xtm);
  if (stored) return gunzipSync(stored);
  const page = await engine.open(await storedPage(services, snapshot));
  const { categoryWords } = (await getSite(table, snapshot.site))?.settings ?? {};
  const analysis = await engine.run("summarize", page, { categoryWords });
  return gunzipSync(await engine.run("gzippedXtm", page, describePage(snapshot, analysis)));
}
