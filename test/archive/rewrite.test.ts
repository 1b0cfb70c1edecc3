import { describe, expect, it } from "vitest";
import { disconnect } from "../../lib/archive/disconnect.ts";
import { rewritePage } from "../../lib/archive/rewrite.ts";
import { parseHtml } from "../../lib/engine/dom/parse.ts";
import { serialize } from "../../lib/engine/dom/serialize.ts";

const rewritten = (html: string | Uint8Array): string =>
  rewritePage({ html, url: "https://live.example/a/" }, (url) => `[${new URL(url).pathname}]`);
const body = (html: string): string | undefined => /<body>(.*)<\/body>/s.exec(rewritten(`<body>${html}`))?.[1];

describe("a page for replay", () => {
  it.each([
    ['<a href="b#c" ping="/p" onclick="x()">b</a>', '<a href="[/a/b]#c">b</a>'],
    ['<a href=" java\tscript:x()">b</a><a href="#c">c</a>', '<a href="#">b</a><a href="#c">c</a>'],
    [
      '<base href="/z/" target="main"><img srcset="1.png 1x, 2.png 2x">',
      '<base target="main"><img srcset="[/z/1.png] 1x, [/z/2.png] 2x">',
    ],
    ['<img src="data:,x" data-src="l.png">', '<img data-src="[/a/l.png]" src="[/a/l.png]">'],
    [
      '<link rel=stylesheet href=s.css integrity=x crossorigin><link rel=preconnect href="//live.example">',
      '<link rel="stylesheet" href="[/a/s.css]">',
    ],
    [
      '<style>@import "i.css"; @media (1px<width) {}</style>',
      '<style>@import url("[/a/i.css]"); @media (1px<width) {}</style>',
    ],
    ['<meta http-equiv=refresh content="0;url=//live.example/r">', '<meta http-equiv="refresh" content="0; url=[/r]">'],
    ["<script>x()</script><svg><script>y()</script><set attributeName=href to=//live.example /></svg>", "<svg></svg>"],
    [
      '<noscript><img src=n.png></noscript><noscript><meta http-equiv=refresh content="0;url=/plain"></noscript>',
      '<img src="[/a/n.png]">',
    ],
    [
      '<iframe src="data:text/html,x"></iframe><form action="/buy"></form>',
      '<iframe src="about:blank"></iframe><form></form>',
    ],
    [
      '<img src="file:///photo.png"><template><img src=t.png></template>',
      '<img src="about:blank"><template><img src="[/a/t.png]"></template>',
    ],
  ])("turns %s", (html, expected) => {
    expect(body(html)).toBe(expected);
  });

  it("rewrites the document inside a frame's attribute", () => {
    const html = body('<iframe srcdoc="<script>x()</script><img src=d.png>"></iframe>');
    expect(html).toContain("[/a/d.png]");
    expect(html).not.toContain("x()");
  });

  it("starts its head with the policy, and stays UTF-8 whatever it declares", () => {
    const html = rewritten(Buffer.from('<!doctype <head>><meta charset="latin1"><p>caf\xe9', "latin1"));
    expect(html).toMatch(/^\ufeff.*<html><head><meta http-equiv="Content-Security-Policy" content="default-src 'none'/);
    expect(html).toContain("café");
  });

  it("says why when it is no page", () => {
    expect(rewritten("<div>".repeat(5000))).toContain("cannot be shown");
  });
});

describe("a page with no archived assets", () => {
  it("loses only what would make a browser connect", () => {
    const kept = '<a href="//live.example">a</a><img src="b.png"><noscript><img src=c.png></noscript>';
    const { body } = parseHtml(
      `<body>${kept}<iframe src="d"></iframe><link rel=preconnect href=e><meta http-equiv=refresh content="0;f"><noscript><iframe src=g></iframe></noscript>`,
    );
    expect(serialize(body, disconnect)).toBe(`<body>${kept}<iframe data-archived-src="d"></iframe></body>`);
  });
});
