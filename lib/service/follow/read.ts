// The steps that turn kept detail pages into cells. The wrappers are those of a site of their own, which nobody lists,
// so their versions, drift, repair and review are a list's.

import { FOLLOW_LIMITS } from "../../crawl/follow-settings.ts";
import { TpgridError } from "../../engine/errors.ts";
import { spread } from "../../engine/values/index.ts";
import { type DetailPage, type Details, type Following, getLink, getLinks, type LinkEntry } from "../../store/links.ts";
import type { Site } from "../../store/sites.ts";
import { getSnapshot, type Snapshot } from "../../store/snapshots.ts";
import type { OpenPage } from "../engine.ts";
import { openPage, recordOutcome } from "../pages/keep.ts";
import { needRoom } from "../room.ts";
import { renameColumns } from "../typed/annex.ts";
import { localeOf } from "../typed/tables.ts";
import { storeBaselines } from "../wrappers/baselines.ts";
import { learnFromItems } from "../wrappers/items.ts";
import { type Judgement, judgePage, tryWrappers } from "../wrappers/judge.ts";
import { noteFit } from "../wrappers/recover.ts";
import { isUnfilled, loadSite, loadVersion } from "../wrappers/versions.ts";
import { type FollowContext, type LinkRequest, STEP } from "./context.ts";
import { saveEntry, storeCells, troubled, untroubled } from "./entries.ts";
import { type Due, inLanes, placed, type ReadQueue, waitingIn } from "./queues.ts";

/** The samples are spread over the first so many pages. */
const SAMPLED_AMONG = 200;
/** A drift is worked on for so many of its pages in a run. The rest only wait. */
const REPAIRS_A_RUN = 8;
/** A few pages of another kind, such as a gift card's, are no drift while far more pages fit. */
const STRAYS = { few: 2, share: 0.02, fitsForEach: 3 };

interface Opened {
  snapshot: Snapshot;
  page: OpenPage;
}

export class ReadStep {
  readonly #context: FollowContext;
  readonly #state: Following;
  #details: Site;

  constructor(context: FollowContext, state: Following, details: Site) {
    this.#context = context;
    this.#state = { ...state };
    this.#details = details;
  }

  /** After a person has changed the wrappers. A page that they do not fit is old, so it is fetched and not judged. */
  async reread(): Promise<Following> {
    const due: Due[] = [];
    await this.#each("reread", "fetch-details", async (request, entry) => {
      const { details, page } = entry;
      const opened = details && (await this.#open(details));
      const judgement = typeof opened === "object" ? await this.#try(opened, false) : undefined;
      if (details && judgement?.state === "extracted") {
        return this.#save(request, { ...entry, details: await this.#detailsOf(details, judgement) });
      }
      due.push([request]);
      const kept = page && typeof opened === "object" ? { ...page, unread: true } : undefined;
      await this.#save(request, { ...entry, page: kept });
    });
    const { requests, changes } = inLanes(this.#state, "details", due);
    await this.#context.frontier.add(requests);
    return { ...this.#state, ...changes };
  }

  /** With the wrappers in use. What they do not fit is judged once it is known how much of the run that is. */
  async read(): Promise<Following> {
    const refusal = this.#details.layout.active.length === 0 ? await this.#learn() : undefined;
    await this.#eachPage("read", "judge", async (request, entry, opened) => {
      const judgement = await this.#try(opened, true);
      if (!judgement) return this.#save(request, troubled(entry, "failed", refusal ?? "No wrapper is in use.", 0));
      if (judgement.state === "extracted") this.#state.fits++;
      if (judgement.state !== "held") return this.#settle(request, entry, opened, judgement);
      this.#state.misfits++;
      await this.#context.frontier.add([placed("judge", request)]);
    });
    const { stage, fits, misfits } = this.#state;
    const { services, run } = this.#context;
    if (stage === "judge") await storeBaselines(services, this.#details);
    if (stage === "judge" && fits > 0 && misfits === 0) {
      await noteFit(services, this.#details, { id: run.id, fetchedAt: services.now().toISOString() });
    }
    return this.#state;
  }

  async judge(): Promise<Following> {
    const { services } = this.#context;
    const { fits, misfits } = this.#state;
    const areStrays = misfits <= Math.max(STRAYS.few, fits * STRAYS.share) && fits >= misfits * STRAYS.fitsForEach;
    await this.#eachPage("judge", "plan-files", async (request, entry, opened) => {
      const { drift, active } = this.#details.layout;
      // A link that now leads elsewhere, as to its category, says nothing about the layout.
      const hasMoved = entry.details !== undefined && pathOf(entry.details) !== pathOf(entry.page);
      const isStray = hasMoved || (!drift && (areStrays || entry.trouble?.under === active[0]));
      let judgement = await this.#try(opened, false);
      if (judgement?.state === "held" && !isStray && (!drift || this.#state.repairs++ < REPAIRS_A_RUN)) {
        const others = (await this.#samples("judge", request)).map(pageOf);
        judgement = await judgePage(services, this.#details, opened.snapshot, opened.page, false, others);
        this.#details = await loadSite(services, this.#details.name);
      }
      if (judgement) await this.#settle(request, entry, opened, judgement, isStray);
    });
    return this.#state;
  }

  async #each(
    queue: ReadQueue,
    next: Following["stage"],
    work: (request: LinkRequest, entry: LinkEntry) => Promise<void>,
  ): Promise<void> {
    const { now } = this.#context.services;
    const endsAt = now().getTime() + STEP.ms;
    const waiting = await waitingIn(this.#context, queue, this.#state.cursor);
    if (waiting.length === 0) Object.assign(this.#state, { stage: next, cursor: "" });
    for (const request of waiting) {
      const entry = await this.#entryOf(request);
      if (entry) await work(request, entry);
      this.#state.cursor = request.position;
      if (now().getTime() >= endsAt) return;
    }
  }

  #eachPage(
    queue: ReadQueue,
    next: Following["stage"],
    work: (request: LinkRequest, entry: LinkEntry, opened: Opened) => Promise<void>,
  ): Promise<void> {
    return this.#each(queue, next, async (request, entry) => {
      const opened = entry.page && (await this.#open(entry.page));
      if (typeof opened === "object") await work(request, entry, opened);
      else if (opened) await this.#save(request, troubled({ ...entry, page: undefined }, "failed", opened));
    });
  }

  /** @returns Why no wrapper could be learned, if so. */
  async #learn(): Promise<string | undefined> {
    const samples = await this.#samples("read");
    if (!samples[0]) return undefined;
    try {
      const { services } = this.#context;
      this.#details = await learnFromItems(services, this.#details, samples.map(pageOf), samples[0].snapshot.id);
      return undefined;
    } catch (error) {
      if (error instanceof TpgridError) return error.message;
      throw error;
    }
  }

