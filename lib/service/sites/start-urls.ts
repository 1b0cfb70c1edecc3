import { pageRequest } from "../../crawl/start.ts";
import type { SiteSettings } from "../../store/sites.ts";

/** The site's `url` setting as a list. Templates keep their placeholder. */
export function startTemplates({ url }: SiteSettings): string[] {
  return [url ?? []].flat();
}

/** The addresses that the settings name: the first page of each of the site's own lists, and its sitemap. */
export function startUrls(settings: SiteSettings): string[] {
  const { urlsFrom } = settings;
  const own = startTemplates(settings).map((template) => pageRequest(template, settings).url);
  return urlsFrom && "sitemap" in urlsFrom ? [...own, urlsFrom.sitemap] : own;
}

/** Whether a site has pages to fetch, and does not only take uploads. */
export function isFetched({ url, urlsFrom }: Pick<SiteSettings, "url" | "urlsFrom">): boolean {
  return (url ?? urlsFrom) !== undefined;
}
