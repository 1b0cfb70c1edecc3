import { type Capture, headerOf, isCss, isHtml, pageOf } from "../../archive/capture.ts";
import { disconnect } from "../../archive/disconnect.ts";
import { leadToViewer, navigable, refreshOf, replayLink, type View } from "../../archive/navigation.ts";
import { BYTE_ORDER_MARK, notice, replayBody, rewritePage } from "../../archive/rewrite.ts";
import { type ParsedPage, parsePage, unwrapPage } from "../../engine/dom/index.ts";
import { BadPageError } from "../../engine/errors.ts";
import { addressKey, fromXtmChunks, xtmText } from "../../engine/xtm/index.ts";
import { CrawlLog, type Outcome } from "../../store/archive-captures.ts";
import type { Crawl, CrawlRef } from "../../store/archive-crawls.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { NotFoundError } from "../errors.ts";
import { readXtm } from "../pages/xtm.ts";
import type { Services } from "../ports.ts";
import { bodyOf } from "./contents.ts";

export type Replayed =
  | { kind: "content"; capture: Capture; contentType: string; body: string | Uint8Array }
  | { kind: "redirect"; location: string }
  | { kind: "missing"; body: string };

type Hop = Outcome & { url: string };

export const HTML_TYPE = "text/html; charset=utf-8";

/** A page that refreshes sooner than this is a redirect. A slower one is shown, with a link. */
const PROMPT_SECONDS = 5;
const MAX_HOPS = 10;

export function replayPath({ site, id }: CrawlRef, key: string): string {
  return `/v1/replay/${encodeURIComponent(site)}/${id}/${key}`;
}

export function startKey({ plan }: Crawl): string {
  return addressKey(plan.url);
}

export async function loadCapture({ table }: Services, crawl: CrawlRef, key: string): Promise<Capture> {
  const [capture] = await new CrawlLog(table, crawl).capturesOf([key]);
  if (!capture) throw new NotFoundError(`The crawl ${crawl.id} has no capture ${key}.`);
  return capture;
}

/** Every address of a crawl is replayed under its key, side by side, so a link needs no look-up to be rewritten. */
export async function replay(services: Services, crawl: CrawlRef, key: string, view: View = {}): Promise<Replayed> {
  const { capture, skip } = await new CrawlLog(services.table, crawl).outcomeOf(key);
  if (!capture) {
    const text = skip ? `${skip.url} was skipped: ${skip.reason}.` : "The crawl did not capture this address.";
    return { kind: "missing", body: notice("Not archived", text) };
  }
  if (capture.location) return { kind: "redirect", location: replayLink(capture.location, view) };
  const bytes = await bodyOf(services, crawl.site, capture);
  const content = { kind: "content", capture, contentType: replayType(capture) } as const;
  const page = parsed(capture, bytes);
  if (!page) return { ...content, body: replayBody(capture, bytes, addressKey) };
  const onward = promptRefresh(page);
  const landing = onward === undefined ? undefined : await land(services, crawl, onward, { capture, url: capture.url });
  if (landing?.capture && landing.capture.key !== key)
    return { kind: "redirect", location: replayLink(landing.url, view) };
  return { ...content, body: rewritePage(page, addressKey, { adapt: (written) => navigable(written, view) }) };
}

/**
 * Where an address ends up in a crawl, after its redirects and prompt refreshes. One that goes in a circle stays.
 * @param from The page that refreshes to it.
 */
export async function land(services: Services, crawl: CrawlRef, start: string, from?: Hop): Promise<Hop> {
  const log = new CrawlLog(services.table, crawl);
  const hops = from ? [from] : [];
  for (let url: string | undefined = start; url !== undefined; ) {
    const outcome = await log.outcomeOf(addressKey(url));
    if (hops.push({ ...outcome, url }) > MAX_HOPS) return hops[0] as Hop;
    url = outcome.capture && (await onwardFrom(services, crawl, outcome.capture));
  }
  // A page that would lead to nothing is still worth seeing.
  return hops.findLast(({ capture }) => capture && !capture.location) ?? (hops.at(-1) as Hop);
}

async function onwardFrom(services: Services, { site }: CrawlRef, capture: Capture): Promise<string | undefined> {
  if (capture.location || !isHtml(capture)) return capture.location;
  const page = parsed(capture, await bodyOf(services, site, capture));
  return page && promptRefresh(page);
}

function promptRefresh(page: ParsedPage): string | undefined {
  const refresh = refreshOf(page);
  return refresh && refresh.seconds <= PROMPT_SECONDS ? refresh.url : undefined;
}

function parsed(capture: Capture, body: Uint8Array): ParsedPage | undefined {
  try {
    return isHtml(capture) ? parsePage(pageOf(capture, body)) : undefined;
  } catch (error) {
    if (error instanceof BadPageError) return undefined;
    throw error;
  }
}

function replayType(capture: Capture): string {
  if (isHtml(capture)) return HTML_TYPE;
  return isCss(capture) ? "text/css; charset=utf-8" : originalType(capture);
}

export function originalType(capture: Capture): string {
  const charset = /;\s*charset="?([\w-]{1,40})/i.exec(headerOf(capture, "content-type") ?? "")?.[1];
  return charset ? `${capture.type}; charset=${charset}` : capture.type;
}

/** A page rebuilt from its topic map. A crawled one leads into its crawl's replay, which has what it needs. */
export async function restoredPage(services: Services, snapshot: Snapshot, viewer?: string): Promise<string> {
  const { site, origin, url } = snapshot;
  const map = xtmText(await readXtm(services, snapshot));
  if (origin.kind !== "crawl")
    return fromXtmChunks(map, (node) => disconnect(viewer ? leadToViewer(node, viewer, url) : node));
  const html = fromXtmChunks(map);
  const locate = (link: string): string => replayPath({ site, id: origin.crawl }, addressKey(link));
  return rewritePage({ html, url }, locate, { formerEncoding: await encodingOf(services, snapshot) }).replace(
    BYTE_ORDER_MARK,
    "",
  );
}

/** It decided which address a link with a query led the crawl to. */
async function encodingOf(
  { objects }: Services,
  { original, headers, encoding }: Snapshot,
): Promise<string | undefined> {
  const bytes = original && (await objects.get(original.key));
  return bytes && unwrapPage(bytes, headers, encoding).encoding;
}
