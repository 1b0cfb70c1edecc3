import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { analyze } from "../../lib/engine/article/index.ts";
import { LIMITS } from "../../lib/engine/limits.ts";
import { isStrayFile, siteOfUpload } from "../../lib/service/ingest/inbox-keys.ts";
import { MAX_ATTEMPTS } from "../../lib/service/messages.ts";
import { testSystem } from "../support/services.ts";
import { articlePage, books, EMPTY_PAGE, listPage, shopPage } from "../support/shop.ts";

let system: Awaited<ReturnType<typeof testSystem>>;
beforeEach(async () => {
  system = await testSystem();
});
afterEach(() => system.close());

const titles = async (site = "shop") => (await system.get(`/v1/sites/${site}/records`)).records.map((r) => r.title);
const titlesOf = (items) => items.map(({ title }) => title);
const recordFiles = () => [...system.objects.keys()].filter((key) => key.startsWith("records/"));

describe("a list page in the inbox", () => {
  it("creates a wrapper and gives records with their provenance, in a partition of its day", async () => {
    const metadata = { "source-url": "https://shop.example/books", "fetched-at": "2026-03-01T23:30:00-02:00" };
    await system.ingest("shop/list.html", listPage(), metadata);
    const { columns, records } = await system.get("/v1/sites/shop/records");
    expect(columns).toEqual(expect.arrayContaining(["title", "url", "author", "price"]));
    expect(records).toHaveLength(8);
    expect(records[1]).toMatchObject({
      title: books()[1].title,
      url: "https://shop.example/book/1001",
      _url: "https://shop.example/books",
      _fetched_at: "2026-03-02T01:30:00.000Z",
      _wrapper: 1,
      _position: 2,
      _upload: "shop/list.html",
    });
    expect(recordFiles()).toEqual([`records/site=shop/fetched_on=2026-03-02/${records[0]._snapshot}.jsonl`]);
  });

  it("is extracted by the wrapper that the site has", async () => {
    await system.ingest("shop/1.html", listPage());
    await system.ingest("shop/2.HTM.gz", gzipSync(listPage(books(1, 8))));
    expect(await titles()).toEqual(titlesOf(books(9)));
    expect((await system.get("/v1/sites/shop/wrappers")).wrappers).toHaveLength(1);
  });

  it("replaces the records of its key, even if the older event comes late", async () => {
    const older = system.drop("shop/list.html", listPage());
    const newer = system.drop("shop/list.html", listPage(books(5, 20)));
    await system.deliver(newer);
    await system.deliver(older);
    expect(await titles()).toEqual(titlesOf(books(5, 20)));
    expect(recordFiles()).toHaveLength(2);
  });

  it("gives one wrapper and no duplicate when events come together and twice", async () => {
    const events = [0, 1, 2, 3].map((n) => system.drop(`shop/${n}.html`, listPage(books(6, n * 6))));
    await Promise.all([...events, ...events].map((event) => system.deliver(event)));
    await system.drain();
    expect(await titles()).toEqual(titlesOf(books(24)));
    expect((await system.get("/v1/sites/shop/wrappers")).wrappers).toHaveLength(1);
    expect((await system.get("/v1/sites/shop/uploads")).uploads).toHaveLength(4);
  });

  it("empties its key when the site says that it has no results", async () => {
    await system.ingest("shop/list.html", listPage());
    await system.ingest("shop/list.html", EMPTY_PAGE);
    expect(await titles()).toEqual([]);
    expect((await system.get("/v1/sites/shop/uploads")).uploads[0].state).toBe("empty");
  });

  it("belongs, with no folder, to the host that the page names", async () => {
    await system.ingest("saved.html", listPage(books(), '<link rel="canonical" href="https://corner.example/all">'));
    expect(await titles("corner.example")).toHaveLength(8);
  });

  it("may be in a folder with spaces, accents and marks", async () => {
    await system.ingest("Cafe\u0301 #1=x/ma liste.html", listPage());
    expect(await titles(encodeURIComponent("Café #1=x"))).toHaveLength(8);
    expect(recordFiles()[0]).toContain("records/site=Café%20%231%3Dx/");
  });
});

