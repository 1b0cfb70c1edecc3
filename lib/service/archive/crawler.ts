import { type Capture, isHtml, isSurelyPage } from "../../archive/capture.ts";
import { candidatesOf, type Discovery, type Entry, sitemapCandidates, spentBudget } from "../../crawl/frontier.ts";
import { Scope } from "../../crawl/scope.ts";
import type { Budget, Skip } from "../../crawl/skips.ts";
import { addressKey, webAddress } from "../../engine/xtm/index.ts";
import { FetchError, type Fetcher } from "../../fetch/index.ts";
import { CrawlLog, type Outcome } from "../../store/archive-captures.ts";
import { bytesKey, type Crawl, type Progress } from "../../store/archive-crawls.ts";
import type { PassedLink } from "../../store/archive-passed-links.ts";
import type { Site } from "../../store/sites.ts";
import type { Lease } from "../jobs/lease.ts";
import { type Pause, restOf } from "../jobs/retry.ts";
import { MAX_ATTEMPTS } from "../messages.ts";
import { readObject } from "../pages/xtm.ts";
import type { Services } from "../ports.ts";
import { needRoom } from "../room.ts";
import { indexCrawl } from "./crawls.ts";
import { fetchEntry } from "./fetch-entry.ts";
import { CrawlFrontier } from "./frontier.ts";
import { readCapture } from "./read-capture.ts";

export interface Step {
  /** The address that was dealt with. */
  url?: string;
  skip?: Skip;
  pause?: { waitMs: number; cause: string };
}

type Visit = Outcome & { body?: Uint8Array };

/** Entries that a spent budget turns away in one step. */
const DRAIN_SIZE = 200;
/** The end of a crawl holds the key of each skipped address. */
const KEY_BYTES = 24;
const MAX_COOKIES_LENGTH = 50_000;

/** A crawl's steps. Each stores what it fetched before it reads it, so one that is done again fetches nothing twice. */
export class Crawler {
  readonly #services: Services;
  readonly #site: Site;
  readonly #lease: Lease<Crawl>;
  readonly #fetcher: Fetcher;
  readonly #frontier: CrawlFrontier;
  readonly #log: CrawlLog;

  constructor(services: Services, site: Site, lease: Lease<Crawl>, fetcher: Fetcher) {
    this.#services = services;
    this.#site = site;
    this.#lease = lease;
    this.#fetcher = fetcher;
    this.#frontier = new CrawlFrontier(services.table, lease.state);
    this.#log = new CrawlLog(services.table, lease.state);
  }

  async step(): Promise<Step> {
    const crawl = this.#lease.state;
    const { plan, progress } = crawl;
    const [entry] = await this.#frontier.waiting(progress.cursor, 1);
    if (!entry) return this.#ranDry(crawl).then(() => ({}));
    const budget = spentBudget(plan, progress, entry.label);
    if (budget) return this.#drain(crawl, budget).then(() => ({}));
    const { url } = entry;
    const startedAt = this.#now();
    const waitMs = restOf(entry, startedAt);
    if (waitMs > 0) return this.#pause(crawl, { waitMs, pauses: progress.pauses }, `${url} gets another try.`);
    const visit = await this.#visit(crawl, entry);
    if ("pause" in visit) return this.#pause(crawl, visit.pause, visit.cause);
    const changes = await this.#digest(crawl, entry, visit);
    await this.#commit(crawl, { ...changes, spentMs: progress.spentMs + Math.max(this.#now() - startedAt, 0) });
    return { url, skip: visit.skip };
  }

  /** The entry's outcome: one that an unfinished try left, or a fresh one. */
  async #visit(crawl: Crawl, entry: Entry): Promise<Visit | { pause: Pause; cause: string }> {
    const [{ capture: known, skip } = {}] = await this.#log.outcomes([entry.key]);
    if (known) return known.position === entry.position ? { capture: known } : {};
    // The page budget turned away a link to this address, and now a page needs it.
    if (skip?.reason === "pages-budget") await this.#log.deleteSkips([entry.key]);
    else if (skip && !(skip.passing && entry.failedAt !== undefined)) return { skip };
    const answer = await fetchEntry(this.#fetcher, crawl, entry);
    if (answer.kind === "pause") return answer;
    if (answer.kind === "answer") {
      const { capture, body } = answer;
      return this.#store(isStrayPage(crawl, capture, body) ? asLinked(capture) : capture, body);
    }
    if (entry.guessed && !answer.skip.passing) return {};
    await this.#log.putSkips([[entry.key, answer.skip]]);
    return { skip: answer.skip };
  }

  async #store(fetched: Capture, body: Uint8Array): Promise<Visit> {
    const { objects } = this.#services;
    const key = bytesKey(this.#site.name, fetched.sha256);
    const isNew = (await objects.size(key)) !== body.length;
    if (isNew) await objects.put(key, body, { contentType: "application/octet-stream" });
    const encoding = fetched.role === "page" ? this.#site.settings.encoding : undefined;
    const capture = await this.#log.addCapture({ ...fetched, encoding, isNew });
    return { capture, body: capture.sha256 === fetched.sha256 ? body : undefined };
  }

