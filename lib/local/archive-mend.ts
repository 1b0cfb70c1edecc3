import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { placesOf } from "../archive/cdxj.ts";
import type { Checksums } from "../archive/checksums.ts";
import { responseBody } from "../archive/warc.ts";
import { openCapture } from "../service/archive/contents.ts";
import { storeXtm } from "../service/pages/xtm.ts";
import type { Services } from "../service/ports.ts";
import { CrawlLog } from "../store/archive-captures.ts";
import { bytesKey, type Crawl } from "../store/archive-crawls.ts";
import { sha256 } from "../store/keys.ts";
import { digestOf, OBJECTS, WARC_FOLDER } from "./archive-check.ts";
import { filesBelow } from "./files.ts";

/**
 * Replaces damaged or missing files in the store, and gives their paths. Original bytes come back from the WARC files,
 * and maps from the original bytes. A folder holds every page's map, so those that were never stored are made here.
 */
export async function mendStore(
  services: Services,
  folder: string,
  crawls: Crawl[],
  listed: Checksums,
): Promise<string[]> {
  const mended: string[] = [];
  const seen = new Set<string>();
  const mend = async (key: string, digest: string | undefined, replace: () => Promise<boolean>): Promise<void> => {
    if (seen.has(key)) return;
    seen.add(key);
    const found = await digestOf(join(folder, OBJECTS, key));
    const isSound = found !== undefined && found === (digest ?? found);
    if (!isSound && (await replace())) mended.push(OBJECTS + key);
  };
  for (const crawl of crawls) {
    for (const capture of await new CrawlLog(services.table, crawl).allCaptures()) {
      const key = bytesKey(crawl.site, capture.sha256);
      await mend(key, capture.sha256, async () => {
        const body = await bodyInWarcs(join(folder, WARC_FOLDER), capture.sha256);
        if (body) await services.objects.put(key, body, { contentType: "application/octet-stream" });
        return body !== undefined;
      });
      const { page } = capture;
      if (!page) continue;
      const digest = listed.get(OBJECTS + page.map);
      await mend(page.map, digest, async () => {
        await storeXtm(services, page.map, await openCapture(services, crawl.site, capture), page.metadata);
        return digest !== undefined;
      });
    }
  }
  return mended;
}

async function bodyInWarcs(folder: string, digest: string): Promise<Uint8Array | undefined> {
  const names = await filesBelow(folder);
  for (const index of names.filter((name) => name.endsWith(".cdxj"))) {
    const warc = index.replace(/cdxj$/, "warc.gz");
    if (!names.includes(warc)) continue;
    for (const { offset, length } of placesOf(await readFile(join(folder, index), "utf8"), digest)) {
      const record = createReadStream(join(folder, warc), { start: offset, end: offset + length - 1 });
      const body = await responseBody(await buffer(record));
      if (body && sha256(body) === digest) return body;
    }
  }
  return undefined;
}
