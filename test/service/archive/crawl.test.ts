import { afterEach, describe, expect, it } from "vitest";
import { reviveCrawl } from "../../../lib/service/archive/crawls.ts";
import { changeCrawl } from "../../../lib/store/archive-crawls.ts";
import {
  fieldGuide,
  GUIDE_DEPTH,
  guideOrder,
  linksTo,
  type Pages,
  pagesAmong,
  picture,
  redirect,
  serveSite,
  warcBodies,
} from "../../support/crawl-site.ts";
import { seeded } from "../../support/faults.ts";
import { crawling, stopAll } from "./crawling.ts";

afterEach(stopAll);

describe("a crawl of the field guide", () => {
  it("is breadth-first, fetches each address once, and reads back from its WARC byte for byte", async () => {
    const { origin, crawl, skips, exported, system } = await crawling(fieldGuide);
    const done = await crawl({ maxDepth: GUIDE_DEPTH });

    expect(pagesAmong(origin.requests)).toEqual(guideOrder());
    expect(new Set(origin.requests).size).toBe(origin.requests.length);
    expect(done).toMatchObject({ state: "done", pages: 209, pending: 0, skipped: 5, depth: GUIDE_DEPTH });
    expect(await skips(done)).toEqual({
      "/calendar?month=6": "depth-budget",
      "/frames/gone": "http-status",
      "/missing": "http-status",
      "/private/notes": "robots-disallowed",
      "https://elsewhere.invalid/": "out-of-scope",
    });
    expect([...origin.served.keys()]).toEqual(
      expect.arrayContaining([`${origin.url}/f.woff2`, `${origin.url}/bird-large.svg`]),
    );
    expect(await warcBodies(await exported(done, "warc"))).toEqual(origin.served);
    expect((await system.get("/v1/pages?site=guide&q=Bird+137")).pages).toMatchObject([
      { url: `${origin.url}/birds/137` },
    ]);
  });
});

describe("budgets", () => {
  const endless = (path: string) =>
    path.endsWith(".svg") ? picture("red") : `<img src="/${path.slice(1)}.svg">${linksTo(`${path}a`, `${path}b`)}`;

  it("stop at the page budget, but keep those pages whole", async () => {
    const { origin, crawl, skips } = await crawling(endless);
    const done = await crawl({ maxPages: 3, sitemaps: false });
    expect(origin.requests).toEqual(["/robots.txt", "/", "/.svg", "/a", "/a.svg", "/b", "/b.svg"]);
    expect(done).toMatchObject({ state: "done", pages: 3, stoppedBy: "pages", skippedBy: { "pages-budget": 4 } });
    expect(Object.keys(await skips(done)).sort()).toEqual(["/aa", "/ab", "/ba", "/bb"]);
  });

  it("never store more than the byte budget", async () => {
    const { crawl } = await crawling(endless);
    const done = await crawl({ maxBytes: 1000, sitemaps: false });
    expect(done).toMatchObject({ state: "done", stoppedBy: "bytes", pending: 0 });
    expect(done.bytes).toBeGreaterThan(800);
    expect(done.bytes).toBeLessThanOrEqual(1000);
  });

  it("pass over one file that is larger than the whole byte budget", async () => {
    const { crawl, skips } = await crawling({
      "/": linksTo("/huge", "/small"),
      "/huge": "x".repeat(9000),
      "/small": "<p>Small",
    });
    const done = await crawl({ maxBytes: 5000 });
    expect(done.pages).toBe(2);
    expect(await skips(done)).toEqual({ "/huge": "too-large" });
  });

  it("stop at the time budget", async () => {
    const slow = await crawling((path) => {
      slow.system.advance(path === "/robots.txt" ? 0 : 1_000_000);
      return linksTo(`${path}a`);
    });
    expect(await slow.crawl({ maxSeconds: 2500, sitemaps: false })).toMatchObject({ pages: 3, stoppedBy: "time" });
  });

  it("take pages that differ only in their session id for one", async () => {
    let visits = 0;
    const { origin, crawl } = await crawling(() => linksTo(`/?PHPSESSID=${++visits}`, `/a?x=1&PHPSESSID=${visits}`));
    expect(await crawl({ sitemaps: false })).toMatchObject({ state: "done", pages: 2 });
    expect(origin.requests).toHaveLength(3);
  });

  it("end chains of imports and of frames", async () => {
    const { crawl, skips } = await crawling((path) => {
      if (path.endsWith(".css")) return { type: "text/css", body: `@import "x${path.slice(1)}";` };
      return `<link rel="stylesheet" href="/a.css"><iframe src="${path}f"></iframe>`;
    });
    const skipped = await skips(await crawl({ sitemaps: false }));
    expect(skipped).toEqual({ "/xxxxxxxxxxa.css": "chain-too-long", "/ffff": "chain-too-long" });
  });
});

