import { describe, expect, it } from "vitest";
import { parseHtml } from "../../../lib/engine/dom/parse.ts";
import { serialize } from "../../../lib/engine/dom/serialize.ts";
import { outline } from "./trees.ts";

describe("serialize", () => {
  it.each([
    "<pre>\n\nblank line first</pre><textarea>\n\n&lt;/textarea></textarea><listing>\n\nx</listing>",
    '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 3.2//EN"><p><table></table>',
    `<!DOCTYPE html SYSTEM 'a"b'><!--before--><p>x</html><!--after-->`,
    '<!DOCTYPE html PUBLIC "a" "b">',
    `<a title='"&amp;lt;&#13;'>&amp;amp; &lt;b&gt; &#13; &nbsp;</a>`,
    "<script>a < b && c</script><noscript><img src=a></noscript><style>a > b {}</style>",
    "<svg xmlns=a xmlns:xlink=b><style>a &lt; b</style><link xlink:href=c></link><g/></svg>",
    "<template><tr><td>inert</template><br><input value=a>",
    "<div><plaintext>no </plaintext> end",
  ])("gives markup with the same tree for %j", (markup) => {
    const document = parseHtml(markup);
    expect(outline(parseHtml(serialize(document)).children)).toEqual(outline(document.children));
  });

  it("lets a hook drop and rewrite nodes, and leaves the tree alone", () => {
    const markup = '<body><script>run()</script><a href="/a" onclick="run()">Go<!--note--></a></body>';
    const { body } = parseHtml(markup);
    const cleaned = serialize(body, (node) => {
      if (node.kind !== "element") return node.kind === "comment" ? null : node;
      const attributes = node.attributes.filter(({ name }) => !name.startsWith("on"));
      return node.tag === "script" ? null : { ...node, attributes };
    });
    expect(cleaned).toBe('<body><a href="/a">Go</a></body>');
    expect(serialize(body)).toBe(markup);
  });
});
