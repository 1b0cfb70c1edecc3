// Most titles of a site may share a word: its name, say, or "page". The site is then filed under that word once, in
// place of each page, and a search for the word also reads the index of the site's own pages.
import { sitePartition } from "./keys.ts";
import type { Key, Table } from "./table.ts";

const OWN_PREFIX = "common-word#";

const partitionOf = (start: string): string => `pages#common#${start}`;
const entryKey = (site: string, start: string): Key => ({ pk: partitionOf(start), sk: site });

/** The site's own note goes first, since it is how a purge finds the entry. */
export async function markCommon(table: Table, site: string, start: string): Promise<void> {
  await table.put({ pk: sitePartition(site), sk: OWN_PREFIX + start }, start);
  await table.put(entryKey(site, start), site);
}

export async function isCommon(table: Table, site: string, start: string): Promise<boolean> {
  return (await table.get(entryKey(site, start))) !== undefined;
}

/** Undefined if there are more than `limit`. */
export async function sitesWithCommon(table: Table, start: string, limit: number): Promise<string[] | undefined> {
  const { items, cursor } = await table.query<string>({ pk: partitionOf(start), limit });
  return cursor ? undefined : items.map(({ value }) => value);
}

export async function forgetCommon(table: Table, site: string): Promise<void> {
  const keys: Key[] = [];
  for await (const { value } of table.all<string>({ pk: sitePartition(site), prefix: OWN_PREFIX })) {
    keys.push(entryKey(site, value));
  }
  await table.deleteMany(keys);
}