  /** Reads what was fetched, queues what it leads to, and gives the progress that this makes. */
  async #digest(crawl: Crawl, entry: Entry, visit: Visit): Promise<Partial<Progress>> {
    const { capture, skip } = visit;
    const { plan, progress } = crawl;
    const home = homeAfter(crawl, entry, capture?.url);
    const found = await this.#read(crawl, visit);
    const isLanding = entry.isStart && (capture ? !capture.location : skip?.reason === "http-status");
    const sitemaps = isLanding && plan.sitemaps ? await this.#sitemaps(capture?.url ?? entry.url) : [];
    const parent = capture ? { ...entry, label: capture.role, depth: capture.depth } : entry;
    const [scope, step] = [new Scope(plan, home), progress.step + 1];
    const fromSitemap = capture?.role === "sitemap" && !capture.location;
    const taken = fromSitemap
      ? sitemapCandidates(parent, found, scope, step, plan.maxPages)
      : candidatesOf(parent, [...found, ...sitemaps], scope, step);
    const listed = fromSitemap ? taken.filter((it) => !it.skip && it.entry.label === "page").length : 0;
    const isPage = capture?.role === "page" && !capture.location;
    const room = plan.maxPages - progress.pages - progress.pending + (isPage ? 0 : 1);
    const { queued, skipped, reserve, passed, packs } = await this.#frontier.offer(taken, step, room, progress.reserve);
    if (capture && isHtml(capture) && !fromSitemap && !capture.location && found.length > 0) {
      await this.#log.putLinks(capture, linkedKeys(capture, found, passed), packs);
    }
    const postponed = await this.#frontier.settle(entry, skip, this.#now());
    return {
      reserve,
      home,
      landing: isLanding ? capture?.url : progress.landing,
      cursor: entry.position,
      depth: Math.max(progress.depth, entry.depth),
      pending: progress.pending - 1 + queued + postponed,
      pages: progress.pages + (isPage ? 1 : 0),
      resources: progress.resources + (capture && !isPage ? 1 : 0),
      listed: progress.listed + listed,
      bytes: progress.bytes + (capture?.size ?? 0),
      newBytes: progress.newBytes + (capture?.isNew ? capture.size : 0),
      skipped: progress.skipped + skipped + (skip ? 1 : 0) - (entry.failedAt === undefined ? 0 : 1),
      pauses: 0,
      pause: undefined,
      ...(skip?.reason === "bytes-budget" && { full: true, stoppedBy: "bytes" }),
    };
  }

  async #read({ site, id, attempts = 0 }: Crawl, { capture, body: held }: Visit): Promise<Discovery[]> {
    if (!capture) return [];
    const { location, role, pageEncoding } = capture;
    if (location) return [{ url: location, role, pageEncoding, redirected: true }];
    const body = held ?? (await readObject(this.#services, bytesKey(site, capture.sha256), capture.url));
    return readCapture(this.#services, {
      site: this.#site,
      crawl: id,
      capture,
      body,
      linksOnly: attempts >= MAX_ATTEMPTS,
    });
  }

  async #sitemaps(start: string): Promise<Discovery[]> {
    const robots = await this.#fetcher.robots(start).catch((error: unknown) => {
      if (!(error instanceof FetchError)) throw error;
    });
    const named = (robots?.sitemaps ?? []).flatMap((link) => webAddress(link, start) ?? []);
    if (named.length > 0) return named.map((url) => ({ url, role: "sitemap" }));
    return [{ url: new URL("/sitemap.xml", start).href, role: "sitemap", guessed: true }];
  }

  /** Turns away the waiting entries up to the first that the budget still allows. */
  async #drain(crawl: Crawl, budget: Budget): Promise<void> {
    const { plan, progress } = crawl;
    const waiting = await this.#frontier.waiting(progress.cursor, DRAIN_SIZE);
    const allowed = waiting.findIndex(({ label }) => !spentBudget(plan, progress, label));
    const entries = allowed < 0 ? waiting : waiting.slice(0, allowed);
    const outcomes = await this.#log.outcomes(entries.map(({ key }) => key));
    const reason = `${budget}-budget` as const;
    const skips = entries.flatMap(({ key, url, via, guessed }, index): [string, Skip][] => {
      const { capture, skip } = outcomes[index] ?? {};
      return guessed || capture || (skip && skip.reason !== reason) ? [] : [[key, { url, reason, via }]];
    });
    await this.#log.putSkips(skips);
    return this.#commit(crawl, {
      cursor: entries.at(-1)?.position ?? progress.cursor,
      pending: progress.pending - entries.length,
      skipped: progress.skipped + skips.length,
      stoppedBy: skips.length > 0 ? budget : progress.stoppedBy,
    });
  }

  async #pause(crawl: Crawl, { waitMs, pauses }: Pause, cause: string): Promise<Step> {
    const { step, spentMs } = crawl.progress;
    // A pause is no step: an entry must get the same step number however often it is put off.
    const pause = { until: new Date(this.#now() + waitMs).toISOString(), cause };
    await this.#commit(crawl, { step, pauses, pause, spentMs: spentMs + waitMs });
    return { pause: { waitMs, cause } };
  }

  /** With no entry waiting: goes on with the reserve, or with what had failed, or else ends. */
  async #ranDry(crawl: Crawl): Promise<void> {
    const { plan, progress } = crawl;
    const isSpent = spentBudget(plan, progress, "page");
    const recalled = !isSpent && (await this.#frontier.recall(progress, plan.maxPages - progress.pages));
    if (recalled) return this.#commit(crawl, recalled);
    return crawl.retries ? this.#retryFailures(crawl) : this.#finish(crawl);
  }

  async #retryFailures(crawl: Crawl): Promise<void> {
    const failures = await this.#frontier.failures();
    await this.#frontier.postpone(failures, crawl.progress.cursor);
    await this.#commit(crawl, { pending: failures.length }, { retries: undefined });
  }

  #commit({ progress }: Crawl, changes: Partial<Progress>, others?: Partial<Crawl>): Promise<void> {
    const session = this.#fetcher.cookies();
    const cookies = session.length <= MAX_COOKIES_LENGTH ? session : undefined;
    return this.#lease.update({ ...others, progress: { ...progress, step: progress.step + 1, ...changes, cookies } });
  }

  #now(): number {
    return this.#services.now().getTime();
  }

  async #finish(crawl: Crawl): Promise<void> {
    const { pages } = crawl.progress;
    needRoom(this.#services, "records", crawl.progress.skipped * KEY_BYTES);
    const skippedBy: Crawl["skippedBy"] = {};
    let telling: Skip | undefined;
    let [skipped, retryable] = [0, 0];
    for await (const skip of this.#log.allSkips(true)) {
      skippedBy[skip.reason] = (skippedBy[skip.reason] ?? 0) + 1;
      skipped++;
      if (skip.passing) retryable++;
      if (!telling?.detail || !skip.via) telling = skip;
    }
    const why = telling && (telling.detail ?? `${telling.url} was skipped: ${telling.reason}.`);
    const stoppedBy =
      crawl.progress.stoppedBy ??
      (skippedBy["pages-budget"] ? spentBudget(crawl.plan, crawl.progress, "page") : undefined);
    const ending = {
      state: pages > 0 ? "done" : "failed",
      error: pages > 0 ? undefined : `No page was captured. ${why ?? ""}`.trim(),
      finishedAt: this.#services.now().toISOString(),
      progress: { ...crawl.progress, skipped, retryable, stoppedBy, pending: 0, cookies: undefined },
      skippedBy,
    } as const;
    await indexCrawl(this.#services, { ...crawl, ...ending });
    await this.#lease.update(ending);
  }
}