describe("a file that gives no records", () => {
  it.each([
    ["empty-page", ""],
    ["not-html", "%PDF-1.7\n%âãÏÓ\n1 0 obj"],
    ["too-deep", "<div>".repeat(LIMITS.depth + 1)],
    ["no-collection", shopPage("<form><label>Name <input name=user></label><input type=password></form>")],
    ["needs-javascript", '<html><body><div id="root"></div><script src="/app.js"></script></body></html>'],
  ])("is kept, and recorded as %s", async (code, content) => {
    await system.ingest("shop/bad.html", content);
    const { uploads } = await system.get("/v1/sites/shop/uploads?only=problems");
    expect(uploads).toMatchObject([{ key: "shop/bad.html", state: "failed", code, reasons: [expect.any(String)] }]);
    expect([...system.objects.values()].some((bytes) => bytes.equals(Buffer.from(content)))).toBe(true);
    expect((await system.get("/v1/sites/shop/wrappers")).wrappers).toEqual([]);
  });

  it("gives its one record once another page has created the wrapper", async () => {
    await system.ingest("shop/2.html", listPage(books(1, 8)));
    await system.ingest("shop/login.html", shopPage("<form><input name=user></form>"));
    expect((await system.get("/v1/sites/shop/uploads?only=problems")).uploads).toHaveLength(2);
    await system.ingest("shop/1.html", listPage());
    expect(await titles()).toEqual(titlesOf(books(9)));
    expect(system.announcements).toEqual([]);
  });

  it("creates a wrapper once the site's settings point at its list", async () => {
    await system.call("PUT", "/v1/sites/shop", { collection: 9 });
    await system.ingest("shop/1.html", listPage());
    expect(await titles()).toEqual([]);
    await system.call("PATCH", "/v1/sites/shop", { collection: 1 });
    await system.drain();
    expect(await titles()).toEqual(titlesOf(books()));
  });

  it("is still recorded when its last attempt fails after the page was kept", async () => {
    const event = system.drop("shop/list.html", listPage());
    const { put } = system.services.objects;
    system.services.objects.put = (key, body) =>
      key.startsWith("records/") ? Promise.reject(new Error("down")) : put(key, body);
    await expect(system.deliver({ ...event, attempt: MAX_ATTEMPTS })).rejects.toThrow("down");
    expect((await system.get("/v1/sites/shop/uploads?only=problems")).uploads).toMatchObject([{ code: "gave-up" }]);
  });

  it("is recorded without being read when it is too large", async () => {
    const { job } = system.drop("shop/huge.html", "x");
    system.inbox.get(job.version).size = LIMITS.pageBytes + 1;
    await system.drain();
    expect((await system.get("/v1/sites/shop/uploads")).uploads).toMatchObject([{ code: "too-large" }]);
  });

  it("is recorded when its last attempt fails, and ingested when that dead letter is replayed", async () => {
    const event = system.drop("shop/list.html", listPage());
    const { put } = system.services.objects;
    system.services.objects.put = () => Promise.reject(new Error("down"));
    await expect(system.deliver({ ...event, attempt: MAX_ATTEMPTS })).rejects.toThrow("down");
    expect((await system.get("/v1/sites/shop/uploads")).uploads).toMatchObject([{ code: "gave-up" }]);
    system.services.objects.put = put;
    await system.drain();
    expect((await system.get("/v1/sites/shop/uploads")).uploads).toMatchObject([{ state: "extracted", records: 8 }]);
    expect((await system.get("/v1/sites/shop/uploads?only=problems")).uploads).toEqual([]);
  });

  it("neither creates a wrapper nor raises drift when it is an article", async () => {
    await system.ingest("shop/first.html", articlePage());
    expect((await system.get("/v1/sites/shop/wrappers")).wrappers).toEqual([]);
    await system.ingest("shop/list.html", listPage());
    await system.ingest("shop/second.html", articlePage());
    const states = (await system.get("/v1/sites/shop/uploads")).uploads.map(({ state }) => state);
    expect(states).toEqual(["article", "extracted", "article"]);
    expect(system.announcements).toEqual([]);
  });
});

it("takes a dated story that is too short to be plain for an article, unless it shows a list", async () => {
  const head = `<script type="application/ld+json">{"@type":"NewsArticle","datePublished":"2026-03-12"}</script>`;
  const brief = `<html><head><title>Ferry is late</title>${head}</head><body><h1>Ferry is late</h1><p>It sails at noon.</p></body></html>`;
  const metadata = { "source-url": "https://coast.example/news/2026/03/12/ferry-is-late" };
  expect(analyze({ html: brief }).isArticle).toBe(false);
  await system.ingest("shop/list.html", listPage(books(), head), metadata);
  await system.ingest("shop/brief.html", brief, metadata);
  const states = (await system.get("/v1/sites/shop/uploads")).uploads.map(({ state }) => state);
  expect(states).toEqual(["article", "extracted"]);
});

describe("inbox keys", () => {
  it.each([
    ["shop/a/b.html", undefined, "shop"],
    ["Books.HTML.gz", undefined, "Books"],
    ["books.html", "https://www.example.com/x", "www.example.com"],
    ["../x.html", undefined, "unnamed"],
  ])("%s from %s belongs to %s", (key, url, site) => {
    expect(siteOfUpload(key, url)).toBe(site);
  });

  it("passes over what tools leave beside a page", () => {
    const stray = [
      "shop/",
      "shop/.DS_Store",
      "shop/a.html.crdownload",
      "shop/a_files/frame.html",
      "a_files/logo.png",
      "a_files/saved_resource(1).html",
    ];
    expect(stray.filter(isStrayFile)).toEqual(stray);
    expect(["shop/a.html", "shop/a.pdf", "court_files/a.html", "court/case-files/a.html"].filter(isStrayFile)).toEqual(
      [],
    );
  });
});
