import { once } from "node:events";
import { connect } from "node:net";
import { Worker } from "node:worker_threads";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { HttpFetcher } from "../../lib/fetch/http-fetcher.ts";
import { expectOk, type FetcherOptions, validatorsOf } from "../../lib/fetch/index.ts";
import { readRobots } from "../../lib/fetch/robots.ts";
import { memoryTurns, retryAfterMs } from "../../lib/fetch/turns.ts";
import { type Handler, type Reply, startOrigin } from "../support/origin.ts";

// Every address in this file, written or resolved, is a loopback one: even a broken guard could reach nothing else.

async function origin(handler: Handler = () => ({ body: "hello" }), robots?: Reply) {
  const started = await startOrigin(handler, robots);
  onTestFinished(started.stop);
  return started;
}

function fetcher(options: FetcherOptions = {}): HttpFetcher {
  const made = new HttpFetcher({
    allowPrivate: true,
    delayMs: 0,
    retries: 0,
    resolve: async () => ["127.0.0.1"],
    ...options,
  });
  onTestFinished(() => made.close());
  return made;
}

const text = ({ body }: { body: Uint8Array }): string => Buffer.from(body).toString();
const redirect = (location: string): Reply => ({ status: 302, headers: { location } });
const refused = { code: "private-address", passing: false, message: expect.stringContaining("--allow-private") };

describe("the address guard", () => {
  it.each(["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])("never connects to %s", async (host) => {
    const site = await origin();
    await expect(fetcher({ allowPrivate: false }).fetch(`http://${host}:${site.port}/`)).rejects.toMatchObject(refused);
    expect(site.connections).toBe(0);
  });

  const onlyFirst = { allowPrivate: false, isPublic: (address: string) => address === "127.0.0.1" };

  it.each(["127.0.0.2", "localhost"])("checks a redirect to %s", async (host) => {
    const site = await origin(() => redirect(`http://${host}:${site.port}/inner`));
    const guarded = fetcher({ ...onlyFirst, resolve: async () => ["127.0.0.2"] });
    await expect(guarded.fetch(site.url)).rejects.toMatchObject({ ...refused, redirects: [{ status: 302 }] });
    expect(site.paths()).toEqual(["/"]);
  });

  it("checks each connection, so a name cannot turn private after its first use", async () => {
    const site = await origin(undefined, { status: 404, headers: { connection: "close" } });
    const answers = [["127.0.0.1"], ["127.0.0.2"]];
    const guarded = fetcher({ ...onlyFirst, resolve: async () => answers.shift() ?? [] });
    await expect(guarded.fetch(`http://localhost:${site.port}/`)).rejects.toMatchObject(refused);
    expect([site.robotsRequests, site.paths()]).toEqual([1, []]);
  });

  it("refuses a name with any private address among its own", async () => {
    const site = await origin();
    const guarded = fetcher({ ...onlyFirst, resolve: async () => ["127.0.0.1", "127.0.0.2"] });
    await expect(guarded.fetch(`http://localhost:${site.port}/`)).rejects.toMatchObject(refused);
  });

  it("holds behind a proxy, which may itself be private", async () => {
    const proxy = await origin();
    const url = "http://localhost:1/list";
    await expect(fetcher({ allowPrivate: false, proxy: proxy.url }).fetch(url)).rejects.toMatchObject(refused);
    expect(text(await fetcher({ ...onlyFirst, proxy: proxy.url }).fetch(url))).toBe("hello");
    expect(proxy.paths()).toEqual([url]);
  });
});

