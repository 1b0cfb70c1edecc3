// Browsing an archive in the console.
import { gzipSync } from "node:zlib";
import { beforeAll, expect, it } from "vitest";
import { button, downloaded, page, poll, serve, upload } from "../support/console.ts";
import { picture, redirect, serveSite } from "../support/crawl-site.ts";
import { articlePage } from "../support/shop.ts";

const refresh = (seconds, to) => `<meta http-equiv="refresh" content="${seconds}; url=${to}"><h1>Moving</h1>`;
const pages = {
  "/": `<base target="_blank"><h1>Harbour</h1><img src="/flag.svg" alt=""><a href="/tides">new tab</a> <a href="/old" target="_top">top</a>
    <a href="/chart.pdf">chart</a> <a href="/logs.zip" download>logs</a> <a href="/frames">frames</a> <a href="/moved">moved</a>
    <a href="/slow">slow</a> <a href="/circle">circle</a> <a href="/never">never</a>`,
  "/flag.svg": picture("navy"),
  "/tides": "<h1>High water</h1><script>document.body.textContent = 'ran'</script>",
  "/boats": '<h1>Boats</h1><a href="/tides">tides</a>',
  "/old": redirect("/tides"),
  "/moved": refresh(0, "/boats"),
  "/slow": refresh(60, "/boats"),
  "/circle": refresh(0, "/circle"),
  "/chart.pdf": { type: "application/pdf", body: "%PDF-1.7 a chart" },
  "/logs.zip": { type: "application/zip", body: "PK the logs" },
  "/frames": '<frameset cols="30%,70%"><frame name="menu" src="/menu"><frame name="main" src="/tides"></frameset>',
  "/menu": '<base target="main"><a href="/boats">boats</a>',
};

let origin: string;
let crawls: { id: string; replay: string }[];

beforeAll(async () => {
  const site = await serveSite((path) => pages[path]);
  origin = site.url;
  await serve.call("PUT", "/v1/sites/harbour", { url: `${origin}/`, delayMs: 0 });
  crawls = [];
  for (const colour of ["navy", "gold", "gold"]) {
    pages["/flag.svg"] = picture(colour);
    const crawl = await serve.call("POST", "/v1/sites/harbour/crawls");
    while ((await serve.call("GET", `/v1/sites/harbour/crawls/${crawl.id}`)).state !== "done")
      await new Promise((resolve) => setTimeout(resolve, 200));
    crawls.push(crawl);
  }
  await site.stop();
});

const replay = () => page.frameLocator('iframe[title="Replay"]');
const heading = (name, within = replay()) => within.getByRole("heading", { name }).waitFor();
const address = () => page.getByLabel("Archived address").inputValue();

async function follow(name: string) {
  await page.goto(`${serve.url}/#/archive/harbour/${crawls[0].id}`);
  await replay().getByRole("link", { name }).click();
}

it("follows links to a new tab, the top frame and a refresh, and keeps the address on a reload", async () => {
  for (const [link, title, path] of [
    ["new tab", "High water", "/tides"],
    ["top", "High water", "/tides"],
    ["circle", "Moving", "/circle"],
    ["moved", "Boats", "/boats"],
  ]) {
    await follow(link);
    await heading(title);
    expect(await address()).toBe(origin + path);
  }
  await page.reload();
  await heading("Boats");
  await page.goBack();
  await heading("Harbour");
  expect(page.context().pages()).toHaveLength(1);
});

it("shows a page that refreshes late with a link onward, and says what was not archived", async () => {
  await follow("slow");
  await replay().getByRole("link", { name: "/boats" }).click();
  await heading("Boats");
  await follow("never");
  await page.getByRole("heading", { name: "Not archived" }).waitFor();
});

it.each([
  ["chart", "%PDF-1.7 a chart"],
  ["logs", "PK the logs"],
])("downloads the captured file behind %s", async (name, content) => {
  expect(await downloaded({ click: () => follow(name) })).toBe(content);
});

