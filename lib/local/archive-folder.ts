import { createReadStream, existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Capture } from "../archive/capture.ts";
import { cdxj, type IndexEntry, mergeIndexes } from "../archive/cdxj.ts";
import { type Checksums, formatChecksums, Meter } from "../archive/checksums.ts";
import { restoredSite } from "../archive/restored-site.ts";
import { waczFile } from "../archive/wacz.ts";
import { warcFile } from "../archive/warc.ts";
import type { Chunks, NamedFile } from "../archive/zip.ts";
import { TpgridError } from "../engine/errors.ts";
import { bodyOf, mapFiles, warcName, warcRecords } from "../service/archive/contents.ts";
import type { Services } from "../service/ports.ts";
import { CrawlLog } from "../store/archive-captures.ts";
import { bytesKey, type Crawl } from "../store/archive-crawls.ts";
import {
  digestOf,
  MANIFEST,
  namedDigests,
  OBJECTS,
  readManifest,
  STORE,
  storedFiles,
  WARC_FOLDER,
} from "./archive-check.ts";
import { mendStore } from "./archive-mend.ts";
import { writeWhole } from "./files.ts";

export const SITE_FOLDER = "site";
export const MAP_FOLDER = "xtm";
const INDEX = "index.cdxj";
export const PACKAGE = "archive.wacz";
export const SKIPPED = "skipped.jsonl";

export const warcPath = (crawl: Crawl): string => `${WARC_FOLDER}/${warcName(crawl)}`;
const indexPath = ({ id }: Crawl): string => `${WARC_FOLDER}/${id}.cdxj`;

/** A folder may hold other things, but not under a name that the archive will write to. */
export function assertRoomForArchive(folder: string): void {
  if (existsSync(join(folder, STORE, "format"))) return;
  const taken = [SITE_FOLDER, MAP_FOLDER, WARC_FOLDER, INDEX, PACKAGE, SKIPPED, MANIFEST, `${STORE}/scratch`].find(
    (name) => existsSync(join(folder, name)),
  );
  if (taken) throw new TpgridError("bad-folder", `${join(folder, taken)} is in the way. Choose another folder.`);
}

async function* jsonLines(values: AsyncIterable<unknown>): AsyncGenerator<string> {
  for await (const value of values) yield `${JSON.stringify(value)}\n`;
}

/** Writes an archive's files from its store, each whole or not at all, and last the manifest of their checksums. */
export class ArchiveWriter {
  readonly #services: Services;
  readonly #folder: string;
  readonly #scratch: string;
  readonly #checksums: Checksums = new Map();

  constructor(services: Services, folder: string, scratch: string) {
    this.#services = services;
    this.#folder = folder;
    this.#scratch = scratch;
  }

