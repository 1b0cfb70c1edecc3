/**
 * Keeps an archived page's links working in a sandbox. There a page may steer no frame but its own, and at a click the
 * whole window; and it is never refreshed. So a link to another frame loads the whole window anew, with that frame
 * changed, and a viewer that frames the page learns of each link from its own address.
 */
import { isRefresh, mapAttributeLinks } from "../crawl/links.ts";
import { attribute, type Element, escapeHtml, type Node, type ParsedPage, parseHtml } from "../engine/dom/index.ts";
import { addressKey, webAddress } from "../engine/xtm/index.ts";
import { type Adapter, addressOf } from "./rewrite.ts";

/** Where a page stands in its window. It travels in the address of each frame. */
export interface Framing {
  /** The outermost page's address. Absent for that page itself. */
  top?: string;
  /** The name of this page's frame, and those of all frames that it may aim at. */
  name?: string;
  names?: string[];
  /** The addresses that links have put into frames, by name. */
  moved?: Record<string, string>;
}

export interface View {
  /** The address of what frames the replay. Links lead there, with `url` and `framing` added. */
  viewer?: string;
  framing?: Framing;
}

const FRAME_SOURCES = new Map(Object.entries({ frame: "src", iframe: "src", object: "data", embed: "src" }));
const BANNER_STYLE = "all: initial; display: block; padding: 8px; background: #fdf0d5; font: 14px sans-serif";

const isLink = ({ tag }: Element): boolean => tag === "a" || tag === "area";

/** The relative address at which `url` is replayed in a view. */
export function replayLink(url: string, { viewer, framing }: View): string {
  const [, fragment = ""] = /(#.*)/s.exec(url) ?? [];
  return withQuery(addressKey(url), { viewer, framing: framing && JSON.stringify(framing) }) + fragment;
}

/** Where a page sends its reader on by itself, and after how long. */
export function refreshOf(page: ParsedPage): { url: string; seconds: number } | undefined {
  const meta = page.document.elements.find(isRefresh);
  if (!meta) return undefined;
  let url: string | undefined;
  mapAttributeLinks(meta, (link) => {
    url = addressOf(link, page.baseUrl, page.encoding);
    return link;
  });
  return url ? { url, seconds: Number.parseFloat(attribute(meta, "content") ?? "") || 0 } : undefined;
}

export function navigable(page: ParsedPage, { viewer, framing = {} }: View): Adapter {
  const { document, baseUrl, encoding, url: own = "" } = page;
  const { top, name, moved = {} } = framing;
  const frames = document.elements.filter(({ tag }) => tag === "frame" || tag === "iframe");
  const names = [...new Set([...(framing.names ?? []), ...frames.flatMap((frame) => attribute(frame, "name") || [])])];
  const base = document.elements.find((element) => element.tag === "base" && attribute(element, "target"));
  const refresh = refreshOf(page);

  const inWindow = (url: string, changed?: Framing): Attributes => ({
    href: viewer ? viewerLink(viewer, url, changed) : replayLink(url, { framing: changed }),
    target: "_top",
    download: undefined,
  });
  const link = (element: Element, url: string): Attributes => {
    const target = attribute(element, "target") ?? (base && attribute(base, "target"));
    const isSelf = !target || target === "_self" || target === name;
    const frame = isSelf ? viewer && name : target;
    if (frame && names.includes(frame)) return inWindow(top ?? own, { moved: { ...moved, [frame]: url } });
    if (isSelf && top) return { href: replayLink(url, { viewer, framing }), target: "_self" };
    return viewer || (top && target === "_parent") ? inWindow(url) : {};
  };
  const source = (element: Element, key: string): Attributes => {
    const frame = attribute(element, "name");
    const url = frame && Object.hasOwn(moved, frame) ? moved[frame] : addressIn(element, key);
    const inner = { top: top ?? own, name: frame, names, moved };
    return url && (viewer || names.length > 0) ? { [key]: replayLink(url, { viewer, framing: inner }) } : {};
  };
  const addressIn = (element: Element, key: string): string | undefined =>
    addressOf(attribute(element, key) ?? "", baseUrl, encoding);

  return (original, inert) => {
    if (original === document.body && refresh)
      return { ...inert, children: [...banner(refresh.url), ...inert.children] };
    const key = FRAME_SOURCES.get(original.tag);
    if (key) return withAttributes(inert, source(original, key));
    if (!isLink(original)) return inert;
    const url = addressIn(original, "href");
    return withAttributes(inert, url ? link(original, url) : viewer ? { target: "_self" } : {});
  };
}

/** For a page that was kept alone: its links ask the viewer for whatever else is kept. */
export function leadToViewer(node: Node, viewer: string, base: string | undefined): Node {
  if (node.kind !== "element" || !isLink(node)) return node;
  const href = attribute(node, "href");
  if (href === undefined || /^\s*(?:#|$|javascript:|mailto:|tel:)/i.test(href))
    return withAttributes(node, { target: "_self" });
  return withAttributes(node, {
    href: viewerLink(viewer, webAddress(href, base) ?? href),
    target: "_top",
    download: undefined,
  });
}

function banner(url: string): Node[] {
  const address = escapeHtml(url);
  return parseHtml(`<p style="${BANNER_STYLE}">This page leads on to <a href="${address}">${address}</a>`).body
    .children;
}

function viewerLink(viewer: string, url: string, framing?: Framing): string {
  return withQuery(viewer, { url, framing: framing && JSON.stringify(framing) });
}

/** Undefined takes one away. */
type Attributes = Record<string, string | undefined>;

function given(values: Attributes): [string, string][] {
  return Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== undefined);
}

function withQuery(address: string, query: Attributes): string {
  const text = String(new URLSearchParams(given(query)));
  return text ? `${address}${address.includes("?") ? "&" : "?"}${text}` : address;
}

function withAttributes(element: Element, changes: Attributes): Element {
  const others = element.attributes.filter(({ name }) => !Object.hasOwn(changes, name));
  return { ...element, attributes: [...others, ...given(changes).map(([name, value]) => ({ name, value }))] };
}
