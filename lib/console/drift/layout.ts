import type { Site } from "../../api/types.ts";
import { detailNames } from "../../format/joined-names.ts";
import { link } from "../address.ts";
import { sitePath } from "../api/client.ts";

/** The wrappers of a site's list, or those of its detail pages, which have the same routes under another path. */
export interface Layout extends Pick<Site["status"], "wrapper" | "proposal" | "drift"> {
  site: string;
  path: string;
  isDetails: boolean;
}

export function layoutsOf({ name: site, status }: Site): [Layout, ...Layout[]] {
  const list = { ...status, site, path: sitePath(site), isDetails: false };
  return status.details ? [list, { ...status.details, site, path: `${list.path}/details`, isDetails: true }] : [list];
}

/** The address of its present drift's review, or of a stored repair's. */
export function reviewOf({ site, isDetails }: Layout, version?: number): string {
  return link(["sites", site, "drift"], { of: isDetails ? "details" : undefined, version });
}

/** What the detail pages' wrapper calls one of a site's columns, if it comes from there. */
export function detailColumn({ columns, joined = [], details }: Site["status"], name: string): string | undefined {
  const listed = columns.filter((column) => !joined.includes(column));
  return [...detailNames(listed, details?.columns ?? [])].find(([, shown]) => shown === name)?.[0];
}
