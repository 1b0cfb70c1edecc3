import { describe, expect, it } from "vitest";
import { titles, told } from "../../support/paged-shop.ts";
import { books, CAPTCHA_PAGE, EMPTY_PAGE, listPage, shopPage, tablePage, timetablePage } from "../../support/shop.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

const title = (n: number): string => books(1, n)[0].title;

describe("a run", () => {
  it("reads its first page on the verify queue and the rest on the extract queue", async () => {
    const { shop, system, start, runOf, records } = await watchedShop();
    const id = await start();
    expect(await runOf(id)).toMatchObject({ state: "queued", trigger: "manual" });
    await system.deliver(system.jobs.shift());
    expect([shop.origin.paths(), system.jobs.map(({ queue }) => queue), await records()]).toEqual([
      ["/books"],
      ["extract"],
      [],
    ]);
    await system.drain();
    expect(await runOf(id)).toMatchObject({
      state: "done",
      verdict: "unchanged",
      pages: 3,
      records: 20,
      complete: true,
    });
    expect(titles(await records())).toEqual(titles(shop.books));
    expect((await system.get(`${SITE}/runs/${id}/pages`)).pages.map(({ records }) => records)).toEqual([8, 8, 4]);
    expect([...system.objects.keys()].filter((key) => key.includes("/work/"))).toEqual([]);
  });

  it("goes on over invocations, with its cookies and one robots.txt", async () => {
    const { shop, run } = await watchedShop();
    const serve = shop.origin.handler;
    shop.origin.handler = async (...request) => ({
      ...(await serve(...request)),
      headers: { "set-cookie": "visit=1" },
    });
    expect(await run({ remainingMs: () => 0 })).toMatchObject({ state: "done", records: 20 });
    expect(shop.origin.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, "visit=1", "visit=1"]);
    expect(shop.origin.robotsRequests).toBe(1);
    await run();
    expect(shop.origin.requests[3].headers.cookie).toBeUndefined();
  });

  it("asks conditionally, and still follows the pages that did not change", async () => {
    const { shop, system, run, records } = await watchedShop();
    shop.etags = true;
    await run();
    shop.books.push(...books(1, 20));
    const { id, told } = await run();
    expect(told).toEqual([`added ${title(20)}`]);
    expect((await system.get(`${SITE}/runs/${id}/pages`)).pages.map(({ status }) => status)).toEqual([304, 304, 200]);
    expect(await records()).toHaveLength(21);
  });

  it("sends a secret and keeps it nowhere", async () => {
    const { shop, system, run } = await watchedShop({ headers: { Authorization: "Bearer {env:SHOP}" } });
    system.secrets.set("env:SHOP", "s3cret\n");
    const answers = [await run(), await system.get(SITE)];
    expect(shop.origin.requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill("Bearer s3cret"));
    expect(JSON.stringify(answers) + [...system.objects.values()].join()).not.toContain("s3cret");
  });

  it("waits in the queue for as long as its host asks", async () => {
    const { shop, system, start, runOf } = await watchedShop();
    const replies = [{ status: 429, headers: { "retry-after": "300" } }];
    shop.fault = () => replies.pop();
    const id = await start();
    await system.deliver(system.jobs.shift());
    expect(await runOf(id)).toMatchObject({ state: "running", waitsUntil: expect.any(String) });
    await system.deliver(system.jobs.shift());
    expect(shop.origin.requests).toHaveLength(1);
    await system.drain();
    expect(await runOf(id)).toMatchObject({ state: "done", records: 20 });
  });

  it.each([
    ["a 404", { status: 404, body: listPage() }, undefined, "HTTP 404"],
    ["a 403", { status: 403, body: CAPTCHA_PAGE }, "blocked", "HTTP 403"],
    ["a 429 for hours", { status: 429, headers: { "retry-after": "7200" } }, "blocked", "HTTP 429"],
    ["a captcha", { body: CAPTCHA_PAGE }, "blocked", "is blocked"],
    ["a PDF", { body: "%PDF-1.7" }, undefined, "PDF"],
  ])("publishes nothing when its second page is %s", async (_name, reply, verdict, cause) => {
    const { shop, run, records, status, news } = await watchedShop();
    await run();
    const before = await records();
    shop.books[0].price = "$1.00";
    shop.fault = (page) => (page === 2 ? reply : undefined);
    const failed = await run();
    expect([failed.state, failed.verdict, failed.told, news()]).toEqual(["failed", verdict, [], ["failed"]]);
    expect(failed.error.message).toContain(cause);
    expect(await records()).toEqual(before);
    expect(await status()).toMatchObject({ health: "failing", failures: 1 });
  });

  describe("with a delay that it spends in the queue", () => {
    const SLOW = { body: "User-agent: *\nCrawl-delay: 60" };

    it("gets past a redirect", async () => {
      const { shop, run } = await watchedShop({ url: "?page=0" });
      shop.origin.robots = SLOW;
      shop.fault = (page) => (page === 0 ? { status: 301, headers: { location: "/books" } } : undefined);
      expect(await run()).toMatchObject({ state: "done", records: 20 });
      expect(shop.origin.requests).toHaveLength(4);
    });

    it("gives up on a site that is down", async () => {
      const { shop, run } = await watchedShop();
      shop.origin.robots = SLOW;
      shop.fault = () => ({ status: 503 });
      expect(await run()).toMatchObject({ state: "failed", error: { message: expect.stringContaining("HTTP 503") } });
      expect(shop.origin.requests).toHaveLength(4);
    });

    it("asks outright for a page whose kept copy has expired", async () => {
      const { shop, system, run } = await watchedShop({ count: 8 });
      shop.origin.robots = SLOW;
      shop.etags = true;
      await run();
      await system.services.objects.delete([...system.objects.keys()].filter((key) => key.startsWith("pages/")));
      expect(await run()).toMatchObject({ state: "done", records: 8 });
      expect(shop.origin.requests).toHaveLength(2);
    });
  });

  it("is announced when it fails, with the cause", async () => {
    const { shop, system, run } = await watchedShop();
    shop.fault = () => ({ status: 500 });
    const runs = [await run(), await run()];
    expect(system.announcements).toMatchObject(
      runs.map(({ id }, at) => ({
        type: "failed",
        summary: expect.stringContaining("HTTP 500"),
        detail: { run: id, code: "http-status", failures: at + 1 },
      })),
    );
  });

  it("reads pages in the encoding that the site's setting names", async () => {
    const { shop, system, run, records } = await watchedShop({ count: 8, encoding: "windows-1251" });
    shop.books[0].title = "The \xec\xee\xf0\xe5";
    shop.fault = () => ({ body: Buffer.from(listPage(shop.books), "latin1") });
    await run();
    expect(titles(await records())[0]).toBe("The море");
    expect((await system.call("PATCH", SITE, { encoding: "runes" })).status).toBe(400);
  });

  it("is refused a private address unless that is allowed", async () => {
    const { shop, system, run } = await watchedShop();
    system.services.config.allowPrivate = false;
    expect((await run()).error.code).toBe("private-address");
    expect(shop.origin.connections).toBe(0);
  });
});

