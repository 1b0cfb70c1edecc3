import { type Capture, headerOf, isCss, isHtml } from "../../archive/capture.ts";
import { disconnect } from "../../archive/disconnect.ts";
import { BYTE_ORDER_MARK, notice, replayBody, rewritePage } from "../../archive/rewrite.ts";
import { unwrapPage } from "../../engine/dom/index.ts";
import { addressKey, fromXtmChunks, xtmText } from "../../engine/xtm/index.ts";
import { CrawlLog } from "../../store/archive-captures.ts";
import type { Crawl, CrawlRef } from "../../store/archive-crawls.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { NotFoundError } from "../errors.ts";
import { readXtm } from "../pages/xtm.ts";
import type { Services } from "../ports.ts";
import { bodyOf } from "./contents.ts";

export type Replayed =
  | { kind: "content"; capture: Capture; contentType: string; body: string | Uint8Array }
  | { kind: "redirect"; key: string }
  | { kind: "missing"; body: string };

export const HTML_TYPE = "text/html; charset=utf-8";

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
export async function replay(services: Services, crawl: CrawlRef, key: string): Promise<Replayed> {
  const [{ capture, skip } = {}] = await new CrawlLog(services.table, crawl).outcomes([key]);
  if (!capture) {
    const text = skip ? `${skip.url} was skipped: ${skip.reason}.` : "The crawl did not capture this address.";
    return { kind: "missing", body: notice("Not archived", text) };
  }
  if (capture.location) return { kind: "redirect", key: addressKey(capture.location) };
  const body = replayBody(capture, await bodyOf(services, crawl.site, capture), addressKey);
  return { kind: "content", capture, contentType: replayType(capture), body };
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
export async function restoredPage(services: Services, snapshot: Snapshot): Promise<string> {
  const { site, origin, url, xtm } = snapshot;
  const map = xtmText(await readXtm(services, xtm));
  if (origin.kind !== "crawl") return fromXtmChunks(map, disconnect);
  const html = fromXtmChunks(map);
  const locate = (link: string): string => replayPath({ site, id: origin.crawl }, addressKey(link));
  return rewritePage({ html, url }, locate, await encodingOf(services, snapshot)).replace(BYTE_ORDER_MARK, "");
}

/** It decided which address a link with a query led the crawl to. */
async function encodingOf(
  { objects }: Services,
  { original, headers, encoding }: Snapshot,
): Promise<string | undefined> {
  const bytes = original && (await objects.get(original.key));
  return bytes && unwrapPage(bytes, headers, encoding).encoding;
}
