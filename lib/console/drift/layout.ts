import type { Site } from "../../api/types.ts";
import { sitePath } from "../api/client.ts";

/** The wrappers of a site's list, or those of its detail pages, which have the same routes under another path. */
export interface Layout extends Pick<Site["status"], "columns" | "wrapper" | "proposal" | "drift"> {
  site: string;
  path: string;
  isDetails: boolean;
}

export function layoutOf({ name, status }: Site): Layout {
  return { ...status, site: name, path: sitePath(name), isDetails: false };
}
