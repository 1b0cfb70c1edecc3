import { describe, expect, it } from "vitest";
import { analyze } from "../../../lib/engine/article/index.ts";
import { readMetadata } from "../../../lib/engine/dom/metadata.ts";
import { parsePage } from "../../../lib/engine/dom/page.ts";
import { articlePage, PARAGRAPHS, PROSE, repeat, sitePage } from "./pages.ts";

const linked = (data: unknown): string => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

describe("title", () => {
  it.each([
    [
      "the headline rather than a logo",
      "Footbridge reopens - River Post",
      '<h1><a href="/">River Post</a></h1><h2>Footbridge reopens</h2>',
    ],
    [
      "the headline rather than a title for search engines",
      "Bridge news 2025: all you need to know",
      "<h1>Footbridge reopens</h1>",
    ],
    ["the title without the site's name after it", "Footbridge reopens | Local | The Gazette", ""],
    ["the title without the site's name before it", "River Post: Footbridge reopens", ""],
  ])("is %s", (_, title, headings) => {
    expect(analyze(sitePage(headings + PROSE, { head: `<title>${title}</title>` })).title).toBe("Footbridge reopens");
  });

  it("keeps a dash that belongs to it", () => {
    const page = sitePage(PROSE, { head: "<title>Open again - at last | River Post</title>" });
    expect(analyze(page).title).toBe("Open again - at last");
  });

  it("is absent where the page has none", () => {
    expect(analyze({ html: PROSE })).not.toHaveProperty("title");
  });
});

describe("author", () => {
  it("comes from JSON-LD, following references", () => {
    const head = linked({
      "@graph": [
        { "@type": "Article", author: [{ "@id": "#a" }, "Bo Li"] },
        { "@type": "Person", "@id": "#a", name: "Ann O&#39;Dea" },
      ],
    });
    expect(analyze(articlePage({ head })).author).toBe("Ann O'Dea, Bo Li");
  });

  it("comes from a meta tag, unless that is an address", () => {
    expect(analyze(articlePage({ head: '<meta name="Author" content="Ann Lee">' })).author).toBe("Ann Lee");
    expect(
      analyze(articlePage({ head: '<meta property="article:author" content="https://a.example/ann">' })).author,
    ).toBeUndefined();
  });

  it.each([
    "<p>By Ann Lee on 3 May 2025</p>",
    '<p>3 May 2025 · <a rel="author" href="/ann">Ann Lee</a></p>',
    "<p>Posted on 3 May 2025 by Ann Lee</p>",
  ])("comes from the byline %s", (byline) => {
    expect(analyze(sitePage(`<h1>Footbridge reopens</h1>${byline}${PROSE}`))).toMatchObject({
      author: "Ann Lee",
      text: PARAGRAPHS.join("\n\n"),
    });
  });

  it("is never a commenter", () => {
    const below =
      '<div class="comment"><span class="author">Ben</span> <time>3 May 2025</time><p>Good to hear.</p></div>';
    expect(analyze(articlePage({ below })).author).toBeUndefined();
  });
});

describe("language", () => {
  it.each([
    ["en_us", "en-US"],
    ["", "en"],
    ["de", "en"],
    ["cy", "cy"],
  ])("of English text declared as %j is %s", (lang, language) => {
    expect(analyze(articlePage({ lang })).language).toBe(language);
  });
});

describe("isArticle", () => {
  const rows = `<table>${repeat(30, (n) => `<tr><td>Gauge ${n}</td><td>${n} cm above normal</td></tr>`)}</table>`;
  const post = (n: number): string =>
    `<article><h2><a href="/${n}">The river in week ${n}</a></h2><p>${n} May 2025</p>${PROSE.replaceAll("The ", `The ${n}. `)}</article>`;

  it("holds for prose under a headline", () => {
    expect(analyze(articlePage({})).isArticle).toBe(true);
  });

  it.each([
    ["a table with a long introduction", articlePage({ below: rows })],
    [
      "the same, declared as an article",
      sitePage(`<h1>Gauges</h1>${PROSE}${rows}`, { head: linked({ "@type": "Article" }) }),
    ],
    ["a blog's index of whole posts", sitePage(repeat(5, post))],
    ["an index of only two posts", sitePage(repeat(2, post))],
    ["a short notice", sitePage("<h1>Sorry</h1><p>We are working on the site and will be back within the hour.</p>")],
  ])("does not hold for %s", (_, page) => {
    expect(analyze(page).isArticle).toBe(false);
  });
});

describe("metadata", () => {
  it("forgives damaged JSON-LD and skips what is beyond repair", () => {
    const scripts = [
      '//<![CDATA[\n{"@type": "schema:Article", "name": "Two\nlines", "about": {"@type": "Thing"},}\n//]]>',
      "{broken",
    ];
    const html = scripts.map((json) => `<script type="application/ld+json">${json}</script>`).join("");
    expect(readMetadata(parsePage({ html })).linkedData).toMatchObject([
      { types: ["Article"], properties: { name: "Two lines" } },
      { types: ["Thing"], owner: { property: "about" } },
    ]);
  });
});
