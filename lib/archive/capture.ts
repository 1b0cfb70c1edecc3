import type { Role } from "../crawl/links.ts";
import type { Page } from "../engine/dom/index.ts";
import { checksumIdentifier, type DublinCore } from "../engine/xtm/index.ts";
import { startsLikeHtml, typeOfAddress } from "./media-type.ts";

export type Header = [name: string, value: string];

/** One answer that a crawl kept: a success or a redirect. */
export interface Capture {
  /** The `addressKey` that it is filed under. */
  key: string;
  url: string;
  role: Role;
  depth: number;
  /** That of the frontier entry which fetched it. */
  position: string;
  fetchedAt: string;
  requestHeaders: Record<string, string>;
  status: number;
  statusText: string;
  /** As received, but for cookies. */
  headers: Header[];
  /** Where a redirect leads. */
  location?: string;
  /** The media type, without parameters. */
  type: string;
  /** For a page, its site's setting, which overrules what it declares. */
  encoding?: string;
  /** That of its `Link`. */
  pageEncoding?: string;
  /** Of the body, with any content coding undone. */
  sha256: string;
  size: number;
  /** Whether the site's archive lacked these bytes until now. */
  isNew: boolean;
  page?: CapturedPage;
}

export interface CapturedPage {
  snapshot: string;
  /** The object key of its gzipped XTM. */
  map: string;
  title?: string;
  category?: string;
  metadata: DublinCore;
}

export function headerOf({ headers }: Pick<Capture, "headers">, name: string): string | undefined {
  return headers.findLast(([candidate]) => candidate.toLowerCase() === name)?.[1];
}

export function pageOf(capture: Capture, body: Uint8Array): Page {
  const { url, encoding } = capture;
  return { html: body, url, encoding, headers: { "content-type": headerOf(capture, "content-type") ?? "" } };
}

export function isHtml({ type }: Capture): boolean {
  return type === "text/html" || type === "application/xhtml+xml";
}

/** Browsers in quirks mode take a style sheet under any plain type. */
export function isCss({ type, url }: Capture): boolean {
  const isVague = type === "text/plain" || type === "application/octet-stream";
  return type === "text/css" || (isVague && new URL(url).pathname.endsWith(".css"));
}

/** Servers also call a sitemap or an image HTML, and answer for a missing file with a page. */
export function isSurelyPage(capture: Capture, body: Uint8Array): boolean {
  const suggested = typeOfAddress(capture.url) ?? "html";
  return !capture.location && isHtml(capture) && suggested.includes("html") && startsLikeHtml(body);
}

export function describeCapture({ url, fetchedAt, type, size, sha256, page }: Capture): DublinCore {
  return {
    ...page?.metadata,
    source: url,
    date: fetchedAt,
    format: type,
    extent: `${size} bytes`,
    identifier: checksumIdentifier(sha256),
  };
}
