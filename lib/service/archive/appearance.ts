import { type Capture, headerOf, isCss, isHtml, pageOf } from "../../archive/capture.ts";
import { decodeCss } from "../../crawl/css.ts";
import { type Link, styleLinks } from "../../crawl/links.ts";
import { BadPageError } from "../../engine/errors.ts";
import { addressKey } from "../../engine/xtm/index.ts";
import { CrawlLog } from "../../store/archive-captures.ts";
import { stableId } from "../../store/keys.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { tryParse } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { bodyOf } from "./contents.ts";

/**
 * A checksum of a crawled page together with its pictures, styles, fonts and frames. Undefined for any other snapshot,
 * since those are kept without them.
 */
export async function appearanceOf(services: Services, { site, origin, url }: Snapshot): Promise<string | undefined> {
  if (origin.kind !== "crawl" || !url) return undefined;
  const log = new CrawlLog(services.table, { site, id: origin.crawl });
  const sums = new Map<string, string>();
  let waiting = [addressKey(url)];
  while (waiting.length > 0) {
    const captures = await log.capturesOf(waiting);
    for (const [at, key] of waiting.entries()) sums.set(key, captures[at]?.sha256 ?? "missing");
    const links = await Promise.all(captures.map((capture) => (capture ? needsOf(services, site, capture) : [])));
    waiting = [...new Set(links.flat().map((link) => addressKey(link.url)))].filter((key) => !sums.has(key));
  }
  return stableId(JSON.stringify([...sums].sort()));
}

async function needsOf(services: Services, site: string, capture: Capture): Promise<Link[]> {
  const { url, location, role, pageEncoding } = capture;
  if (location) return [{ url: location, role }];
  if (!isCss(capture) && !(isHtml(capture) && role !== "requisite")) return [];
  const body = await bodyOf(services, site, capture);
  if (isCss(capture)) return styleLinks(decodeCss(body, headerOf(capture, "content-type"), pageEncoding), url);
  const page = await tryParse(services, pageOf(capture, body));
  if (page instanceof BadPageError) return [];
  return (await services.engine.run("pageLinks", page)).filter((link) => link.role !== "page");
}
