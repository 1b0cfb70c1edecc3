import { endsList } from "../../crawl/list.ts";
import { TpgridError } from "../../engine/errors.ts";
import { FetchError, type Fetched } from "../../fetch/index.ts";
import { sha256, stableId } from "../../store/keys.ts";
import { type PageReading, putRunPages, type Run, type RunPage, refOf, runPagesByKey } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import { getSnapshot } from "../../store/snapshots.ts";
import { expiryAfter } from "../../store/table.ts";
import type { Lease } from "../jobs/lease.ts";
import type { Delivery } from "../messages.ts";
import { type KeptPage, keepPage, reopenPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { needRoom } from "../room.ts";
import { Downloads } from "./download.ts";
import { withBody } from "./further.ts";
import { LastRun, STAND_IN } from "./last-run.ts";
import { RunNotes } from "./notes.ts";
import { isSuccess, readPage, stampOf } from "./reading.ts";
import type { RunRequest } from "./starts.ts";
import { MAX_RUN_BYTES } from "./work-files.ts";

export interface ReadPage extends RunPage {
  reading: PageReading;
}

const CHECKSUM_LENGTH = 8;
const MISSING = { state: "empty", under: 0, records: 0, digest: "", bytes: 0 } as const;

type Pages = Map<string, RunPage>;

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
  /** Read since `save`, and so stored without their reading. */
  readonly #unsaved = new Set<string>();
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
    const { page, kept } = (await this.#reopen(known)) ?? (await this.#fetch(site, request, keepOnly, known));
    const run = this.#lease.state;
    const reading = kept
      ? await readPage(this.#services, { site, run, page, kept, request, keepOnly }, this.notes)
      : { ...MISSING, ...stampOf(run), reasons: [] };
    const read: ReadPage = { ...page, reading: { ...reading, formerNext: this.last.formerNext(request.key, reading) } };
    if (!read.reading.notes) return this.#store(read);
    this.#own.set(pageKeyOf(asked), read);
    this.#unsaved.add(pageKeyOf(asked));
    return read;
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

  async #reopen(page: RunPage | undefined): Promise<{ page: RunPage; kept: KeptPage } | undefined> {
    const snapshot = page?.snapshot && (await getSnapshot(this.#services.table, page.snapshot));
    return page && snapshot ? { page, kept: await reopenPage(this.#services, snapshot) } : undefined;
  }

  /** The page's item is written before its snapshot, so that whatever is kept can be found again. */
  async #fetch(
    site: Site,
    request: RunRequest,
    keepOnly: boolean,
    known: RunPage | undefined,
  ): Promise<{ page: RunPage; kept?: KeptPage }> {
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
    const run = this.#lease.state.id;
    const id = stableId(site.name, run, key);
    const checksum = sha256(body).slice(0, CHECKSUM_LENGTH);
    const page = await this.#store({ ...found, snapshot: id, validators, rendering, size: body.length, checksum });
    const kept = await keepPage(this.#services, {
      id,
      site: site.name,
      origin: { kind: "run", run, page: page.number },
      bytes: body,
      isRepeat: checksum === earlier?.checksum,
      url: finalUrl,
      headers,
      fetchedAt,
      encoding: site.settings.encoding,
      categoryWords: site.settings.categoryWords,
    });
    return { page, kept };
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