describe("the end of a list", () => {
  it.each([
    ["a 404", { status: 404 }],
    ["an empty page", { body: EMPTY_PAGE }],
    ["a redirect to the start", { status: 302, headers: { location: "/books?page=1" } }],
    ["a repeat", { body: listPage(books(8)) }],
  ])("is found in a template by %s", async (_name, pastTheEnd) => {
    const { shop, run, records } = await watchedShop({ url: "?page={page}" });
    Object.assign(shop, { pager: false, pastTheEnd });
    expect(await run()).toMatchObject({ state: "done", verdict: "unchanged", records: 20, complete: true });
    shop.books.length = 16;
    expect((await run()).changes).toEqual({ added: 0, changed: 0, removed: 4 });
    expect(titles(await records())).toEqual(titles(shop.books));
  });

  it.each([
    ["the frame alone", { body: shopPage("") }],
    ["a 200 that says not found", { body: shopPage("<p>Page not found</p>") }],
    ["no content", { status: 204 }],
  ])("is taken to be %s in a template, but believed only the second time", async (_name, pastTheEnd) => {
    const { shop, run, news } = await watchedShop({ url: "?page={page}", count: 16 });
    Object.assign(shop, { pager: false, pastTheEnd });
    expect(await run()).toMatchObject({ state: "done", records: 16, complete: true });
    shop.books.length = 8;
    expect([(await run()).told, (await run()).changes.removed, news()]).toEqual([[], 8, ["changes"]]);
  });

  it("is never a captcha", async () => {
    const { shop, run } = await watchedShop({ url: "?page={page}", count: 8 });
    Object.assign(shop, { pager: false, pastTheEnd: { body: CAPTCHA_PAGE } });
    expect(await run()).toMatchObject({ state: "failed", verdict: "blocked" });
  });

  it("is not reached by a run that maxPages cuts, so nothing is removed until one does reach it", async () => {
    const { shop, system, run } = await watchedShop({ maxPages: 2 });
    await run();
    shop.books.splice(3, 1, ...books(2, 30));
    expect(await run()).toMatchObject({
      complete: false,
      cut: "maxPages",
      pages: 2,
      told: [`added ${title(30)}`, `added ${title(31)}`],
    });
    await system.call("PATCH", SITE, { maxPages: 3 });
    expect((await run()).told.filter((change) => change.startsWith("removed"))).toEqual([`removed ${title(3)}`]);
  });

  it("empties a site only on the second empty run in a row", async () => {
    const { shop, run, records } = await watchedShop({ count: 6 });
    await run();
    shop.books = [];
    expect(await run()).toMatchObject({ state: "done", verdict: "empty", published: false, told: [] });
    shop.fault = () => ({ status: 403 });
    await run();
    shop.fault = () => undefined;
    expect((await run()).told).toEqual([]);
    expect(await records()).toHaveLength(6);
    expect((await run()).changes.removed).toBe(6);
    expect([await records(), (await run()).told]).toEqual([[], []]);
    shop.books = books(6);
    expect((await run()).changes.added).toBe(6);
  });

  it("is doubted once where one of several lists has emptied", async () => {
    const { shop, run } = await watchedShop({ url: ["?page=1", "?page=2"], count: 16 });
    shop.pager = false;
    expect((await run()).records).toBe(16);
    shop.fault = (page) => (page === 2 ? { body: EMPTY_PAGE } : undefined);
    expect(await run()).toMatchObject({ state: "done", complete: false, told: [] });
    expect((await run()).changes.removed).toBe(8);
  });

  it("is not a page that is empty for one run, whose records go on being served", async () => {
    const { shop, run, records, news } = await watchedShop();
    await run();
    shop.fault = (page) => (page === 2 ? { body: EMPTY_PAGE } : undefined);
    expect(await run()).toMatchObject({ state: "done", complete: false, published: false });
    expect(await records()).toHaveLength(20);
    shop.fault = () => undefined;
    expect([(await run()).complete, news()]).toEqual([true, []]);
  });

  it("is an empty page behind the last link, even where its address is new each time", async () => {
    const { shop, run } = await watchedShop({ count: 8 });
    let session = 0;
    const linked = () => listPage(shop.books, `<link rel="next" href="/books?page=2&session=${++session}">`);
    shop.fault = (page) => ({ body: page === 1 ? linked() : EMPTY_PAGE });
    await run();
    shop.books.pop();
    expect(await run()).toMatchObject({ complete: true, told: [`removed ${title(7)}`] });
  });

  it("is not a full page that has lost its link, while the next one still has records", async () => {
    const { shop, run, news } = await watchedShop();
    await run();
    shop.pager = false;
    for (const { records, complete, reasons } of [await run(), await run()]) {
      expect([records, complete, reasons[0]]).toEqual([20, false, expect.stringContaining("no longer links")]);
    }
    shop.pager = true;
    expect([(await run()).complete, news()]).toEqual([true, []]);
  });

  it("is not such a page where maxPages allows no look at the next one", async () => {
    const { shop, run } = await watchedShop({ maxPages: 1 });
    await run();
    Object.assign(shop, { pager: false, books: [...books(1, 20), ...shop.books] });
    expect(await run()).toMatchObject({ complete: false, told: [`added ${title(20)}`] });
  });

  it.each([
    ["a 404", { status: 404 }],
    ["a 400", { status: 400, body: "Bad page number" }],
    ["another list", { body: timetablePage() }],
    ["the first page", { status: 302, headers: { location: "/books" } }],
  ])("is a full page without its link when the next one has become %s", async (_name, pastTheEnd) => {
    const { shop, run, news } = await watchedShop();
    await run();
    Object.assign(shop, { pastTheEnd, books: books(16) });
    expect(await run()).toMatchObject({ state: "done", complete: true, changes: { removed: 4 } });
    const asked = shop.origin.requests.length;
    await run();
    expect([shop.origin.requests.length - asked, news()]).toEqual([2, ["changes"]]);
  });
});

