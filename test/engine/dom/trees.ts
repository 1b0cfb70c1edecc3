import fc from "fast-check";
import { type DefaultTreeAdapterTypes as Parse5, parse } from "parse5";
import type { Node } from "../../../lib/engine/dom/tree.ts";

/** Our nodes as plain data, in the same shape as `parse5Outline`. */
export function outline(nodes: Node[]): unknown[] {
  return nodes.map((node) => {
    if (node.kind === "doctype") return ["doctype", node.name, node.publicId, node.systemId];
    if (node.kind !== "element") return [node.kind, node.text];
    return [node.tag, node.namespace, node.attributes, outline(node.children), node.content && outline(node.content)];
  });
}

export function parse5Outline(markup: string): unknown[] {
  const convert = (node: Parse5.ChildNode): unknown => {
    if ("publicId" in node) return ["doctype", node.name, node.publicId, node.systemId];
    if ("value" in node) return ["text", node.value];
    if ("data" in node) return ["comment", node.data];
    const content = "content" in node ? node.content.childNodes.map(convert) : undefined;
    return [node.tagName, node.namespaceURI, node.attrs, node.childNodes.map(convert), content];
  };
  return parse(markup).childNodes.map(convert);
}

const TAGS =
  `html head body title base meta link script style noscript template frameset frame noframes p div span a b i
  nobr font ul li dl dd h1 pre listing textarea xmp iframe noembed plaintext form button select option optgroup input
  table caption colgroup col tbody tr td th br hr img image object svg foreignObject desc clipPath math mi
  annotation-xml ruby rt my-widget SCRIPT Td`.split(/\s+/);

const SCRAPS = [
  ..."<>/=\"'`&;-!?[] \n\r\t\fxÉ😀\ud800",
  ..."</ <! <? <!-- --> --!> -- <![CDATA[ ]]> /> </> <script </script </title <a <p".split(" "),
  ..."&amp; &amp &lt &notin; &notit; &copy= &#10; &#13; &#32; &#x80; &#0; &#xD800; &#1114112; &# &#x &Tab;".split(" "),
  ...["\r\n", "some words", " id=a", ' ID="b"', " c='&amp;'", " type=hidden", " encoding=text/html", " color=red"],
  ...[" xlink:href=#", " viewbox", "<!DOCTYPE html>", "<!doctype", ' PUBLIC "-//W3C//DTD HTML 3.2//EN"'],
];

/** Markup that reaches the odd corners of the tokenizer and of tree construction. */
export const tagSoup: fc.Arbitrary<string> = fc
  .array(
    fc.oneof(
      { weight: 4, arbitrary: fc.constantFrom(...SCRAPS) },
      { weight: 3, arbitrary: fc.constantFrom(...TAGS.map((tag) => `<${tag}>`)) },
      { weight: 2, arbitrary: fc.constantFrom(...TAGS.map((tag) => `</${tag}>`)) },
      { weight: 1, arbitrary: fc.constantFrom(...TAGS.map((tag) => `<${tag} `)) },
    ),
    { maxLength: 40, size: "max" },
  )
  .map((pieces) => pieces.join(""));
