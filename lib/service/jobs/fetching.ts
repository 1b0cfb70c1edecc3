import { type Fetcher, type FetcherOptions, renderOptions } from "../../fetch/index.ts";
import { tableRobots, tableTurns } from "../../store/hosts.ts";
import { tableSession } from "../../store/sessions.ts";
import type { Site } from "../../store/sites.ts";
import type { Delivery } from "../messages.ts";
import type { Services } from "../ports.ts";
import { revealHeaders } from "../sites/headers.ts";
import { proxyFor } from "../sites/proxy.ts";
import { revealForm } from "../sites/references.ts";
import { revealRequest } from "../sites/request-secrets.ts";
import { startUrls } from "../sites/start-urls.ts";

/** A longer wait for a host is spent in the queue, where it costs nothing. */
const WAIT_IN_PLACE_MS = 10_000;

export interface JobFetching extends FetcherOptions, Pick<Delivery, "idle"> {}

/**
 * A fetcher with the site's headers, proxy, login, browser and delay, which takes its turns at a host with every other worker, and holds no
 * worker's slot while it waits.
 * @param job The id of the run or crawl: its fetchers share each robots.txt.
 */
export async function jobFetcher(
  services: Services,
  { name, settings }: Pick<Site, "name" | "settings">,
  job: string,
  { idle = (wait) => wait, ...options }: JobFetching,
): Promise<Fetcher> {
  const { table, config, secrets, renderer } = services;
  const now = (): Date => services.now();
  const starts = startUrls(settings);
  const origins = starts.map((url) => new URL(url).origin);
  const { login } = settings;
  const fetcher = await services.openFetcher({
    allowPrivate: config.allowPrivate,
    ...(await proxyFor(services, settings)),
    delayMs: settings.delayMs,
    headers: { origins, values: await revealHeaders(secrets, settings.headers ?? {}) },
    bodySecrets: { origins, values: await revealRequest(secrets, settings.request) },
    login: login && {
      ...login,
      form: await revealForm(secrets, login.form),
      starts,
      store: tableSession(table, name, login),
    },
    render: renderOptions(settings.render, {
      renderer,
      encoding: settings.encoding,
      expects: settings.item ? "page" : "list",
    }),
    turns: tableTurns(table, now),
    robotsCache: tableRobots(table, now, name, job),
    retries: 0,
    maxWaitMs: WAIT_IN_PLACE_MS,
    now,
    ...options,
  });
  return {
    fetch: (request, how) => idle(fetcher.fetch(request, how)),
    robots: (url) => idle(fetcher.robots(url)),
    cookies: () => fetcher.cookies(),
    close: () => fetcher.close(),
  };
}