describe("requests", () => {
  it("name tpgrid, and give the answer as it came", async () => {
    const site = await origin(() => ({ headers: { "X-Twice": ["a", "b"] }, body: "hello" }));
    const fetched = await fetcher().fetch(`${site.url}/list?q=1#top`);
    expect(site.requests[0]?.headers["user-agent"]).toMatch(/^tpgrid\/\d/);
    expect(fetched).toMatchObject({
      url: `${site.url}/list?q=1`,
      status: 200,
      statusText: "OK",
      headers: { "x-twice": "a, b" },
    });
    expect(fetched.rawHeaders).toContainEqual(["X-Twice", "b"]);
  });

  it("follow redirects, keep cookies, and can carry them to another fetcher", async () => {
    const site = await origin(({ url, headers }) =>
      url === "/"
        ? { status: 303, headers: { location: Buffer.from("/café").toString("latin1"), "set-cookie": "seen=1" } }
        : { body: headers.cookie },
    );
    const first = fetcher();
    const fetched = await first.fetch(site.url);
    expect([fetched.url, text(fetched), fetched.redirects.length]).toEqual([`${site.url}/caf%C3%A9`, "seen=1", 1]);
    expect(text(await fetcher({ cookies: first.cookies() }).fetch(fetched.url))).toBe("seen=1");
    expect(text(await fetcher().fetch(fetched.url))).toBe("");
  });

  it.each([
    ["/again", "too-many-redirects"],
    ["ftp://127.0.0.1/", "bad-url"],
    ["http://user:pass@127.0.0.1:1/", "bad-url"],
  ])("end at a redirect to %s", async (location, code) => {
    const site = await origin(() => redirect(location));
    await expect(fetcher().fetch(site.url)).rejects.toMatchObject({ code, passing: false });
  });

  it("let the caller veto a hop", async () => {
    const site = await origin(() => redirect("/outside"));
    await expect(fetcher().fetch(site.url, { allowRedirect: () => false })).rejects.toMatchObject({
      code: "redirect-vetoed",
    });
    expect(site.paths()).toEqual(["/"]);
  });

  it("send a site's headers to its origin only, and never show them", async () => {
    const other = await origin();
    const site = await origin(() => redirect(other.url));
    const values = { Authorization: "Bearer s3cret", Cookie: "id=s3cret" };
    const fetched = await fetcher({ headers: { origins: [site.url], values } }).fetch(site.url);
    expect(site.requests[0]?.headers).toMatchObject({ authorization: "Bearer s3cret", cookie: "id=s3cret" });
    expect(JSON.stringify([other.requests, fetched])).not.toContain("s3cret");
  });

  it.each([
    [{ etag: '"v1"' }, "if-none-match"],
    [{ "last-modified": "Mon, 02 Mar 2026 10:00:00 GMT" }, "if-modified-since"],
  ])("are conditional on %j", async (headers, condition) => {
    const site = await origin((request) => (request.headers[condition] ? { status: 304 } : { headers, body: "hello" }));
    const validators = validatorsOf(await fetcher().fetch(site.url));
    expect((await fetcher().fetch(site.url, { validators })).status).toBe(304);
    expect((await fetcher().fetch(`${site.url}/other`, { validators })).status).toBe(200);
  });
});

describe("a POST", () => {
  it.each([
    [303, "GET undefined "],
    [307, "POST application/json {}"],
  ])("is followed through a %i as a browser would", async (status, arrived) => {
    const site = await origin(async (request) => {
      const body = `${request.method} ${request.headers["content-type"]} ${(await request.toArray()).join("")}`;
      return request.url === "/" ? { status, headers: { location: "/result", "x-sent": body } } : { body };
    });
    const fetched = await fetcher().fetch({
      url: site.url,
      method: "POST",
      body: { type: "application/json", text: "{}" },
    });
    expect([fetched.redirects[0].headers["x-sent"], text(fetched)]).toEqual(["POST application/json {}", arrived]);
  });
});

describe("a host with several addresses", () => {
  /** A server whose backlog is full for a while, so that the next connection takes a second, as a distant one might. */
  async function slowToConnect(): Promise<number> {
    const script = `const server = require("node:http").createServer((_, response) => response.end("hello"));
      server.listen({ port: 0, host: "127.0.0.1", backlog: 1 }, () => {
        require("node:worker_threads").parentPort.postMessage(server.address().port);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
      });`;
    const worker = new Worker(script, { eval: true });
    const [port] = await once(worker, "message");
    const crowd = [1, 2, 3].map(() => connect(port, "127.0.0.1").on("error", () => undefined));
    onTestFinished(async () => {
      for (const socket of crowd) socket.destroy();
      await worker.terminate();
    });
    await once(crowd[1], "connect");
    return port;
  }

  it("is reached at a slow one, though the one after it is dead", async () => {
    const client = fetcher({ resolve: async () => ["127.0.0.1", "127.0.0.2"] });
    expect(text(await client.fetch(`http://localhost:${await slowToConnect()}/`))).toBe("hello");
  });

  it("is reached at a later one, and is refused only when all refuse", async () => {
    const site = await origin();
    const url = `http://localhost:${site.port}/`;
    expect(text(await fetcher({ resolve: async () => ["127.0.0.2", "127.0.0.1"] }).fetch(url))).toBe("hello");
    await expect(fetcher({ resolve: async () => ["127.0.0.2", "127.0.0.3"] }).fetch(url)).rejects.toThrow(
      "was refused",
    );
  });
});

