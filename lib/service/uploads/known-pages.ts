import type { Row } from "../../engine/records/index.ts";
import type { Arrival } from "../../store/upload-changes.ts";
import type { Listing } from "../changes/diff.ts";

/** The latest upload of one page of a list. */
export interface UploadedPage
  extends Listing,
    Pick<Arrival, "snapshot" | "path" | "url" | "isUrlGiven" | "fetchedAt" | "order" | "at"> {
  /** The last few others under which this page has come. */
  formerPaths?: string[];
  /** No page, but the records that this upload no longer had, and that no other page has. */
  isDeparture?: boolean;
  /** A rejected wrapper read it, so what it holds is not known. */
  isVoid?: boolean;
}

export interface SeenUpload {
  page: UploadedPage;
  record: Row;
}

/** A pager that posts a form gives all pages one address, and they come within moments of each other. */
const NEXT_ROUND_MS = 10 * 60_000;

/** The pages that a site's uploads have shown, and where each record is on them. */
export class KnownPages {
  readonly #pages = new Set<UploadedPage>();
  readonly #sightings = new Map<string, SeenUpload[]>();
  readonly identityOf: (record: Row) => string;

  constructor(pages: UploadedPage[], identityOf: (record: Row) => string) {
    this.identityOf = identityOf;
    for (const page of pages) this.add(page);
  }

  /** In the order in which they were added. */
  all(): UploadedPage[] {
    return [...this.#pages];
  }

  add(page: UploadedPage): void {
    this.#pages.add(page);
    for (const record of page.records) {
      const identity = this.identityOf(record);
      const sightings = this.#sightings.get(identity);
      if (sightings) sightings.push({ page, record });
      else this.#sightings.set(identity, [{ page, record }]);
    }
  }

  delete(page: UploadedPage): void {
    this.#pages.delete(page);
    for (const identity of new Set(page.records.map(this.identityOf))) {
      const others = this.#sightings.get(identity)?.filter((sighting) => sighting.page !== page);
      this.#sightings.set(identity, others ?? []);
    }
  }

  /** Where a record was seen last. */
  latest(record: Row): SeenUpload | undefined {
    const sightings = this.#sightings.get(this.identityOf(record)) ?? [];
    return sightings.reduce((a, b) => (a && a.page.order >= b.page.order ? a : b), sightings[0]);
  }

  /** The page of which an upload is another version. In doubt there is none, since then nothing is called removed. */
  versionOf(upload: UploadedPage): UploadedPage | undefined {
    const pages = this.all().filter(({ isDeparture }) => !isDeparture);
    const bothGiven = (page: UploadedPage): boolean => Boolean(page.isUrlGiven && upload.isUrlGiven);
    const atPath = pages.find((page) => page.path === upload.path && !(bothGiven(page) && page.url !== upload.url));
    if (atPath) return atPath;
    // A path that comes again, after its page had seemed to move on to another, is a page of its own.
    const heir = pages.find(({ formerPaths }) => formerPaths?.includes(upload.path));
    if (heir) return heir.order > upload.order ? heir : undefined;
    const [atUrl, ...others] = pages.filter((page) => bothGiven(page) && page.url === upload.url);
    const apartMs = Math.abs(Date.parse(upload.fetchedAt) - Date.parse(atUrl?.fetchedAt ?? ""));
    if (others.length === 0 && apartMs >= NEXT_ROUND_MS) return atUrl;
    return this.mostlyTheSame(upload).find(({ path, url }) => path === upload.path || (url && url === upload.url));
  }

  /** The pages that have over half of an upload's records, which are over half of theirs. */
  mostlyTheSame({ records }: UploadedPage): UploadedPage[] {
    const shared = new Map<UploadedPage, number>();
    for (const identity of new Set(records.map(this.identityOf))) {
      const pages = new Set(this.#sightings.get(identity)?.map(({ page }) => page));
      for (const page of pages) shared.set(page, (shared.get(page) ?? 0) + 1);
    }
    return [...shared]
      .filter(([page, count]) => !page.isDeparture && count > Math.max(records.length, page.records.length) / 2)
      .map(([page]) => page);
  }
}
