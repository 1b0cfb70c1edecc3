import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { decodeCss, mapCssLinks } from "../../lib/crawl/css.ts";
import { pageLinks, styleLinks } from "../../lib/crawl/links.ts";
import { matchesPattern, Scope } from "../../lib/crawl/scope.ts";
import { CRAWL_DEFAULTS } from "../../lib/crawl/settings.ts";
import { readSitemap } from "../../lib/crawl/sitemap.ts";
import { parsePage } from "../../lib/engine/dom/page.ts";
import { canonicalAddress } from "../../lib/engine/xtm/address.ts";

const SITE = "https://example.org/";
const brief = (links: { url: string; role: string }[]) =>
  links.map(({ url, role }) => `${role} ${url.replace(SITE, "")}`);

describe("a page's links", () => {
  it("are found wherever a browser would look, against its base", () => {
    const html = `<base href="/b/"><meta http-equiv="Refresh" content="5; URL='next'"><link rel="canonical" href="no">
      <link rel="shortcut icon" href="i.ico"><link rel="alternate stylesheet" href="s.css"><script src="j.js"></script>
      <style>p { background: url(p.png) }</style><body background="bg.gif"><A HREF=" a#part ">a</A><a href="#top">top</a>
      <a href="javascript:go()">go</a><img src="data:,x" data-src="late.png" srcset="1,2.png 1x,3.png, 4.png 2x">
      <p style="background:url('q.png')"><noscript><img src="n.png"></noscript><iframe src="f" srcdoc="<img src=d.png>"></iframe>
      <svg><use xlink:href="u.svg#x"/></svg><video poster="v.jpg"><source src="v.mp4"></video>`;
    const needed = (names: string) => names.split(" ").map((name) => `requisite b/${name}`);
    expect(brief(pageLinks(parsePage({ html, url: SITE })))).toEqual([
      "page b/next",
      ...needed("i.ico s.css j.js p.png bg.gif"),
      "page b/a",
      ...needed("late.png 1,2.png 3.png 4.png q.png n.png"),
      "frame b/f",
      ...needed("d.png u.svg v.jpg v.mp4"),
    ]);
  });
});

describe("a style sheet", () => {
  const css = String.raw`@namespace svg url(http://www.w3.org/2000/svg); @import "a.css" print; @IMPORT URL( 'b.css' );
    /* url(no.png) */ p::after { content: "url(no.png)"; mask: url(#m), url(c\ d\29 .png) }
    q { background: -webkit-image-set("e.avif" type("image/avif"), url(f.png) 2x); font-family: "no" }`;

  it("gives its imports and images, and nothing from comments or other strings", () => {
    expect(styleLinks(css, SITE).map(({ url }) => url.replace(SITE, ""))).toEqual([
      "a.css",
      "b.css",
      "c%20d).png",
      "e.avif",
      "f.png",
    ]);
  });

  it("changes only where an address does, and cannot be broken out of", () => {
    expect(mapCssLinks(css, (link) => link)).toBe(css);
    expect(mapCssLinks("a{b:url(x)}", () => '")</style>')).toBe('a{b:url("%22)%3C/style>")}');
  });

  it.each(["url(", 'url("', "/*", '"\\', "image-set(", "url( "])(
    "is read through when it repeats %s without end",
    (start) => {
      expect(mapCssLinks(start.repeat(200_000), (link) => link)).toHaveLength(start.length * 200_000);
    },
  );

  it("is decoded as it declares", () => {
    expect(decodeCss(Buffer.from('@charset "koi8-r";\xc1', "latin1"))).toContain("а");
    expect(decodeCss(Buffer.from("é"), "text/css; charset=nonsense")).toBe("é");
  });
});

describe("a sitemap", () => {
  const read = (content: string | Uint8Array) => brief(readSitemap(Buffer.from(content), `${SITE}sitemap.xml`).links);

  it("is read as XML, as an index, as text and gzipped", () => {
    const xml = `\ufeff <urlset><url><loc> ${SITE}a?x=1&y=2&amp;z </loc><image:image><image:loc>no</image:loc></image:image></url>
      <url><loc><![CDATA[${SITE}b?c&d]]></loc></url><url><loc>ftp://example.org/</loc></url><url><loc>cut sho`;
    expect(read(xml)).toEqual(["page a?x=1&y=2&z", "page b?c&d"]);
    expect(read(gzipSync("<sitemapindex><sitemap><loc>/2.xml</loc></sitemap></sitemapindex>"))).toEqual([
      "sitemap 2.xml",
    ]);
    expect(read(`${SITE}a\r\n${SITE}b\r\n`)).toEqual(["page a", "page b"]);
  });

  it("gives nothing when it is a web page or a broken archive", () => {
    expect(read("<!doctype html><p>Not found<br>")).toEqual([]);
    expect(read(gzipSync("<urlset/>").subarray(0, 12))).toEqual([]);
  });
});

describe("scope", () => {
  it.each([
    ["/docs/", "docs/a", true],
    ["/docs/", "old/docs/a", false],
    ["/a/*/c$", "a/b/b/c", true],
    ["/a/*/c$", "a/c", false],
    ["*.pdf$", "a.pdf?x", false],
    ["sort=", "list?sort=up", true],
    ["/café", "café/menu", true],
    ["/$", "", true],
  ])("matches %s against %s: %s", (pattern, path, expected) => {
    expect(matchesPattern(pattern, new URL(path, SITE))).toBe(expected);
  });

  it.each([
    ["http://www.example.org/docs", undefined],
    [`${SITE}docs/1/1/1/1`, undefined],
    [`${SITE}docs-old/`, "out-of-scope"],
    ["https://blog.example.org/docs/", "out-of-scope"],
    [`${SITE}docs/a/b/a/b/a/b/a`, "repeating-path"],
    [`${SITE}docs/${"x".repeat(3000)}`, "url-too-long"],
  ])("judges a link under a prefix (%#)", (url, reason) => {
    const scope = new Scope({ ...CRAWL_DEFAULTS, url: `${SITE}docs`, scope: "prefix" }, `${SITE}docs`);
    expect(scope.refusal({ url, role: "page" }, 1)).toBe(reason);
  });

  it("drops a session id from an address, but not a story's id", () => {
    expect(canonicalAddress(`${SITE}a;jsessionid=1?sid=0123456789abcdef&b=2#c`)).toBe(`${SITE}a?b=2`);
    expect(canonicalAddress(`${SITE}a?sid=1234`)).toBe(`${SITE}a?sid=1234`);
  });
});
