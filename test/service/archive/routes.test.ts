import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { fromXtm } from "../../../lib/engine/xtm/index.ts";
import { keepPage } from "../../../lib/service/pages/keep.ts";
import { sha256 } from "../../../lib/store/keys.ts";
import { linksTo, picture, readWarc, redirect } from "../../support/crawl-site.ts";
import { danglingReferences } from "../../support/trees.ts";
import { dtdFaults } from "../../support/xtm-grammar.ts";
import { unzip } from "../../support/zip.ts";
import { crawling, stopAll } from "./crawling.ts";

const PAGES = {
  "/": `<title>Harbour</title><link rel=stylesheet href=s.css><script>steal()</script>${linksTo("/old", "/none", "/plan.pdf")}
    <iframe src="/side"></iframe><iframe src="/lost"></iframe>`,
  "/s.css": { type: "text/css", body: "p { background: url(boat.svg) }" },
  "/boat.svg": picture("teal"),
  "/side": "<title>Side</title><p>In a frame",
  "/old": redirect("/tides"),
  "/tides": { body: `<title>Marées</title>${linksTo("/")}`, gzip: true },
  "/plan.pdf": { type: "application/pdf", body: "%PDF-1.4" },
};

let site: Awaited<ReturnType<typeof crawling>>;
let crawl: { id: string; replay: string };
let captures: Record<string, { key: string; replay: string; snapshot: string }>;
const get = (path: string) => site.system.get(path);
const call = (method: string, path: string, body?: unknown) => site.system.call(method, path, body);

beforeAll(async () => {
  site = await crawling(PAGES);
  crawl = await site.crawl();
  captures = {};
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await get(site.path(crawl, `/captures?limit=3&cursor=${cursor}`));
    for (const capture of page.captures) captures[new URL(capture.url).pathname] = capture;
    cursor = page.cursor;
  }
});
afterAll(stopAll);

describe("crawls", () => {
  it("list their captures in the order of fetching, and their links as a graph", async () => {
    expect(Object.keys(captures)).toEqual(Object.keys(PAGES));
    const { pages } = await get(site.path(crawl, "/graph"));
    expect(pages[0]).toMatchObject({ title: "Harbour", links: expect.arrayContaining([captures["/old"].key]) });
    expect(pages).toContainEqual(expect.objectContaining({ redirect: true, links: [captures["/tides"].key] }));
  });

  it.each([
    ["/v1/sites/guide/crawls", { maxPages: 0 }, 400, "maxPages"],
    ["/v1/sites/guide/crawls", { depth: 2 }, 400, "depth"],
    ["/v1/sites/guide/crawls", { url: "file:///notes.html" }, 400, "url"],
    ["/v1/sites/guide/crawls", { url: "http://me:secret@127.0.0.1:9/" }, 400, "password"],
    ["/v1/sites/nobody/crawls", undefined, 404, "nobody"],
    ["/v1/sites/guide/crawls/none/cancel", undefined, 404, "no crawl"],
  ])("refuse POST %s %j", async (path, body, status, named) => {
    expect(await call("POST", path, body)).toMatchObject({ status, body: { detail: expect.stringContaining(named) } });
  });
});

describe("replay", () => {
  it("is sandboxed, has no script, and leads links, styles and redirects into the archive", async () => {
    const { headers, body } = await call("GET", crawl.replay);
    expect(headers.get("content-security-policy")).toMatch(
      /^sandbox (?!.*allow-(scripts|same-origin)).*default-src 'none'/,
    );
    expect(body).not.toContain("steal");
    expect(body).toContain(`href="${captures["/old"].key}"`);
    expect(await get(captures["/s.css"].replay)).toContain(`url("${captures["/boat.svg"].key}")`);
    expect((await call("GET", captures["/old"].replay)).headers.get("location")).toBe(captures["/tides"].key);
    expect((await call("GET", captures["/boat.svg"].replay)).headers.get("content-security-policy")).toContain(
      "sandbox",
    );
    expect((await call("GET", captures["/plan.pdf"].replay)).headers.get("content-disposition")).toContain(
      "attachment",
    );
  });

  it("says why an address is missing", async () => {
    const key = /href="(\w+)">\/none/.exec(await get(crawl.replay))?.[1];
    const answer = await call("GET", crawl.replay.replace(/\w+$/, key));
    expect(answer).toMatchObject({ status: 404, body: expect.stringContaining("/none was skipped: http-status") });
  });
});

describe("a snapshot", () => {
  it("of a crawl gives its bytes, its map, its frames' maps, and a page that leads into the replay", async () => {
    const path = `/v1/snapshots/${captures["/"].snapshot}`;
    expect(await get(path)).toMatchObject({ origin: "crawl", sha256: sha256(PAGES["/"]), replay: crawl.replay });
    expect(await get(`${path}/original`)).toBe(PAGES["/"]);
    expect(await get(`${path}/restored`)).toContain(`href="${captures["/s.css"].replay}"`);
    const frame = /<mergeMap xlink:href="(.*?)"/.exec(await get(`${path}/xtm`))?.[1];
    const { headers } = await call("GET", `${path}/${frame}`);
    expect(fromXtm(await get(headers.get("location")))).toContain("In a frame");
  });

  it("of an upload is restored from its map, as it was, in a sandbox", async () => {
    const html = '<html><head><title>Note</title></head><body><script>x()</script><img src="a.png"></body></html>';
    const origin = { kind: "upload", key: "guide/a.html", version: "1", order: "1" } as const;
    await keepPage(site.system.services, { id: "up", site: "guide", origin, bytes: Buffer.from(html), headers: {} });
    expect(await get("/v1/snapshots/up/restored")).toBe(html);
    for (const form of ["original", "xtm", "restored"]) {
      expect((await call("GET", `/v1/snapshots/up/${form}`)).headers.get("content-security-policy")).toContain(
        "sandbox",
      );
      expect((await call("GET", `/v1/snapshots/none/${form}`)).status).toBe(404);
    }
  });
});