describe("a sudden large removal", () => {
  it("is no change when the next run does not find it, and the records are served meanwhile", async () => {
    const { shop, run, records, news } = await watchedShop();
    await run();
    shop.books.length = 11;
    const doubted = await run();
    expect(doubted).toMatchObject({ state: "done", published: false, complete: false, told: [] });
    expect([doubted.reasons[0], (await records()).length]).toEqual([
      expect.stringContaining("11 records where it had 20"),
      20,
    ]);
    shop.books = books(20);
    expect([(await run()).complete, news()]).toEqual([true, []]);
  });

  it("is believed when the next run finds it too, but not a further one", async () => {
    const { shop, run } = await watchedShop({ count: 32 });
    await run();
    const removed = [];
    for (const length of [20, 8, 8]) {
      shop.books.length = length;
      removed.push((await run()).changes?.removed ?? 0);
    }
    expect(removed).toEqual([0, 0, 24]);
  });

  it("is not a list that turns over, nor one that other settings ask for", async () => {
    const { shop, system, run } = await watchedShop();
    await run();
    shop.books = books(20, 20);
    expect((await run()).changes).toEqual({ added: 20, changed: 0, removed: 20 });
    await system.call("PATCH", SITE, { url: `${shop.url}?page=3` });
    expect((await run()).changes.removed).toBe(16);
  });
});

