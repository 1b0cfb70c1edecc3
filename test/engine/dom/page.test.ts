import { gzipSync } from "node:zlib";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Page, parsePage, resolveLink } from "../../../lib/engine/dom/page.ts";
import { textOf } from "../../../lib/engine/dom/query.ts";
import { unwrapPage } from "../../../lib/engine/dom/unwrap.ts";
import { BadPageError } from "../../../lib/engine/errors.ts";
import { LIMITS } from "../../../lib/engine/limits.ts";

const bytes = (text: string): Buffer => Buffer.from(text, "latin1");
const utf16 = (text: string): Buffer => Buffer.from(text, "utf16le");
const shown = (html: Page["html"], headers?: Page["headers"]): string =>
  textOf(parsePage({ html, headers }).document.body);

const TEXT = "Crème brûlée, 4 €";
const PAGE = `<p>${TEXT}</p>`;

const MHTML = [
  "From: <Saved by Blink>",
  "Snapshot-Content-Location: https://cafe.example/menu/",
  "Date: Wed, 4 Mar 2026 10:30:00 +0100",
  "MIME-Version: 1.0",
  "Content-Type: multipart/related;",
  '\ttype="text/html";',
  '\tboundary="--Part(1)--"',
  "",
  "",
  "----Part(1)--",
  "Content-Type: text/html",
  "Content-Transfer-Encoding: quoted-printable",
  "",
  '<p class=3D"a">Cr=C3=A8me br=C3=',
  "=BBl=C3=A9e, 4 =E2=82=AC</p>",
  "----Part(1)--",
  "Content-Type: text/html; charset=windows-1251",
  "Content-ID: <frame>",
  "Content-Transfer-Encoding: base64",
  "",
  bytes("<p>\xd7\xe0\xe9").toString("base64"),
  "----Part(1)----",
].join("\r\n");

describe("decoding", () => {
  it.each<[string, Page["html"]]>([
    ["a string with a BOM", `\ufeff${PAGE}`],
    ["undeclared UTF-8", Buffer.from(PAGE)],
    ["a view into a larger buffer", new Uint8Array(Buffer.from(`xx${PAGE}xx`)).subarray(2, -2)],
    ["a BOM against a declaration", Buffer.from(`\ufeff<meta charset=koi8-r>${PAGE}`)],
    ["UTF-16LE", utf16(`\ufeff${PAGE}`)],
    ["UTF-16BE", utf16(`\ufeff${PAGE}`).swap16()],
    ["UTF-8 that claims to be UTF-16", Buffer.from(`<meta charset=utf-16>${PAGE}`)],
    ["Latin-1 as windows-1252", bytes("<meta charset=iso-8859-1><p>Cr\xe8me br\xfbl\xe9e, 4 \x80")],
    ["undeclared windows-1252", bytes("<p>Cr\xe8me br\xfbl\xe9e, 4 \x80")],
    ["a late declaration", bytes(`<!--${"x".repeat(9000)}--><meta charset=l9><p>Cr\xe8me br\xfbl\xe9e, 4 \xa4`)],
    ["a declaration in a comment", Buffer.from(`<!--<meta charset=koi8-r>-->${PAGE}`)],
    ["gzip", gzipSync(PAGE)],
    ["gzip twice", gzipSync(gzipSync(PAGE))],
    ["MHTML", bytes(MHTML)],
    ["MHTML as a string", MHTML],
    ["MHTML with line feeds, gzipped", gzipSync(MHTML.replaceAll("\r\n", "\n"))],
  ])("reads %s", (_, html) => expect(shown(html)).toBe(TEXT));

  it("puts the header before the page's declaration", () => {
    const html = bytes("<meta charset=windows-1252><p>\xd7\xe0\xe9");
    expect(shown(html, { "Content-TYPE": 'text/html; charset="windows-1251"' })).toBe("Чай");
    expect(shown(html, { "content-type": "text/html; charset=nonsense" })).toBe("×àé");
  });

  it.each([
    ["windows-1251", createSinglebyteEncoder, "Свежие новости нашего города и области на сегодня"],
    ["koi8-r", createSinglebyteEncoder, "Свежие новости нашего города и области на сегодня"],
    ["shift_jis", createMultibyteEncoder, "これは今日の新しいお知らせです。皆さんのご参加をお待ちしています。"],
    ["gbk", createMultibyteEncoder, "这是我们今天在中国的一个新的发展，大家都可以来看一看有什么不同。"],
  ])("recognises %s, undeclared and amid much markup", (encoding, encoder, text) => {
    expect(shown(encoder(encoding)(`<p>${text}`))).toBe(text);
    const script = `<script>${"var the_thing = that || another;".repeat(500)}</script>`;
    expect(shown(encoder(encoding)(`${script}<div class="the content of the page"><p>${text}`))).toBe(text);
  });

  it("warns of a page that is not valid in the encoding that it declares, until the true one is given", () => {
    const html = bytes("<meta charset=utf-8><p>\xd7\xe0\xe9");
    expect(parsePage({ html }).warnings).toEqual([expect.stringMatching(/not valid UTF-8.*--encoding/)]);
    const page = parsePage({ html, headers: { "content-type": "text/html; charset=utf-8" }, encoding: "cp1251" });
    expect([textOf(page.document.body), page.encoding, page.warnings]).toEqual(["Чай", "windows-1251", []]);
    expect(() => parsePage({ html, encoding: "klingon" })).toThrow(/"klingon" is not an encoding/);
  });

  it("reads UTF-16 with no byte order mark only when told", () => {
    expect(() => parsePage({ html: utf16(PAGE) })).toThrow(/UTF-16 with no byte order mark/);
    expect(textOf(parsePage({ html: utf16(PAGE), encoding: "utf-16le" }).document.body)).toBe(TEXT);
  });

  it("keeps to UTF-8 despite a broken character", () => {
    expect(shown(Buffer.from(`<p>${TEXT}`).subarray(0, -1))).toBe("Crème brûlée, 4 \ufffd");
    expect(shown(bytes("<meta charset=utf-8><p>caf\xe9!"))).toBe("caf\ufffd!");
  });

  it("ignores a declaration that never closes", () => {
    expect(parsePage({ html: bytes("<meta charset=koi8-r ") }).encoding).toBe("windows-1252");
  });
});

