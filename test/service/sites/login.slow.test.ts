import { expect, it, onTestFinished, vi } from "vitest";
import { openFetcher } from "../../../lib/fetch/index.ts";
import { tpgrid } from "../../support/cli.ts";
import { PASSWORD, startMembersShop } from "../../support/members-shop.ts";
import { startOrigin } from "../../support/origin.ts";
import { testSystem } from "../../support/services.ts";

const SITE = "/v1/sites/trade";

async function openShop(options = {}) {
  const shop = Object.assign(await startMembersShop(), options);
  onTestFinished(() => shop.origin.stop());
  return shop;
}

async function watched(options = {}, settings = {}) {
  const [shop, system] = await Promise.all([openShop(options), testSystem()]);
  onTestFinished(() => system.close());
  const logged = [];
  const note = (...line) => void logged.push(line);
  system.services.log = { info: note, warn: note, error: note };
  system.secrets.set("env:PASSWORD", `${PASSWORD}\n`);
  const login = { url: shop.loginUrl, form: { user: "ada", password: "{env:PASSWORD}" } };
  expect((await system.call("PUT", SITE, { url: shop.url, delayMs: 0, login, ...settings })).status).toBe(201);
  async function run() {
    const { id } = (await system.call("POST", `${SITE}/runs`)).body;
    await system.drain();
    return system.get(`${SITE}/runs/${id}`);
  }
  const firstPrice = async () => (await system.get(`${SITE}/records`)).records[0].price;
  return { shop, system, login, logged, run, firstPrice };
}

async function signedIn(shop, options = {}) {
  const login = { url: shop.loginUrl, form: { user: "ada", password: PASSWORD }, starts: [shop.url], ...options };
  const fetcher = await openFetcher({ allowPrivate: true, delayMs: 0, retries: 0, login });
  onTestFinished(() => fetcher.close());
  return fetcher;
}

it.each(["redirect", "form", "401", "guest"])("keeps a session, and renews it once at a wall: %s", async (wall) => {
  const { shop, run, firstPrice } = await watched({ wall });
  expect(await run()).toMatchObject({ state: "done", records: 8 });
  await run();
  expect(shop.tried).toEqual([PASSWORD]);
  shop.sessions.clear();
  expect(await run()).toMatchObject({ state: "done", changes: { changed: 0 } });
  expect(shop.tried).toEqual([PASSWORD, PASSWORD]);
  expect(await firstPrice()).toBe("€10.50");
});

it.each(["form", "401", "silent"])("tries a wrong password once, until it is changed: %s", async (refusal) => {
  const { shop, system, run } = await watched({ refusal });
  system.secrets.set("env:PASSWORD", "mistyped");
  for (let round = 0; round < 3; round++) {
    const { error } = await run();
    expect(error).toEqual({ code: "login-failed", message: expect.stringContaining("Check the name and password") });
  }
  expect(shop.tried).toEqual(["mistyped"]);
  system.secrets.set("env:PASSWORD", PASSWORD);
  expect((await run()).state).toBe("done");
});

it("publishes no prices for guests where the site says nothing of a wrong password", async () => {
  const { shop, system, run, firstPrice } = await watched({ wall: "guest", refusal: "silent" });
  system.secrets.set("env:PASSWORD", "mistyped");
  for (const _ of [1, 2]) expect((await run()).error.code).toBe("login-failed");
  system.secrets.set("env:PASSWORD", PASSWORD);
  await run();
  expect([shop.tried, await firstPrice()]).toEqual([["mistyped", PASSWORD], "€10.50"]);
});

it("publishes no prices for guests where the site answers a wrong password with a cookie", async () => {
  const onPost = { status: 303, headers: { location: "/", "set-cookie": "sid=guest; Path=/" } };
  const { shop, system, run } = await watched({ wall: "guest", onPost });
  for (const _ of [1, 2]) expect((await run()).error.code).toBe("login-failed");
  expect([shop.tried.length, (await system.get(`${SITE}/records`)).records]).toEqual([1, []]);
});

it("tries the same password again once the login has been taken away and given back", async () => {
  const { shop, system, login, run } = await watched({ onPost: { status: 423 } });
  expect((await run()).error.code).toBe("login-failed");
  shop.onPost = undefined;
  await system.call("PATCH", SITE, { login: null });
  await system.call("PATCH", SITE, { login });
  expect((await run()).state).toBe("done");
});

it("does not hold a server's fault against the password", async () => {
  const { shop, run } = await watched({ onPost: { status: 503 } });
  expect((await run()).error.code).toBe("http-status");
  shop.onPost = undefined;
  expect((await run()).state).toBe("done");
});

it("gets through a login on a host whose turns are far apart", async () => {
  const { shop, run } = await watched({}, { delayMs: 60_000 });
  expect((await run()).state).toBe("done");
  expect(shop.origin.paths()).toEqual(["/login", "/session", "/", "/offers"]);
});

