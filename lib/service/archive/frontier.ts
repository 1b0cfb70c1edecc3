import { type Candidate, CLAIM, type Entry, recalledCandidate } from "../../crawl/frontier.ts";
import type { Role } from "../../crawl/links.ts";
import { type Mark, prevails } from "../../crawl/request.ts";
import type { Skip } from "../../crawl/skips.ts";
import { CrawlLog } from "../../store/archive-captures.ts";
import type { CrawlRef, Progress } from "../../store/archive-crawls.ts";
import { type LinkPlace, type PassedLink, placeOfStep } from "../../store/archive-passed-links.ts";
import type { Table } from "../../store/table.ts";
import { Frontier } from "../jobs/frontier.ts";

type News = Candidate & { key: string; known?: Mark };

const MAX_REMEMBERED = 200_000;
const CHECKED_AT_ONCE = 1000;
const RECALLED_AT_ONCE = { least: 5, most: 500 };

/** The frontier of a crawl, which also records why an address is not fetched. */
export class CrawlFrontier extends Frontier<Entry> {
  readonly #log: CrawlLog;
  /** The links that this worker has met, so that it passes over the menu of every page only once. */
  readonly #met = new Map<string, Mark>();

  constructor(table: Table, { site, id }: CrawlRef) {
    super(table, { type: "crawl", site, id });
    this.#log = new CrawlLog(table, { site, id });
  }

  override async waiting(after: string, limit: number): Promise<Entry[]> {
    const stored: (Entry & { role?: Role })[] = await super.waiting(after, limit);
    // The first release called the label `role`.
    return stored.map(({ role, ...entry }) => (role ? { ...entry, label: role } : entry));
  }

  /**
   * Takes in what a step has found, and tells by how much that changes the two counts. Links are queued only as far
   * as the page budget has `room`. The rest are passed over, and are the reserve for when some that were queued fail.
   */
  async offer(
    candidates: Candidate[],
    step: number,
    room: number,
    reserve: LinkPlace | undefined,
  ): Promise<{ queued: number; skipped: number; reserve?: LinkPlace; passed: PassedLink[]; packs: string[] }> {
    const links = candidates.filter((it) => isLink(it) && prevails(it.mark, this.#met.get(it.entry.key)));
    const wanted = links.filter(({ skip }) => !skip);
    const { fitting, rest } = await this.#fill(wanted, reserve ? 0 : room);
    const passed = [...links.filter(({ skip }) => skip), ...rest].map(asPassed);
    const packs = await this.#log.passed.put(step, passed);
    const others = await this.news(candidates.filter((it) => !isLink(it)).map(keyed));
    const { queued, skipped } = await this.#enter([...others, ...fitting]);
    if (this.#met.size > MAX_REMEMBERED) this.#met.clear();
    for (const { entry, mark } of links) this.#met.set(entry.key, mark);
    return {
      queued,
      skipped: skipped + passed.length,
      reserve: reserve ?? (rest[0] && placeOfStep(step)),
      passed,
      packs,
    };
  }

  /** The first `room` links that are news, and all that come after those. */
  async #fill(links: Candidate[], room: number): Promise<{ fitting: News[]; rest: Candidate[] }> {
    const fitting: News[] = [];
    let at = 0;
    while (at < links.length && fitting.length < room) {
      const some = links.slice(at, at + Math.min(room - fitting.length, CHECKED_AT_ONCE));
      fitting.push(...(await this.news(some.map(keyed))));
      at += some.length;
    }
    return { fitting, rest: links.slice(at) };
  }

  /** Queues the next links of the reserve. Undefined when it has none left. */
  async recall(progress: Progress, room: number): Promise<Partial<Progress> | undefined> {
    if (!progress.reserve) return undefined;
    const limit = Math.min(Math.max(room, RECALLED_AT_ONCE.least), RECALLED_AT_ONCE.most);
    const { links, next, more } = await this.#log.passed.read(progress.reserve, limit, "pages-budget");
    if (links.length === 0 && !more) return undefined;
    const distinct = new Map(links.toReversed().map((link) => [link.key, link]));
    const first = links.filter((link) => distinct.get(link.key) === link);
    const { queued } = await this.admit(
      first.map((link, n) => recalledCandidate(link, progress, progress.step + 1, n)),
    );
    return { reserve: next, pending: queued, skipped: progress.skipped - links.length };
  }

  /** Queues or refuses the candidates that are news, and tells by how much that changes the two counts. */
  async admit(candidates: Candidate[]): Promise<{ queued: number; skipped: number }> {
    return this.#enter(await this.news(candidates.map(keyed)));
  }

  async #enter(news: News[]): Promise<{ queued: number; skipped: number }> {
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

const keyed = (candidate: Candidate): News => ({ ...candidate, key: candidate.entry.key });

/** A plain link to a page, whose address is kept whole. */
function isLink({ entry, skip }: Candidate): boolean {
  return entry.label === "page" && !entry.redirected && skip?.reason !== "url-too-long";
}

function asPassed({ entry: { key, url, via, depth }, skip }: Candidate): PassedLink {
  return { key, url, via, depth, reason: skip?.reason ?? "pages-budget" };
}
