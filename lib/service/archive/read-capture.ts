import { type Capture, type CapturedPage, describeCapture, headerOf, isCss, isHtml } from "../../archive/capture.ts";
import { decodeCss } from "../../crawl/css.ts";
import { type Link, styleLinks } from "../../crawl/links.ts";
import { readSitemap } from "../../crawl/sitemap.ts";
import { isLegacyEncoding } from "../../engine/dom/index.ts";
import { BadPageError } from "../../engine/errors.ts";
import { CrawlLog } from "../../store/archive-captures.ts";
import { bytesKey } from "../../store/archive-crawls.ts";
import { putDerived } from "../../store/archive-metadata.ts";
import { stableId } from "../../store/keys.ts";
import type { Site } from "../../store/sites.ts";
import type { OpenPage } from "../engine.ts";
import { keepPage, tryParse } from "../pages/keep.ts";
import { describePage } from "../pages/xtm.ts";
import type { Services } from "../ports.ts";

export interface Reading {
  site: Site;
  crawl: string;
  capture: Capture;
  body: Uint8Array;
  /** Take only a page's links, since analysing it seems to be what kills the process. */
  linksOnly?: boolean;
}

/** Describes a capture, keeps it as a page if it is one, and gives the addresses that it holds. */
export async function readCapture(services: Services, reading: Reading): Promise<Link[]> {
  const { site, crawl, capture, body } = reading;
  const { key, url, role, fetchedAt, encoding, pageEncoding } = capture;
  const contentType = headerOf(capture, "content-type");
  const headers = Object.fromEntries(capture.headers);
  const isDocument = isHtml(capture) && (role === "page" || role === "frame");
  const parsed = isDocument ? await tryParse(services, { html: body, url, headers, encoding, fetchedAt }) : undefined;
  const page = parsed && !reading.linksOnly ? await keep(services, reading, parsed) : undefined;
  const derived = describeCapture({ ...capture, page });
  await putDerived(services.table, { site: site.name, key, url, level: page ? "page" : "resource", derived });
  if (role === "sitemap") return readSitemap(body, url).links;
  if (isCss(capture)) return inheriting(styleLinks(decodeCss(body, contentType, pageEncoding), url), pageEncoding);
  if (!parsed || parsed instanceof BadPageError) return [];
  const links = await services.engine.run("pageLinks", parsed);
  await new CrawlLog(services.table, { site: site.name, id: crawl }).putPage({ ...capture, page });
  return inheriting(links, isLegacyEncoding(parsed.encoding) ? parsed.encoding : undefined);
}

function inheriting(links: Link[], pageEncoding: string | undefined): Link[] {
  return pageEncoding ? links.map((link) => (link.role === "requisite" ? { ...link, pageEncoding } : link)) : links;
}

async function keep(
  services: Services,
  { site, crawl, capture, body }: Reading,
  parsed: OpenPage | BadPageError,
): Promise<CapturedPage | undefined> {
  const { snapshot, analysis } = await keepPage(services, {
    id: stableId(site.name, crawl, capture.key),
    site: site.name,
    origin: { kind: "crawl", crawl },
    bytes: body,
    parsed,
    url: capture.url,
    headers: Object.fromEntries(capture.headers),
    fetchedAt: capture.fetchedAt,
    storedAt: { key: bytesKey(site.name, capture.sha256) },
    encoding: capture.encoding,
    categoryWords: site.settings.categoryWords,
    siteCreatedAt: site.createdAt,
  }).catch((error: unknown) => {
    // A bug that one page brings out would recur on every try, and must not hold up the rest of the site.
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    services.log.error("A page was archived without its analysis", { site: site.name, crawl, url: capture.url, error });
    return { snapshot: undefined, analysis: undefined };
  });
  if (!snapshot?.xtm) return undefined;
  services.metrics.count("PagesCrawled");
  const { id, xtm, title } = snapshot;
  return {
    snapshot: id,
    map: xtm,
    title,
    category: analysis?.category.label,
    metadata: describePage(snapshot, analysis),
  };
}
