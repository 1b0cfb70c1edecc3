import type { Fetcher } from "../../fetch/index.ts";
import { type Crawl, type CrawlRef, changeCrawl, isOpen } from "../../store/archive-crawls.ts";
import { getSite, type Site } from "../../store/sites.ts";
import type { Job, Steps } from "../jobs/drive.ts";
import { type JobFetching, jobFetcher } from "../jobs/fetching.ts";
import type { Lease } from "../jobs/lease.ts";
import type { Services } from "../ports.ts";
import { startTemplates } from "../sites/start-urls.ts";
import { Crawler, type Step } from "./crawler.ts";
import { sendTurn, stopCrawl } from "./crawls.ts";

export interface CrawlOptions {
  fetching: JobFetching;
  onStep?(step: Step, crawl: Crawl): void;
}

export function crawlJob(services: Services, ref: CrawlRef, options: CrawlOptions): Job<Crawl> {
  return {
    change: (edit) => changeCrawl(services.table, ref, edit),
    takeUp: (crawl) => (isOpen(crawl) ? { ...crawl, state: "running" } : undefined),
    open: (lease) => crawlSteps(services, lease, options),
    async fail(lease, { message }) {
      await lease.confirm();
      await stopCrawl(services, ref, "failed", message);
      await lease.confirm();
    },
    send: (_crawl, turn, delaySeconds) => sendTurn(services, ref, turn, delaySeconds),
  };
}

function crawlSteps(services: Services, lease: Lease<Crawl>, { fetching, onStep }: CrawlOptions): Steps {
  let fetcher: Fetcher | undefined;
  let crawler: Crawler | undefined;
  return {
    async next() {
      if (!isOpen(lease.state)) return "done";
      const site = await getSite(services.table, lease.state.site);
      if (!site || site.removed) return stopCrawl(services, lease.state, "cancelled").then(() => "done");
      fetcher ??= await crawlFetcher(services, site, lease.state, fetching);
      crawler ??= new Crawler(services, site, lease, fetcher);
      const step = await crawler.step();
      onStep?.(step, lease.state);
      return isOpen(lease.state) ? (step.pause ?? "more") : "done";
    },
    close: async () => fetcher?.close(),
  };
}

/**
 * Goes on with the crawl's session. The site's headers go to its own `crawl.url` too, but not to a request's `url`.
 * An archive holds what the server sent, so nothing is rendered.
 */
function crawlFetcher(services: Services, site: Site, { id, progress }: Crawl, options: JobFetching): Promise<Fetcher> {
  const { name, settings } = site;
  const url = startTemplates(settings).concat(settings.crawl?.url ?? []);
  return jobFetcher(services, { name, settings: { ...settings, url, render: undefined } }, id, {
    cookies: progress.cookies,
    ...options,
  });
}