describe("a page that comes in answer to a requisite or a sitemap", () => {
  const page = (body: string) => `<!DOCTYPE html>${body}`;
  const pages = {
    "/": `<img src="/gone.png"><img src="/soft.png">${linksTo("/shop/", "/contents")}`,
    "/gone.png": redirect("/shop/"),
    "/soft.png": page(linksTo("/never")),
    "/sitemap.xml": redirect("/contents"),
    "/shop/": page(linksTo("item")),
    "/contents": page(linksTo("/history")),
    "/shop/item": "<p>Item",
    "/history": "<p>History",
  };

  it("is read as if it had been linked", async () => {
    const { origin, crawl, system, path } = await crawling(pages);
    const done = await crawl();
    expect(done).toMatchObject({ pages: 5, skipped: 0 });
    const graph = await system.get(path(done, "/graph"));
    expect(graph.pages.map(({ depth }) => depth)).toEqual([0, 1, 1, 2, 2]);
    expect(origin.requests.sort()).toEqual([...Object.keys(pages), "/robots.txt"].sort());
  });

  it("stays within the budgets", async () => {
    const { crawl } = await crawling(pages);
    expect(await crawl({ maxDepth: 0 })).toMatchObject({ pages: 1 });
    expect(await crawl({ maxPages: 1 })).toMatchObject({ pages: 1 });
  });
});

describe("a page in a legacy encoding", () => {
  it.each([
    ["iso-8859-1", "caf\xe9", "/caf%C3%A9?q=caf%E9"],
    ["big5", "\xae\xfc", "/%E6%B5%B7?q=%AE%FC"],
  ])("leads where a browser would go, in the crawl, the map and the replay (%s)", async (charset, word, target) => {
    const { origin, crawl, system, path } = await crawling({
      "/": { type: `text/html; charset=${charset}`, body: Buffer.from(linksTo(`/${word}?q=${word}`), "latin1") },
      [target]: "<p>Found",
    });
    const done = await crawl();
    expect(done).toMatchObject({ pages: 2, skipped: 0 });
    const [start, found] = (await system.get(path(done, "/captures"))).captures;
    expect(await system.get(start.replay)).toContain(`href="${found.key}"`);
    expect(await system.get(`/v1/snapshots/${start.snapshot}/restored`)).toContain(`href="${found.replay}"`);
    expect(await system.get(`/v1/snapshots/${start.snapshot}/xtm`)).toContain(`"${origin.url}${target}"`);
  });

  it("is read and replayed as the site's setting says, whatever it declares", async () => {
    const { crawl, system, path } = await crawling({
      "/": { body: Buffer.from("<title>\xec\xee\xf0\xe5</title><p>Tide", "latin1") },
    });
    await crawl();
    await system.call("PATCH", "/v1/sites/guide", { encoding: "windows-1251" });
    const [page] = (await system.get(path(await crawl(), "/captures"))).captures;
    expect(page.title).toBe("море");
    expect(await system.get(page.replay)).toContain("море");
    expect(await system.get(`/v1/snapshots/${page.snapshot}/restored`)).toContain("море");
  });

  it("lends its encoding to style sheets that name none", async () => {
    const { crawl, system, path } = await crawling({
      "/": { type: "text/html; charset=windows-1251", body: '<link rel="stylesheet" href="a.css"><p>Tide' },
      "/a.css": { type: "text/css", body: '@import "b.css";' },
      "/b.css": { type: "text/css", body: Buffer.from('p::after { content: "\xec\xee\xf0\xe5" }', "latin1") },
    });
    const { captures } = await system.get(path(await crawl(), "/captures"));
    expect(await system.get(captures[2].replay)).toContain("море");
  });
});

