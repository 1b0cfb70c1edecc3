import { absoluteUrl, statedAddresses } from "./address.ts";
import { inContext } from "./data/markup.ts";
import { type PageData, readData } from "./data/read.ts";
import { parseHtml } from "./parse.ts";
import { VOID_TAGS } from "./query.ts";
import { reveal } from "./reveal.ts";
import { escapeHtml } from "./serialize.ts";
import type { Document } from "./tree.ts";
import { readSource } from "./unwrap.ts";

export interface Page {
  /** HTML, JSON, RSS or Atom. Bytes are decoded as a browser would, and may be gzip or MHTML. */
  html: string | Uint8Array;
  url?: string;
  /** `content-type`, `last-modified` and `link` count, in any letter case. */
  headers?: Record<string, string>;
  /** ISO time; anchors "yesterday". */
  fetchedAt?: string;
  /** What the bytes are written in, whatever the headers and the page declare. */
  encoding?: string;
}

/** A page after its one parse. Every engine function takes this in place of a `Page`. */
export interface ParsedPage {
  /** @internal The tree is shared and may change shape in any release. */
  readonly document: Document;
  /** @internal Set where it is JSON or a feed. The tree then has only the HTML that the JSON carries. */
  readonly data?: PageData;
  /** The decoded text. */
  readonly source: string;
  readonly encoding: string;
  /** As given, else as the page itself states it. */
  readonly url: string | undefined;
  /** What links resolve against: `<base>`, else `url`. */
  readonly baseUrl: string | undefined;
  /** A browser saved it, and pointed its images at copies in a folder beside it. */
  readonly savedByBrowser?: boolean;
  /** Names are lower case. */
  readonly headers: Readonly<Record<string, string>>;
  /** As given, else when an MHTML file says it was saved. */
  readonly fetchedAt: string | undefined;
  /** What its reader should be told, such as that it is not valid in its encoding. */
  readonly warnings?: readonly string[];
}

export type PageInput = Page | ParsedPage;

const XHTML_TYPE = /^\s*application\/xhtml\+xml/i;
const SELF_CLOSED = /<([a-z][a-z\d]*)(\s[^<>]*)?\/>/g;
const SAVED_COPY = /^(?:\.\/)?[^/]+_files\//;

const revealed = new WeakSet<Document>();

/** @throws BadPageError */
export function parsePage(page: PageInput): ParsedPage {
  if (typeof page === "object" && page !== null && "document" in page) return page;
  if (typeof page?.html !== "string" && !ArrayBuffer.isView(page?.html)) {
    throw new TypeError("A page is an object whose `html` is a string or a Uint8Array.");
  }
  const headers = Object.fromEntries(Object.entries(page.headers ?? {}).map(([name, v]) => [name.toLowerCase(), v]));
  const { source, encoding, warnings, mayHoldNul, ...saved } = readSource(page.html, headers, page.encoding);
  const { data, html = inContext(source) } = readData(source) ?? {};
  const document = treeOf(html, headers, html !== source || mayHoldNul);
  if (reveal(document) || (!data && html !== source)) revealed.add(document);
  const stated = statedAddresses(document);
  const url = page.url ?? saved.url ?? stated.url;
  const base = stated.base === undefined ? undefined : absoluteUrl(stated.base, url);
  // Browsers ignore a base that is itself code or data.
  const baseUrl = base === undefined || /^(?:data|javascript):/.test(base) ? url : base;
  const fetchedAt = page.fetchedAt ?? saved.fetchedAt;
  const { savedByBrowser } = stated;
  return { document, data, source, encoding, url, baseUrl, savedByBrowser, headers, fetchedAt, warnings };
}

/** The page with the very tree that its markup gives, for whatever must write that markup again. Data is its text. */
export function asWritten(input: PageInput): ParsedPage {
  const page = parsePage(input);
  if (page.data) return { ...page, document: parseHtml(`<pre>\n${escapeHtml(page.source)}</pre>`) };
  return revealed.has(page.document) ? { ...page, document: treeOf(page.source, page.headers) } : page;
}

function treeOf(source: string, headers: ParsedPage["headers"], mayHoldNul?: boolean): Document {
  return parseHtml(XHTML_TYPE.test(headers["content-type"] ?? "") ? withEndTags(source) : source, mayHoldNul);
}

/** In XHTML `<script/>` is a whole element. Read as HTML, it would swallow the rest of the page. */
function withEndTags(xhtml: string): string {
  return xhtml.replace(SELF_CLOSED, (whole, tag: string, attributes = "") =>
    VOID_TAGS.has(tag) ? whole : `<${tag}${attributes}></${tag}>`,
  );
}

/** A link as the browser would follow it, or as written where the page has no address to resolve it against. */
export function resolveLink(page: ParsedPage, link: string): string {
  // Resolved, the path of such a copy would be an address that never existed.
  if (page.savedByBrowser && SAVED_COPY.test(link)) return link;
  return absoluteUrl(link, page.baseUrl) ?? link.trim();
}
