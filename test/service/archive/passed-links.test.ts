import { afterEach, describe, expect, it } from "vitest";
import { addressKey } from "../../../lib/engine/xtm/index.ts";
import { linksTo } from "../../support/crawl-site.ts";
import { crawling, stopAll } from "./crawling.ts";

afterEach(stopAll);

const range = (count: number, name: (n: number) => string): string[] =>
  Array.from({ length: count }, (_, n) => name(n));
const ONE_STEP_A_DELIVERY = { remainingMs: () => 0 };

async function allSkipped({ system, path }, crawl, limit: number): Promise<string[]> {
  const urls: string[] = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await system.get(path(crawl, `/skipped?limit=${limit}&cursor=${cursor}`));
    expect(page.skipped.length).toBeLessThanOrEqual(limit);
    urls.push(...page.skipped.map(({ url }) => new URL(url).pathname));
    cursor = page.cursor;
  }
  return urls;
}

describe("links that a crawl does not follow", () => {
  it("cost no item each, whether they are refused or lie beyond the budget", async () => {
    const page = (path: string) =>
      linksTo(...range(100, (n) => `${path}${n}x`), ...range(100, (n) => `/cart${path}${n}`));
    const { system, crawl } = await crawling(page);
    let written = 0;
    system.onTableCall((method, given) => {
      if (method.startsWith("write")) written += [given].flat().length;
    });
    const done = await crawl({ maxPages: 3, sitemaps: false, exclude: ["/cart/**"] });
    expect(done).toMatchObject({ pages: 3, stoppedBy: "pages", skippedBy: { excluded: 300, "pages-budget": 298 } });
    expect(written).toBeLessThan(80);
  });

  it("are listed once, page by page, though every worker meets them anew", async () => {
    const menu = linksTo("/", "/a", "/b", "/lost", ...range(5, (n) => `/cart/${n}`));
    const site = await crawling((path) => (path === "/lost" ? undefined : menu + linksTo(`/cart${path}own`)));
    const crawl = await site.start({ sitemaps: false, maxDepth: 1, exclude: ["/cart/**"] });
    await site.system.drain(ONE_STEP_A_DELIVERY);
    const expected = ["/lost", ...range(5, (n) => `/cart/${n}`), "/cart/own", "/cart/aown", "/cart/bown"].sort();
    for (const limit of [1, 2, 200]) expect((await allSkipped(site, crawl, limit)).sort()).toEqual(expected);
    expect(await site.system.get(site.path(crawl))).toMatchObject({ pages: 3, skipped: expected.length });

    const replayed = `/v1/replay/guide/${crawl.id}/${addressKey(`${site.origin.url}/cart/bown`)}`;
    expect(await site.system.get(replayed)).toContain("/cart/bown was skipped: excluded");
  });

  it("take the place of queued pages that fail, in their order", async () => {
    const links = { "/": linksTo("/gone1", "/a", "/gone2", "/gone3", "/b"), "/a": linksTo("/", "/b", "/c", "/d") };
    const { origin, system, start, path, skips } = await crawling((at) =>
      at.startsWith("/gone") ? undefined : (links[at] ?? "<p>A leaf</p>"),
    );
    const crawl = await start({ maxPages: 4, sitemaps: false });
    await system.drain(ONE_STEP_A_DELIVERY);
    expect(origin.requests).toEqual(["/robots.txt", "/", "/gone1", "/a", "/gone2", "/gone3", "/b", "/c"]);
    expect(await system.get(path(crawl))).toMatchObject({ state: "done", pages: 4, stoppedBy: "pages", skipped: 4 });
    expect(await skips(crawl)).toMatchObject({ "/d": "pages-budget" });
  });
});
