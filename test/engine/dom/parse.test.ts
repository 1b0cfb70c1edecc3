import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseHtml } from "../../../lib/engine/dom/parse.ts";
import { textOf } from "../../../lib/engine/dom/query.ts";
import { LIMITS } from "../../../lib/engine/limits.ts";
import { outline, parse5Outline, tagSoup } from "./trees.ts";

const expectParse5Tree = (markup: string): void => {
  expect(outline(parseHtml(markup).children)).toEqual(parse5Outline(markup));
};

const series = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join("");

const PAGE = `<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01//EN"><html lang=en><head><title>Tea &amp; cake</title>
<script>if (a < b) document.write("<!--<script>x</script>-->")</script><style>p > a { top: 0 }</style></head>
<body><!-- menu --><ul class="menu"><li><a href='/?a=1&copy=2'>Home</a><li><b>Shop</ul><pre>
 fixed</pre><table><col><tr><td>Assam<td>&pound;4<svg viewBox="0 0 1 1"><![CDATA[a<b]]></svg></table></body></html>`;

describe("parseHtml builds parse5's tree", () => {
  it.each([
    ["nothing", ""],
    ["a whole page", PAGE],
    ["misnested formatting", "<b>1<p>2<i>3</b>4</p>5<a>6<div><a>7</div>"],
    ["content that a table pushes out", "a<table> b<i>c</i><tr> <td>d</td>e</table>"],
    ["a table in a paragraph, in quirks mode", "<p><table></table>"],
    ["odd attributes", `<p =a B=1 b=2 c = "x"d='y'/e f=g/ h=>i<br/ ><svg/>j<svg / >k`],
    ["many attributes with repeats", `<p${series(90, (i) => ` a${i % 40}=${i}`)}>`],
    ["a second body tag", "<body a=1><p>x<body a=2 b=3><html c=4><body b=5>"],
    ["references", "<a href='?a&amp=1&lt;&notit'>&notit; &#x80;&#0;&amp</a>&"],
    ["white space written as references", "&#32;&#13;<title>a</title>&#10;b<pre>&#10;c"],
    ["comments", "<!--><!---><!--a--!><!--b--!-->c<!d><?e></ f></><!--g--"],
    ["scripts that mention scripts", "<script><!--<script></script>--></scripty></SCRIPT\n>a<script><!--></script>b"],
    ["raw text", "<textarea>\n<b>&lt;</textarea x='>'><xmp>&lt;</xmp><plaintext></plaintext>"],
    ["foreign content", "<svg><clippath xlink:href=a><title><![CDATA[b]]></title></svg><math><mi>c<b>d"],
    ["templates", "<template><td>a<template><col> b c</template></template>"],
    ["frames", "<p> <frameset> a b <frame></frameset> c </html> d"],
    ["line ends and NULs", "a\r\nb\r<p c\0='\0\r'>\0<svg>\0"],
    ["a tag cut off", '<p>a<a href="b'],
    ["names that objects have", "<constructor __proto__=a 12=b toString>"],
  ])("for %s", (_, markup) => expectParse5Tree(markup));

  it("for generated markup", () => {
    fc.assert(fc.property(tagSoup, expectParse5Tree), { seed: 1, numRuns: 10_000 });
  });

  it("for a page with any stretch replaced", () => {
    const mutated = fc
      .tuple(fc.integer({ min: 0, max: PAGE.length }), fc.nat(30), tagSoup)
      .map(([at, length, soup]) => PAGE.slice(0, at) + soup.slice(0, 20) + PAGE.slice(at + length));
    fc.assert(fc.property(mutated, expectParse5Tree), { seed: 2, numRuns: 2000 });
  });

  it("for a page cut off anywhere", () => {
    for (let end = 0; end < PAGE.length; end++) expectParse5Tree(PAGE.slice(0, end));
  });
});

describe("parseHtml", () => {
  it("numbers elements in document order, after moving the misnested", () => {
    const { elements } = parseHtml("<table><b>1</b></table><i><p>2</i><template><u></u></template>");
    expect(elements.map(({ tag, index, end, depth, parent }) => [tag, index, end, depth, parent?.tag])).toEqual([
      ["html", 0, 9, 0, undefined],
      ["head", 1, 2, 1, "html"],
      ["body", 2, 9, 1, "html"],
      ["b", 3, 4, 2, "body"],
      ["table", 4, 5, 2, "body"],
      ["i", 5, 6, 2, "body"],
      ["p", 6, 9, 2, "body"],
      ["i", 7, 8, 3, "p"],
      ["template", 8, 9, 3, "p"],
    ]);
  });

  it("accepts the deepest nesting allowed", () => {
    expect(textOf(parseHtml(`${"<div>".repeat(LIMITS.depth - 1)}deep`).body)).toBe("deep");
  });

  it.each([
    ["nesting", "too-deep", () => "<div>".repeat(LIMITS.depth)],
    ["nested templates", "too-deep", () => "<template>".repeat(1_000_000)],
    ["nesting that the open elements do not show", "too-deep", () => "<form><div></form>".repeat(600)],
    ["elements", "too-large", () => "<br>".repeat(LIMITS.elements)],
    ["attributes", "too-large", () => `<p${series(LIMITS.attributesPerElement + 1, (i) => ` a${i}`)}>`],
    ["attributes of repeated body tags", "too-large", () => series(20_000, (i) => `<body a${i}>`)],
    [
      "copies of open formatting tags",
      "too-large",
      () => `<p>${series(500, (i) => `<b id=${i}>`)}${"<p>x".repeat(5000)}`,
    ],
    ["copies of a huge attribute", "too-large", () => `<p><a href=${"x".repeat(1_000_000)}>${"<p>x".repeat(100)}`],
  ])("refuses an excess of %s", (_, code, markup) => {
    expect(() => parseHtml(markup())).toThrow(expect.objectContaining({ name: "BadPageError", code }));
  });
});