describe("MHTML", () => {
  it("gives the page's bytes, address and time", () => {
    expect(unwrapPage(bytes(MHTML))).toEqual({
      bytes: Buffer.from(`<p class="a">${TEXT}</p>`),
      encoding: "UTF-8",
      url: "https://cafe.example/menu/",
      fetchedAt: "2026-03-04T09:30:00.000Z",
    });
  });

  it("yields to the caller's address and time", () => {
    const given = { url: "https://other.example/", fetchedAt: "2020-01-01T00:00:00Z" };
    expect(parsePage({ html: MHTML, ...given })).toMatchObject(given);
  });

  it("takes the part named as the start", () => {
    expect(shown(MHTML.replace("\ttype", '\tstart="<frame>"; type'))).toBe("Чай");
  });
});

describe("bad input", () => {
  const noise = Buffer.from(Array.from({ length: 2000 }, (_, i) => (i * 167 + 13) % 256));

  it.each<[string, () => Page["html"], RegExp]>([
    ["empty-page", () => new Uint8Array(), /empty/],
    ["empty-page", () => "\ufeff \n", /empty/],
    ["empty-page", () => gzipSync(utf16("\ufeff\r\n")), /empty/],
    ["not-html", () => bytes("%PDF-1.7\n"), /PDF/],
    ["not-html", () => "%PDF-1.7\n", /PDF/],
    ["not-html", () => gzipSync(bytes("\x89PNG\r\n\x1a\n")), /PNG/],
    ["not-html", () => bytes("\xff\xd8\xff\xe0"), /JPEG/],
    ["not-html", () => bytes("PK\x03\x04"), /ZIP/],
    ["not-html", () => bytes('<?xml version="1.0"?>\n<svg></svg>'), /SVG/],
    ["not-html", () => noise, /binary/],
    ["not-html", () => MHTML.replaceAll("Content-Type: text/html", "Content-Type: image/png"), /no HTML/],
    ["damaged", () => gzipSync(PAGE).subarray(0, 20), /gzip/],
    ["damaged", () => MHTML.slice(0, MHTML.indexOf("=BB")), /cut off/],
    ["too-large", () => new Uint8Array(LIMITS.pageBytes + 1), /25 MB/],
    ["too-large", () => Buffer.concat(Array(4000).fill(gzipSync(Buffer.alloc(2 ** 20, "a")))), /decompressed/],
  ])("is refused as %s (%#)", (code, html, message) => {
    expect(() => parsePage({ html: html() })).toThrow(
      expect.objectContaining({ code, message: expect.stringMatching(message) }),
    );
  });

  it("names a missing `html`", () => {
    expect(() => parsePage(PAGE as unknown as Page)).toThrow(/`html`/);
  });

  it("gives a page or a BadPageError for any damage to a file", () => {
    const files = [
      bytes(MHTML),
      gzipSync(MHTML),
      utf16(`\ufeff${PAGE}`),
      bytes(`<meta charset=iso-2022-kr>${PAGE}`),
      noise,
    ];
    const edit = fc.tuple(fc.integer({ min: 0, max: 700 }), fc.nat(40), fc.uint8Array({ maxLength: 8 }));
    const damaged = fc
      .tuple(fc.constantFrom(...files), fc.array(edit, { maxLength: 4 }))
      .map(([file, edits]) =>
        edits.reduce(
          (data, [at, cut, put]) => Buffer.concat([data.subarray(0, at), put, data.subarray(at + cut)]),
          file,
        ),
      );
    const survives = (html: Buffer): boolean => {
      try {
        return parsePage({ html }).document.root.tag === "html";
      } catch (error) {
        return error instanceof BadPageError;
      }
    };
    fc.assert(fc.property(damaged, survives), { seed: 3, numRuns: 3000 });
  });
});

