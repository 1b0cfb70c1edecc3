import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { analyze } from "../../../lib/engine/article/index.ts";
import { articlePage, PARAGRAPHS, PROSE, sitePage } from "./pages.ts";

const LEAD = "By the reckoning of the county engineer it comes to";

/** What becomes of markup in the middle of an article, as text and as Markdown. */
function read(within, frame) {
  const { text, markdown } = analyze(articlePage({ within, ...frame }));
  return [text, markdown].map((all) => all.slice(PARAGRAPHS[0].length, all.indexOf(PARAGRAPHS[1])).trim());
}
const inSentence = (markup, frame) =>
  read(`<p>${LEAD} ${markup} in all.</p>`, frame).map((all) => all.slice(LEAD.length + 1, -8));

const HALF = "<mfrac><mi>w</mi><mn>2</mn></mfrac>";
const TEX = "\\frac{w}{2}";

describe("a formula", () => {
  it.each([
    ["MathML", `<math>${HALF}</math>`],
    [
      "KaTeX",
      `<span class="katex"><span class="katex-mathml"><math><semantics>${HALF}<annotation encoding="application/x-tex">${TEX}</annotation></semantics></math></span><span class="katex-html">2w</span></span>`,
    ],
    [
      "MathJax 3",
      `<mjx-container><svg></svg><mjx-assistive-mml><math>${HALF}</math></mjx-assistive-mml></mjx-container>`,
    ],
    [
      "MathJax 2",
      `<span class="MathJax_Preview">w/2</span><span class="MathJax">w2<math>${HALF}</math></span><script type="math/tex">${TEX}</script>`,
    ],
    [
      "MediaWiki",
      `<span class="mwe-math-element"><span style="display:none"><math alttext="{\\displaystyle ${TEX}}">${HALF}</math></span><img src="/f.svg"></span>`,
    ],
    ["a picture", `<img class="latex" src="/f.png" alt="${TEX}">`],
    ["marked TeX", `<span class="math inline">\\(${TEX}\\)</span>`],
  ])("in %s comes once, as TeX", (_, markup) => expect(inSentence(markup)).toEqual([TEX, `$${TEX}$`]));

  it("between delimiters counts only on a page that typesets them", () => {
    const head = '<script src="/mathjax.js"></script>';
    expect(inSentence("\\[a_1\\]", { head })).toEqual(["a_1", "$$a_1$$"]);
    expect(inSentence("\\[a_1\\]")[0]).toBe("\\[a_1\\]");
  });

  it("cannot bring markup in", () => {
    const [, markdown] = inSentence('<script type="math/tex">\\<img src=x> [a](/b) `c` $ d</script>');
    expect(new MarkdownIt({ html: true }).renderInline(markdown)).not.toContain("<");
  });
});

describe("raised text", () => {
  it.each([
    ['1984<sup><a href="#n3">3</a></sup>', "1984", "1984[\\[3\\]](https://riverpost.example/a/1#n3)"],
    ["1984<sup>3</sup>", "1984", "1984\\[3\\]"],
    ["10<sup>4</sup> m<sup>3</sup>", "10⁴ m³", "10⁴ m³"],
    ["$35<sup>99</sup>", "$35.99", "$35.99"],
    ["the 4<sup>th</sup>", "the 4th", "the 4th"],
  ])("in %s makes no other number", (markup, ...expected) => expect(inSentence(markup)).toEqual(expected));
});

describe("code", () => {
  const CODE = "span = 5\n7\nprint(span)";
  const lines = (make) =>
    CODE.split("\n")
      .map((line, at) => make(at + 1, line))
      .join("");

  it.each([
    ["in each line", `<pre>${lines((n, line) => `<span class="lineno">${n} </span>${line}\n`)}</pre>`],
    ["that cannot be selected", `<pre>${lines((n, line) => `<i style="user-select: none">${n}</i>${line}\n`)}</pre>`],
    ["in a named cell", `<table><tr><td class="linenos"><div><pre>1\n2\n3</pre></div><td><pre>${CODE}</pre></table>`],
    ["in a bare cell", `<table><tr><td><pre>1\n2\n3</pre><td><pre>${CODE}</pre></table>`],
    ["that a script would add", `<pre class="line-numbers">${CODE}</pre>`],
  ])("comes without numbers %s", (_, markup) => expect(read(markup)[0]).toBe(CODE));

  it("keeps output that happens to count", () => expect(read("<pre>1\n2\n3</pre>")[0]).toBe("1\n2\n3"));
});

it("takes a heading that leads home for the site's name, not the title", () => {
  const head = "<title>Weir news – Letters from a Small House by the Water</title>";
  const content = `<h1><a href="/">Letters from a Small House by the Water</a></h1><main><h2>Weir news</h2>${PROSE}</main>`;
  expect(analyze(sitePage(content, { head })).title).toBe("Weir news");
});

it("takes a heading in the page's header for the site's name, where the main part has the title's other half", () => {
  const html = `<title>Le Guetteur » Weir news</title><header><h1>Le Guetteur</h1></header><main><h2>Weir news</h2>${PROSE}</main>`;
  expect(analyze({ html }).title).toBe("Weir news");
});