  async #samples(queue: ReadQueue, except?: LinkRequest): Promise<Opened[]> {
    const waiting = await waitingIn(this.#context, queue, this.#state.cursor, SAMPLED_AMONG);
    const others = waiting.filter(({ key }) => key !== except?.key);
    const { services, site } = this.#context;
    const entries = [
      ...(
        await getLinks(
          services.table,
          site.name,
          "details",
          others.map(({ key }) => key),
        )
      ).values(),
    ];
    // Kept pages may be of several layouts. Those of the latest were read by the latest version, or not at all.
    const latest = Math.max(...entries.map(({ details }) => details?.wrapper ?? 0));
    const pages = entries.flatMap(({ page, details }) =>
      page && (page.unread || details?.wrapper === latest) ? page : [],
    );
    const samples: Opened[] = [];
    let bytes = 0;
    for (const page of spread(pages, FOLLOW_LIMITS.samples)) {
      const opened = await this.#open(page);
      if (typeof opened === "string") continue;
      samples.push(opened);
      bytes += opened.snapshot.original?.size ?? 0;
      needRoom(services, "page", bytes);
    }
    return samples;
  }

  async #settle(
    request: LinkRequest,
    entry: LinkEntry,
    { snapshot }: Opened,
    judgement: Judgement,
    isStray = false,
  ): Promise<void> {
    const { state, reasons, notices = [] } = judgement;
    const { page } = entry;
    await recordOutcome(this.#context.services, snapshot, judgement);
    if (state === "extracted" && page) {
      this.#state.notices = [...new Set([...this.#state.notices, ...notices.map(ofDetails)])].slice(0, 10);
      const details = await this.#detailsOf(page, judgement);
      // A page that is read a second time says nothing of what has become of its link since.
      const read = page.unread || entry.trouble?.under !== undefined ? untroubled(entry) : entry;
      return this.#save(request, { ...read, page: { ...page, unread: undefined }, details });
    }
    const reason = reasons.join(" ") || "The page shows no item.";
    if (state !== "held") {
      return this.#save(
        request,
        troubled({ ...entry, page: undefined }, state === "empty" ? "gone" : "failed", reason),
      );
    }
    const [under] = this.#details.layout.active;
    const held = troubled(entry, isStray ? "failed" : "held", `The page fits no wrapper. ${reason}`, under);
    await this.#save(request, { ...held, page: page && { ...page, unread: true } });
  }

  async #detailsOf(
    { snapshot, url, fetchedAt }: Pick<DetailPage, "snapshot" | "url" | "fetchedAt">,
    { extraction, wrapper = 0, emptied = [] }: Judgement,
  ): Promise<Details> {
    const { services } = this.#context;
    const { columns } = (await loadVersion(services, this.#details, wrapper)).wrapper;
    // What these hold on the page is not known, which is not the same as empty.
    const unread = new Set([...emptied, ...columns.filter(isUnfilled).map(({ name }) => name)]);
    const cells = renameColumns(extraction?.records[0] ?? {}, (name) => (unread.has(name) ? undefined : name));
    const stored = await storeCells(services, this.#details.name, cells);
    return { snapshot, url, fetchedAt, wrapper, locale: localeOf(this.#details.settings), cells: stored };
  }

  /** The page, or why it cannot be had. */
  async #open({ snapshot: id }: Pick<DetailPage, "snapshot">): Promise<Opened | string> {
    const { services } = this.#context;
    const snapshot = await getSnapshot(services.table, id);
    try {
      return snapshot ? { snapshot, page: await openPage(services, snapshot) } : "The page has expired.";
    } catch (error) {
      if (error instanceof TpgridError) return error.message;
      throw error;
    }
  }

  #try({ page }: Opened, grows: boolean): Promise<Judgement | undefined> {
    return tryWrappers(this.#context.services, this.#details, page, { grows });
  }

  #entryOf({ key }: LinkRequest): Promise<LinkEntry | undefined> {
    return getLink(this.#context.services.table, { site: this.#context.site.name, kind: "details", id: key });
  }

  #save(request: LinkRequest, entry: LinkEntry): Promise<void> {
    return saveEntry(this.#context, "details", request, entry);
  }
}

const pageOf = ({ page }: Opened): OpenPage => page;
const pathOf = (page?: { url: string }): string | undefined => page && new URL(page.url).pathname;
const ofDetails = (notice: string): string => `Detail pages: ${notice}`;