it("lets a frameset's menu steer the other frame, in the console and in a tab of its own", async () => {
  const frame = (name, outer = replay()) => outer.frameLocator(`frame[name=${name}]`);
  await follow("frames");
  await frame("menu").getByRole("link").click();
  await heading("Boats", frame("main"));
  await page.reload();
  await frame("main").getByRole("link").click();
  await heading("High water", frame("main"));

  await page.goto(serve.url + (await page.getByRole("link", { name: "Open in a tab" }).getAttribute("href")));
  await frame("menu", page).getByRole("link").click();
  await heading("Boats", frame("main", page));
  expect(page.url()).toContain("/v1/replay/");
});

it("calls a snapshot as before only if its pictures are too", async () => {
  await page.goto(`${serve.url}/#/snapshots?url=${encodeURIComponent(`${origin}/`)}`);
  const entries = page.locator(".timeline a");
  await poll(() => entries.first().innerText()).toContain("as before");
  await entries.nth(1).click();
  await poll(() => entries.nth(1).innerText()).toContain("other pictures or styles");
});

it("gives an upload's original readable, and its links as not archived", async () => {
  await upload("news", "story.html.gz", gzipSync(articlePage()));
  await page.goto(`${serve.url}/#/snapshots?site=news`);
  expect(await downloaded(page.getByRole("link", { name: "↓ Original" }))).toBe(articlePage());
  const inTab = await page.getByRole("link", { name: "Open in a tab" }).getAttribute("href");
  await replay().getByRole("link", { name: "News" }).click();
  await page.getByRole("heading", { name: "Not archived" }).waitFor();
  for (const address of [inTab, inTab.replace(/\?.*/, "")]) {
    await page.goto(serve.url + address);
    await page.getByRole("link", { name: "News" }).click();
    await page.getByRole("heading", { name: "Not archived" }).waitFor();
  }
});

it("finds a page by the start of a word, shows its structure, and goes back to the search", async () => {
  const parts = `<h2>What to do</h2><ul><li>Stay off the ice, however thick it looks.</li><li>Take the bus around the bay.</li></ul>
    <pre><code>&lt;b&gt;ice&lt;/b&gt;</code></pre><table><tr><th>Day</th><th>Low</th></tr><tr><td>Monday</td><td>-9</td></tr></table><p>A thaw`;
  await upload("guide", "ice.html", articlePage({ title: "Icebreakers arrive" }).replace("<p>A thaw", parts));
  await page.goto(`${serve.url}/#/pages`);
  await page.locator('option[value="guide"]').waitFor({ state: "attached" });
  await page.getByLabel("Words in the title").fill("icebr");
  await button("Search").click();
  await poll(() => page.locator(".rows .name").allInnerTexts()).toEqual(["Icebreakers arrive"]);
  await page.getByRole("link", { name: "Icebreakers arrive" }).click();
  await page.locator(".prose").getByRole("heading", { name: "What to do" }).waitFor();
  expect(await page.locator(".prose :is(li, pre, td)").allInnerTexts()).toEqual([
    "Stay off the ice, however thick it looks.",
    "Take the bus around the bay.",
    "<b>ice</b>\n",
    "Monday",
    "-9",
  ]);
  await page.getByRole("link", { name: "← Pages" }).click();
  expect(await page.getByLabel("Words in the title").inputValue()).toBe("icebr");
});

it("says that a crawl waits to try again, and offers no exports while it has nothing", async () => {
  const site = await serveSite({ "/": { status: 503, headers: { "retry-after": "120" } } });
  await page.goto(`${serve.url}/#/archive`);
  await page.getByLabel("Start page").fill(new URL(site.url).host);
  await button("Start a crawl").click();
  await page.getByText(/503.*The crawl goes on in/).waitFor();
  await button("Stop").click();
  await page.getByText("cancelled", { exact: true }).waitFor();
  expect(await page.getByRole("button", { name: /WARC/ }).count()).toBe(0);
  await site.stop();
});
