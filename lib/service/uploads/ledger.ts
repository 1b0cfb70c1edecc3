// A run sees a whole list at once. Uploads show it a page at a time and in any order, so a record that leaves a page
// is removed only once it has had time to turn up on another.
import type { Row } from "../../engine/records/index.ts";
import type { Arrival } from "../../store/upload-changes.ts";
import { type Change, type DiffOptions, diffRecords, type KnownRecords } from "../changes/diff.ts";
import { pick, signatureOf } from "../records/cells.ts";
import { KnownPages, type UploadedPage } from "./known-pages.ts";

export interface LedgerState extends Pick<KnownRecords, "key" | "positions" | "locale"> {
  pages: UploadedPage[];
  /** The site's first round of uploads, which only sets the baseline. */
  opening?: { since: number; until: number };
}

/** A round of uploads is over after a pause: a few times the uploader's usual one, within these bounds. */
const PAUSE = { leastMs: 30_000, mostMs: 600_000, timesTheUsual: 3 };
/** For a site whose uploads never pause. */
const LONGEST_ROUND_MS = 3_600_000;
const MAX_FORMER_PATHS = 10;

export class Ledger {
  readonly #options: DiffOptions;
  readonly #columns: string[];
  readonly #state: Omit<LedgerState, "pages">;
  #pages: KnownPages;

  /** @param columns The site's, by which a record with no key is known. */
  constructor({ pages, ...state }: LedgerState, columns: string[], options: DiffOptions) {
    this.#options = options;
    this.#columns = columns;
    this.#state = state;
    this.#pages = this.#index(pages);
  }

