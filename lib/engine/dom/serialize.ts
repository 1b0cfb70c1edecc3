import { VOID_TAGS } from "./query.ts";
import { type Attribute, type Doctype, type Document, type Element, HTML_NAMESPACE, type Node } from "./tree.ts";

/**
 * Says what to write in a node's place: the node itself, a changed copy such as `{ ...element, attributes }`, or null
 * for nothing. It is then asked about the children of whatever it returned.
 */
export type Rewrite = (node: Node) => Node | null;

const RAW_TEXT_TAGS = new Set("script style xmp iframe noembed noframes noscript plaintext".split(" "));
const NEWLINE_EATING_TAGS = new Set(["pre", "textarea", "listing"]);

// A raw carriage return would come back as a line feed.
const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\u00a0": "&nbsp;",
  "\r": "&#13;",
};

/** Text made safe for an element's content or a double-quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"\u00a0\r]/g, (character) => ESCAPES[character] ?? character);
}

/**
 * HTML that parses to the same tree. The exceptions are the few trees that only broken markup gives and that no
 * well-nested markup can, such as a form inside a form.
 */
export function serialize(root: Document | Node, rewrite: Rewrite = (node) => node): string {
  // Nothing ends a <plaintext>: an end tag after it would come back as text.
  let inPlaintext = false;

  const writeAll = (nodes: Node[], raw: boolean): string => {
    let html = "";
    for (const original of nodes) {
      const node = rewrite(original);
      if (node?.kind === "element") html += writeElement(node);
      else if (node?.kind === "text") html += raw ? node.text : escapeHtml(node.text);
      else if (node?.kind === "comment") html += `<!--${node.text}-->`;
      else if (node) html += writeDoctype(node);
    }
    return html;
  };

  const writeElement = (element: Element): string => {
    const htmlTag = element.namespace === HTML_NAMESPACE ? element.tag : "";
    const start = `<${element.tag}${element.attributes.map(writeAttribute).join("")}>`;
    if (VOID_TAGS.has(htmlTag)) return start;
    const inner = writeAll(element.content ?? element.children, RAW_TEXT_TAGS.has(htmlTag));
    const spareNewline = NEWLINE_EATING_TAGS.has(htmlTag) && inner.startsWith("\n") ? "\n" : "";
    inPlaintext ||= htmlTag === "plaintext";
    return start + spareNewline + inner + (inPlaintext ? "" : `</${element.tag}>`);
  };

  return writeAll("kind" in root ? [root] : root.children, false);
}

function writeAttribute({ prefix, name, value }: Attribute): string {
  return ` ${prefix ? `${prefix}:` : ""}${name}="${escapeHtml(value)}"`;
}

/** The ids decide quirks mode, which changes both the tree and the layout. */
function writeDoctype({ name, publicId, systemId }: Doctype): string {
  const quoted = (id: string): string => (id.includes('"') ? ` '${id}'` : ` "${id}"`);
  const keyword = publicId ? ` PUBLIC${quoted(publicId)}` : systemId && " SYSTEM";
  return `<!DOCTYPE ${name}${keyword}${systemId && quoted(systemId)}>`;
}