describe("huge sitemaps", () => {
  it("are read only as far as the page budget can use them, and one record tells of the rest", async () => {
    const list = (name: string) =>
      Array.from({ length: 1500 }, (_, n) => `<url><loc>/${name}${n}</loc></url>`).join("");
    const { crawl, origin, system, path } = await crawling({
      "/": "<p>Home",
      "/sitemap.xml":
        "<sitemapindex><sitemap><loc>/a.xml</loc></sitemap><sitemap><loc>/b.xml</loc></sitemap></sitemapindex>",
      "/a.xml": `<urlset>${list("a")}</urlset>`,
      "/b.xml": `<urlset>${list("b")}</urlset>`,
      "/a0": "<p>First",
    });
    const done = await crawl({ maxPages: 2 });
    expect(done).toMatchObject({ pages: 2, skippedBy: { "pages-budget": 1000, "sitemap-limit": 1 } });
    const first = await system.get(path(done, "/skipped?limit=1000"));
    const second = await system.get(path(done, `/skipped?cursor=${first.cursor}`));
    expect([...first.skipped, ...second.skipped]).toContainEqual({
      url: `${origin.url}/a.xml`,
      reason: "sitemap-limit",
      detail: `500 of its entries went unread, such as ${origin.url}/a1000`,
      via: `${origin.url}/sitemap.xml`,
    });
    expect(origin.requests).toEqual(["/robots.txt", "/", "/sitemap.xml", "/a.xml", "/a0"]);
  });
});

describe("scope", () => {
  it("keeps links to a prefix and to the patterns, and fetches requisites from anywhere", async () => {
    const other = await serveSite({ "/logo.svg": picture("blue") });
    const links = linksTo(
      "a",
      "b.zip",
      "draft",
      "/blog",
      `${other.url}/logo.svg`,
      `${other.url}/page`,
      "mailto:a@b.example",
    );
    const { origin, crawl, skips } = await crawling({
      "/docs/": links,
      "/docs/a": `<img src="${other.url}/logo.svg">`,
    });
    const done = await crawl({
      url: `${origin.url}/docs/`,
      scope: "prefix",
      include: ["/docs/a", "*.zip"],
      exclude: ["*.zip$"],
    });
    await other.stop();
    expect(await skips(done)).toEqual({
      "/docs/b.zip": "excluded",
      "/docs/draft": "not-included",
      "/blog": "out-of-scope",
      [`${other.url}/page`]: "out-of-scope",
      "mailto:a@b.example": "not-http",
    });
    expect(other.requests).toEqual(["/robots.txt", "/logo.svg"]);
  });

  it("moves with the start page, but not with any other redirect", async () => {
    const third = await serveSite({});
    const moved = await serveSite({
      "/home": linksTo("/next", "/away"),
      "/next": "<p>Next",
      "/away": redirect(third.url),
    });
    const { crawl, skips } = await crawling({ "/": redirect(`${moved.url}/home`) });
    const done = await crawl();
    await Promise.all([moved.stop(), third.stop()]);
    expect(done.pages).toBe(2);
    expect(await skips(done)).toEqual({ [`${third.url}/`]: "out-of-scope" });
    expect(third.requests).toEqual([]);
  });

  it.each([
    ["one stop", "/back"],
    ["two stops", "/on"],
  ])("stays where it is when the start page fetches a cookie at another host, with %s", async (_, stop) => {
    const gate = await serveSite((path) => {
      if (path === "/on") return redirect("/back");
      if (path === "/back") return { status: 302, headers: { location: `${origin.url}/`, "set-cookie": "pass=1" } };
    });
    const { origin, crawl, skips } = await crawling((path, request) => {
      if (path === "/") return request.headers.cookie ? linksTo("/a") : redirect(gate.url + stop, 302);
      return path === "/a" ? "<p>Inside" : undefined;
    });
    const done = await crawl();
    await gate.stop();
    expect(await skips(done)).toEqual({});
    expect(done.pages).toBe(2);
    expect(origin.requests).toContain("/sitemap.xml");
  });

  it("learns from a redirect that a name with a dot is a folder", async () => {
    const pages = { "/2.1": redirect("/2.1/"), "/2.1/": linksTo("a", "/2.0/"), "/2.1/a": "<p>New", "/2.0/": "<p>Old" };
    const { origin, crawl, skips } = await crawling(pages);
    expect(await skips(await crawl({ url: `${origin.url}/2.1`, scope: "prefix" }))).toEqual({
      "/2.0/": "out-of-scope",
    });
  });

  it("gets past a redirect that sets a cookie, keeps no cookie, and ends a circle", async () => {
    const { crawl, skips, system } = await crawling((path, request) => {
      if (path === "/gate") return { status: 302, headers: { location: "/", "set-cookie": "pass=open-sesame" } };
      if (path === "/circle") return redirect("/circle");
      if (path === "/") return request.headers.cookie ? linksTo("/circle") : redirect("/gate");
    });
    const done = await crawl();
    expect(done.pages).toBe(1);
    expect(await skips(done)).toEqual({ "/circle": "too-many-redirects" });
    expect(JSON.stringify((await system.services.table.query({ pk: "site#guide" })).items)).not.toContain("sesame");
  });
});

