// What needs no Chromium. The rest is in test/browser.
import { CookieJar } from "tough-cookie";
import { describe, expect, it } from "vitest";
import { lendCookies, takeBackCookies } from "../../lib/fetch/browser/cookies.ts";
import { locateBrowser } from "../../lib/fetch/browser/locate.ts";
import { findSource } from "../../lib/fetch/browser/source.ts";
import { Traffic } from "../../lib/fetch/browser/traffic.ts";

const get = (url: string) => ({ url, method: "GET", headers: {} });

describe("the request that gave the records", () => {
  const records = ["Oak stool", "Elm  bench", "Fir tray"].map((title, at) => ({
    title,
    price: `${at}.50`,
    stock: "In stock",
  }));
  const answer = (url: string, value: unknown) => ({ request: get(url), json: JSON.stringify(value) });
  const pages = [
    answer("https://api.test/pages/1?key=0123456789", [{ name: "<b>Oak</b> stool" }, { name: "Elm bench" }]),
    answer("https://api.test/pages/2?key=0123456789", [{ name: "FIR TRAY" }]),
  ];

  it("is the first of those to one endpoint", () => {
    expect(findSource(records, [answer("https://api.test/me", {}), ...pages], []).source).toEqual({
      url: pages[0].request.url,
    });
  });

  it.each([
    ["kind=oak&kind=elm&q=", { form: { kind: ["oak", "elm"], q: "" } }],
    ['{"requests":[{"params":"a=1&b=2"}]}', { json: { requests: [{ params: "a=1&b=2" }] } }],
    ['{"shelf":12345678901234567891}', undefined],
  ])("is posted as the page posted %s, or not offered", (text, sent) => {
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    const request = { url: "https://api.test/", method: "POST", headers, body: Buffer.from(text) };
    const found = findSource(records, [{ request, json: JSON.stringify(records) }], []);
    expect(found?.source.request).toEqual(sent && { method: "POST", ...sent });
  });

  it("is none that lacks a record, has only prices and labels, or shows a secret", () => {
    expect(findSource(records, pages.slice(0, 1), [])).toBeUndefined();
    expect(
      findSource(records, [answer("https://api.test/stock", ["0.50", "1.50", "2.50", "In stock"])], []),
    ).toBeUndefined();
    expect(findSource(records, pages, ["0123456789"])).toBeUndefined();
  });
});

describe("a script's failed request", () => {
  const status = (code: number) => ({
    status: code,
    headers: { "content-type": "application/json" },
    body: Buffer.from("[]"),
  });
  function failureOf(answers: [request: object, status: number][], isExploring = true) {
    const traffic = Object.assign(new Traffic("https://www.shop.example/"), { isExploring });
    for (const [request, code] of answers) traffic.answered(request, status(code));
    return traffic.failure;
  }
  const [own, search] = [
    get("https://api.shop.example/list?token=abc"),
    { ...get("https://search.example/q"), method: "POST" },
  ];

  it("cuts the list if it went to the site, or to where records came from", () => {
    expect(failureOf([[own, 503]])).toBe("https://api.shop.example/list answered with HTTP 503.");
    expect(
      failureOf([
        [search, 200],
        [search, 403],
      ]),
    ).toContain("403");
  });

  it("does not if it was made good, marks the end, reports on the visitor, or was denied from the start", () => {
    expect(
      failureOf([
        [own, 503],
        [own, 200],
      ]),
    ).toBeUndefined();
    expect(
      failureOf([
        [own, 200],
        [own, 404],
      ]),
    ).toBeUndefined();
    expect(failureOf([[search, 503]])).toBeUndefined();
    expect(failureOf([[own, 403]], false)).toBeUndefined();
  });
});

it("takes back what a page did to its cookies, and keeps what came meanwhile", async () => {
  const [jar, url] = [new CookieJar(), "https://www.shop.example/"];
  for (const cookie of ["kept=1; Domain=shop.example", "dropped=1", "changed=1"]) jar.setCookieSync(cookie, url);
  const lent = await lendCookies(jar);
  jar.setCookieSync("kept=2; Domain=shop.example", url);
  await takeBackCookies(jar, lent, [
    lent.find(({ name }) => name === "kept"),
    { ...lent.find(({ name }) => name === "changed"), value: "2" },
  ]);
  expect(jar.getCookieStringSync(url)).toBe("kept=2; changed=2");
  expect(jar.getCookieStringSync("https://api.shop.example/")).toBe("kept=2");
});

it("says how to get a browser where there is none", () => {
  expect(locateBrowser(process.execPath, {})).toBe(process.execPath);
  expect(() => locateBrowser("chrome-99", {})).toThrow(
    /no browser at chrome-99. Install Chromium or Chrome.*--browser/,
  );
});