describe("a clock that jumped ahead and was put back", () => {
  it("closes no host for longer than the host asked", async () => {
    const replies = [{ body: "hello" }, { body: "hello" }, { status: 429, headers: { "retry-after": "120" } }];
    const site = await origin(() => replies.shift());
    let aheadMs = 6 * 3_600_000;
    const client = fetcher({ delayMs: 20, now: () => new Date(Date.now() + aheadMs) });
    await client.fetch(site.url);
    aheadMs = 3_600_000;
    expect(text(await client.fetch(site.url))).toBe("hello");
    await expect(client.fetch(site.url)).rejects.toMatchObject({ code: "http-status" });
    aheadMs = 0;
    await expect(client.fetch(site.url)).rejects.toMatchObject({ code: "host-busy", retryAfterMs: 120_000 });
  });
});

describe("bodies", () => {
  const encoded = (coding: string, body: Uint8Array) =>
    origin(() => ({ headers: { "content-encoding": coding }, body }));

  it.each([
    ["gzip", gzipSync("hello")],
    ["deflate", deflateSync("hello")],
    ["deflate", deflateRawSync("hello")],
    ["br", brotliCompressSync("hello")],
    ["gzip, br", brotliCompressSync(gzipSync("hello"))],
    ["utf-8", Buffer.from("hello")],
  ])("are decoded from %s", async (coding, body) => {
    expect(text(await fetcher().fetch((await encoded(coding, body)).url))).toBe("hello");
  });

  it.each([
    ["too-large", "gzip", gzipSync(Buffer.alloc(50_000))],
    ["too-large", "identity", Buffer.alloc(50_000)],
    ["bad-encoding", "gzip", gzipSync("hello ".repeat(50)).subarray(0, 20)],
  ])("fail as %s (%s)", async (code, coding, body) => {
    await expect(fetcher().fetch((await encoded(coding, body)).url, { maxBytes: 10_000 })).rejects.toMatchObject({
      code,
    });
  });

  it("must end in time, however steadily they drip", async () => {
    const site = await origin((_request, response) => {
      const drip = setInterval(() => response.write("."), 10);
      response.on("close", () => clearInterval(drip));
      return undefined;
    });
    await expect(fetcher({ timeoutMs: 300 }).fetch(site.url)).rejects.toMatchObject({ code: "timeout", passing: true });
  });

  it("are no page when cut off", async () => {
    const site = await origin((_request, response) => {
      response.writeHead(200, { "content-length": 100 }).write("half", () => response.destroy());
      return undefined;
    });
    await expect(fetcher().fetch(site.url)).rejects.toMatchObject({ code: "network", passing: true });
  });
});

describe("failures", () => {
  it("are tried again when passing, and only then", async () => {
    const statuses = [503, 200, 404];
    const site = await origin(() => ({ status: statuses.shift() }));
    const patient = fetcher({ retries: 2 });
    expect((await patient.fetch(site.url)).status).toBe(200);
    await expect(patient.fetch(site.url).then(expectOk)).rejects.toMatchObject({ code: "http-status", passing: false });
    expect(site.requests).toHaveLength(3);
  });

  it("close the host, to all who share its turns, for as long as Retry-After says", async () => {
    const site = await origin(() => ({ status: 429, headers: { "retry-after": "120" } }));
    const turns = memoryTurns();
    await expect(fetcher({ turns, retries: 2 }).fetch(site.url)).rejects.toMatchObject({
      passing: true,
      retryAfterMs: 120_000,
    });
    await expect(fetcher({ turns }).fetch(site.url)).rejects.toMatchObject({ code: "host-busy", passing: true });
    expect(site.requests).toHaveLength(1);
  });

  it("name a host that does not exist", async () => {
    await expect(fetcher({ resolve: async () => [] }).fetch("http://localhost:1/")).rejects.toMatchObject({
      code: "unknown-host",
    });
  });

  it.each([
    [{ "retry-after": "Mon, 02 Mar 2026 10:00:30 GMT", date: "Mon, 02 Mar 2026 10:00:00 GMT" }, 30_000],
    [{ "retry-after": "-5" }, undefined],
    [{ "retry-after": "soon" }, undefined],
  ])("read %j", (headers, wait) => expect(retryAfterMs(headers, 0)).toBe(wait));
});