describe("drift", () => {
  it("is repaired in passing, and changes no record", async () => {
    const { shop, run, records, news } = await watchedShop();
    await run();
    shop.design = tablePage;
    expect(await run()).toMatchObject({ state: "done", verdict: "drifted", repaired: true, records: 20, told: [] });
    expect([titles(await records()), news()]).toEqual([titles(shop.books), ["repair"]]);
  });

  it("in a minor column empties it with a notice, which is no change, and nor is its return", async () => {
    const { shop, run, records, news } = await watchedShop();
    const shelved = (shelf: (at: number) => string) => (items) => {
      let at = 0;
      return listPage(items).replaceAll("</li>", () => `<span class="shelf">${shelf(at++)}</span></li>`);
    };
    const sound = shelved((at) => `Shelf ${"ABCD"[at % 4]}${at}`);
    shop.design = sound;
    await run();
    const [column] = Object.entries((await records())[0]).find(([, cell]) => cell === "Shelf A0");
    shop.design = shelved(() => "{{ item.shelf }}");
    shop.books[0].price = "$12.25";
    const emptied = await run();
    expect(emptied).toMatchObject({ state: "done", told: [`changed ${title(0)}`] });
    expect([emptied.notices.join(), (await records())[0][column]]).toEqual([
      expect.stringContaining(`"${column}"`),
      null,
    ]);
    shop.design = sound;
    expect([(await run()).told, news()]).toEqual([[], ["changes"]]);
  });

  it("holds runs back, and approval leaves no gap: each is published from its own pages, in order", async () => {
    const { shop, system, run, runOf, records, status, news } = await watchedShop({ repair: "review" });
    await run();
    shop.design = tablePage;
    shop.books.push(...books(1, 20));
    const first = await run();
    shop.books.pop();
    const second = await run();
    expect([first, second]).toMatchObject(Array(2).fill({ state: "failed", verdict: "drifted", held: true, told: [] }));
    expect(await status()).toMatchObject({ health: "drifted", heldRuns: 2, proposal: 2 });

    const fetched = shop.origin.requests.length;
    await system.call("PUT", `${SITE}/wrapper`, { version: 2 });
    await system.drain();
    expect(shop.origin.requests).toHaveLength(fetched);
    expect([await runOf(first.id), await runOf(second.id)]).toMatchObject([
      { state: "done", repaired: true, records: 21 },
      { state: "done", records: 20 },
    ]);
    expect(told((await system.get(`${SITE}/changes`)).changes)).toEqual([`removed ${title(20)}`, `added ${title(20)}`]);
    expect((await records())[0]._run).toBe(second.id);
    expect(await status()).toMatchObject({ health: "ok", heldRuns: 0, recordCounts: [20, 21, 20] });
    expect(news()).toEqual(["drift", "repair", "changes", "changes"]);
  });

  it("fills in a held run that a later one overtook, without serving it", async () => {
    const { shop, system, run, runOf, records } = await watchedShop({ repair: "review", count: 8 });
    await run();
    shop.design = tablePage;
    const held = await run();
    await system.call("PATCH", SITE, { repair: "auto" });
    const later = await run();
    expect(await runOf(held.id)).toMatchObject({ state: "done", published: false });
    expect((await records())[0]._run).toBe(later.id);
    expect([...system.objects.keys()].filter((key) => key.startsWith("records/"))).toHaveLength(3);
  });

  it("ends by itself when the old layout comes back", async () => {
    const { shop, run, status, news } = await watchedShop();
    await run();
    shop.fault = (page) => (page === 2 ? { body: timetablePage() } : undefined);
    expect((await run()).verdict).toBe("drifted");
    shop.fault = () => undefined;
    expect(await run()).toMatchObject({ state: "done", told: [] });
    expect([await status(), news()]).toMatchObject([{ health: "ok", heldRuns: 0 }, ["drift", "recovery"]]);
  });
});
