import { endsList } from "../../crawl/list.ts";
import { TpgridError } from "../../engine/errors.ts";
import { FetchError, type Fetched } from "../../fetch/index.ts";
import { stableId } from "../../store/keys.ts";
import { type PageReading, putRunPages, type Run, type RunPage, refOf, runPagesByKey } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import { getSnapshot, type Snapshot } from "../../store/snapshots.ts";
import { expiryAfter } from "../../store/table.ts";
import type { Lease } from "../jobs/lease.ts";
import type { Delivery } from "../messages.ts";
import { type KeptPage, keepPage, keepUnchanged, loadSnapshot, reopenPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { needRoom } from "../room.ts";
import { Downloads } from "./download.ts";
import { withBody } from "./further.ts";
import { LastRun, STAND_IN } from "./last-run.ts";
import { RunNotes } from "./notes.ts";
import { isSuccess, readPage, stampOf } from "./reading.ts";
import type { RunRequest } from "./starts.ts";
import { borrowedTable, canBorrow, checksumOf, termsOf } from "./unchanged.ts";
import { MAX_RUN_BYTES, type PageTable } from "./work-files.ts";

export interface ReadPage extends RunPage {
  reading: PageReading;
}

const MISSING = {
  state: "empty",
  under: 0,
  records: 0,
  digest: "",
  bytes: 0,
  reasons: [],
} satisfies Partial<PageReading>;

type Pages = Map<string, RunPage>;

/** A page with what there is to read, or with the reading that saves reading it. One that ends its list has neither. */
interface Obtained {
  page: RunPage;
  kept?: KeptPage;
  borrowed?: PageReading;
}

/** The key of a request's page among its run's. A stand-in leaves the page that failed its place, as evidence. */
export function pageKeyOf({ key, skipped }: RunRequest): string {
  return skipped === undefined ? key : STAND_IN + key;
}

/** A run's pages: each is fetched and kept once, however often the run is interrupted, and read in each lap. */
export class RunPages {
  readonly #services: Services;
  readonly #lease: Lease<Run>;
  readonly #downloads: Downloads;
  readonly #own: Pages;
  /** Stored without their latest reading, if at all, until `save`. */
  readonly #unsaved = new Set<string>();
  readonly #borrowed = new Map<string, PageTable>();
  readonly last: LastRun;
  readonly notes: RunNotes;

  private constructor(
    services: Services,
    lease: Lease<Run>,
    downloads: Downloads,
    own: Pages,
    last: LastRun,
    notes: RunNotes,
  ) {
    this.#services = services;
    this.#lease = lease;
    this.#downloads = downloads;
    this.#own = own;
    this.last = last;
    this.notes = notes;
    lease.beforeUpdate = () => this.#save();
  }

  static async open(services: Services, site: Site, lease: Lease<Run>, { idle }: Delivery): Promise<RunPages> {
    const ref = refOf(lease.state);
    const own = await runPagesByKey(services.table, ref);
    const last = await LastRun.load(services.table, site);
    const notes = await RunNotes.open(services.objects, ref, lease.state.notes);
    return new RunPages(services, lease, new Downloads(services, ref, { idle }), own, last, notes);
  }

  /** @param keepOnly Drift holds the run back, so the page is kept for later but not judged. */
  async read(site: Site, asked: RunRequest, keepOnly: boolean): Promise<ReadPage> {
    const known = this.#own.get(pageKeyOf(asked));
    if (known && this.#isRead(known)) return known;
    const request = await withBody(this.#services, refOf(this.#lease.state), asked);
    const { page, kept, borrowed } = (await this.#reopen(known)) ?? (await this.#fetch(site, request, keepOnly, known));
    const run = this.#lease.state;
    const reading = kept
      ? await readPage(this.#services, { site, run, page, kept, request, keepOnly }, this.notes)
      : { ...(borrowed ?? MISSING), ...stampOf(run) };
    const read: ReadPage = { ...page, reading: { ...reading, formerNext: this.last.formerNext(request.key, reading) } };
    return read.reading.notes || borrowed ? this.#storeLater(read) : this.#store(read);
  }

  async table(page: RunPage): Promise<PageTable> {
    const source = page.reading?.borrowedFrom;
    if (!source) return this.notes.table(page);
    const table =
      this.#borrowed.get(source) ?? (await borrowedTable(this.#services, page, this.last.parts.get(source)));
    this.#borrowed.set(source, table);
    return table;
  }

  /** The run's own snapshot of a page. One that had not changed gets it only now. */
  async snapshotOf({ seenAt, ...page }: RunPage): Promise<Snapshot> {
    const found = await loadSnapshot(this.#services, page.snapshot ?? "");
    if (!seenAt) return found;
    const snapshot = await keepUnchanged(this.#services, found, { ...this.#identityOf(page), fetchedAt: seenAt });
    this.#storeLater({ ...page, snapshot: snapshot.id });
    return snapshot;
  }

  /** A sitemap is no page of the list, and is not kept. */
  sitemap(site: Site, request: RunRequest): Promise<Fetched> {
    return this.#downloads.sitemap(site, request);
  }

  /** A page that `read` has given before, in whichever invocation. */
  known(key: string): ReadPage {
    const page = this.#own.get(key);
    if (!page || !this.#isRead(page)) throw new Error(`The page ${key} of run ${this.#lease.state.id} is gone.`);
    return page;
  }

  /** What has been read in this lap. @throws TpgridError when that is too much. */
  tally(): Pick<Run, "pages" | "records"> {
    const readings = [...this.#own.values()].flatMap((page) =>
      page.snapshot && this.#isRead(page) ? page.reading : [],
    );
    const total = (field: "records" | "bytes"): number => readings.reduce((sum, reading) => sum + reading[field], 0);
    if (total("bytes") > MAX_RUN_BYTES) {
      throw new TpgridError(
        "too-large",
        `The run's records pass ${MAX_RUN_BYTES / 2 ** 20} MB. Lower maxPages, or split the site.`,
      );
    }
    needRoom(this.#services, "records", total("bytes"));
    return { pages: readings.length, records: total("records") };
  }

  close(): Promise<void> {
    return this.#downloads.close();
  }

  #isRead(page: RunPage): page is ReadPage {
    const { pass, lap } = stampOf(this.#lease.state);
    const { reading, snapshot } = page;
    return reading !== undefined && (!snapshot || (reading.pass === pass && (reading.lap ?? 0) === lap));
  }

  async #reopen(page: RunPage | undefined): Promise<Obtained | undefined> {
    if (!page?.snapshot) return undefined;
    const snapshot = await (page.seenAt ? this.snapshotOf(page) : getSnapshot(this.#services.table, page.snapshot));
    if (!snapshot) return undefined;
    const kept = await reopenPage(this.#services, snapshot);
    return { page: { ...page, snapshot: snapshot.id, seenAt: undefined }, kept };
  }

  /** The page's item is written before its snapshot, so that whatever is kept can be found again. */
  async #fetch(site: Site, request: RunRequest, keepOnly: boolean, known: RunPage | undefined): Promise<Obtained> {
    const [{ url }, key, earlier] = [request, pageKeyOf(request), this.last.pages.get(request.key)];
    // Before the fetch, which a larger worker would have to repeat.
    needRoom(this.#services, "page", earlier?.size ?? 0);
    const download = await (request.skipped === undefined
      ? this.#downloads.get(site, request, earlier)
      : this.#downloads.again(earlier));
    if (!download) throw new FetchError("http-status", `No earlier page is kept for ${url}.`);
    const { url: finalUrl, status, validators, body, headers, fetchedAt, rendering } = download;
    await this.#lease.check();
    const found = { number: known?.number ?? this.#own.size + 1, url, finalUrl, status, ...(key !== url && { key }) };
    if (endsList(request, status)) return { page: found };
    if (keepOnly && !isSuccess(status))
      throw new FetchError("http-status", `${finalUrl} answered with HTTP ${status}.`);
    const fetched = { ...found, validators, rendering, size: body.length, checksum: checksumOf(body, headers) };
    const borrowed = isSuccess(status) ? this.#borrow(site, request, fetched, earlier) : undefined;
    if (borrowed) return { page: { ...fetched, snapshot: earlier?.snapshot, seenAt: fetchedAt }, borrowed };
    const identity = this.#identityOf(fetched);
    const page = await this.#store({ ...fetched, snapshot: identity.id });
    const kept = await keepPage(this.#services, {
      ...identity,
      site: site.name,
      bytes: body,
      isRepeat: page.checksum === earlier?.checksum,
      url: finalUrl,
      headers,
      fetchedAt,
      encoding: site.settings.encoding,
      categoryWords: site.settings.categoryWords,
      siteCreatedAt: site.createdAt,
    });
    return { page, kept };
  }

  #borrow(site: Site, request: RunRequest, page: RunPage, earlier: RunPage | undefined): PageReading | undefined {
    const { snapshot = "", reading } = earlier ?? {};
    const terms = termsOf(this.#services, site, this.#lease.state, request, page);
    if (!reading || !terms || !canBorrow(reading, this.last.parts.get(snapshot), terms, this.#services.now())) {
      return undefined;
    }
    return { ...reading, notes: undefined, borrowedFrom: snapshot };
  }

  #identityOf({ url, key = url, number }: RunPage): Pick<Snapshot, "id" | "origin"> {
    const { site, id: run } = this.#lease.state;
    return { id: stableId(site, run, key), origin: { kind: "run", run, page: number } };
  }

  #storeLater<Page extends RunPage>(page: Page): Page {
    this.#own.set(page.key ?? page.url, page);
    this.#unsaved.add(page.key ?? page.url);
    return page;
  }

  async #store<Page extends RunPage>(page: Page): Promise<Page> {
    await this.#put([page]);
    this.#own.set(page.key ?? page.url, page);
    return page;
  }

  /** The readings come after the file that they point to. */
  async #save(): Promise<Pick<Run, "notes">> {
    const notes = await this.notes.save();
    await this.#put([...this.#unsaved].flatMap((key) => this.#own.get(key) ?? []));
    this.#unsaved.clear();
    return { notes };
  }

  #put(pages: RunPage[]): Promise<void> {
    const { table, config, now } = this.#services;
    return putRunPages(table, refOf(this.#lease.state), pages, { expiresAt: expiryAfter(now(), config.runDays) });
  }
}
