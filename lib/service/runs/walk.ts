import { isMadeUp, notReached, turnPage } from "../../crawl/list.ts";
import { isTemplate, pageRequest } from "../../crawl/start.ts";
import { TpgridError } from "../../engine/errors.ts";
import { FetchError } from "../../fetch/index.ts";
import { stableId } from "../../store/keys.ts";
import type { Run, RunProgress } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import type { Next } from "../jobs/drive.ts";
import type { Lease } from "../jobs/lease.ts";
import { ALL_PAUSES, type Patience, pauseAfter } from "../jobs/retry.ts";
import type { Services } from "../ports.ts";
import { SITE_LIMITS } from "../sites/settings.ts";
import { furtherOf } from "./further.ts";
import type { RunNotes } from "./notes.ts";
import { pageKeyOf, type ReadPage, type RunPages } from "./pages.ts";
import { PAST_THE_END } from "./past-the-end.ts";
import { type RunRequest, readSitemap, skipsFailing, templateOf } from "./starts.ts";
import type { PageTable } from "./work-files.ts";

export interface ListedPage extends ReadPage {
  table(): Promise<PageTable>;
  ownSnapshot(): Promise<Snapshot>;
}

/** What a walk found. */
export interface Findings {
  /** In order, without those that only showed a list to have ended, or that the next one repeats. */
  pages: ListedPage[];
  records: number;
  /** The places of the pages that were expected to have records and had none. */
  emptied: string[];
  /** A sentence for each start URL that failed. */
  skipped: string[];
  /** Whether its pages are those of the published run, in order and unchanged. */
  isUnchanged: boolean;
}

/** A host that asks for a longer wait fails the run: the next one is a better time to try. */
const LONGEST_WAIT_MS = 900_000;
const PAGES_WORTH_WAITING = 10;
const LONGEST_CAUSE = 400;

/** One step through a site's lists: it reads the first waiting page, and queues the one after it. */
export class Walk {
  readonly #services: Services;
  readonly #site: Site;
  readonly #lease: Lease<Run>;
  readonly #pages: RunPages;
  readonly #progress: RunProgress;
  readonly #frontier: RunNotes;

  constructor(services: Services, site: Site, lease: Lease<Run>, pages: RunPages, progress: RunProgress) {
    this.#services = services;
    this.#site = site;
    this.#lease = lease;
    this.#pages = pages;
    this.#progress = progress;
    this.#frontier = pages.notes;
  }

