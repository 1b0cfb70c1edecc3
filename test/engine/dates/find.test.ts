import { describe, expect, it } from "vitest";
import { analyze } from "../../../lib/engine/article/index.ts";
import { majorityOrders, readDate, reviseDate, tallyVotes } from "../../../lib/engine/dates/index.ts";

const STORY =
  "<p>The harbour board met again and argued, at some length, about who should pay for the new sea wall.</p>".repeat(8);

function page({ head = "", top = "", byline = "", end = "", lang = "en" }): string {
  return `<html lang="${lang}"><head>${head}</head><body>${top}<article><h1>Sea wall row</h1>${byline}${STORY}</article>${end}`;
}

const linked = (data: object): string => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

describe("sources", () => {
  it.each([
    ["meta", { head: '<meta property="article:published_time" content="2026-03-25T10:00:00+01:00">' }],
    ["meta", { head: '<meta name="DC.date" content="20260325">' }],
    ["json-ld", { head: linked({ "@graph": [{ "@type": "NewsArticle", datePublished: "2026-03-25" }] }) }],
    ["title", { head: "<title>Sea wall row, 25 March 2026</title>" }],
    ["script", { head: '<script>var state = {"publishedAt":"2026-03-25T10:00:00Z"}</script>' }],
    ["microdata", { byline: '<span itemprop="datePublished" content="2026-03-25">Wednesday</span>' }],
    ["time", { byline: '<time datetime="2026-03-25">Wednesday</time>' }],
    ["time", { byline: "<time>25 March 2026</time>" }],
    ["body", { byline: "<p>This story was first published on 25 March 2026.</p>" }],
    ["body", { byline: "<p>By Ann Lee, <b>March</b> 25<sup>th</sup>, 2026</p>" }],
    ["body", { byline: '<div class="date"><div>25</div><div>Mar</div><div>2026</div></div>' }],
    ["body", { byline: '<abbr title="2026-03-25 10:00">a while back</abbr>' }],
    ["body", { byline: "<p>HULL, 25 March 2026 (Wire) - The board has met, and it has agreed on nothing at all.</p>" }],
  ])("finds the date in %s: %j", (source, parts) => {
    expect(analyze({ html: page(parts) }).published).toMatchObject({ date: "2026-03-25", source });
  });

  it.each(["/2026/03/25/wall", "/2026/mar/25/wall", "/wall-2026-03-25.html", "/20260325/wall", "/25-03-2026/wall"])(
    "finds the date in the address %s",
    (path) => {
      expect(analyze({ html: page({}), url: `https://example.com${path}` }).published).toMatchObject({
        date: "2026-03-25",
        source: "url",
      });
    },
  );

  it("takes Last-Modified as the change and never as the publication", () => {
    const { published, modified } = analyze({
      html: page({}),
      headers: { "Last-Modified": "Wed, 25 Mar 2026 10:00:00 GMT" },
    });
    expect(published).toBeUndefined();
    expect(modified).toMatchObject({ date: "2026-03-25", time: "10:00:00", zone: "Z", source: "last-modified" });
  });

  it("lists every date with its context", () => {
    const { dates } = analyze({
      html: page({ byline: "<p>Posted 25 March 2026</p>", end: "<p>The wall fell on 1 May 1953 at dusk.</p>" }),
    });
    expect(dates).toEqual([
      { date: "2026-03-25", raw: "25 March 2026", source: "body", context: "Posted 25 March 2026", role: "published" },
      { date: "1953-05-01", raw: "1 May 1953", source: "body", context: "The wall fell on 1 May 1953 at dusk." },
    ]);
  });
});