  get state(): LedgerState {
    return { ...this.#state, locale: this.#options.locale, pages: this.#pages.all() };
  }

  versionOf(upload: UploadedPage): UploadedPage | undefined {
    return this.#pages.versionOf(upload);
  }

  /** The records that an upload adds and changes. Taking it again, or after a later version of its page, gives none. */
  take(upload: UploadedPage, { isReread, overwrites }: Pick<Arrival, "isReread" | "overwrites">): Change[] {
    const former = this.versionOf(upload);
    if (former?.snapshot === upload.snapshot) {
      // What a person did to the wrapper is no change on the site.
      this.#pages.delete(former);
      this.#pages.add({ ...upload, at: former.at, emptied: former.emptied, formerPaths: former.formerPaths });
      return [];
    }
    // With no address, what looks like another version may as well be another view of the list, and removes nothing.
    const versions = former ? [former] : this.#pages.mostlyTheSame(upload);
    const isOutdated = versions.some(({ order }) => order > upload.order);
    if (isReread || (former && isOutdated)) return [];
    const isOpening = this.#noteRound(upload, versions.length > 0);
    const isBaseline = former ? former.isVoid : isOpening || isOutdated || (overwrites && !this.#knowsPath(upload));
    if (former) this.#pages.delete(former);
    const changes = this.#compare(upload, former);
    const news = changes.filter((change) => this.#isNews(change, upload, former));
    this.#place(upload, former);
    const left = news.flatMap(({ type, record }) => (type === "removed" ? [record] : []));
    if (former && left.length > 0) {
      this.#pages.add({ ...former, records: left, order: upload.order, at: upload.at, isDeparture: true });
    }
    return isBaseline ? [] : news.filter(({ type }) => type !== "removed");
  }

  /** Gives up the records that have left their page and turned up on no other in time. */
  confirm(now: number): Change[] {
    return this.#departures()
      .filter(({ dueAt }) => dueAt <= now || dueAt > now + LONGEST_ROUND_MS)
      .flatMap(({ page }) => {
        this.#pages.delete(page);
        return page.records.map((record): Change => ({ type: "removed", key: pick(record, this.#state.key), record }));
      });
  }

  /** When `confirm` will next have something to give. */
  confirmAt(): number | undefined {
    return this.#departures().sort((a, b) => a.dueAt - b.dueAt)[0]?.dueAt;
  }

  #departures(): { page: UploadedPage; dueAt: number }[] {
    if (!this.#options.complete) return [];
    const all = this.#pages.all();
    const times = all.flatMap(({ isDeparture, at }) => (isDeparture ? [] : at)).sort((a, b) => a - b);
    const roundEndsAt = times.length > 1 ? (times.at(-1) ?? 0) + pauseAfter(times) : 0;
    return all
      .filter(({ isDeparture }) => isDeparture)
      .map((page) => ({ page, dueAt: Math.min(roundEndsAt, page.at + LONGEST_ROUND_MS) }));
  }

  /** Whether an upload belongs to the first round, which also ends when a page comes again. */
  #noteRound({ at }: UploadedPage, comesAgain: boolean): boolean {
    const { since = at, until = at } = this.#state.opening ?? {};
    const isOpening = !comesAgain && at <= until && at - since < LONGEST_ROUND_MS;
    this.#state.opening = { since, until: isOpening ? Math.max(until, at + PAUSE.leastMs) : 0 };
    return isOpening;
  }

  #knowsPath({ path }: UploadedPage): boolean {
    return this.#pages.all().some((page) => page.path === path);
  }

  /** Holds an upload against its page's last version, and against where its other records were seen last. */
  #compare(upload: UploadedPage, former: UploadedPage | undefined): Change[] {
    const { identityOf } = this.#pages;
    const stayed = new Set(former?.records.map(identityOf));
    const moved = upload.records.flatMap((record) =>
      stayed.has(identityOf(record)) ? [] : (this.#pages.latest(record) ?? []),
    );
    const sources = [...new Set([...(former ? [former] : []), ...moved.map(({ page }) => page)])];
    const known: KnownRecords = {
      ...this.#state,
      columns: upload.columns,
      records: [...(former?.records ?? []), ...moved.map(({ record }) => record)],
      emptied: sources.flatMap(({ emptied = [] }) => emptied),
      wrapper: (sources.find(({ wrapper }) => wrapper !== upload.wrapper) ?? upload).wrapper,
    };
    // Only a list's first page counts from 1, so a column that numbers any page's records is left out for all.
    const ignore = [...(this.#options.ignore ?? []), ...this.#state.positions];
    const { changes, baseline } = diffRecords(known, upload, { ...this.#options, ignore, complete: true });
    if (upload.records.length > 0) this.#learn(baseline.key, upload.records.length > 1 ? baseline.positions : []);
    return changes;
  }

  #learn(key: string[], found: string[]): void {
    const positions = [...new Set([...this.#state.positions, ...found])];
    if (String([key, positions]) === String([this.#state.key, this.#state.positions])) return;
    Object.assign(this.#state, { key, positions });
    this.#pages = this.#index(this.#pages.all());
  }

  /** A record may stand on several pages. It changes once, as the latest has it, and stays while any has it. */
  #isNews({ type, record, before = {} }: Change, upload: UploadedPage, former: UploadedPage | undefined): boolean {
    const elsewhere = this.#pages.latest(record);
    if (!elsewhere) return true;
    if (type === "removed" || elsewhere.page.order > upload.order) return false;
    const changed = upload.columns.filter((column) => Object.hasOwn(before, column));
    const agrees = signatureOf(elsewhere.record, changed) === signatureOf(record, changed);
    return !(type === "changed" && agrees && elsewhere.page.order > (former?.order ?? ""));
  }

  #place(upload: UploadedPage, former: UploadedPage | undefined): void {
    const { identityOf } = this.#pages;
    const present = new Set(upload.records.map(identityOf));
    const departures = new Set(upload.records.map((record) => this.#pages.latest(record)?.page));
    for (const departure of departures) {
      if (!departure?.isDeparture) continue;
      this.#pages.delete(departure);
      const records = departure.records.filter((record) => !present.has(identityOf(record)));
      if (records.length > 0) this.#pages.add({ ...departure, records });
    }
    const paths = former ? [...(former.formerPaths ?? []), former.path] : [];
    this.#pages.add({ ...upload, formerPaths: paths.filter((path) => path !== upload.path).slice(-MAX_FORMER_PATHS) });
  }

  #index(pages: UploadedPage[]): KnownPages {
    const { key, positions } = this.#state;
    const counted = this.#columns.filter((name) => !positions.includes(name) && !this.#options.ignore?.includes(name));
    return new KnownPages(
      pages,
      (record: Row) => signatureOf(record, key) || `keyless ${signatureOf(record, counted)}`,
    );
  }
}

/** A gap longer than any pause lies between two rounds, and says nothing of the pace within one. */
function pauseAfter(times: number[]): number {
  const gaps = times.slice(1).map((time, at) => time - (times[at] ?? time));
  const within = gaps.filter((gap) => gap <= PAUSE.mostMs).sort((a, b) => a - b);
  const usual = within[Math.floor((within.length - 1) / 2)] ?? 0;
  return Math.min(Math.max(usual * PAUSE.timesTheUsual, PAUSE.leastMs), PAUSE.mostMs);
}