describe("a site's headers", () => {
  it("go to the start page in its crawl settings, and not to one that a request names", async () => {
    const greeting: Pages = (_, request) => `<title>${request.headers["accept-language"] ?? "none"}</title><p>Hello`;
    const other = await serveSite(greeting);
    const { origin, crawl, system, path } = await crawling(greeting);
    const settings = { crawl: { url: origin.url, sitemaps: false }, headers: { "Accept-Language": "de" }, delayMs: 0 };
    await system.call("PUT", "/v1/sites/guide", settings);
    const crawls = [await crawl(), await crawl({ url: other.url })];
    await other.stop();
    const captured = await Promise.all(crawls.map((done) => system.get(path(done, "/captures"))));
    expect(captured.map(({ captures }) => captures[0].title)).toEqual(["de", "none"]);
  });
});

describe("a site in trouble", () => {
  it("fails the crawl with the cause when the start page cannot be had", async () => {
    const { crawl } = await crawling({});
    expect(await crawl()).toMatchObject({ state: "failed", error: expect.stringContaining("HTTP 404") });
  });

  it("is not fetched at a private address unless that is allowed", async () => {
    const { crawl, origin } = await crawling({ "/": "<p>Hello" }, { allowPrivate: false });
    expect(await crawl()).toMatchObject({ state: "failed", skippedBy: { "private-address": 1 } });
    expect(origin.requests).toEqual([]);
  });

  it("is waited for when it asks for a pause", async () => {
    let asked = 0;
    const { crawl } = await crawling((path) => {
      if (path === "/busy") return asked++ === 0 ? { status: 429, headers: { "retry-after": "600" } } : "<p>Ready";
      return path === "/" ? linksTo("/busy") : undefined;
    });
    expect(await crawl()).toMatchObject({ state: "done", pages: 2, skipped: 0 });
  });

  it("costs one address when that alone breaks, and none when the whole site goes down", async () => {
    let down = false;
    const { crawl, system, skips, path } = await crawling((asked, _request, response) => {
      down ||= asked === "/b" && system.jobs.length === 0 && !recovered;
      if (down || asked === "/broken") response.destroy();
      return asked === "/" ? linksTo("/broken", "/a", "/b", "/c") : "<p>Fine";
    });
    let recovered = false;
    const failed = await crawl({ sitemaps: false });
    expect(failed).toMatchObject({ state: "failed", pages: 2, pending: 3 });

    [down, recovered] = [false, true];
    await system.call("POST", path(failed, "/resume"));
    await system.drain();
    expect(await system.get(path(failed))).toMatchObject({ state: "done", pages: 4 });
    expect(await skips(failed)).toEqual({ "/broken": "network" });
  });

  it("keeps its place when a gateway answers for a site that is down", { timeout: 90_000 }, async () => {
    let state: "up" | "down" | "mended" = "up";
    const { crawl, system, skips, path } = await crawling((asked) => {
      if (asked === "/b" && state === "up") state = "down";
      if (asked === "/robots.txt") return undefined;
      if (state === "down" || asked === "/broken") return { status: 502 };
      return asked === "/" ? linksTo("/broken", "/a", "/b", "/c") : "<p>Fine";
    });
    const failed = await crawl({ sitemaps: false });
    expect(failed).toMatchObject({ state: "failed", pages: 2, pending: 3, error: expect.stringContaining("502") });

    state = "mended";
    await system.call("POST", path(failed, "/resume"));
    await system.drain();
    expect(await system.get(path(failed))).toMatchObject({ state: "done", pages: 4 });
    expect(await skips(failed)).toEqual({ "/broken": "http-status" });
  });

  /** The second page resets its first `resets` requests, and all others lie behind it. */
  function flaky(resets: number): Pages {
    let left = resets;
    return (asked, _request, response) => {
      if (asked === "/hub" && left-- > 0) response.destroy();
      if (asked === "/hub") return `<img src="/hub.svg">${linksTo("/a", "/b")}`;
      if (asked === "/a") return linksTo("/deep", "/other");
      return asked === "/" ? linksTo("/hub", "/other") : asked === "/hub.svg" ? picture("red") : "<p>Leaf";
    };
  }

  it("tries a page again before the crawl ends, and loses nothing behind it", async () => {
    const { origin, crawl, exported } = await crawling(flaky(3));
    const done = await crawl({ sitemaps: false });
    expect(done).toMatchObject({ state: "done", pages: 6, skipped: 0, retryable: 0, pending: 0, depth: 3 });
    expect(pagesAmong(origin.requests).join(" ")).toBe("/ /hub /hub /hub /other /hub /a /b /deep");
    expect(await warcBodies(await exported(done, "warc"))).toEqual(origin.served);
  });

  it("can be resumed for such a page after the crawl has ended, as often as it takes", async () => {
    const { origin, crawl, system, path, exported } = await crawling(flaky(5));
    const done = await crawl({ sitemaps: false });
    expect(done).toMatchObject({ state: "done", pages: 2, retryable: 1 });
    expect((await system.get(path(done, "/skipped"))).skipped).toMatchObject([{ reason: "network", passing: true }]);
    await exported(done, "warc");
    for (const expected of [
      { pages: 2, skipped: 1, retryable: 1 },
      { pages: 6, skipped: 0, retryable: 0 },
    ]) {
      await system.call("POST", path(done, "/resume"));
      await system.drain();
      expect(await system.get(path(done))).toMatchObject({ state: "done", ...expected });
    }
    expect(await warcBodies(await exported(done, "warc"))).toEqual(origin.served);
    expect((await system.call("POST", path(done, "/resume"))).status).toBe(409);
  });

  it("is waited for when it throttles without saying for how long", async () => {
    let asked = 0;
    const { crawl } = await crawling((path) => {
      if (path === "/busy") return asked++ < 3 ? { status: 429 } : "<p>Ready";
      return path === "/" ? linksTo("/busy") : undefined;
    });
    expect(await crawl()).toMatchObject({ state: "done", pages: 2, skipped: 0 });
  });
});

