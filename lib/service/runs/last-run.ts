import { partsOf, type RecordPart } from "../../store/record-parts.ts";
import { type PageReading, type RunPage, runPagesByKey } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import type { Table } from "../../store/table.ts";

/** Starts the key of a page that stood in for one that could not be had. */
export const STAND_IN = "stand-in ";

/** The pages of a site's last good run, by which a run knows what to expect. There are none once they have expired. */
export class LastRun {
  readonly pages: Map<string, RunPage>;
  /** The files of its records, by snapshot and in order. */
  readonly parts: Map<string, RecordPart>;
  /** The keys of those with records of their own, rather than none or a repeat of an earlier page's. */
  readonly #filled = new Set<string>();

  private constructor(stored: Map<string, RunPage>, parts: Map<string, RecordPart>) {
    this.parts = parts;
    const pages = new Map([...stored].map(([key, page]) => [key.replace(STAND_IN, ""), page]));
    this.pages = pages;
    const digests = new Set<string>();
    for (const [key, { reading }] of pages) {
      if (!reading?.records || digests.has(reading.digest)) continue;
      digests.add(reading.digest);
      this.#filled.add(key);
    }
  }

  static async load(table: Table, { name, published }: Site): Promise<LastRun> {
    const parts = new Map<string, RecordPart>();
    if (!published) return new LastRun(new Map(), parts);
    for await (const part of partsOf(table, { site: name, run: published.run })) parts.set(part.snapshot, part);
    return new LastRun(await runPagesByKey(table, { site: name, run: (published.repeat ?? published).run }), parts);
  }

  /**
   * Whether records were to be expected at an address.
   * @param filledPages How many pages with records the present run has, which decides for an address that is new.
   */
  hadRecords(key: string, filledPages: number): boolean {
    if (this.pages.has(key)) return this.#filled.has(key);
    return this.pages.size === 0 || filledPages < this.#filled.size;
  }

  /** See `PageReading.formerNext`. */
  formerNext(key: string, { next, further, records }: PageReading): string | undefined {
    const before = this.pages.get(key)?.reading;
    if (next !== undefined || (further && further.kind !== "probed") || !before?.records || records < before.records)
      return undefined;
    const link = before.next ?? before.formerNext;
    const ledNowhere = link !== undefined && this.pages.has(link) && !this.#filled.has(link);
    return ledNowhere ? undefined : link;
  }
}
