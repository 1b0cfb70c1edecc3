import type { Fetcher, FetcherOptions } from "../../fetch/index.ts";
import { tableRobots, tableTurns } from "../../store/hosts.ts";
import type { Site } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { revealHeaders } from "./headers.ts";
import { startUrls } from "./start-urls.ts";

/**
 * A fetcher with the site's headers and delay, which takes its turns at a host with every other worker.
 * @param job The id of the run or crawl: its fetchers share each robots.txt.
 */
export async function siteFetcher(
  services: Services,
  { name, settings }: Pick<Site, "name" | "settings">,
  job: string,
  options: FetcherOptions = {},
): Promise<Fetcher> {
  const { table, config, secrets, log } = services;
  const now = (): Date => services.now();
  return services.openFetcher({
    allowPrivate: config.allowPrivate,
    proxy: config.proxy,
    delayMs: settings.delayMs,
    headers: {
      origins: startUrls(settings).map((url) => new URL(url).origin),
      values: await revealHeaders(secrets, settings.headers ?? {}),
    },
    turns: tableTurns(table, now),
    robotsCache: tableRobots(table, now, name, job),
    now,
    onRetry: ({ message }, waitMs) => log.warn("Fetching again", { site: name, job, cause: message, waitMs }),
    ...options,
  });
}
