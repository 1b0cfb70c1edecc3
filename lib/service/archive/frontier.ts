import { type Candidate, CLAIM, type Entry } from "../../crawl/frontier.ts";
import type { Role } from "../../crawl/links.ts";
import type { Skip } from "../../crawl/skips.ts";
import { CrawlLog } from "../../store/archive-captures.ts";
import type { CrawlRef } from "../../store/archive-crawls.ts";
import type { Table } from "../../store/table.ts";
import { Frontier } from "../jobs/frontier.ts";

/** The frontier of a crawl, which also records why an address is not fetched. */
export class CrawlFrontier extends Frontier<Entry> {
  readonly #log: CrawlLog;

  constructor(table: Table, { site, id }: CrawlRef) {
    super(table, { type: "crawl", site, id });
    this.#log = new CrawlLog(table, { site, id });
  }

  override async waiting(after: string, limit: number): Promise<Entry[]> {
    const stored: (Entry & { role?: Role })[] = await super.waiting(after, limit);
    // The first release called the label `role`.
    return stored.map(({ role, ...entry }) => (role ? { ...entry, label: role } : entry));
  }

  /** Queues or refuses the candidates that are news, and tells by how much that changes the two counts. */
  async admit(candidates: Candidate[]): Promise<{ queued: number; skipped: number }> {
    const news = await this.news(candidates.map((candidate) => ({ ...candidate, key: candidate.entry.key })));
    const wanted = news.filter(({ skip }) => !skip);
    const pardoned = wanted.filter(({ known }) => known?.claim === CLAIM.refused);
    await this.#log.deleteSkips(pardoned.map(({ key }) => key));
    await this.#log.putSkips(news.flatMap(({ key, skip }) => (skip ? [[key, skip]] : [])));
    await this.add(
      wanted.map(({ entry }) => entry),
      news,
    );
    return { queued: wanted.length, skipped: news.length - wanted.length - pardoned.length };
  }

  /** Gives an entry that failed for a passing reason one more try at the crawl's end. Resolves to how many it queued. */
  async settle(entry: Entry, skip: Skip | undefined, now: number): Promise<number> {
    const wasPostponed = entry.failedAt !== undefined;
    if (skip?.passing) {
      const failed = { ...entry, failedAt: now };
      await this.noteFailure(failed);
      // Without its start page a crawl has no other end.
      if (wasPostponed || entry.isStart) return 0;
      await this.postpone([failed], entry.position);
      return 1;
    }
    if (wasPostponed) await this.forgetFailure(entry);
    if (wasPostponed && !skip) await this.#log.deleteSkips([entry.key]);
    return 0;
  }
}
