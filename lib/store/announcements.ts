import type { Paged, PageRequest } from "./cursor.ts";
import { sitePartition } from "./keys.ts";
import type { Table, WriteOptions } from "./table.ts";

export const ANNOUNCEMENT_TYPES = ["drift", "repair", "recovery", "changes", "failed"] as const;

/** A change of a site's state. It may be delivered more than once, always with the same `id`. */
export interface Announcement {
  id: string;
  type: (typeof ANNOUNCEMENT_TYPES)[number];
  site: string;
  at: string;
  /** One sentence for a person, naming the site. */
  summary: string;
  detail: Record<string, string | number | boolean | string[] | undefined>;
}

const PREFIX = "announcement#";

export async function putAnnouncement(table: Table, announcement: Announcement, options: WriteOptions): Promise<void> {
  const { site, at, id } = announcement;
  await table.put({ pk: sitePartition(site), sk: `${PREFIX}${at}#${id}` }, announcement, options);
}

/** Newest first. */
export async function listAnnouncements(table: Table, site: string, page: PageRequest): Promise<Paged<Announcement>> {
  const found = await table.query<Announcement>({ pk: sitePartition(site), prefix: PREFIX, descending: true, ...page });
  return { items: found.items.map((entry) => entry.value), cursor: found.cursor };
}