describe("delivery", () => {
  const small = (path: string) =>
    path.includes(".")
      ? undefined
      : `<title>${path}</title>${path.length < 5 ? linksTo(`${path}a`, `${path}b`, "/") : ""}`;

  it("outlives its invocations, and doubled jobs fetch nothing twice", async () => {
    const { origin, system, start, path } = await crawling(small);
    const crawl = await start();
    let invocations = 0;
    for (; system.jobs.length > 0 && invocations < 500; invocations++) {
      const due = system.jobs.splice(0);
      await Promise.all([...due, due[0]].map((message) => system.deliver(message, () => 0)));
    }
    expect(invocations).toBeGreaterThan(10);
    expect(await system.get(path(crawl))).toMatchObject({ state: "done", pages: 31 });
    expect(new Set(origin.requests).size).toBe(origin.requests.length);
  });

  it.each([1, 2])("loses and doubles nothing when storage fails at random (seed %i)", async (seed) => {
    const { origin, system, start, path, exported } = await crawling(small);
    const crawl = await start();
    const random = seeded(seed);
    let [failing, failures] = [true, 0];
    const { table, objects, queues } = system.services;
    const calls = [
      [table, "get getMany put putMany create change query"],
      [objects, "put putStream get size"],
      [queues, "send"],
    ];
    for (const [port, names] of calls) {
      for (const name of names.split(" ")) {
        const sound = port[name].bind(port);
        port[name] = async (...args) => {
          const roll = failing ? random() : 1;
          const result = roll < 0.015 ? undefined : await sound(...args);
          if (roll < 0.03) throw new Error(`injected failure ${++failures}`);
          return result;
        };
      }
    }
    await system.drain({ retry: true });
    failing = false;

    expect(failures).toBeGreaterThan(10);
    expect(await system.get(path(crawl))).toMatchObject({ state: "done", pages: 31, pending: 0, skipped: 0 });
    expect([...new Set(pagesAmong(origin.requests))].map(({ length }) => length).join("")).toMatch(/^12+3+4+5+$/);
    expect(await warcBodies(await exported(crawl, "warc"))).toEqual(origin.served);
    expect((await system.get("/v1/snapshots?site=guide")).snapshots).toHaveLength(31);
  });

  it("can be cancelled and resumed, and is revived when its job is lost", async () => {
    const { origin, system, start, path } = await crawling(small);
    const crawl = await start();
    await system.deliver(system.jobs.pop(), () => 0);
    expect((await system.call("GET", path(crawl, "/exports/warc"))).status).toBe(409);
    await system.call("POST", path(crawl, "/cancel"));
    await system.drain();
    expect(await system.get(path(crawl))).toMatchObject({ state: "cancelled", pages: 1 });

    await system.call("POST", path(crawl, "/resume"));
    system.jobs.length = 0;
    await reviveCrawl(system.services, "guide");
    expect(system.jobs).toEqual([]);
    system.advance(2 * 3_600_000);
    await reviveCrawl(system.services, "guide");
    await system.drain();
    expect(await system.get(path(crawl))).toMatchObject({ state: "done", pages: 31 });
    expect(new Set(origin.requests).size).toBe(origin.requests.length);
    expect((await system.call("POST", path(crawl, "/resume"))).status).toBe(409);
  });

  it.each([
    ["has a bug", new RangeError("Invalid string length")],
    ["always fails", new Error("out of memory")],
  ])("goes on past a page whose analysis %s, and keeps its bytes and links", async (_, error) => {
    const { origin, system, start, path, exported } = await crawling({ "/": linksTo("/next"), "/next": "<p>Next" });
    const { putStream } = system.services.objects;
    system.services.objects.putStream = (...args) =>
      origin.requests.includes("/next") ? putStream(...args) : Promise.reject(error);
    const crawl = await start();
    await system.drain({ retry: true });
    expect(await system.get(path(crawl))).toMatchObject({ state: "done", pages: 2 });
    expect(await warcBodies(await exported(crawl, "warc"))).toEqual(origin.served);
  });

  it.each([0, 1, 2, 3, 4, 5])(
    "loses no link when queueing is cut short at item %i, whatever comes between",
    async (cut) => {
      const { origin, system, start, path } = await crawling((asked) =>
        asked === "/" ? linksTo("a", "b", "c") : "<p>Leaf",
      );
      const crawl = await start({ sitemaps: false });
      const { table } = system.services;
      const putMany = table.putMany.bind(table);
      let written = 0;
      table.putMany = async (items) => {
        for (const item of items) {
          if (/^crawl-(mark|queue)/.test(item.sk) && written++ === cut) {
            // As if another worker had moved the crawl's count on, but not its cursor.
            await changeCrawl(table, crawl, (it) => ({
              ...it,
              progress: { ...it.progress, step: it.progress.step + 1 },
            }));
            throw new Error("cut short");
          }
          await putMany([item]);
        }
      };
      await system.drain({ retry: true });
      expect(written).toBeGreaterThan(cut);
      expect(await system.get(path(crawl))).toMatchObject({ state: "done", pages: 4, pending: 0 });
      expect(origin.requests.sort()).toEqual(["/", "/a", "/b", "/c", "/robots.txt"]);
    },
  );

  it("stops at the next step when its site is removed", async () => {
    const { origin, system, start } = await crawling(small);
    await start();
    const { put } = system.services.objects;
    system.services.objects.put = async (...args) => {
      await system.call("DELETE", "/v1/sites/guide");
      return put(...args);
    };
    await system.drain();
    expect(origin.requests).toEqual(["/robots.txt", "/"]);
  });

  it("starts one crawl for a schedule's job, however often that arrives", async () => {
    const { system } = await crawling(small);
    await system.call("PATCH", "/v1/sites/guide", { crawl: { schedule: "rate(1 day)", maxPages: 2 } });
    expect(system.schedules.get("guide/crawl")).toMatchObject({ expression: "rate(1 day)" });
    const message = { queue: "crawl", job: { kind: "scheduled", site: "guide", dueAt: "2026-01-01T00:00:00Z" } };
    for (let round = 0; round < 2; round++) {
      await Promise.all([system.deliver(message), system.deliver(message)]);
      await system.drain();
    }
    expect((await system.get("/v1/sites/guide/crawls")).crawls).toMatchObject([{ state: "done", pages: 2 }]);
  });
});

