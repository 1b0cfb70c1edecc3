import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Capture } from "../archive/capture.ts";
import type { CrawlPlan, CrawlSettings } from "../crawl/settings.ts";
import { TpgridError } from "../engine/errors.ts";
import type { DublinCore } from "../engine/xtm/index.ts";
import {
  canResume,
  isUnfinished,
  loadCrawl,
  openCrawl,
  planCrawl,
  reopenCrawl,
  stopCrawl,
} from "../service/archive/crawls.ts";
import { type CrawlOptions, crawlJob } from "../service/archive/job.ts";
import { addMetadata } from "../service/archive/metadata.ts";
import { driveAlone } from "../service/jobs/drive.ts";
import { CrawlLog } from "../store/archive-captures.ts";
import { allCrawls, type Crawl, changeCrawl } from "../store/archive-crawls.ts";
import { allSites, changeSite, ensureSite } from "../store/sites.ts";
import { readManifest, STORE } from "./archive-check.ts";
import { ArchiveWriter, assertRoomForArchive, warcPath } from "./archive-folder.ts";
import { type LocalServices, openLocalServices } from "./services.ts";

export interface RunOptions extends Partial<CrawlOptions> {
  /** It stays in force for later crawls. */
  encoding?: string;
}

/** What decides which addresses are queued. With any of them changed, an interrupted crawl cannot go on. */
const SCOPE_SETTINGS = ["url", "scope", "include", "exclude", "maxDepth", "sitemaps"] as const;
const MAX_SITE_NAME = 64;

/** One site's archive in a folder. The folder's lock keeps other processes out, so its crawls need no queue. */
export class LocalArchive {
  readonly #path: string;
  readonly #local: LocalServices;

  private constructor(path: string, local: LocalServices) {
    this.#path = path;
    this.#local = local;
  }

  static async create(path: string): Promise<LocalArchive> {
    assertRoomForArchive(path);
    return new LocalArchive(path, await openLocalServices(join(path, STORE)));
  }

  static async open(path: string): Promise<LocalArchive> {
    if (!existsSync(join(path, STORE, "format"))) throw new TpgridError("bad-folder", `${path} holds no archive.`);
    return LocalArchive.create(path);
  }

  close(): Promise<void> {
    return this.#local.close();
  }

  /** The crawl that was interrupted, in fetching or in writing its files, or else a new one. */
  async begin(settings: CrawlSettings & { url: string }): Promise<Crawl> {
    const { services } = this.#local;
    const name = new URL(settings.url).hostname.replace(/^www\./, "").slice(-MAX_SITE_NAME);
    const latest = (await this.crawls()).at(-1);
    if (latest && latest.site !== name) {
      throw new TpgridError("bad-folder", `${this.#path} is the archive of ${latest.site}. Choose another folder.`);
    }
    const site = await ensureSite(services.table, name, services.now());
    const plan = planCrawl(site, settings);
    const same = (setting: keyof CrawlPlan): boolean =>
      settings[setting] === undefined || isDeepStrictEqual(plan[setting], latest?.plan[setting]);
    if (latest && SCOPE_SETTINGS.every(same)) {
      if (isUnfinished(latest)) return this.#resume(latest, settings);
      if (!(await readManifest(this.#path))?.checksums.has(warcPath(latest))) return latest;
    }
    // Left open, an abandoned crawl would be taken up by a server on this store.
    for await (const crawl of allCrawls(services.table, name)) await stopCrawl(services, crawl, "cancelled");
    return openCrawl(services, site, plan);
  }

  /** Runs a crawl to its end. */
  async run(start: Crawl, { fetching: own, encoding, onStep }: RunOptions = {}): Promise<Crawl> {
    const { services } = this.#local;
    if (encoding)
      await changeSite(services.table, start.site, (site) => ({ ...site, settings: { ...site.settings, encoding } }));
    // Nobody shares its turns, and it has no queue to wait in.
    const fetching = { ...own, turns: undefined, maxWaitMs: undefined };
    await driveAlone(services, crawlJob(services, start, { fetching, onStep }));
    return loadCrawl(services, start);
  }

  /** The latest crawl, open again for the addresses that failed for a passing reason. */
  async beginRetry(): Promise<Crawl> {
    const latest = (await this.crawls()).at(-1);
    if (latest && canResume(latest)) return reopenCrawl(this.#local.services, latest);
    throw new TpgridError("not-found", `${this.#path} has no address that is worth another try.`);
  }

  async describe({ site, id }: Crawl, metadata: DublinCore): Promise<void> {
    await addMetadata(this.#local.services, { site, crawl: id }, metadata);
  }

  /** Those that captured a page, oldest first. A server on the store may have added other sites, which are left out. */
  async crawls(): Promise<Crawl[]> {
    const { table } = this.#local.services;
    const crawls: Crawl[] = [];
    for await (const { name } of allSites(table)) {
      for await (const crawl of allCrawls(table, name)) if (crawl.progress.pages > 0) crawls.push(crawl);
    }
    crawls.sort((a, b) => (a.id < b.id ? -1 : 1));
    return crawls.filter(({ site }) => site === crawls[0]?.site);
  }

  async latestCaptures(): Promise<{ site: string; captures: Capture[] }> {
    const latest = (await this.crawls()).at(-1);
    if (!latest) throw new TpgridError("bad-folder", "The archive holds no page.");
    return { site: latest.site, captures: await new CrawlLog(this.#local.services.table, latest).allCaptures() };
  }

  /** Gives the files in the store that had to be mended first. */
  async writeFiles(shown: Crawl, { afresh = false } = {}): Promise<string[]> {
    const { services, folder } = this.#local;
    return new ArchiveWriter(services, this.#path, folder.scratch).write(await this.crawls(), shown, afresh);
  }

  async #resume(crawl: Crawl, settings: CrawlSettings): Promise<Crawl> {
    const { services } = this.#local;
    const {
      maxPages = crawl.plan.maxPages,
      maxBytes = crawl.plan.maxBytes,
      maxSeconds = crawl.plan.maxSeconds,
    } = settings;
    const plan = { ...crawl.plan, maxPages, maxBytes, maxSeconds };
    await changeCrawl(services.table, crawl, (current) => ({ ...current, plan, attempts: 0 }));
    return reopenCrawl(services, crawl);
  }
}
