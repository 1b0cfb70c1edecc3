/**
 * Makes an archived page show offline and do nothing else. There are two guards: active content
 * is taken out and every address is led into the archive, and a content security policy forbids whatever is left.
 */
import { decodeCss, mapCssLinks } from "../crawl/css.ts";
import {
  inlineDocument,
  isRefresh,
  isSelfContained,
  lazyTarget,
  linkRole,
  MAX_INLINE_NESTING,
  mapAttributeLinks,
  type ReplaceLink,
  type Role,
} from "../crawl/links.ts";
import {
  type Attribute,
  asWritten,
  attribute,
  type Document,
  type Element,
  encodeQuery,
  escapeHtml,
  HTML_NAMESPACE,
  type Node,
  type PageInput,
  type ParsedPage,
  serialize,
} from "../engine/dom/index.ts";
import { BadPageError } from "../engine/errors.ts";
import { webAddress } from "../engine/xtm/index.ts";
import { type Capture, headerOf, isCss, isHtml, pageOf } from "./capture.ts";

/** Gives the place in the archive of an absolute http(s) address, which has no fragment. */
export type Locate = (url: string, role: Role) => string;

/** Has the last word on each element, given it as it was written and as it has been made inert. */
export type Adapter = (original: Element, inert: Element) => Element;

interface RewriteOptions {
  /** That of the bytes which a page given as text once had. */
  formerEncoding?: string;
  adapt?(page: ParsedPage): Adapter;
}

