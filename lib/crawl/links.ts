import type { Attribute, Document, Element, ParsedPage } from "../engine/dom/index.ts";
import { attribute, encodeQuery, ownText, parseHtml } from "../engine/dom/index.ts";
import { BadPageError } from "../engine/errors.ts";
import { mapCssLinks } from "./css.ts";

/** Why an address is wanted: a reader may go there, a page shows it as a document or needs it, or it lists pages. */
export const ROLES = ["page", "frame", "requisite", "sitemap"] as const;
export type Role = (typeof ROLES)[number];

export interface Link {
  /** Absolute. */
  url: string;
  role: Role;
  /** For a requisite, the legacy encoding of the page that needs it. A style sheet may inherit it. */
  pageEncoding?: string;
}

export type ReplaceLink = (link: string, role: Role) => string;

/** By tag and attribute. `xlink:href` counts as `href`. */
const ROLE_OF: ReadonlyMap<string, Role> = new Map([
  ...places("page", "a.href area.href"),
  ...places("frame", "frame.src iframe.src object.data embed.src"),
  ...places("requisite", "img.src source.src input.src script.src script.href video.src video.poster audio.src"),
  ...places("requisite", "track.src bgsound.src applet.archive applet.code image.href use.href feImage.href"),
  ...places("requisite", "body.background table.background tr.background td.background th.background"),
]);

function places(role: Role, names: string): [string, Role][] {
  return names.split(" ").map((name) => [name, role]);
}

const NEEDED_RELATION = /(?:^|[\s-])(?:stylesheet|icon|preload|modulepreload|manifest)(?:[\s-]|$)/i;
const PAGE_RELATION = /(?:^|\s)(?:next|prev)(?:\s|$)/i;
/** Where scripts that load images late keep the real address. */
const LAZY_ATTRIBUTE = /^data-(?:lazy-)?(src|srcset)$/;
/** Documents in `<noscript>` and `srcdoc` may nest, and each level is parsed anew. */
export const MAX_INLINE_NESTING = 3;

/** Whether a link holds its own content or stays on the page, so that there is nothing to fetch. */
export function isSelfContained(link: string): boolean {
  return /^\s*(?:$|#|data:|about:|blob:|javascript:)/i.test(link);
}

/** An element's attributes with each address in them passed through `replace`. Crawl and replay share this list. */
export function mapAttributeLinks(element: Element, replace: ReplaceLink): Attribute[] {
  return element.attributes.map((original) => {
    const value = mapValue(element, original, replace);
    return value === original.value ? original : { ...original, value };
  });
}

/** The `src` or `srcset` that an attribute stands in for until a script runs. */
export function lazyTarget({ tag }: Element, name: string): string | undefined {
  return tag === "img" || tag === "source" ? LAZY_ATTRIBUTE.exec(name)?.[1] : undefined;
}

function mapValue(element: Element, { name: written, value }: Attribute, replace: ReplaceLink): string {
  const name = lazyTarget(element, written) ?? written;
  const needed = (link: string): string => replace(link, "requisite");
  if (name === "style") return mapCssLinks(value, needed);
  if (name === "srcset" || name === "imagesrcset") return mapSrcset(value, needed);
  if (name === "content" && isRefresh(element)) return mapRefresh(value, replace);
  const role = element.tag === "link" && name === "href" ? linkRole(element) : ROLE_OF.get(`${element.tag}.${name}`);
  return role ? replace(value, role) : value;
}

export function linkRole(link: Element): Role | undefined {
  const relation = attribute(link, "rel") ?? "";
  if (NEEDED_RELATION.test(relation)) return "requisite";
  return PAGE_RELATION.test(relation) ? "page" : undefined;
}

export function isRefresh(element: Element): boolean {
  return element.tag === "meta" && attribute(element, "http-equiv")?.trim().toLowerCase() === "refresh";
}

function mapRefresh(content: string, replace: ReplaceLink): string {
  const [start = "", seconds = ""] = /^\s*([\d.]*)\s*[;,]?\s*(?:url\s*=\s*)?/i.exec(content) ?? [];
  const rest = content.slice(start.length);
  const quote = /^["']/.exec(rest)?.[0];
  const link = quote ? (rest.split(quote)[1] ?? "") : rest;
  return link ? `${seconds}; url=${replace(link, "page")}` : seconds;
}

/** An address may hold commas; only one at its end, or after its descriptor, parts two candidates. */
function mapSrcset(srcset: string, replace: (link: string) => string): string {
  return srcset.replace(/([^\s,](?:\S*[^\s,])?)(,+|[^,]*)/g, (_, link: string, rest: string) => replace(link) + rest);
}

/** The markup that a browser without scripts shows for `<noscript>`, or that a frame has in `srcdoc`. */
export function inlineDocument(element: Element): Document | undefined {
  const markup = element.tag === "noscript" ? `<body>${ownText(element)}` : inlineFrame(element);
  try {
    return markup === undefined ? undefined : parseHtml(markup);
  } catch (error) {
    if (error instanceof BadPageError) return undefined;
    throw error;
  }
}

function inlineFrame(element: Element): string | undefined {
  return element.tag === "iframe" ? attribute(element, "srcdoc") : undefined;
}

/** Every address that a page leads to or needs, in page order. */
export function pageLinks({ document, baseUrl, encoding }: ParsedPage): Link[] {
  const links: Link[] = [];
  const collect = collector(links, baseUrl, encoding);
  const search = ({ elements }: Document, nesting: number): void => {
    for (const element of elements) {
      mapAttributeLinks(element, collect);
      if (element.tag === "style") mapCssLinks(ownText(element), (link) => collect(link, "requisite"));
      const inline = nesting < MAX_INLINE_NESTING ? inlineDocument(element) : undefined;
      if (inline) search(inline, nesting + 1);
    }
  };
  search(document, 0);
  return links;
}

export function styleLinks(css: string, url: string): Link[] {
  const links: Link[] = [];
  const collect = collector(links, url);
  mapCssLinks(css, (link) => collect(link, "requisite"));
  return links;
}

function collector(links: Link[], base: string | undefined, encoding = "UTF-8"): ReplaceLink {
  return (link, role) => {
    const url = isSelfContained(link) ? null : URL.parse(encodeQuery(link, encoding), base);
    if (url) links.push({ url: url.href.split("#", 1)[0] ?? "", role });
    return link;
  };
}
