import { isRefresh } from "../crawl/links.ts";
import type { Element, Node } from "../engine/dom/index.ts";
import { attribute, ownText } from "../engine/dom/index.ts";

const DOCUMENT_HOSTS = new Set(["frame", "iframe", "object", "embed"]);
const DOCUMENT_ATTRIBUTES = new Set(["src", "srcdoc", "data"]);
const CONNECTING_MARKUP = /<(?:i?frame|object|embed|link|meta)\b/i;

/**
 * The least change that keeps a sandboxed page off the network. Its content policy stops every request, but a browser
 * connects to a frame's host, or a hinted one, before it asks the policy.
 */
export function disconnect(node: Node): Node | null {
  if (node.kind !== "element") return node;
  if (connects(node)) return null;
  if (!DOCUMENT_HOSTS.has(node.tag)) return node;
  const attributes = node.attributes.map((it) =>
    DOCUMENT_ATTRIBUTES.has(it.name) ? { ...it, name: `data-archived-${it.name}` } : it,
  );
  return { ...node, attributes };
}

function connects(element: Element): boolean {
  if (element.tag === "link") return /preconnect|prefetch|prerender/i.test(attribute(element, "rel") ?? "");
  // Where scripts are off, this text is markup.
  return element.tag === "noscript" ? CONNECTING_MARKUP.test(ownText(element)) : isRefresh(element);
}