describe("robots.txt", () => {
  it("is read once, and holds on every hop", async () => {
    const site = await origin(() => redirect("/private/1"), {
      body: "\ufeffUser-agent: *\nDisallow: /private\nSitemap: /map.xml",
    });
    const polite = fetcher();
    await expect(polite.fetch(site.url)).rejects.toMatchObject({ code: "robots-disallowed", passing: false });
    expect((await polite.robots(site.url)).sitemaps).toEqual([`${site.url}/map.xml`]);
    expect([site.robotsRequests, site.paths()]).toEqual([1, ["/"]]);
  });

  it("forbids everything while it is out of reach, and nothing when it is refused", async () => {
    const site = await origin(undefined, { status: 500 });
    const polite = fetcher();
    await expect(polite.fetch(site.url)).rejects.toMatchObject({ code: "robots-unreachable", passing: true });
    site.robots = { status: 403 };
    expect(text(await polite.fetch(site.url))).toBe("hello");
  });

  it("can lengthen the delay", async () => {
    const site = await origin(undefined, { body: "User-agent: *\nCrawl-delay: 300" });
    const polite = fetcher();
    await polite.fetch(site.url);
    await expect(polite.fetch(site.url)).rejects.toMatchObject({ code: "host-busy" });
  });

  it.each([
    ["/*?filter[", "/shop?filter[color]=red"],
    ["/*?filter[", "/shop?filter%5bcolor%5d=red"],
    ["/*?filter%5B", "/shop?filter[color]=red"],
    ["/*?tags=a|b", "/?tags=a|b"],
    ["/*?q={", "/?q={}"],
    ["/*?q=o'", "/?q=o'clock"],
    ["/море", "/%D0%BC%D0%BE%D1%80%D0%B5"],
    ["/star-%2A.html", "/star-*.html"],
    ["/price$list", "/price$list"],
  ])("lets the rule %s forbid %s", (rule, path) => {
    const { allows } = readRobots("http://localhost", `User-agent: *\nDisallow: ${rule} # why`);
    expect([allows(new URL(path, "http://localhost").href), allows("http://localhost/star-x.html")]).toEqual([
      false,
      true,
    ]);
  });

  it.each(["Sitemap: /map.xml", "Crawl-delay: 5", "Host: localhost"])("keeps a group together across %s", (line) => {
    const { allows } = readRobots(
      "http://localhost",
      `User-agent: tpgrid\r\n${line}\r\nUser-agent: other\r\nDisallow: /a`,
    );
    expect([allows("http://localhost/a"), allows("http://localhost/b")]).toEqual([false, true]);
  });

  it("takes no delay that is meant for another", () => {
    const text = "User-agent: tpgrid\nCrawl-delay: 2\nUser-agent: other\nCrawl-delay: 600";
    expect(readRobots("http://localhost", text).delayMs).toBe(2000);
  });

  it("gives tpgrid its own group, in which the longest match wins", () => {
    const rules =
      "User-agent: *\nDisallow: /\n\nUser-agent: TPGrid\nDisallow: /a\nAllow: /a/b\nDisallow: /*.pdf$\nDisallow: /%7Ejoe";
    const { allows } = readRobots("http://localhost", rules);
    const verdicts = ["/", "/a/c", "/a/b/c", "/x.pdf", "/x.pdf?v", "/~joe"].map((path) =>
      allows(`http://localhost${path}`),
    );
    expect(verdicts).toEqual([true, false, true, false, true, false]);
  });
});