  /**
   * @param crawls Oldest first. Each gets a WARC file, which is written once unless `afresh`.
   * @param shown The one that the restored site and the topic maps are of.
   * @returns The files in the store that had to be mended first.
   */
  async write(crawls: Crawl[], shown: Crawl, afresh: boolean): Promise<string[]> {
    const services = this.#services;
    const before: Checksums = (await readManifest(this.#folder))?.checksums ?? new Map();
    const mended = await mendStore(services, this.#folder, crawls, before);
    for (const path of mended) before.delete(path);
    await this.#writeWarcs(crawls, afresh ? new Map() : before);
    const captures = await new CrawlLog(services.table, shown).allCaptures();
    await this.#writePackage(crawls, shown, captures);
    const storedAt = ({ sha256 }: Capture): string => encodeURI(`../${OBJECTS}${bytesKey(shown.site, sha256)}`);
    await this.#writeAll(MAP_FOLDER, mapFiles(services, shown, captures, storedAt));
    const site = restoredSite(captures, (capture) => bodyOf(services, shown.site, capture));
    await this.#writeAll(SITE_FOLDER, site);
    await this.#writeFile(SKIPPED, jsonLines(new CrawlLog(services.table, shown).allSkips()));
    await this.#listStore(before);
    await this.#removeOutdated(before);
    await writeWhole(join(this.#folder, MANIFEST), formatChecksums(this.#checksums), this.#scratch);
    return mended;
  }

  /** What an earlier WARC file holds already becomes a revisit record. */
  async #writeWarcs(crawls: Crawl[], written: Checksums): Promise<void> {
    const originals = new Map<string, Capture>();
    const identity = ({ url, sha256 }: Capture): string => `${sha256} ${url}`;
    for (const crawl of crawls) {
      const captures = await new CrawlLog(this.#services.table, crawl).allCaptures();
      if (!(await this.#keepWarc(crawl, captures, written))) {
        const entries: IndexEntry[] = [];
        const records = warcRecords(this.#services, crawl, captures, (capture) => originals.get(identity(capture)));
        await this.#writeFile(warcPath(crawl), warcFile(records, warcName(crawl), entries));
        await this.#writeFile(indexPath(crawl), [cdxj(entries)]);
      }
      for (const capture of captures) {
        if (capture.size > 0 && !originals.has(identity(capture))) originals.set(identity(capture), capture);
      }
    }
  }

  async #writePackage(crawls: Crawl[], shown: Crawl, captures: Capture[]): Promise<void> {
    const indexes: string[] = [];
    for (const crawl of crawls) indexes.push(await readFile(join(this.#folder, indexPath(crawl)), "utf8"));
    const index = mergeIndexes(indexes);
    await this.#writeFile(INDEX, [index]);
    const warcs = crawls.map((crawl) => ({
      filename: warcName(crawl),
      open: () => createReadStream(join(this.#folder, warcPath(crawl))),
    }));
    await this.#writeFile(
      PACKAGE,
      waczFile({ title: shown.site, created: shown.createdAt, warcs, cdxj: index, captures }),
    );
  }

  /** A file keeps the checksum that it was first given, or later damage would pass for the original. */
  async #listStore(before: Checksums): Promise<void> {
    const paths = await storedFiles(this.#folder);
    const named = namedDigests(paths);
    for (const path of paths) {
      const digest = named.get(path) ?? before.get(path) ?? (await digestOf(join(this.#folder, path)));
      if (digest) this.#checksums.set(path, digest);
    }
    for (const [path, digest] of before) if (path.startsWith(OBJECTS)) this.#checksums.set(path, digest);
  }

  /** Only what an earlier manifest lists is ever removed: the rest is the user's. */
  async #removeOutdated(before: Checksums): Promise<void> {
    for (const path of before.keys()) {
      const isOfOneCrawl = path.startsWith(`${SITE_FOLDER}/`) || path.startsWith(`${MAP_FOLDER}/`);
      if (isOfOneCrawl && !this.#checksums.has(path)) await rm(join(this.#folder, path), { force: true });
    }
  }

  /** Not one that is damaged, since the package copies it, nor one that was written before its crawl went on. */
  async #keepWarc(crawl: Crawl, captures: Capture[], written: Checksums): Promise<boolean> {
    for (const path of [warcPath(crawl), indexPath(crawl)]) {
      const digest = written.get(path);
      if (!digest || digest !== (await digestOf(join(this.#folder, path)))) return false;
      this.#checksums.set(path, digest);
    }
    const index = await readFile(join(this.#folder, indexPath(crawl)), "utf8");
    return index.match(/\n/g)?.length === captures.length;
  }

  async #writeAll(folder: string, files: AsyncIterable<NamedFile>): Promise<void> {
    for await (const { path, chunks } of files) await this.#writeFile(`${folder}/${path}`, chunks);
  }

  async #writeFile(path: string, chunks: Chunks): Promise<void> {
    const meter = new Meter();
    await writeWhole(join(this.#folder, path), meter.pass(chunks), this.#scratch);
    this.#checksums.set(path, meter.sha256);
  }
}
