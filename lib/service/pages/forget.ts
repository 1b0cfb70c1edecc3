import { forgetCommon } from "../../store/common-words.ts";
import { deletePages, pageId } from "../../store/pages.ts";
import { deleteSnapshots, listSiteSnapshots } from "../../store/snapshots.ts";
import type { Services } from "../ports.ts";

const SNAPSHOTS_PER_CALL = 100;

/** Removes a slice of a site's snapshots and their search entries. True once none is left. */
export async function forgetPages({ table }: Services, site: string): Promise<boolean> {
  await forgetCommon(table, site);
  let cursor: string | undefined;
  do {
    const slice = await listSiteSnapshots(table, site, "all", { limit: SNAPSHOTS_PER_CALL, cursor });
    await deletePages(table, slice.items.map(pageId));
    await deleteSnapshots(table, slice.items);
    if (slice.items.length > 0) return slice.cursor === undefined;
    // Only entries whose snapshots have expired; the site's partition takes them along.
    cursor = slice.cursor;
  } while (cursor);
  return true;
}