export const CONTENT_POLICY = [
  "default-src 'none'",
  "style-src 'self' data: 'unsafe-inline'",
  ...["img-src", "font-src", "media-src"].map((directive) => `${directive} 'self' data:`),
  ...["frame-src", "object-src"].map((directive) => `${directive} 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** It outranks any encoding that the markup declares, also in a file opened from disk. */
export const BYTE_ORDER_MARK = "\ufeff";

const pragma = (name: string, content: string): Attribute[] => [
  { name: "http-equiv", value: name },
  { name: "content", value: content },
];

/** The first things in every head, for a folder has no headers. */
const GUARDS = [pragma("Content-Security-Policy", CONTENT_POLICY), pragma("x-dns-prefetch-control", "off")];
const NOWHERE = "about:blank";
const DROPPED_TAGS = new Set(["script", "noscript", "noembed", "noframes"]);
const UNESCAPED_TAGS = new Set(["xmp", "plaintext"]);
/** They run code, call home, or make the browser refuse a file that was rewritten. */
const DROPPED_ATTRIBUTE =
  /^(?:on.*|ping|action|formaction|integrity|crossorigin|manifest|codebase|attributionsrc|shadowrootmode)$/;

/** What to show for a capture: pages and style sheets rewritten, and anything else as it is. */
export function replayBody(capture: Capture, body: Uint8Array, locate: Locate): string | Uint8Array {
  const { url, pageEncoding } = capture;
  const contentType = headerOf(capture, "content-type") ?? "";
  if (isHtml(capture)) return rewritePage(pageOf(capture, body), locate);
  if (!isCss(capture)) return body;
  const replace = replacer(url, locate);
  return (
    BYTE_ORDER_MARK + mapCssLinks(decodeCss(body, contentType, pageEncoding), (link) => replace(link, "requisite"))
  );
}

export function rewritePage(input: PageInput, locate: Locate, { formerEncoding, adapt }: RewriteOptions = {}): string {
  try {
    const page = asWritten(input);
    const replace = replacer(page.baseUrl, locate, formerEncoding ?? page.encoding);
    return BYTE_ORDER_MARK + rewriteDocument(page.document, replace, adapt?.(page) ?? ((_, inert) => inert), 0);
  } catch (error) {
    if (!(error instanceof BadPageError)) throw error;
    return notice("This page cannot be shown", error.code === "empty-page" ? "It is empty." : error.message);
  }
}

/** A page of the archive's own. */
export function notice(title: string, text: string): string {
  const [heading, paragraph] = [title, text].map(escapeHtml);
  return `<!DOCTYPE html><meta charset="utf-8"><title>${heading}</title><h1>${heading}</h1><p>${paragraph}</p>`;
}

/** The http(s) address that a link asks for, if it leaves its page. */
export function addressOf(link: string, base: string | undefined, encoding: string): string | undefined {
  return isSelfContained(link) ? undefined : webAddress(encodeQuery(link, encoding), base);
}

function replacer(base: string | undefined, locate: Locate, encoding = "UTF-8"): ReplaceLink {
  return (link, role) => {
    if (/^\s*(?:#|$)/.test(link) || (role === "requisite" && /^\s*data:/i.test(link))) return link;
    if (role === "page" && /^\s*(?:mailto|tel):/i.test(link)) return link;
    const address = addressOf(link, base, encoding);
    if (!address) return role === "page" ? "#" : NOWHERE;
    const [url = address, ...fragment] = address.split("#");
    return [locate(url, role), ...fragment].join("#");
  };
}

function rewriteDocument(document: Document, replace: ReplaceLink, adapt: Adapter, nesting: number): string {
  const policy = GUARDS.map((attributes): Element => ({ ...document.head, tag: "meta", attributes, children: [] }));
  return serialize(document, (node) => {
    if (node.kind === "text" && node.parent?.tag === "style") return { ...node, text: inertStyle(node.text, replace) };
    if (node.kind === "comment") return null;
    if (node.kind !== "element" || policy.includes(node)) return node;
    if (isDropped(node)) return null;
    const attributes = inertAttributes(node, replace);
    if (node.tag === "iframe") {
      const inline = nesting < MAX_INLINE_NESTING ? inlineDocument(node) : undefined;
      if (inline) attributes.push({ name: "srcdoc", value: rewriteDocument(inline, replace, adapt, nesting + 1) });
      return adapt(node, { ...node, attributes, children: [] });
    }
    const children = node.children.flatMap(withoutScripts);
    const tag = UNESCAPED_TAGS.has(node.tag) ? "pre" : node.tag;
    return adapt(node, {
      ...node,
      tag,
      attributes,
      children: node === document.head ? [...policy, ...children] : children,
    });
  });
}

/** Markup that a parser reads differently the second time must not find a tag in a style. */
function inertStyle(css: string, replace: ReplaceLink): string {
  return mapCssLinks(css, (link) => replace(link, "requisite")).replace(/<(?!width|height)(?=[a-z])/gi, "\\3c ");
}

/** No script runs in replay, so what `<noscript>` holds takes its place, unless that is a way out of the page. */
function withoutScripts(node: Node): Node[] {
  if (node.kind !== "element" || node.tag !== "noscript" || node.namespace !== HTML_NAMESPACE) return [node];
  const { body, elements = [] } = inlineDocument(node) ?? {};
  if (!body || elements.some(isRefresh)) return [];
  const isStyling = (child: Node): boolean => child.kind === "element" && ["style", "link"].includes(child.tag);
  return node.parent?.tag === "head" ? body.children.filter(isStyling) : body.children;
}

function isDropped(element: Element): boolean {
  if (element.tag === "link") return linkRole(element) === undefined || attribute(element, "as") === "script";
  if (element.tag === "meta") return /security-policy|prefetch/i.test(attribute(element, "http-equiv") ?? "");
  // An SVG animation can give a link another address.
  return DROPPED_TAGS.has(element.tag) || attribute(element, "attributeName")?.endsWith("href") === true;
}

function inertAttributes(element: Element, replace: ReplaceLink): Attribute[] {
  const attributes = mapAttributeLinks(element, replace).filter(
    ({ name }) => name !== "srcdoc" && !DROPPED_ATTRIBUTE.test(name) && !(element.tag === "base" && name === "href"),
  );
  // No script will come to put a late-loading image in its place.
  const promoted = attributes.flatMap(({ name, value }) => {
    const target = value ? lazyTarget(element, name) : undefined;
    return target ? [{ name: target, value }] : [];
  });
  return [...attributes.filter(({ name }) => !promoted.some((other) => other.name === name)), ...promoted];
}
