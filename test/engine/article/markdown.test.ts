import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { analyze } from "../../../lib/engine/article/index.ts";
import { Layout } from "../../../lib/engine/article/layout.ts";
import { renderPassages } from "../../../lib/engine/article/render.ts";
import { parsePage } from "../../../lib/engine/dom/page.ts";
import { collapseSpace, descendants, textOf } from "../../../lib/engine/dom/query.ts";
import { articlePage, PARAGRAPHS } from "./pages.ts";

/** What becomes of markup in the middle of an article. */
function markdownOf(within: string): string {
  const { markdown } = analyze(articlePage({ within }));
  return markdown.slice(PARAGRAPHS[0].length, markdown.indexOf(PARAGRAPHS[1])).trim();
}

describe("Markdown", () => {
  it.each([
    ["headings", "<h2>Costs</h2><h3>Steel <em>and</em> stone</h3>", "## Costs\n\n### Steel *and* stone"],
    [
      "marks",
      "<p>It is <b>very </b>high, <del>not</del> <code>a`b</code>.</p>",
      "It is **very** high, ~~not~~ `` a`b ``.",
    ],
    ["line breaks", "<p>One span<br>Two spans</p>", "One span  \nTwo spans"],
    [
      "links",
      '<p>See the whole of the <a href="../plan (2).pdf">plan</a> here.</p>',
      "See the whole of the [plan](https://riverpost.example/plan%20%282%29.pdf) here.",
    ],
    [
      "nested lists",
      '<ol start="9"><li>Deck<ul><li>Oak</li><li>Steel</li></ul></li><li><p>Rails</p><p>Painted</p></li></ol>',
      "9. Deck\n   - Oak\n   - Steel\n10. Rails\n\n    Painted",
    ],
    ["quotations", "<blockquote><p>At last.</p><p>We waited.</p></blockquote>", "> At last.\n>\n> We waited."],
    [
      "code",
      '<pre><code class="language-py">if a &lt; b:\n\n    print("```")\n</code></pre>',
      '````py\nif a < b:\n\n    print("```")\n````',
    ],
    ["code with an element for each line", "<pre><div>one</div><div>  two</div></pre>", "```\none\n  two\n```"],
    [
      "tables",
      '<table><tr><th>Span<th>Length<th>Note<tr><td rowspan="2">East<td colspan="2">9 | 10<tr><td>11<td><b>new</b></table>',
      "| Span | Length | Note |\n| --- | --- | --- |\n| East | 9 \\| 10 |  |\n|  | 11 | **new** |",
    ],
    [
      "images and captions",
      '<figure><img src="data:," data-src="/deck.jpg" alt="The [new] deck"><figcaption>At dawn</figcaption></figure>',
      "![The \\[new\\] deck](https://riverpost.example/deck.jpg)\n\nAt dawn",
    ],
  ])("keeps %s", (_, html, markdown) => {
    expect(markdownOf(html)).toBe(markdown);
  });

  it("drops script links and counting pixels", () => {
    const html = '<p>You can <a href=" java\nscript:go()">open</a> the gate by hand.<img src="/p.gif" width="1"></p>';
    expect(markdownOf(html)).toBe("You can open the gate by hand.");
  });

  it("never lets a page's text become markup", () => {
    const pieces = [..."\\`*_[]()<>!#+-=~|&;:.1a ", "<b>", "&amp;", "1. ", "---", "![x](y)", "http://a"];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
    const frames = [
      "<p>%<br>%</p>",
      "<h2>%%</h2>",
      "<ul><li>%<span>%</span></ul>",
      "<table><tr><td>%<td>x<tr><td>%<td>y</table>",
      '<p>%<a href="/x">x%</a></p>',
      "<p>% <code>%</code></p>",
    ];
    const reader = new MarkdownIt({ html: true });
    fc.assert(
      fc.property(fc.constantFrom(...frames), texts, texts, (frame, ...values) => {
        const html = frame.replaceAll("%", () =>
          (values.shift() ?? "").replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
        );
        const layout = new Layout(parsePage({ html: `<p>Start</p>${html}` }));
        const { document } = parsePage({
          html: reader.render(renderPassages([{ blocks: layout.blocks }], layout).markdown()),
        });
        expect(textOf(document.body)).toBe(collapseSpace(textOf(layout.body)));
        for (const { tag } of descendants(document, document.body))
          expect(`<p><thead><tbody><th>${frame}`).toContain(`<${tag}`);
      }),
      { numRuns: 1000, seed: 1 },
    );
  });
});
