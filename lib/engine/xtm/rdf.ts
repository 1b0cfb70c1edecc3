import { attribute, ownText } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { DUBLIN_CORE_NAMESPACE } from "./dublin-core.ts";
import { escapeText } from "./escape.ts";

const RDF_NAMESPACE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

function isStylesheetLink(element: Element): boolean {
  return element.tag === "link" && /(?:^|\s)stylesheet(?:\s|$)/i.test(attribute(element, "rel") ?? "");
}

/** An RDF/XML document about a script, a style or a linked style sheet; undefined for any other element. */
export function describeInRdf(element: Element, id: string, source: string | undefined): string | undefined {
  const isScript = element.tag === "script";
  if (!isScript && element.tag !== "style" && !isStylesheetLink(element)) return undefined;
  const declared = attribute(element, "type")?.trim();
  const properties = {
    type: isScript ? "script" : "style",
    format: declared?.includes("/") ? declared : isScript ? "text/javascript" : "text/css",
    ...(source ? { source } : { extent: `${ownText(element).length} characters` }),
  };
  const statements = Object.entries(properties).map(([name, value]) => `<dc:${name}>${escapeText(value)}</dc:${name}>`);
  return (
    `<rdf:RDF xmlns:rdf="${RDF_NAMESPACE}" xmlns:dc="${DUBLIN_CORE_NAMESPACE}">` +
    `<rdf:Description rdf:about="#${id}">${statements.join("")}</rdf:Description></rdf:RDF>`
  );
}
