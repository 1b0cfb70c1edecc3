// Where a run's lists start: at the site's own URLs, at another site's links, or at the pages of a sitemap.
import { type ListRequest, listRequest } from "../../crawl/list.ts";
import { padded } from "../../crawl/request.ts";
import { MAX_START_URLS, pageRequest, sitemapStarts, tooManyStarts } from "../../crawl/start.ts";
import { TpgridError } from "../../engine/errors.ts";
import { webAddress } from "../../engine/xtm/index.ts";
import type { RunProgress } from "../../store/runs.ts";
import { getSite, type SiteSettings } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { allRecords } from "../records/read.ts";
import { startTemplates } from "../sites/start-urls.ts";

export interface RunRequest extends ListRequest {
  /** The start URL of its list, where that is not one of the site's own. */
  start?: string;
  /** It asks for a sitemap, which gives lists and is none. */
  isSitemap?: boolean;
  /** Why its list's first page could not be had. The list is then read from the pages of the last good run. */
  skipped?: string;
  /** Its page is part of the run's table. */
  listed?: boolean;
  /** Its page has no records of its own, and is not plainly the end: it was linked to, say. */
  hollow?: boolean;
}

type Counts = Pick<RunProgress, "lists" | "sitemaps">;

const MAX_SITEMAPS = 1000;

export function templateOf({ start, list }: RunRequest, settings: SiteSettings): string {
  return start ?? startTemplates(settings)[list] ?? "";
}

export function skipsFailing({ url, urlsFrom, skipFailing = urlsFrom !== undefined }: SiteSettings): boolean {
  return skipFailing && (urlsFrom !== undefined || [url].flat().length > 1);
}

/** @throws TpgridError where another site is to give start URLs and has none */
export async function startRequests(services: Services, settings: SiteSettings): Promise<RunRequest[]> {
  const { urlsFrom } = settings;
  const templates = startTemplates(settings);
  const own = templates.map((template, list) => listRequest(pageRequest(template, settings), "start", list, 1));
  if (!urlsFrom) return own;
  if ("sitemap" in urlsFrom) return [sitemapRequest(urlsFrom.sitemap, 0), ...own];
  const links = (await linksOf(services, urlsFrom)).filter((link) => !templates.includes(link));
  return [...own, ...listsAt(links, own.length, settings)];
}

/**
 * What a sitemap adds to a run, and the run's counts after it.
 * @param unseen Those of the addresses that no other sitemap has given.
 */
export async function readSitemap(
  settings: SiteSettings,
  sitemap: { url: string; body: Uint8Array },
  { lists = startTemplates(settings).length, sitemaps = 1 }: Counts,
  unseen: (urls: string[]) => Promise<string[]>,
): Promise<{ requests: RunRequest[]; counts: Counts }> {
  const { urlsFrom } = settings;
  const found = await sitemapStarts(sitemap, urlsFrom && "match" in urlsFrom ? urlsFrom.match : undefined);
  if (found.pages.length > MAX_START_URLS) throw tooManyStarts();
  const pages = await unseen(found.pages.filter((page) => !startTemplates(settings).includes(page)));
  const inner = await unseen(found.sitemaps);
  if (sitemaps + inner.length > MAX_SITEMAPS)
    throw new TpgridError("too-large", `${sitemap.url} leads to more than ${MAX_SITEMAPS} sitemaps. Give one of them.`);
  return {
    requests: [...inner.map((url, n) => sitemapRequest(url, sitemaps + n)), ...listsAt(pages, lists, settings)],
    counts: { lists: lists + pages.length, sitemaps: sitemaps + inner.length },
  };
}

/** Sitemaps come before the first page of the first list. */
function sitemapRequest(url: string, number: number): RunRequest {
  const request = listRequest({ url }, "start", 0, 0);
  return { ...request, position: `${request.position}-${padded(number, 4)}`, isSitemap: true };
}

function listsAt(urls: string[], first: number, settings: SiteSettings): RunRequest[] {
  if (first + urls.length > MAX_START_URLS) throw tooManyStarts();
  return urls.map((start, n) => ({ ...listRequest(pageRequest(start, settings), "start", first + n, 1), start }));
}

async function linksOf(
  services: Services,
  { site: name, column }: { site: string; column: string },
): Promise<string[]> {
  const refusal = (problem: string): TpgridError =>
    new TpgridError("no-url", `The start URLs are to come from the site ${JSON.stringify(name)}, ${problem}.`);
  const site = await getSite(services.table, name);
  if (!site || site.removed) throw refusal("and there is none of that name");
  const links = new Set<string>();
  for await (const record of allRecords(services, site)) {
    for (const cell of [record[column]].flat()) {
      const link = typeof cell === "string" && webAddress(cell);
      if (link && links.add(link).size > MAX_START_URLS) throw tooManyStarts();
    }
  }
  if (links.size === 0) throw refusal(`whose records have no link in a column ${JSON.stringify(column)}`);
  return [...links];
}
