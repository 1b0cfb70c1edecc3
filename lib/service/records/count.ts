// With no transactions, a running total of a site's records would go wrong at a crash. So they are counted, and the
// count is kept in the site's item until they change.
import { randomUUID } from "node:crypto";
import { sumRecords } from "../../store/record-parts.ts";
import { changeSite, type RecordCount, type Site } from "../../store/sites.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import type { Table } from "../../store/table.ts";
import { recordSet } from "./read.ts";

export type Served = Pick<RecordCount, "records" | "more">;

/** Bounds what one site adds to the time of a list of sites. */
export const MAX_COUNTED_PAGES = 5000;
/** Up to here, counting at every upload costs next to nothing. */
export const FEW_UPLOADS = 25;
/** Upkeep counts for the sites that a list leaves out. */
const COUNTS_IN_A_LIST = 8;

/** How many records each site serves. Undefined until it has had a wrapper, or while it waits to be counted. */
export function servedRecords(table: Table, sites: Site[]): Promise<(Served | undefined)[]> {
  const counted = new Set(sites.filter(needsCount).slice(0, COUNTS_IN_A_LIST));
  return Promise.all(sites.map((site) => (counted.has(site) ? countRecords(table, site) : knownCount(site))));
}

export function needsCount(site: Site): boolean {
  return site.layout.latest > 0 && !site.removed && !knownCount(site);
}

function knownCount(site: Site): Served | undefined {
  const { published, layout, recordCount } = site;
  // A run knows its own count, unless other wrappers may have read it since, or earlier records are kept.
  if (published && !site.settings.appendOnly && !layout.rejected && !layout.revision)
    return { records: published.records };
  const isCurrent = layout.latest > 0 && recordCount?.records !== undefined && recordCount.run === recordSet(site).run;
  return isCurrent ? recordCount : undefined;
}

export async function countRecords(table: Table, site: Site): Promise<RecordCount> {
  // Noted first, so that a change which comes during the count takes the id away, and the count is not kept.
  const recordCount = { id: randomUUID() };
  const begun = await changeSite(table, site.name, (now) => (now.recordCount ? undefined : { ...now, recordCount }));
  const set = recordSet(site);
  const counted = {
    id: begun?.recordCount?.id ?? "",
    run: set.run,
    ...(await sumRecords(table, set, MAX_COUNTED_PAGES)),
  };
  await finish(table, site, counted.id, { recordCount: counted });
  return counted;
}

/** To be called after each change of a page's records. Resolves to the site as it is now. */
export async function renewRecordCount(table: Table, snapshot: Snapshot): Promise<Site | undefined> {
  const id = randomUUID();
  const site = await changeSite(table, snapshot.site, (now) => {
    const countsAtOnce = snapshot.origin.kind === "upload" && !now.published && !now.hasManyUploads;
    return countsAtOnce ? { ...now, recordCount: { id } } : now.recordCount && { ...now, recordCount: undefined };
  });
  if (site?.recordCount?.id !== id) return site;
  const { records, more } = await sumRecords(table, { site: site.name }, FEW_UPLOADS);
  await finish(table, site, id, more ? { hasManyUploads: true } : { recordCount: { id, records } });
  return site;
}

function finish(table: Table, { name }: Site, id: string, result: Partial<Site>): Promise<unknown> {
  return changeSite(table, name, (now) => (now.recordCount?.id === id ? { ...now, ...result } : undefined));
}
