import { describe, expect, it } from "vitest";
import type { Page } from "../../../lib/engine/dom/page.ts";
import { findCollections } from "../../../lib/engine/records/index.ts";
import { each, SITE, type Thing } from "./pages.ts";

const HEADLINE = "Harbour ferry returns after a winter of repairs";
const SLUG = "/news/harbour-ferry-returns-after-winter-repairs";
const CALLS_ITSELF_ARTICLE = '<meta property="og:type" content="article">';
const STORY = each(5, (t) => `<p>${t.about} So the crew said on the quay.</p>`, 40);
const teaser = (t: Thing): string =>
  `<li><h3><a href="/news/${t.n}">${t.name}</a></h3><time>${t.date}</time><p>${t.about}</p></li>`;
const TEASERS = `<ul>${each(16, teaser)}</ul>`;

function page(path: string, heading: string, body: string, head = ""): Page {
  return { url: SITE + path, html: `<title>${heading} | The Courier</title>${head}<h1>${heading}</h1>${body}` };
}

function isConfident(input: Page): boolean | undefined {
  return findCollections(input, { limit: 1 })[0]?.confident;
}

describe("signs of an article", () => {
  it("outweigh a long list of teasers under a short story", () => {
    expect(isConfident(page(SLUG, HEADLINE, STORY + TEASERS, CALLS_ITSELF_ARTICLE))).toBe(false);
  });

  it.each([
    ["an introduction", page("/news", "News", STORY + TEASERS)],
    ["the type of an article", page("/blog/2026/03/page/2", "March 2026", TEASERS, CALLS_ITSELF_ARTICLE)],
    ["a long heading and address", page(SLUG, HEADLINE, TEASERS, CALLS_ITSELF_ARTICLE)],
  ])("do not refuse an index for %s", (_, index) => {
    expect(isConfident(index)).toBe(true);
  });

  it("do not refuse a table under headers", () => {
    const table = `<table><tr><th>Boat<th>Yard<th>Fare${each(16, (t) => `<tr><td>${t.name}<td>${t.maker}<td>${t.price}`)}</table>`;
    expect(isConfident(page(SLUG, HEADLINE, STORY + table, CALLS_ITSELF_ARTICLE))).toBe(true);
  });
});
