import {
  type Attribute,
  attribute,
  type Document,
  type Element,
  HTML_NAMESPACE,
  type Node,
  ownText,
  serialize,
} from "../../engine/dom/index.ts";

/** The text of linked style sheets, by the index of their `<link>`. */
export type StyleSheets = Record<string, string>;

/** Each element of the copy carries its `Element.index` in this attribute. */
const INDEX_ATTRIBUTE = "data-tpgrid";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'";
const DROPPED_TAGS = new Set(
  "script noscript noembed noframes template link meta base iframe frame object embed applet source track animate set".split(
    " ",
  ),
);
/** Their content is not escaped, so it could turn into markup when the copy is parsed. */
const RAW_TAGS = new Set(["xmp", "plaintext"]);
const DROPPED_ATTRIBUTE =
  /^(on.*|srcset|poster|background|action|formaction|ping|target|download|autofocus|manifest)$/i;
const PLACEHOLDER = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" width="48" height="36"><rect width="100%" height="100%" fill="#8883"/></svg>',
)}`;

/**
 * A page as something only to look at: no script, no request and no link that leads anywhere. Its viewer must still
 * sandbox it.
 */
export function inertCopy(document: Document, styles: StyleSheets = {}): string {
  return serialize(document, (node) => {
    if (node.kind === "comment") return null;
    if (node.kind !== "element" || node.index < 0) return node;
    const sheet = styles[node.index];
    if (sheet !== undefined) return styleElement(node, sheet);
    if (node.tag === "style") return styleElement(node, ownText(node));
    if (DROPPED_TAGS.has(node.tag)) return null;
    const tag = RAW_TAGS.has(node.tag) ? "pre" : node.tag;
    const attributes = [
      ...node.attributes.flatMap((each) => inertAttribute(node, each)),
      { name: INDEX_ATTRIBUTE, value: String(node.index) },
    ];
    return {
      ...node,
      tag,
      attributes,
      children: node === document.head ? [policyElement(), ...node.children] : node.children,
    };
  });
}

function inertAttribute({ tag }: Element, given: Attribute): Attribute[] {
  const { name, value } = given;
  if (name === "src")
    return tag === "img" || tag === "input" ? [{ name, value: /^data:image\//.test(value) ? value : PLACEHOLDER }] : [];
  if (name === "href") return [{ ...given, value: value.startsWith("#") && tag !== "a" ? value : "#" }];
  return DROPPED_ATTRIBUTE.test(name) || name === INDEX_ATTRIBUTE ? [] : [given];
}

function styleElement(original: Element, css: string): Element {
  const media = attribute(original, "media");
  const text = css.replaceAll("</", "<\\/").replace(/<(?=[a-z!])/gi, "\\3c ");
  return {
    ...made("style", media ? [{ name: "media", value: media }] : [], [{ kind: "text", text, parent: null }]),
    namespace: original.namespace,
  };
}

function policyElement(): Element {
  return made(
    "meta",
    [
      { name: "http-equiv", value: "Content-Security-Policy" },
      { name: "content", value: POLICY },
    ],
    [],
  );
}

function made(tag: string, attributes: Attribute[], children: Node[]): Element {
  return {
    kind: "element",
    tag,
    namespace: HTML_NAMESPACE,
    attributes,
    children,
    content: undefined,
    parent: null,
    index: -1,
    end: -1,
    depth: 0,
  };
}
