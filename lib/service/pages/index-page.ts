import { isDeepStrictEqual } from "node:util";
import { getDomain, getHostname } from "tldts";
import type { Summary } from "../../engine/article/index.ts";
import { type DateOrders, majorityOrders } from "../../engine/dates/index.ts";
import { countVotes, getTally } from "../../store/date-tallies.ts";
import { siteSegment, stableId } from "../../store/keys.ts";
import { type AnalysedPage, changePage, hasAmbiguousDate, pageId } from "../../store/pages.ts";
import { type Snapshot, snapshotEntries } from "../../store/snapshots.ts";
import type { Services } from "../ports.ts";
import { commonStarts } from "./common-words.ts";
import { revisePage } from "./revise-dates.ts";

const MAX_TEXT_LENGTH = 400;

/** Text from a page, short enough for a table item. */
export function clip(text: string | undefined): string | undefined {
  return text?.slice(0, MAX_TEXT_LENGTH).replace(/\p{Cs}/gu, "");
}

/** Lists a snapshot, makes it searchable as its page's latest, and counts its date formats for its domain. */
export async function indexPage(
  services: Services,
  snapshot: Snapshot,
  analysis: Summary,
  siteCreatedAt?: string,
): Promise<void> {
  const { site, url, fetchedAt, expiresAt } = snapshot;
  const page: AnalysedPage = {
    id: pageId(snapshot),
    site,
    snapshot: snapshot.id,
    url,
    fetchedAt,
    domain: domainOf(snapshot),
    title: clip(analysis.title),
    author: clip(analysis.author),
    language: clip(analysis.language),
    category: analysis.category.label,
    published: analysis.published,
    modified: analysis.modified,
    expiresAt,
  };
  await vote(services, page, analysis.dateVotes);
  const common = siteCreatedAt ? await commonStarts(services.table, page, siteCreatedAt) : [];
  const replace = (current: AnalysedPage | undefined): AnalysedPage | undefined => {
    if (current && current.fetchedAt > fetchedAt) return undefined;
    // A page that comes again with its title keeps its entries.
    return { ...page, common: current && current.title === page.title ? current.common : common };
  };
  await changePage(services.table, page, replace, snapshotEntries(snapshot));
  // Read after the write: a majority that changes later finds this page in the index.
  if (hasAmbiguousDate(page)) {
    await revisePage(services, page, majorityOrders((await getTally(services.table, page.domain)).counts));
  }
}

/** For a snapshot with the bytes of an earlier one, whose analysis stands. */
export async function indexUnchanged({ table }: Services, snapshot: Snapshot): Promise<void> {
  const { id, fetchedAt } = snapshot;
  await changePage(table, { id: pageId(snapshot) }, (page) =>
    page && page.fetchedAt <= fetchedAt ? { ...page, snapshot: id, fetchedAt } : undefined,
  );
}

/** Pages with no address share their site's tally. */
function domainOf({ url = "", site }: Snapshot): string {
  return getDomain(url, { allowPrivateDomains: true }) || getHostname(url) || `site=${siteSegment(site)}`;
}

async function vote({ table, queues }: Services, { domain, url, id }: AnalysedPage, votes: DateOrders): Promise<void> {
  if (Object.keys(votes).length === 0) return;
  const { counts, applied } = await countVotes(table, domain, url ? stableId(url) : id, votes);
  if (!isDeepStrictEqual(majorityOrders(counts), applied))
    await queues.send("ingest", [{ kind: "revise-dates", domain }]);
}
