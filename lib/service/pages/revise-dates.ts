import { isDeepStrictEqual } from "node:util";
import { type DateOrders, majorityOrders, reviseDate } from "../../engine/dates/index.ts";
import { getTally, markApplied } from "../../store/date-tallies.ts";
import { type AnalysedPage, changePage, listAmbiguousPages } from "../../store/pages.ts";
import type { Delivery, ReviseDatesJob } from "../messages.ts";
import type { Services } from "../ports.ts";

const PAGES_PER_JOB = 100;

/** Reads a slice of a domain's ambiguous dates by its present majorities, and sends for the next slice. */
export async function reviseDates(services: Services, job: ReviseDatesJob, { attempt }: Delivery): Promise<void> {
  const { table, queues } = services;
  const orders = majorityOrders((await getTally(table, job.domain)).counts);
  // Marked first: a vote that changes the majority from here on starts a pass of its own.
  if (!job.cursor) await markApplied(table, job.domain, orders);
  const { items, cursor } = await listAmbiguousPages(table, job.domain, { cursor: job.cursor, limit: PAGES_PER_JOB });
  for (const page of items) {
    // An earlier attempt may have changed a page but not its index entries.
    if (attempt > 1 || revised(page, orders))
      await changePage(table, page, (current) => current && revised(current, orders));
  }
  const movedOn = !isDeepStrictEqual(orders, majorityOrders((await getTally(table, job.domain)).counts));
  if (movedOn || cursor) await queues.send("ingest", [{ ...job, cursor: movedOn ? undefined : cursor }]);
}

export async function revisePage({ table }: Services, page: AnalysedPage, orders: DateOrders): Promise<void> {
  if (revised(page, orders)) await changePage(table, page, (current) => current && revised(current, orders));
}

/** Undefined where nothing changes. */
function revised(page: AnalysedPage, orders: DateOrders): AnalysedPage | undefined {
  const [published, modified] = [page.published, page.modified].map((found) => found && reviseDate(found, orders));
  const reading = (...dates: AnalysedPage["published"][]) =>
    dates.map((found) => `${found?.date} ${!found?.ambiguous}`).join();
  return reading(published, modified) === reading(page.published, page.modified)
    ? undefined
    : { ...page, published, modified };
}