describe("metadata", () => {
  it("is derived at four levels, can be added to and searched, and goes into the site map", async () => {
    const subjects = {
      site: "",
      crawl: `crawl=${crawl.id}`,
      page: `url=${site.origin.url}/tides`,
      resource: `url=${site.origin.url}/boat.svg`,
    };
    for (const [level, query] of Object.entries(subjects)) {
      await call("PATCH", `/v1/sites/guide/metadata?${query}`, { subject: ["Sailing", `<${level}>`], rights: "Ours" });
      const { body } = await call("PATCH", `/v1/sites/guide/metadata?${query}`, { rights: null });
      expect(body).toMatchObject({ level, derived: { source: expect.stringContaining(site.origin.url) } });
      expect(body.added).toEqual({ subject: ["Sailing", `<${level}>`] });
    }
    const first = await get("/v1/metadata?q=sailing&limit=3");
    const rest = await get(`/v1/metadata?q=sailing&cursor=${first.cursor}`);
    expect([...first.descriptions, ...rest.descriptions].map(({ level }) => level).sort()).toEqual(
      Object.keys(subjects).sort(),
    );
    expect((await get("/v1/metadata?site=guide&element=title&q=MAREES")).descriptions).toMatchObject([
      { level: "page" },
    ]);
    expect((await get(`/v1/metadata?q=${sha256(PAGES["/boat.svg"].body)}`)).descriptions).toMatchObject([
      { level: "resource" },
    ]);
    expect((await get("/v1/metadata?element=title&q=sailing")).descriptions).toEqual([]);
    expect((await get(site.path(crawl, "/maps/site.xtm"))).match(/Sailing/g)).toHaveLength(4);
  });

  it("refuses an unknown element and an unknown address", async () => {
    expect((await call("PATCH", "/v1/sites/guide/metadata", { colour: "red" })).status).toBe(400);
    expect((await call("GET", `/v1/sites/guide/metadata?url=${site.origin.url}/never`)).status).toBe(404);
  });
});

describe("exports", () => {
  it("give valid maps, in which every reference resolves and pages are linked", async () => {
    const files = unzip(await site.exported(crawl, "xtm"));
    expect(files.size).toBe(5);
    for (const { bytes } of files.values()) {
      const xtm = bytes.toString();
      expect([...dtdFaults(xtm), ...danglingReferences(xtm)]).toEqual([]);
      for (const [, name] of xtm.matchAll(/<mergeMap xlink:href="(.*?)"/g)) expect(files.has(name)).toBe(true);
    }
    const siteMap = files.get("site.xtm")?.bytes.toString();
    expect(siteMap).toMatch(new RegExp(`#links-to.*${captures["/tides"].key}.*${captures["/"].key}`));
    expect(() => fromXtm(siteMap)).toThrow("map of a site");
  });

  it("give a WACZ whose hashes hold, and whose sorted index points at each WARC 1.1 record", async () => {
    const files = unzip(await site.exported(crawl, "wacz"));
    const text = (path: string): string => files.get(path)?.bytes.toString();
    const { resources } = JSON.parse(text("datapackage.json"));
    expect(resources).toHaveLength(3);
    for (const { path, hash } of [...resources, JSON.parse(text("datapackage-digest.json"))]) {
      expect(`sha256:${sha256(files.get(path)?.bytes)}`).toBe(hash);
    }
    expect([...files.values()].every(({ stored }) => stored)).toBe(true);
    expect(text("indexes/index.cdx")).toBe(String(await site.exported(crawl, "cdxj")));
    const lines = text("indexes/index.cdx").trimEnd().split("\n");
    expect(lines).toEqual(lines.toSorted());
    expect(lines).toHaveLength(7);
    for (const line of lines) {
      const { url, offset, length, filename, digest } = JSON.parse(line.slice(line.indexOf(" {")));
      const records = await readWarc(files.get(`archive/${filename}`)?.bytes.subarray(+offset, +offset + +length));
      expect(records).toMatchObject([{ type: "response", url, version: "WARC/1.1" }]);
      expect(`sha256:${sha256(records[0].body)}`).toBe(digest);
    }
  });

  it("fail by name when a stored file is damaged", async () => {
    const again = await site.crawl();
    site.system.objects.set(`archive/site=guide/sha256/${sha256("%PDF-1.4")}`, Buffer.from("%PDF-1.5"));
    expect((await call("GET", site.path(again, "/exports/warc"))).status).toBe(202);
    await call("GET", site.path(again, "/exports/warc"));
    expect(site.system.jobs).toHaveLength(1);
    await site.system.drain();
    expect((await get(site.path(again, "/exports/warc"))).detail).toContain("plan.pdf is damaged");
  });
});
