import { loadUrlEncoder } from "./lazy.cjs";
import { attribute, withTag } from "./query.ts";
import { type Document, type Element, HTML_NAMESPACE } from "./tree.ts";

/** The comments in which Chrome, Edge and SingleFile note where a page was saved from. */
const SAVED_FROM = /^\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)/;

/** A path and query that the URL standard leaves as they are: no character to escape, and no "." or ".." segment. */
const PLAIN_PATH = /^\/(?![/.])[\w\-.~/?=&+,;:@]*$/;

/** What a page says about where it is. */
export interface StatedAddresses {
  /** `<base href>` as written. */
  base: string | undefined;
  /** A browser's note, which is a fact, else the canonical address, which is the site's claim. */
  url: string | undefined;
  savedByBrowser: boolean;
}

export function statedAddresses(document: Document): StatedAddresses {
  const { children, root } = document;
  let base: string | undefined;
  let canonical: string | undefined;
  let openGraph: string | undefined;
  for (const one of withTag(document, "base")) if (one.namespace === HTML_NAMESPACE) base ??= attribute(one, "href");
  for (const link of withTag(document, "link"))
    if (has(link, "rel", "canonical")) canonical ??= webUrl(attribute(link, "href"));
  for (const meta of withTag(document, "meta"))
    if (has(meta, "property", "og:url")) openGraph ??= webUrl(attribute(meta, "content"));
  const savedFrom = [...children, ...root.children]
    .map((node) => (node.kind === "comment" ? webUrl(SAVED_FROM.exec(node.text)?.[1]) : undefined))
    .find((url) => url !== undefined);
  return { base, url: savedFrom ?? canonical ?? openGraph, savedByBrowser: savedFrom !== undefined };
}

function has(element: Element, name: string, value: string): boolean {
  return attribute(element, name)?.trim().toLowerCase() === value;
}

/** The address in its normal form, if it is an absolute one on the web. */
export function webUrl(text: string | undefined): string | undefined {
  return text && /^\s*https?:\/\//i.test(text) ? absoluteUrl(text, undefined) : undefined;
}

export function absoluteUrl(link: string, base: string | undefined): string | undefined {
  // Most links are such paths, and joining two strings costs a tenth of parsing them.
  const root = base !== undefined && PLAIN_PATH.test(link) && !link.includes("/.") ? rootOf(base) : undefined;
  return root ? root + link : URL.parse(link, base)?.href;
}

let lastBase: { base: string; root: string | undefined } | undefined;

/** A web address up to its path. */
function rootOf(base: string): string | undefined {
  if (lastBase?.base !== base) lastBase = { base, root: URL.parse("/", webUrl(base))?.href.slice(0, -1) };
  return lastBase.root;
}

/** Whether a page's encoding carries over to what the page asks for. */
export function isLegacyEncoding(encoding: string): boolean {
  return !/^(?:utf-|replacement)/i.test(encoding);
}

/** A browser writes a link's query in the encoding of its page, and `URL` always in UTF-8. */
export function encodeQuery(link: string, encoding: string): string {
  if (!isLegacyEncoding(encoding)) return link;
  const encodeRun = (run: string): string => loadUrlEncoder().percentEncodeAfterEncoding(encoding, run, ` "#'<>`);
  return link.replace(
    /^([^?#]*\?)([^#]*)/,
    (_, start: string, query: string) => start + query.replace(/\P{ASCII}+/gu, encodeRun),
  );
}