describe("the page's address", () => {
  const saved = "<!-- saved from url=(0023)https://a.example/saved -->";
  const canonical = '<link rel="Canonical" href="https://a.example/canonical">';
  const openGraph = '<meta property="og:url" content="https://a.example/og">';

  it.each([
    [saved + openGraph + canonical, "https://a.example/saved"],
    [openGraph + canonical, "https://a.example/canonical"],
    [`<link rel=canonical href=/relative>${openGraph}`, "https://a.example/og"],
    ['<!-- saved from url=(0014)about:internet --><link rel=canonical href="javascript:go()">', undefined],
  ])("is read from %s", (html, url) => expect(parsePage({ html }).url).toBe(url));

  it.each([
    ["<p>", undefined, "b/c"],
    ["<p>", "https://a.example/x/y", "https://a.example/x/b/c"],
    ["<base target=_top><base href=/z/><base href=/no/>", "https://a.example/x/y", "https://a.example/z/b/c"],
    ["<base href=https://cdn.example/>", undefined, "https://cdn.example/b/c"],
    ["<base href=javascript:/>", "https://a.example/", "https://a.example/b/c"],
  ])("resolves links in %s at %s", (html, url, expected) => {
    expect(resolveLink(parsePage({ html, url }), " b/c\n")).toBe(expected);
  });

  it("leaves the paths of a browser's saved images as they are", () => {
    const page = parsePage({ html: saved });
    expect(resolveLink(page, "./Tea shop_files/pot.png")).toBe("./Tea shop_files/pot.png");
    expect(resolveLink(page, "./pot.png")).toBe("https://a.example/pot.png");
  });

  it("resolves any link as the URL standard does", () => {
    const base = fc.constantFrom(
      "https://u:p@A.example:443/x/y?q#f",
      "http://[::1]:81",
      "file:///C:/a/b.html",
      "about:blank",
    );
    const link = fc.string({ unit: fc.constantFrom(..."///..aC?#%2e\\ é':@&=~") }).map((text) => `/${text}`);
    const agrees = (url: string, href: string): boolean =>
      resolveLink(parsePage({ html: "<p>", url }), href) === (URL.parse(href, url)?.href ?? href.trim());
    fc.assert(fc.property(base, link, agrees), { seed: 4, numRuns: 5000 });
  });
});

it("ends a self-closed element where the page is served as XHTML, and only there", () => {
  const html = '<html><head><script src="a.js"/></head><body><p>One<br/>Two</p></body></html>';
  const textWith = (type: string): string =>
    textOf(parsePage({ html, headers: { "Content-Type": type } }).document.body);
  expect(textWith("application/xhtml+xml; charset=utf-8")).toMatch(/^One\s*Two$/);
  expect(textWith("text/html")).toBe("");
});
