import type { ColumnSet } from "./columns.ts";
import type { Paged, PageRequest } from "./cursor.ts";
import { sitePartition, sortable } from "./keys.ts";
import type { Key, Table } from "./table.ts";

export const WRAPPER_ORIGINS = ["learned", "repaired", "edited"] as const;

/** What a site's item repeats of its current version, so that its status needs no other. */
export interface TableFacts extends ColumnSet {
  /** The schema's own key. */
  key?: string[];
  /** The columns that a person is shown first. */
  leading?: string[];
  /** The columns that no field fills. */
  missing?: string[];
  /** The latest repair that the version descends from, and the missing columns that repairs have lost. */
  repaired?: { version: number; at: string; lost: string[] };
}

/** How one version of a site's wrapper came about. Versions are never changed. */
export interface WrapperVersion extends TableFacts {
  version: number;
  origin: (typeof WRAPPER_ORIGINS)[number];
  createdAt: string;
  /** The page that it was learned or repaired on. */
  snapshot?: string;
  basedOn?: number;
  /** It waited, or still waits, for approval. */
  proposed?: boolean;
  /** A repair made to go into use with nobody looking. */
  unattended?: boolean;
  /** The change of settings that it follows; see `Site.relearn`. */
  follows?: string;
  /** The versions that it takes out of use. */
  replaces: number[];
  /** The versions that stay in use with it. Those made by the first release do not say. */
  beside?: number[];
  /** For an edit, the version in which its wrapper was learned or repaired. */
  source?: number;
  /** The wrappers of the site's other layouts, where one change had to reach them all. */
  others?: { source: number; object: string }[];
  repair?: RepairReport;
}

export interface RepairReport {
  /** Why the page did not fit. */
  reasons: string[];
  confident: boolean;
  kept: string[];
  added: string[];
  lost: string[];
  /** A person's corrections: from a column to a field's id, or to null. */
  mapping?: Record<string, string | null>;
}

/** The wrapper's JSON is in the item, or in an object where it is too large for one. */
export type StoredWrapper = WrapperVersion & ({ json: string } | { object: string });

const PREFIX = "wrapper#";

const wrapperKey = (site: string, version: number): Key => ({
  pk: sitePartition(site),
  sk: PREFIX + sortable(version),
});

/** False if that version exists. */
export function createWrapper(table: Table, site: string, stored: StoredWrapper): Promise<boolean> {
  return table.create(wrapperKey(site, stored.version), stored);
}

export function getWrapper(table: Table, site: string, version: number): Promise<StoredWrapper | undefined> {
  return table.get(wrapperKey(site, version));
}

/** Newest first. */
export async function listWrappers(table: Table, site: string, page: PageRequest): Promise<Paged<StoredWrapper>> {
  const found = await table.query<StoredWrapper>({
    pk: sitePartition(site),
    prefix: PREFIX,
    descending: true,
    ...page,
  });
  return { items: found.items.map((entry) => entry.value), cursor: found.cursor };
}