  async step(): Promise<Next> {
    const request = this.#frontier.waiting(this.#progress.cursor);
    if (!request) return this.#commit({ walked: true });
    try {
      const changes = await (request.isSitemap ? this.#readSitemap(request) : this.#readPage(request));
      return await this.#commit({ cursor: request.position, ...changes });
    } catch (error) {
      if (error instanceof FetchError) return this.#failed(request, error);
      throw error;
    }
  }

  /** @throws TpgridError where no list could be started */
  findings(): Findings {
    const listed = new Set<ReadPage>();
    const hollow: RunRequest[] = [];
    const starts: RunRequest[] = [];
    let previous: ReadPage | undefined;
    for (const request of this.#frontier.requests()) {
      if (request.listed) {
        const page = this.#pages.known(pageKeyOf(request));
        if (previous && page.reading.isCumulative) listed.delete(previous);
        listed.add(page);
        previous = page;
      }
      if (request.hollow) hollow.push(request);
      if (request.page === 1) starts.push(request);
    }
    const skipped = starts.flatMap((start) => start.skipped ?? []);
    if (starts.length === 0) throw new TpgridError("no-url", "The sitemap has no address that matches.");
    if (skipped.length === starts.length) throw new TpgridError("all-failed", `Every start URL failed. ${skipped[0]}`);
    const pages = [...listed].map((page) => ({
      ...page,
      table: () => this.#pages.table(page),
      ownSnapshot: () => this.#pages.snapshotOf(page),
    }));
    const filled = pages.filter(({ reading }) => reading.records > 0).length;
    return {
      pages,
      records: pages.reduce((sum, { reading }) => sum + reading.records, 0),
      // A place names a page across runs, where its address may hold a cursor or a session.
      emptied: hollow
        .filter(({ key }) => this.#pages.last.hadRecords(key, filled))
        .map((request) => stableId(templateOf(request, this.#site.settings), request.page)),
      skipped: skipped.map((cause) => `A start URL was skipped, and keeps the records that it had. ${cause}`),
      isUnchanged: String(pages.map(({ snapshot }) => snapshot)) === String([...this.#pages.last.parts.keys()]),
    };
  }

  get #isHeld(): boolean {
    return this.#progress.obstacle?.held === true;
  }

  async #readSitemap(request: RunRequest): Promise<Partial<RunProgress>> {
    const sitemap = await this.#pages.sitemap(this.#site, request);
    const mark = { claim: 0, step: this.#progress.step };
    const claim = (url: string) => ({ url, key: stableId("start", url), mark });
    const unseen = async (urls: string[]) => this.#frontier.news(urls.map(claim)).map(({ url }) => url);
    const { requests, counts } = await readSitemap(this.#site.settings, sitemap, this.#progress, unseen);
    this.#frontier.add(
      requests,
      requests.map(({ start, url }) => claim(start ?? url)),
    );
    return counts;
  }

  async #readPage(request: RunRequest): Promise<Partial<RunProgress>> {
    const isUnlinked = request.label === "unlinked";
    const page = await this.#pages.read(this.#site, request, this.#isHeld && !isUnlinked);
    const { state, code, reasons } = page.reading;
    // Whatever else has become of a page that nothing links to any more, the list has ended.
    if (isUnlinked && state !== "extracted") return {};
    const isSound = state === "extracted" || state === "empty";
    const excused =
      !isSound && (state !== "held" || request.skipped !== undefined) && this.#excuse(request, reasons.join(" "));
    if (excused) return excused;
    const obstacle =
      this.#progress.obstacle ?? (isSound ? undefined : { key: pageKeyOf(request), held: state === "held" });
    // A held run still keeps the rest of its pages.
    if (!isSound && state !== "held") return { obstacle, walked: !obstacle?.held };

    const { isNew, claims, next, shortfall } = await this.#turn(request, page);
    const listed = isNew || request.page === 1;
    const hollow =
      !isNew && !isUnlinked && !shortfall && (!/^(?:guessed|probed)$/.test(request.label) || code === PAST_THE_END);
    const isCut = next !== undefined && next.page > this.#maxPages(request, obstacle?.held);
    const { start, skipped } = request;
    this.#frontier.add(
      [{ ...request, listed, hollow }, ...(next && !isCut ? [{ ...next, start, skipped }] : [])],
      claims,
    );

    let { cut } = this.#progress;
    if (isCut) cut = { by: "maxPages", reason: "The list goes on after maxPages" };
    if (shortfall) cut ??= { by: "unreachable", reason: shortfall };
    if (isNew && isUnlinked) cut ??= lostLink(request, "still has records");
    return { obstacle, cut, ...(listed && this.#noteWrapper(page)) };
  }

  /** What becomes of a page that cannot be had or read, if the run can go on without it. */
  #excuse(request: RunRequest, cause: string): Partial<RunProgress> | undefined {
    const { url, key, page, skipped } = request;
    const { cursor, cut } = this.#progress;
    if (skipped === undefined && isMadeUp(request))
      return { cut: cut ?? { by: "unreachable", reason: notReached(request, cause) } };
    if (!skipsFailing(this.#site.settings)) return undefined;
    const told = (cause.includes(url) ? cause : `${url}: ${cause}`).slice(0, LONGEST_CAUSE);
    if (page === 1 && skipped === undefined) {
      // The request waits where it is, and is answered from the last good run.
      this.#frontier.add([{ ...request, skipped: told }]);
      return { cursor };
    }
    const { pages } = this.#pages.last;
    const hadNone = pages.size > 0 ? !pages.get(key)?.reading?.records : !this.#site.published;
    if (page === 1 && hadNone) return {};
    return { cut: cut ?? { by: "failed", reason: `A list could not be read to its end (${skipped ?? told})` } };
  }

  async #turn(request: RunRequest, { finalUrl, reading }: ReadPage) {
    const { state, records, formerNext, outline = { count: records, marks: [] }, isCumulative } = reading;
    const digest = state === "empty" ? undefined : reading.digest;
    const { settings } = this.#site;
    const template = templateOf(request, settings);
    const mark = { claim: 0, step: this.#progress.step };
    const claim = (trace: string) => ({ trace, key: stableId(request.list, trace), mark });
    const step = await turnPage(
      request,
      { finalUrl, digest, outline, isCumulative, further: furtherOf(reading), formerNext },
      {
        requestOf: isTemplate(template, settings) ? (page) => pageRequest(template, settings, page) : undefined,
        unseen: (traces) => this.#frontier.news(traces.map(claim)).map(({ trace }) => trace),
      },
    );
    return { ...step, claims: step.traces.map(claim) };
  }

  #maxPages(request: RunRequest, isHeld = false): number {
    const { settings } = this.#site;
    const { maxPages = SITE_LIMITS.defaultMaxPages } = settings;
    // With no wrapper to tell an empty page, a template might never end.
    const isBlind = isHeld && isTemplate(templateOf(request, settings), settings);
    return isBlind ? Math.min(maxPages, this.#pages.last.pages.size + 1) : maxPages;
  }

  #noteWrapper({ reading: { wrapper, state, verdict } }: ReadPage): Partial<RunProgress> {
    const { wrappers, repaired } = this.#progress;
    if (wrapper === undefined || state === "held") return {};
    // A run goes a second time only because a wrapper was approved for it.
    const isRepair = verdict === "drifted" || this.#lease.state.pass > 0;
    return { wrappers: [...new Set([...wrappers, wrapper])], repaired: repaired ?? (isRepair ? wrapper : undefined) };
  }

  async #failed(request: RunRequest, error: FetchError): Promise<Next> {
    const { site, id: run, pages } = this.#lease.state;
    const isWorthWaiting = pages >= PAGES_WORTH_WAITING && !(request.page === 1 && skipsFailing(this.#site.settings));
    const patience: Patience = { pauses: isWorthWaiting ? ALL_PAUSES : 3, longestMs: LONGEST_WAIT_MS };
    const pause = pauseAfter(error, this.#progress.pauses, patience);
    if (pause) {
      await this.#lease.update({ progress: { ...this.#progress, pauses: pause.pauses } });
      this.#services.log.info("Run waits", { site, run, cause: error.message, waitMs: pause.waitMs });
      return pause;
    }
    // Only the page that a lost link led to can tell a shorter list from a broken pager.
    if (request.label === "unlinked") {
      const cut = this.#progress.cut ?? (error.passing ? lostLink(request, "could not be checked") : undefined);
      return this.#commit({ cursor: request.position, cut });
    }
    // A held run fetches what it lacks when it is released.
    if (this.#isHeld) return this.#commit({ walked: true });
    // An outage at a page that the last run got to is no reason to serve fewer records than it did.
    const isOutage = error.passing && isMadeUp(request) && this.#pages.last.pages.size >= request.page;
    const isFatal =
      request.isSitemap || error.code === "login-failed" || (isOutage && !skipsFailing(this.#site.settings));
    const excused = !isFatal && this.#excuse(request, error.message);
    if (!excused) throw error;
    return this.#commit({ cursor: request.position, ...excused });
  }

  async #commit(changes: Partial<RunProgress>): Promise<Next> {
    const progress = { ...this.#progress, step: this.#progress.step + 1, pauses: 0, ...changes };
    // A second reading would not show that a page was repaired or held.
    const isTelling = progress.walked || progress.repaired !== this.#progress.repaired || progress.obstacle;
    const tally = this.#pages.tally();
    await (isTelling ? this.#lease.update({ progress, ...tally }) : this.#lease.defer({ progress }, tally));
    return "more";
  }
}

function lostLink({ url }: RunRequest, finding: string): RunProgress["cut"] {
  return { by: "pager", reason: `The list no longer links to ${url}, which ${finding}` };
}
