import type { SiteSettings } from "../../store/sites.ts";
import { isFetched } from "./start-urls.ts";

/** Whether a site that a sites file or the stack declares runs at once. One that is only there to be archived does not. */
export function runsWhenAdded(settings: SiteSettings): boolean {
  const { paused, crawl, schedule, wrapper, schema } = settings;
  return isFetched(settings) && !paused && Boolean(!crawl || schedule || wrapper || schema);
}
