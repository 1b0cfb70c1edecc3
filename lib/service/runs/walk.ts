import { type ListRequest, listRequest, turnPage } from "../../crawl/list.ts";
import { FetchError } from "../../fetch/index.ts";
import { stableId } from "../../store/keys.ts";
import type { Run, RunProgress } from "../../store/runs.ts";
import type { Site, SiteSettings } from "../../store/sites.ts";
import { expiryAfter } from "../../store/table.ts";
import type { Next } from "../jobs/drive.ts";
import { Frontier } from "../jobs/frontier.ts";
import type { Lease } from "../jobs/lease.ts";
import { ALL_PAUSES, type Patience, pauseAfter } from "../jobs/retry.ts";
import type { Services } from "../ports.ts";
import { SITE_LIMITS } from "../sites/settings.ts";
import { isTemplate, pageUrl, startTemplates } from "../sites/start-urls.ts";
import type { ReadPage, RunPages } from "./pages.ts";
import { PAST_THE_END } from "./past-the-end.ts";

interface RunRequest extends ListRequest {
  /** Its page is part of the run's table. */
  listed?: boolean;
  /** Its page has no records of its own, and is not plainly the end: it was linked to, say. */
  hollow?: boolean;
}

/** What a walk found. */
export interface Findings {
  /** In order, without those that only showed a list to have ended. */
  pages: ReadPage[];
  records: number;
  /** The places of the pages that were expected to have records and had none. */
  emptied: string[];
}

/** A host that asks for a longer wait fails the run: the next one is a better time to try. */
const LONGEST_WAIT_MS = 900_000;
const PAGES_WORTH_WAITING = 10;

export function frontierOf(
  { table, config, now }: Services,
  { site, id, pass }: Run,
  lap: number,
): Frontier<RunRequest> {
  return new Frontier(table, { type: "run", site, id: `${id}.${pass}.${lap}` }, expiryAfter(now(), config.runDays));
}

export function startRequests(settings: SiteSettings): ListRequest[] {
  return startTemplates(settings).map((template, list) => listRequest(pageUrl(template, settings), "start", list, 1));
}

/** One step through a site's lists: it reads the first waiting page, and queues the one after it. */
export class Walk {
  readonly #services: Services;
  readonly #site: Site;
  readonly #lease: Lease<Run>;
  readonly #pages: RunPages;
  readonly #progress: RunProgress;
  readonly #frontier: Frontier<RunRequest>;

  constructor(services: Services, site: Site, lease: Lease<Run>, pages: RunPages, progress: RunProgress) {
    this.#services = services;
    this.#site = site;
    this.#lease = lease;
    this.#pages = pages;
    this.#progress = progress;
    this.#frontier = frontierOf(services, lease.state, progress.lap);
  }

  async step(): Promise<Next> {
    const [request] = await this.#frontier.waiting(this.#progress.cursor, 1);
    if (!request) return this.#commit({ walked: true });
    let page: ReadPage;
    try {
      page = await this.#pages.read(this.#site, request, this.#isHeld && request.label !== "unlinked");
    } catch (error) {
      if (error instanceof FetchError) return this.#failed(request, error);
      throw error;
    }
    return this.#commit({ cursor: request.position, ...(await this.#digest(request, page)) });
  }

