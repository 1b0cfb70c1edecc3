// With no transactions, a running total of a site's records would go wrong at a crash. So they are counted, and the
// count is kept in the site's item until they change.
import { randomUUID } from "node:crypto";
import { sumRecords } from "../../store/record-parts.ts";
import { changeSite, type RecordCount, type Site } from "../../store/sites.ts";
import type { Table } from "../../store/table.ts";
import { recordSet } from "./read.ts";

export type Served = Pick<RecordCount, "records" | "more">;

/** Bounds what one site adds to the time of a list of sites. */
export const MAX_COUNTED_PAGES = 5000;
/** Up to here, counting after every batch of uploads costs next to nothing. */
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
export function dropRecordCount(table: Table, site: string): Promise<Site | undefined> {
  return changeSite(table, site, (now) => now.recordCount && { ...now, recordCount: undefined });
}

/** After a batch of uploads, so that a list of many small sites need not count any. */
export async function countFewUploads(table: Table, site: Site): Promise<void> {
  if (site.published || site.hasManyUploads) return;
  const id = randomUUID();
  await changeSite(table, site.name, (now) => ({ ...now, recordCount: { id } }));
  const { records, more } = await sumRecords(table, { site: site.name }, FEW_UPLOADS);
  await finish(table, site, id, more ? { hasManyUploads: true } : { recordCount: { id, records } });
}

function finish(table: Table, { name }: Site, id: string, result: Partial<Site>): Promise<unknown> {
  return changeSite(table, name, (now) => (now.recordCount?.id === id ? { ...now, ...result } : undefined));
}