describe("the choice", () => {
  it("tells publication from change", () => {
    const { published, modified } = analyze({
      html: page({ byline: "<p>Updated 2 April 2026 | Published 25 March 2026</p>" }),
    });
    expect([published?.date, modified?.date]).toEqual(["2026-03-25", "2026-04-02"]);
  });

  it("lets a change date stand in, and says so", () => {
    expect(analyze({ html: page({ byline: "<p>Last updated 2 April 2026</p>" }) }).published).toMatchObject({
      date: "2026-04-02",
      role: "modified",
    });
  });

  it("passes over the site's clock, the sidebar and the comments", () => {
    const html = page({
      top: "<header>Friday, 1 May 2026</header>",
      byline: "<p>25 March 2026</p>",
      end: '<aside><time datetime="2026-04-20">20 April</time></aside><div class="comment">Posted 26 March 2026</div>',
      head: linked({ "@type": "Article", comment: { "@type": "Comment", datePublished: "2026-03-26" } }),
    });
    expect(analyze({ html }).published?.date).toBe("2026-03-25");
  });

  it("dates a thread by its first post, not by when its author joined", () => {
    const post = (day: number): string =>
      `<div class="post"><div class="user"><a href="/u/${day}">user${day}</a><p>Joined: 3 Jan 2011</p></div><p class="date">${day} March 2026</p>${STORY}</div>`;
    expect(analyze({ html: `<h1>Which mortar?</h1>${[25, 26, 27, 28].map(post).join("")}` }).published?.date).toBe(
      "2026-03-25",
    );
  });

  it("lets the byline decide between tags that disagree, but not overrule them", () => {
    const head = linked({ "@type": "Article", datePublished: "2026-01-10" });
    const byline = "<p>25 March 2026</p>";
    expect(analyze({ html: page({ head, byline }) }).published?.date).toBe("2026-01-10");
    expect(
      analyze({ html: page({ head: `${head}<meta name="date" content="2026-03-25">`, byline }) }).published?.date,
    ).toBe("2026-03-25");
  });

  it("keeps the writer's day where UTC has moved on", () => {
    const head = '<meta property="article:published_time" content="2026-03-26T02:00:00Z">';
    expect(analyze({ html: page({ head, byline: "<p>By Ann Lee, March 25, 2026</p>" }) }).published?.date).toBe(
      "2026-03-25",
    );
  });

  it("keeps the writer's day where only a tag states it in local time", () => {
    const head = `${linked({ "@type": "NewsArticle", datePublished: "2026-03-26T02:00:00Z" })}<meta name="date" content="2026-03-25 21:00">`;
    expect(analyze({ html: page({ head }) }).published?.date).toBe("2026-03-25");
  });

  it.each([
    ["escaped as HTML", "{&quot;@type&quot;:&quot;Article&quot;,&quot;datePublished&quot;:&quot;2026-03-25&quot;}"],
    ["broken by a quotation mark", '{"@type":"Article","headline":"A "wall"","datePublished":"2026-03-25"}'],
  ])("reads JSON-LD that is %s", (_, json) => {
    const head = `<script type="application/ld+json">${json}</script>`;
    expect(analyze({ html: page({ head }) }).published?.date).toBe("2026-03-25");
  });

  it("takes no box for a margin where the headline stands in the like", () => {
    const widget = (content) => `<div class="builder-widget">${content}</div>`;
    const html = `${widget("<h1>Sea wall row</h1>")}${widget(STORY)}${widget("<span>25 March 2026</span>")}`;
    expect(analyze({ html }).published?.date).toBe("2026-03-25");
  });

  it("takes the time and zone from whichever source has them", () => {
    const html = page({ head: '<meta name="date" content="2026-03-25T23:30:00-08:00">' });
    expect(analyze({ html, url: "https://example.com/2026/03/25/wall" }).published).toMatchObject({
      date: "2026-03-25",
      time: "23:30:00",
      zone: "-08:00",
    });
  });

  it.each(["Posted 3 hours ago", "Yesterday", "Posted yesterday"])("counts %j from fetchedAt", (text) => {
    const html = page({ byline: `<p>${text}</p>` });
    expect(analyze({ html, fetchedAt: "2026-03-26T01:00:00Z" }).published?.date).toBe("2026-03-25");
    expect(analyze({ html }).dates).toEqual([]);
  });

  it.each([
    ["a copyright line", { end: "<footer>© 2026 Harbour Press</footer>" }],
    ["a date in the story", { byline: "<p>The old wall was finished on 4 March 1998 by the council.</p>" }],
    ["a call to action", { top: '<nav><a href="/today">Today</a></nav>', byline: "<p>Subscribe today</p>" }],
    ["a placeholder", { head: '<meta property="article:published_time" content="1970-01-01T00:00:00Z">' }],
    ["tomorrow", { byline: "<p>Tomorrow</p>" }],
    ["an event", { byline: "<p>Event date: 5 March 2024</p>" }],
    ["a day to come", { byline: "<p>25 March 2027</p>" }],
  ])("makes no publication date of %s", (_, parts) => {
    expect(
      analyze({ html: page(parts), url: "https://example.com/2026/03/wall", fetchedAt: "2026-03-26T01:00:00Z" })
        .published,
    ).toBeUndefined();
  });

  it("believes a standard tag that dates an article before the web", () => {
    const head = '<meta property="article:published_time" content="1953-02-01">';
    expect(analyze({ html: page({ head }) }).published?.date).toBe("1953-02-01");
  });

  it("cuts no character in half for a context", () => {
    const { dates } = analyze({ html: page({ end: `<p>${"🌊".repeat(30)} 25 March 2026 ${"🌊".repeat(30)}</p>` }) });
    expect(dates[0]?.context).toMatch(/^🌊+ 25 March 2026 🌊+$/u);
  });

  it("lists the dates of a long table without taking one for the page's", () => {
    const rows = Array.from(
      { length: 5000 },
      (_, at) => `<tr><td>Case ${at}<td>${1 + (at % 28)} March 2026, no. ${at}`,
    );
    const { published, dates } = analyze({ html: `<h1>Cases</h1><table>${rows.join("")}</table>` });
    expect(published).toBeUndefined();
    expect(dates).toHaveLength(5000);
  });
});