  async findings(): Promise<Findings> {
    const listed = new Set<ReadPage>();
    const hollow: RunRequest[] = [];
    for await (const request of this.#frontier.all()) {
      if (request.listed) listed.add(this.#pages.known(request.key));
      if (request.hollow) hollow.push(request);
    }
    const pages = [...listed];
    const filled = pages.filter(({ reading }) => reading.records > 0).length;
    const templates = startTemplates(this.#site.settings);
    return {
      pages,
      records: pages.reduce((sum, { reading }) => sum + reading.records, 0),
      // A place names a page across runs, where its address may hold a cursor or a session.
      emptied: hollow
        .filter(({ key }) => this.#pages.last.hadRecords(key, filled))
        .map(({ list, page }) => stableId(templates[list] ?? "", page)),
    };
  }

  get #isHeld(): boolean {
    return this.#progress.obstacle?.held === true;
  }

  async #digest(request: RunRequest, page: ReadPage): Promise<Partial<RunProgress>> {
    const { state, code } = page.reading;
    const isUnlinked = request.label === "unlinked";
    // Whatever else has become of a page that nothing links to any more, the list has ended.
    if (isUnlinked && state !== "extracted") return {};
    const isSound = state === "extracted" || state === "empty";
    const obstacle = this.#progress.obstacle ?? (isSound ? undefined : { key: request.key, held: state === "held" });
    // A held run still keeps the rest of its pages.
    if (!isSound && state !== "held") return { obstacle, walked: !obstacle?.held };

    const { isNew, claims, next } = await this.#turn(request, page);
    const listed = isNew || request.page === 1;
    const hollow = !isNew && !isUnlinked && (request.label !== "guessed" || code === PAST_THE_END);
    const isCut = next !== undefined && next.page > this.#maxPages(request, obstacle?.held);
    await this.#frontier.add([{ ...request, listed, hollow }, ...(next && !isCut ? [next] : [])], claims);

    let { cut } = this.#progress;
    if (isCut) cut = { by: "maxPages", reason: "The list goes on after maxPages" };
    if (isNew && isUnlinked) cut ??= lostLink(request, "still has records");
    return { obstacle, cut, ...(listed && this.#noteWrapper(page)) };
  }

  async #turn(request: ListRequest, { finalUrl, reading }: ReadPage) {
    const { state, digest, next, formerNext } = reading;
    const { settings } = this.#site;
    const template = startTemplates(settings)[request.list] ?? "";
    const mark = { claim: 0, step: this.#progress.step };
    const claim = (trace: string) => ({ trace, key: stableId(request.list, trace), mark });
    const step = await turnPage(
      request,
      { finalUrl, digest: state === "empty" ? undefined : digest, next, formerNext },
      {
        urlOf: isTemplate(template) ? (page) => pageUrl(template, settings, page - 1) : undefined,
        unseen: async (traces) => (await this.#frontier.news(traces.map(claim))).map(({ trace }) => trace),
      },
    );
    return { ...step, claims: step.traces.map(claim) };
  }

  #maxPages({ list }: ListRequest, isHeld = false): number {
    const { settings } = this.#site;
    const { maxPages = SITE_LIMITS.defaultMaxPages } = settings;
    // With no wrapper to tell an empty page, a template might never end.
    const isBlind = isHeld && isTemplate(startTemplates(settings)[list] ?? "");
    return isBlind ? Math.min(maxPages, this.#pages.last.pages.size + 1) : maxPages;
  }

  #noteWrapper({ reading: { wrapper, state, verdict } }: ReadPage): Partial<RunProgress> {
    const { wrappers, repaired } = this.#progress;
    if (wrapper === undefined || state === "held") return {};
    // A run goes a second time only because a wrapper was approved for it.
    const isRepair = verdict === "drifted" || this.#lease.state.pass > 0;
    return { wrappers: [...new Set([...wrappers, wrapper])], repaired: repaired ?? (isRepair ? wrapper : undefined) };
  }

  async #failed(request: ListRequest, error: FetchError): Promise<Next> {
    const { site, id: run, pages } = this.#lease.state;
    const patience: Patience = { pauses: pages < PAGES_WORTH_WAITING ? 3 : ALL_PAUSES, longestMs: LONGEST_WAIT_MS };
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
    throw error;
  }

  async #commit(changes: Partial<RunProgress>): Promise<Next> {
    const progress = { ...this.#progress, step: this.#progress.step + 1, pauses: 0, ...changes };
    await this.#lease.update({ progress, ...this.#pages.tally() });
    return "more";
  }
}

function lostLink({ url }: ListRequest, finding: string): RunProgress["cut"] {
  return { by: "pager", reason: `The list no longer links to ${url}, which ${finding}` };
}