it("logs, returns and archives neither password nor cookie", async () => {
  const { shop, system, logged, run } = await watched();
  const ran = await run();
  await system.call("POST", `${SITE}/crawls`, { maxPages: 3 });
  shop.sessions.clear();
  await system.drain();
  const crawls = await system.get(`${SITE}/crawls`);
  expect(crawls.crawls[0]).toMatchObject({ state: "done" });
  const stored = [...system.objects.values()].map(String);
  expect(stored.filter((text) => text.includes("€10.50")).length).toBeGreaterThan(1);
  const shown = JSON.stringify([ran, crawls, await system.get(SITE), logged, system.announcements, stored]);
  expect(shop.sessions.size).toBe(1);
  for (const secret of ["cr&t", "cr%26t", ...shop.sessions]) expect(shown).not.toContain(secret);
});

it("refuses a password that is written out", async () => {
  const { system, login } = await watched();
  const { status, body } = await system.call("PATCH", SITE, { login: { ...login, form: { "user[pwd]": "hunter2" } } });
  expect([status, body.errors[0].field]).toEqual([400, "login.form.user[pwd]"]);
  expect(JSON.stringify(body)).not.toContain("hunter2");
});

it("sends neither password nor cookie to another origin, be it another port", async () => {
  const other = await startOrigin(() => ({ body: "<p>Hello</p>" }));
  onTestFinished(() => other.stop());
  const posting = await openShop({ action: `${other.url}/take` });
  await expect((await signedIn(posting)).fetch(posting.url)).rejects.toThrow(`send the password to ${other.url}`);
  const passing = await openShop({ onPost: { status: 307, headers: { location: other.url } } });
  await expect((await signedIn(passing)).fetch(passing.url)).rejects.toThrow(`send the password to ${other.url}`);
  expect(other.requests).toEqual([]);

  const shop = await openShop();
  for (const fetcher of [await signedIn(shop), await signedIn(shop, { origins: [other.url] })]) {
    await fetcher.fetch(shop.url);
    await fetcher.fetch(other.url);
  }
  expect(other.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, expect.stringContaining("sid=")]);
});

it("signs in once for many pages at a time, and not again for a page that is closed to the account", async () => {
  const shop = await openShop();
  const fetcher = await signedIn(shop);
  const fetchAll = () => Promise.all([1, 2, 3].map((id) => fetcher.fetch(`${shop.url}/${id}`)));
  await fetchAll();
  shop.sessions.clear();
  await fetchAll();
  expect(shop.tried).toHaveLength(2);
  for (const _ of [1, 2]) {
    await expect(fetcher.fetch(`${shop.origin.url}/staff`)).rejects.toMatchObject({ code: "login-wall" });
  }
  expect(shop.tried).toHaveLength(3);
  expect((await fetcher.fetch(shop.url)).url).toBe(shop.url);
});

it("takes no guest's prices when the session ends after a page that is closed to the account", async () => {
  const shop = await openShop({ wall: "401" });
  const fetcher = await signedIn(shop);
  expect((await fetcher.fetch(`${shop.origin.url}/staff`)).status).toBe(401);
  shop.wall = "guest";
  shop.sessions.clear();
  expect(String((await fetcher.fetch(shop.url)).body)).toContain("€10.50");
});

it("takes no guest's prices from a site that invites its members to sign in too", async () => {
  const { shop, system, run, firstPrice } = await watched({ wall: "guest" });
  const answer = shop.origin.handler;
  shop.origin.handler = async (...asked) => {
    const reply = await answer(...asked);
    return { ...reply, body: String(reply.body ?? "").replace("<b>Ada</b>", '<a href="/login">Sign in</a>') };
  };
  await run();
  await run();
  expect(shop.tried).toHaveLength(1);
  shop.sessions.clear();
  system.advance(3_600_000);
  await run();
  expect([shop.tried.length, await firstPrice()]).toEqual([2, "€10.50"]);
});

it("downloads a member's files", async () => {
  const { shop, system, run } = await watched({}, { download: "url" });
  const answer = shop.origin.handler;
  shop.origin.handler = async (request, response) => {
    if (request.url === "/offers/3" && shop.tried.length === 1) shop.sessions.clear();
    const reply = await answer(request, response);
    const isFile = request.url.startsWith("/offers/") && !reply.status;
    return isFile ? { body: `%PDF-1.4 ${request.url}`, headers: { "content-type": "application/pdf" } } : reply;
  };
  await run();
  const { records } = await system.get(`${SITE}/records`);
  expect(records.map(({ url_file }) => url_file)).toEqual(Array(8).fill(expect.stringMatching(/\.pdf$/)));
  expect(shop.tried).toHaveLength(2);
});

it("signs in from a command, and names the form's fields where one is mistyped", async () => {
  const shop = await openShop();
  vi.stubEnv("SHOP_PASSWORD", PASSWORD);
  onTestFinished(() => void vi.unstubAllEnvs());
  const extract = (user: string) =>
    tpgrid([
      ...["extract", shop.url, "--allow-private", "-f", "csv", "--header", "X-Api-Key: {env:SHOP_PASSWORD}"],
      ...["--login", shop.loginUrl, "--login-field", user, "--login-field", "password={env:SHOP_PASSWORD}"],
    ]);
  expect(await extract("name=ada")).toMatchObject({ code: 1, stderr: expect.stringContaining('"user", "email"') });
  expect(shop.tried).toEqual([]);
  expect(await extract("user=ada")).toMatchObject({ code: 0, stdout: expect.stringContaining("€10.50") });
  expect(shop.origin.requests.at(-1).headers["x-api-key"]).toBe(PASSWORD);
});