describe("ambiguous dates", () => {
  const byline = "<p>Posted 03/04/2026</p>";

  it.each([
    ["en", "2026-03-04"],
    ["en-US", "2026-03-04"],
    ["en-GB", "2026-04-03"],
    ["fr", "2026-04-03"],
  ])("follows the language %s until there is evidence", (lang, date) => {
    expect(readDate("03/04/2026", { language: lang })).toMatchObject({ date, ambiguous: true });
  });

  it("reads the language off the page", () => {
    expect(analyze({ html: page({ byline, lang: "en-GB" }) }).published).toMatchObject({
      date: "2026-04-03",
      ambiguous: true,
    });
  });

  it.each(["04/04/2026", "2026-03-04", "4 March 2026"])("sees no ambiguity and no vote in %s", (raw) => {
    expect(Object.keys(readDate(raw) ?? {})).toEqual(["date", "raw"]);
  });

  it("gives a page one vote for each source, and follows it", () => {
    const html = page({
      byline,
      head: '<meta name="revised" content="04/25/2026">',
      end: "<p>25/01/2026, 26/01/2026, 01/27/2026</p>",
    });
    const { dateVotes, published } = analyze({ html });
    expect(dateVotes).toEqual({ body: "day-first", meta: "month-first" });
    expect(published).toMatchObject({ date: "2026-04-03", ambiguous: false });
  });

  it("puts the domain's majority for that source above the page's vote", () => {
    const html = page({ byline, end: "<p>25/01/2026</p>" });
    expect(analyze({ html }, { dateOrders: { body: "month-first" } }).published?.date).toBe("2026-03-04");
    expect(analyze({ html }, { dateOrders: { url: "month-first" } }).published?.date).toBe("2026-04-03");
  });

  it("finds each source's majority, and none in a tie", () => {
    const tally = tallyVotes([
      { body: "day-first", url: "day-first" },
      { body: "day-first", url: "month-first" },
      { body: "month-first" },
    ]);
    expect(tally.body).toEqual({ "day-first": 2, "month-first": 1 });
    expect(majorityOrders(tally)).toEqual({ body: "day-first" });
  });

  it("revises a stored date as the majority comes and goes", () => {
    const stored = JSON.parse(JSON.stringify(analyze({ html: page({ byline }) }).published));
    const revised = reviseDate(stored, { body: "day-first" });
    expect(revised).toMatchObject({ date: "2026-04-03", ambiguous: false });
    expect(reviseDate(revised, {})).toEqual(stored);
  });
});
