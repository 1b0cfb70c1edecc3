import { type DublinCore, statementsOf } from "../engine/xtm/index.ts";
import type { Paged, PageRequest } from "./cursor.ts";
import { sitePartition, stableId } from "./keys.ts";
import type { Key, Table } from "./table.ts";

export const LEVELS = ["site", "crawl", "page", "resource"] as const;

/** A site, one of its crawls, or one of its addresses by its key. An address is described over all crawls. */
export interface Subject {
  site: string;
  crawl?: string;
  key?: string;
}

/** What the archive itself knows of a subject. */
export interface Derived extends Subject {
  level: (typeof LEVELS)[number];
  url?: string;
  derived: DublinCore;
}

export interface Description extends Derived {
  /** The user's own statements, kept apart so that no crawl overwrites them. */
  added: DublinCore;
}

const DERIVED_PREFIX = "metadata-derived#";
const ADDED_PREFIX = "metadata-added#";

function subjectKey(prefix: string, { site, crawl, key }: Subject): Key {
  return { pk: sitePartition(site), sk: prefix + (key ? `url#${key}` : crawl ? `crawl#${crawl}` : "all") };
}

export async function putDerived(table: Table, description: Derived): Promise<void> {
  await table.put(subjectKey(DERIVED_PREFIX, description), description);
}

export function getDerived(table: Table, subject: Subject): Promise<Derived | undefined> {
  return table.get<Derived>(subjectKey(DERIVED_PREFIX, subject));
}

export async function getAdded(table: Table, subjects: Subject[]): Promise<DublinCore[]> {
  const found = await table.getMany<DublinCore>(subjects.map((subject) => subjectKey(ADDED_PREFIX, subject)));
  return found.map((added) => added ?? {});
}

export async function changeAdded(
  table: Table,
  subject: Subject,
  edit: (added: DublinCore) => DublinCore,
): Promise<DublinCore> {
  return (await table.change<DublinCore>(subjectKey(ADDED_PREFIX, subject), (added) => edit(added ?? {}))) ?? {};
}

/** The site first, then its crawls, then its addresses. */
export async function listDescriptions(table: Table, site: string, page: PageRequest): Promise<Paged<Description>> {
  const { items, cursor } = await table.query<Derived>({ pk: sitePartition(site), prefix: DERIVED_PREFIX, ...page });
  const derived = items.map(({ value }) => value);
  const added = await getAdded(table, derived);
  return { items: derived.map((description, index) => ({ ...description, added: added[index] ?? {} })), cursor };
}

/** Changes whenever anything that the user added to a site does. */
export async function addedVersion(table: Table, site: string): Promise<string> {
  let version = "";
  for await (const { sk, value } of table.all<DublinCore>({ pk: sitePartition(site), prefix: ADDED_PREFIX })) {
    version = stableId(version, sk, JSON.stringify(statementsOf(value)));
  }
  return version;
}