/**
 * A page of the site that came in answer to a requisite or a sitemap, as when a missing image redirects to a section.
 * No address is fetched twice, so unless it is read as a page now, all that lies behind it is lost.
 */
function isStrayPage({ plan, progress }: Crawl, capture: Capture, body: Uint8Array): boolean {
  if (capture.role === "page" || capture.role === "frame" || !isSurelyPage(capture, body)) return false;
  const linked = asLinked(capture);
  return !spentBudget(plan, progress, "page") && !new Scope(plan, progress.home).refusal(linked, linked.depth);
}

/** Without the links that are packed, which would then be stored twice. */
function linkedKeys({ key }: Capture, found: Discovery[], passed: PassedLink[]): string[] {
  const urls = new Set(passed.map(({ url }) => url));
  const linked = found.filter(({ role, url }) => role !== "requisite" && !urls.has(url));
  const keys = new Set(linked.map(({ url }) => addressKey(url)));
  for (const other of [{ key }, ...passed]) keys.delete(other.key);
  return [...keys];
}

function asLinked(capture: Capture): Capture {
  return { ...capture, role: "page", depth: capture.depth + 1 };
}

/** When the start page redirects out of its own scope, the site has moved, and the scope moves with it. */
function homeAfter({ plan, progress }: Crawl, entry: Entry, reached = entry.url): string {
  if (!entry.isStart) return progress.home;
  // A round trip that only fetched a cookie moves nothing.
  const home = addressKey(reached) === entry.key ? progress.home : plan.url;
  // Only the redirect tells that /3.12 is a folder.
  const isFolder = reached === `${new URL(home).href}/`;
  return isFolder || !new Scope(plan, home).contains(new URL(reached)) ? reached : home;
}