describe("a repeated crawl", () => {
  it("stores only what changed, and lists each URL's snapshots by time", async () => {
    const pages = { "/": `<img src="/a.svg">${linksTo("/news")}`, "/a.svg": picture("red"), "/news": "<p>Monday" };
    const { origin, crawl, system } = await crawling(pages);
    await crawl();
    const stored = () => [...system.objects.keys()].filter((key) => key.startsWith("archive/"));
    const before = stored();
    pages["/news"] = "<p>Tuesday";
    expect(await crawl()).toMatchObject({ pages: 2, newBytes: pages["/news"].length });
    expect(stored().filter((key) => !before.includes(key))).toEqual([expect.stringContaining("/sha256/")]);
    const { snapshots } = await system.get(`/v1/snapshots?url=${origin.url}/news`);
    const originals = await Promise.all(snapshots.map(({ id }) => system.get(`/v1/snapshots/${id}/original`)));
    expect(originals).toEqual(["<p>Tuesday", "<p>Monday"]);
  });

  it("lists a page's snapshots together, whatever session id each crawl was given", async () => {
    let visits = 0;
    const { origin, crawl, system } = await crawling((path) =>
      path === "/" ? linksTo(`/a?PHPSESSID=${++visits}`) : "<p>A",
    );
    await crawl({ sitemaps: false });
    await crawl({ sitemaps: false });
    const { snapshots } = await system.get(`/v1/snapshots?url=${origin.url}/a`);
    expect(snapshots.map(({ url }) => url)).toEqual([`${origin.url}/a?PHPSESSID=2`, `${origin.url}/a?PHPSESSID=1`]);
  });
});
