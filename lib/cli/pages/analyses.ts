import { getDomain, getHostname } from "tldts";
import type { DateSource } from "../../engine/dates/index.ts";
import { type DateOrders, majorityOrders, tallyVotes } from "../../engine/dates/index.ts";
import { type Analyzed, type AnalyzeTask, analyzePage } from "./analyze-task.ts";
import type { Source } from "./source.ts";
import { Spool } from "./spool.ts";
import type { Outcome } from "./tasks.ts";
import { eachPage } from "./threads.ts";

const DAY_COULD_BE_MONTH = /-(?:0\d|1[0-2])$/;

/**
 * Analyses pages in order, reading dates such as 03/04/2026 by the majority of their domain's pages. The last page
 * may tip a majority, so all are read first, and those that a majority bears on are then read again.
 */
export async function* analyzeTogether(
  sources: Source[],
  task: AnalyzeTask,
  jobs: number | undefined,
): AsyncGenerator<Outcome<Analyzed>> {
  const spool = new Spool<Outcome<Analyzed>>();
  try {
    const ballot = new Ballot();
    for await (const outcome of eachPage(sources, task, analyzePage, jobs)) {
      spool.add(outcome);
      if ("result" in outcome) ballot.add(outcome.result);
    }
    const dateOrders = ballot.ordersOfDoubtfulPages();
    const doubtful = sources.filter(({ name }) => dateOrders.has(name));
    const revised = eachPage(doubtful, { ...task, dateOrders }, analyzePage, jobs);
    try {
      for (const outcome of spool.items()) yield dateOrders.has(outcome.name) ? (await revised.next()).value : outcome;
    } finally {
      await revised.return(undefined);
    }
  } finally {
    spool.close();
  }
}

/** Each domain's votes on the order of day and month. Pages with no address count as one domain. */
class Ballot {
  private readonly votes = new Map<string, Map<string, DateOrders>>();
  private readonly doubtful = new Map<string, { domain: string; sources: DateSource[] }>();

  add({ page, url = "", dates, comments, dateVotes }: Analyzed): void {
    const domain = getDomain(url, { allowPrivateDomains: true }) ?? getHostname(url) ?? "";
    const votes = this.votes.get(domain) ?? new Map<string, DateOrders>();
    this.votes.set(domain, votes.set(page, dateVotes));
    const sources = new Set(dates.filter(({ readings }) => readings).map(({ source }) => source));
    if (comments.some(({ date }) => date && DAY_COULD_BE_MONTH.test(date))) sources.add("body");
    if (sources.size > 0) this.doubtful.set(page, { domain, sources: [...sources] });
  }

  /** By page, where other pages have a say in its dates. */
  ordersOfDoubtfulPages(): Map<string, DateOrders> {
    const majorities = new Map(
      [...this.votes].map(([domain, votes]) => [domain, majorityOrders(tallyVotes(votes.values()))]),
    );
    const orders = new Map<string, DateOrders>();
    for (const [page, { domain, sources }] of this.doubtful) {
      const majority = majorities.get(domain) ?? {};
      const own = this.votes.get(domain)?.get(page) ?? {};
      if (sources.some((source) => (majority[source] ?? own[source]) !== own[source])) orders.set(page, majority);
    }
    return orders;
  }
}
