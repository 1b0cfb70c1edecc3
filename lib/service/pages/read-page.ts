import type { Analysis } from "../../engine/article/index.ts";
import { majorityOrders } from "../../engine/dates/index.ts";
import { getTally } from "../../store/date-tallies.ts";
import { type AnalysedPage, getPage } from "../../store/pages.ts";
import { getSite } from "../../store/sites.ts";
import { NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { loadSnapshot, openPage } from "./keep.ts";

export async function readPage(services: Services, id: string): Promise<{ page: AnalysedPage; analysis: Analysis }> {
  const page = await getPage(services.table, id);
  if (!page) throw new NotFoundError(`There is no page ${id}.`);
  return { page, analysis: await analysisOf(services, page) };
}

/** Made afresh from the kept page, which costs less than storing it. */
export async function analysisOf(services: Services, page: AnalysedPage): Promise<Analysis> {
  const [snapshot, tally, site] = await Promise.all([
    loadSnapshot(services, page.snapshot),
    getTally(services.table, page.domain),
    getSite(services.table, page.site),
  ]);
  const options = { dateOrders: majorityOrders(tally.counts), categoryWords: site?.settings.categoryWords };
  return services.engine.run("analyze", await openPage(services, snapshot), options);
}

export function shownPage({ domain: _domain, common: _common, expiresAt: _expiresAt, ...page }: AnalysedPage) {
  return page;
}
