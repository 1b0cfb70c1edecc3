import { createHash } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { learnAndExtract } from "../../lib/engine/records/index.ts";
import { openFetcher, SharedBrowser } from "../../lib/fetch/index.ts";
import { launchChromium } from "../support/chromium.ts";
import { PASSWORD, startMembersShop } from "../support/members-shop.ts";
import { type Handler, startOrigin } from "../support/origin.ts";
import { CARD, json, products, shell, startEndlessShop } from "./apps.ts";

const browser = new SharedBrowser(process.env.CHROMIUM);
afterAll(() => browser.close());

async function running<Server extends { stop(): unknown }>(starting: Promise<Server>): Promise<Server> {
  const server = await starting;
  onTestFinished(async () => void (await server.stop()));
  return server;
}

const site = (handler: Handler, robots?) => running(startOrigin(handler, robots));
const app = (script: string, count: number) =>
  site(({ url }) =>
    url === "/" ? shell(`${CARD} const all = await (await fetch("/all")).json(); ${script}`) : json(products(count)),
  );

async function render(url: string, settings = {}, { renderer = browser, budgetMs = undefined, ...options } = {}) {
  const fetcher = await openFetcher({
    allowPrivate: true,
    delayMs: 0,
    retries: 0,
    render: { renderer, settings, budgetMs },
    ...options,
  });
  try {
    const { body, url: finalUrl, rendering } = await fetcher.fetch(url);
    const records = () => learnAndExtract({ html: body, url: finalUrl }).extraction.records;
    const titles = () => records().map(({ title }) => title);
    const more = () => learnAndExtract({ html: body, url: finalUrl }).extraction.more;
    return { ...rendering, more, url: finalUrl, html: String(body), records, titles, cookies: fetcher.cookies() };
  } finally {
    await fetcher.close();
  }
}

const names = (count: number) => products(count).map(({ name }) => name);
const LIST = `app.innerHTML = "<ul>" + all.map((it) => "<li>" + card(it) + "</li>").join("") + "</ul>";`;

describe("an endless list", () => {
  it("is scrolled to its end, and its JSON request is offered", async () => {
    const shop = await running(startEndlessShop(53));
    const page = await render(shop.url);
    expect(page.titles()).toEqual(names(53));
    expect(page.records()[0].image).toBe(`${shop.url}/pictures/1.jpg`);
    expect(page).toMatchObject({ cut: undefined, source: { url: `${shop.url}/api/products?page=1` } });
    expect(shop.paths().filter((path) => !path.startsWith("/api"))).toEqual(["/", "/app.js"]);
  });

  it("is loaded at the host's pace", async () => {
    const shop = await running(startEndlessShop(30));
    await render(shop.url, {}, { delayMs: 700 });
    const times = shop.requests.filter(({ path }) => path.startsWith("/api")).map(({ at }) => at);
    expect(times.slice(1).map((at, index) => at - times[index] >= 690)).toEqual([true, true]);
  });

  it("is said to be cut at a budget", async () => {
    const shop = await running(startEndlessShop(100_000));
    const page = await render(shop.url, { scroll: 2 });
    expect([page.titles().length, page.cut]).toEqual([36, expect.stringContaining("2 times")]);
    expect((await render(shop.url, {}, { budgetMs: 2000 })).cut).toContain("2 s were up");
  });

  it("is said to be cut where its API breaks down", async () => {
    const shop = await running(startEndlessShop(53, ({ url }) => (url.endsWith("=3") ? { status: 429 } : undefined)));
    const page = await render(shop.url);
    expect([page.titles().length, page.cut]).toEqual([24, expect.stringContaining("HTTP 429")]);
  });
});

it("fails in passing where an app's first data does not come", async () => {
  const shop = await running(startEndlessShop(9, ({ url }) => (url.startsWith("/api") ? { status: 503 } : undefined)));
  await expect(render(shop.url, {}, { budgetMs: 3000 })).rejects.toMatchObject({
    passing: true,
    message: expect.stringContaining("503"),
  });
});

it("drops the data and the hidden pager that a page came with, once its list has outgrown them", async () => {
  const script = `${CARD} const all = JSON.parse(first.textContent); const draw = () => { ${LIST} }; draw();
    onscroll = async () => { onscroll = null; all.push(...(await (await fetch("/rest")).json())); draw(); };`;
  const state = `<script id="first" type="application/json">${JSON.stringify(products(10))}</script>
    <style>.pager { display: none }</style><p class="pager"><a rel="next" href="/?page=2">Next page</a></p>`;
  const shop = await site(({ url }) =>
    url === "/" ? { body: shell(script).body + state } : json(products(14).slice(10)),
  );
  const page = await render(shop.url);
  expect([page.titles(), page.html.includes("<script"), page.more()]).toEqual([names(14), false, undefined]);
});

describe("rows that are recycled", () => {
  const pane = (draw: string) => `
    app.innerHTML = '<p id="at"></p><div id="pane" style="height:400px;overflow:auto"><div style="height:' + all.length * 40 + 'px;position:relative"><div id="rows"></div></div></div>';
    const pool = Array.from({ length: 12 }, () => rows.appendChild(document.createElement("div")));
    for (const row of pool) row.className = "row", row.style.height = "40px";
    const draw = () => {
      const first = Math.min(Math.floor(pane.scrollTop / 40), all.length - 12);
      at.textContent = "From row " + first;
      ${draw}
    };
    pane.onscroll = draw;
    draw();`;

  it.each([
    [
      "filled anew",
      'rows.style.transform = "translateY(" + first * 40 + "px)"; pool.forEach((row, n) => row.innerHTML = card(all[first + n]));',
    ],
    [
      "moved about",
      'for (let n = first; n < first + 12; n++) Object.assign(pool[n % 12], { innerHTML: card(all[n]) }).style.cssText = "position:absolute;top:" + n * 40 + "px";',
    ],
    [
      "built anew, late",
      'rows.style.paddingTop = first * 40 + "px"; rows.innerHTML = "<div>Loading…</div>".repeat(12); setTimeout(() => rows.innerHTML = all.slice(first, first + 12).map((it) => \'<div class="row" style="height:40px">\' + card(it) + "</div>").join(""), 120);',
    ],
  ])("are all read, in order: %s", async (_, draw) => {
    const page = await render((await app(pane(draw), 90)).url);
    expect(page.titles()).toEqual(names(90));
  });

  it("are told from rows whose values tick", async () => {
    const tick = `document.body.style.height = "3000px";
      setInterval(() => { for (const it of document.querySelectorAll(".price")) it.textContent = "€" + (Math.random() * 90).toFixed(2); }, 300);`;
    const page = await render((await app(LIST + tick, 15)).url);
    expect([page.titles(), page.cut]).toEqual([names(15), undefined]);
  });
});

describe("a button", () => {
  const paged = (label: string, from: string) => `let page = 1;
    const draw = () => {
      app.innerHTML = "<ul>" + all.slice(${from}, page * 10).map((it) => "<li>" + card(it) + "</li>").join("") + '</ul><button class="go">${label}</button>';
      app.lastChild.onclick = () => setTimeout(() => page * 10 < all.length && draw(++page), 300);
    };
    draw();`;

  it("is found by its words, and clicked until no more comes", async () => {
    const page = await render((await app(paged("Load more", "0"), 34)).url, { click: true });
    expect([page.titles(), page.cut, page.more()]).toEqual([names(34), undefined, undefined]);
  });

  it("shows that there is more, where it is not clicked", async () => {
    expect((await render((await app(paged("Load more", "0"), 34)).url)).more()).toBeDefined();
  });

  it("may replace the rows, as a pager does", async () => {
    const page = await render((await app(paged("Onward", "page * 10 - 10"), 31)).url, { click: "button.go" });
    expect(page.titles()).toEqual(names(31));
  });
});

it("reads open shadow roots, nested and with slots", async () => {
  const { url } = await app(
    `customElements.define("x-card", class extends HTMLElement {
       connectedCallback() { this.attachShadow({ mode: "open" }).innerHTML = "<h2><slot></slot></h2><b class=price>" + this.dataset.price + "</b>"; }
     });
     app.attachShadow({ mode: "open" }).innerHTML = all.map((it) => '<x-card data-price="' + it.price + '"><a href="/p/' + it.id + '">' + it.name + "</a></x-card>").join("");`,
    9,
  );
  expect((await render(url)).records()).toMatchObject(products(9).map(({ name, price }) => ({ title: name, price })));
});

it("waits for a list that comes late, or for a selector", async () => {
  const { url } = await app(`setTimeout(() => { ${LIST} }, 3500);`, 9);
  expect((await render(url)).titles()).toEqual(names(9));
  expect((await render(url, { waitFor: "li .price" })).titles()).toEqual(names(9));
  await expect(render(url, { waitFor: ".none" }, { budgetMs: 1000 })).rejects.toThrow('matched ".none"');
  await expect(render(url, { waitFor: "li[" })).rejects.toThrow("not a valid CSS selector");
});

it("keeps an address's fragment, a legacy encoding and cookies, and follows a script to another page", async () => {
  const shop = await site(({ url }) => {
    if (url === "/")
      return {
        ...shell('document.cookie = "seen=yes"; location = "/moved" + location.hash;'),
        headers: { "set-cookie": "visit=1" },
      };
    if (url === "/moved") return { status: 302, headers: { location: "/here", "set-cookie": "hop=2; HttpOnly" } };
    const body = Buffer.from("<script>document.write('Caf\xe9 ' + location.hash)</script>", "latin1");
    return { body, headers: { "content-type": "text/html; charset=windows-1252" } };
  });
  const page = await render(`${shop.url}/#/tables`, { waitFor: "script:not([type])" });
  expect([page.url, page.html]).toEqual([`${shop.url}/here#/tables`, expect.stringContaining("Café #/tables")]);
  expect(shop.requests.at(-1).headers.cookie.split("; ").sort()).toEqual(["hop=2", "seen=yes", "visit=1"]);
  expect(
    JSON.parse(page.cookies)
      .cookies.map(({ key }) => key)
      .sort(),
  ).toEqual(["hop", "seen", "visit"]);
});

it("offers a POST with its body, and nothing where the records came from elsewhere", async () => {
  const asks = `${CARD} const all = await (await fetch("/search", { method: "POST", body: '{"wood":"any"}', headers: { "content-type": "application/json", "x-key": "1" } })).json();`;
  const shop = await site(async (request) => {
    if (request.url === "/search") return json(JSON.parse(await text(request)).wood ? products(9) : []);
    return shell(
      asks + (request.url === "/mixed" ? `all.push(...${JSON.stringify(products(12).slice(9))});` : "") + LIST,
    );
  });
  expect(await render(shop.url)).toMatchObject({
    source: { url: `${shop.url}/search`, request: { method: "POST", json: { wood: "any" } } },
    notices: [expect.stringContaining("x-key")],
  });
  expect((await render(`${shop.url}/mixed`)).source).toBeUndefined();
});

it("carries a page's WebSocket", async () => {
  const server = createServer((request, response) => {
    const script = `${CARD} new WebSocket("ws://" + location.host).onmessage = ({ data }) => { const all = JSON.parse(data); ${LIST} };`;
    response
      .writeHead(request.url === "/" ? 200 : 404, { "content-type": "text/html; charset=utf-8" })
      .end(shell(script).body);
  });
  const agents = [];
  server.on("upgrade", ({ headers }, socket) => {
    agents.push(headers["user-agent"]);
    const key = createHash("sha1")
      .update(`${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest("base64");
    const message = Buffer.from(JSON.stringify(products(9)));
    socket.write(
      `HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${key}\r\n\r\n`,
    );
    socket.write(Buffer.concat([Buffer.from([0x81, 126, message.length >> 8, message.length & 255]), message]));
    socket.on("data", () => socket.destroy()).on("error", () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  expect((await render(`http://127.0.0.1:${server.address().port}`)).titles()).toEqual(names(9));
  expect(agents).toEqual([expect.stringMatching(/^tpgrid\//)]);
});

describe("a page that", () => {
  it("hangs is stopped, and the next one is read", async () => {
    await expect(render((await site(() => shell("for (;;);"))).url)).rejects.toThrow(/hang/);
    expect((await render((await app(LIST, 9)).url)).titles()).toEqual(names(9));
  });

  it("eats memory is stopped", async () => {
    const greedy = await site(() => shell("const kept = []; for (;;) kept.push(new Array(1e6).fill(kept));"));
    await expect(render(greedy.url)).rejects.toMatchObject({ code: "render-failed" });
  });

  it("reloads itself for ever is stopped", async () => {
    const shop = await site(() => shell("location.reload();"));
    await expect(render(shop.url)).rejects.toMatchObject({ code: "too-many-redirects" });
    expect(shop.requests).toHaveLength(10);
  });

  it("polls, and opens dialogs, is read", async () => {
    const page = await render(
      (await app(`alert("Hello"); setInterval(() => fetch("/all?" + Date.now()), 50); ${LIST}`, 9)).url,
    );
    expect([page.titles(), page.cut]).toEqual([names(9), undefined]);
  });
});

describe("the browser's requests", () => {
  it("obey robots.txt, name tpgrid, and take a site's headers nowhere else", async () => {
    const other = await site(() => json([]));
    const script = `await Promise.allSettled(["/basket", "/away", "${other.url}/direct"].map((url) => fetch(url)));
      new Worker(URL.createObjectURL(new Blob(['fetch("' + origin + '/from-worker")'])));
      ${CARD} const all = ${JSON.stringify(products(9))}; ${LIST}`;
    const shop = await site(
      ({ url }) => (url === "/away" ? { status: 302, headers: { location: `${other.url}/led` } } : shell(script)),
      { body: "User-agent: tpgrid\nDisallow: /basket" },
    );
    const page = await render(shop.url, {}, { headers: { origins: [shop.url], values: { "X-Key": "open" } } });
    expect([shop.paths(), other.paths().sort()]).toEqual([
      ["/", "/away", "/from-worker"],
      ["/direct", "/led"],
    ]);
    expect(page).toMatchObject({ cut: undefined, notices: [expect.stringMatching(/robots.txt.*basket/)] });
    const sent = [...shop.requests, ...other.requests].map(
      ({ headers }) => `${headers["user-agent"].split("/")[0]} ${headers["x-key"]}`,
    );
    expect(sent).toEqual([...Array(3).fill("tpgrid open"), ...Array(2).fill("tpgrid undefined")]);
  });

  it("take a login's cookies to no other port", async () => {
    const [other, shop] = await Promise.all([site(() => json([])), startMembersShop()]);
    onTestFinished(() => shop.origin.stop());
    const { handler } = shop.origin;
    const script = `await Promise.allSettled(["/offers", "${other.url}"].map((url) => fetch(url, { credentials: "include" })));
      ${CARD} const all = ${JSON.stringify(products(9))}; ${LIST}`;
    shop.origin.handler = (request, response) => (request.url === "/app" ? shell(script) : handler(request, response));
    const url = `${shop.origin.url}/app`;
    await render(url, {}, { login: { url: shop.loginUrl, form: { user: "ada", password: PASSWORD }, starts: [url] } });
    const cookies = [shop.origin, other].map(({ requests }) => requests.at(-1).headers.cookie);
    expect(cookies).toEqual([expect.stringContaining("sid="), undefined]);
  });

  it("go through the proxy", async () => {
    const shop = await running(startEndlessShop(5));
    const proxy = await site(async ({ url }) => {
      const answer = await fetch(url);
      return { body: await answer.text(), headers: { "content-type": answer.headers.get("content-type") } };
    });
    expect((await render(shop.url, {}, { proxy: proxy.url })).titles()).toEqual(names(5));
    expect(proxy.paths()).toEqual(shop.paths().map((path) => shop.url + path));
  });

  async function forbiddenServer() {
    const seen = { connections: 0, datagrams: 0 };
    const [server, udp] = [createServer((_, response) => response.end()), createSocket("udp4")];
    server.on("connection", () => seen.connections++);
    udp.on("message", () => seen.datagrams++);
    await once(server.listen(0, "127.0.0.2"), "listening");
    const { port } = server.address();
    await once(udp.bind(port, "127.0.0.2"), "listening");
    onTestFinished(() => void [server.close(), server.closeAllConnections(), udp.close()]);
    return { seen, host: `127.0.0.2:${port}` };
  }

  const everyWay = (host: string) => `const url = "http://${host}/";
    const inside = 'fetch("' + url + '").catch(() => {}); new WebSocket("ws://${host}");';
    const blob = URL.createObjectURL(new Blob([inside], { type: "text/javascript" }));
    const call = ({ RTCPeerConnection }) => {
      const peer = new RTCPeerConnection({ iceServers: [{ urls: ["stun:${host}", "turn:${host}?transport=tcp"], username: "a", credential: "b" }] });
      peer.createDataChannel("d");
      return peer.setLocalDescription();
    };
    const ways = [
      () => fetch(url), () => fetch("/redirect"), () => import(url), () => navigator.sendBeacon(url, "x"),
      () => new WebSocket("ws://${host}"), () => new EventSource(url), () => void new WebTransport("https://${host}").ready.catch(() => {}),
      () => new Worker(blob), () => new SharedWorker(blob), () => navigator.serviceWorker.register("/worker.js"),
      () => open(url), () => open("/redirect"), () => open().eval(inside),
      () => call(window), () => call(document.body.appendChild(document.createElement("iframe")).contentWindow),
      () => document.body.insertAdjacentHTML("beforeend", ["img src", "iframe src", "iframe src=/redirect title", "video src", "object data", "link rel=stylesheet href", "link rel=preconnect href", "link rel=prefetch href"].map((it) => "<" + it + "=" + url + "></" + it.split(" ")[0] + ">").join("")),
    ];
    for (const way of ways) Promise.resolve().then(way).catch(() => {});
    setTimeout(() => { ${CARD} const all = ${JSON.stringify(products(9))}; ${LIST} }, 1500);`;

  async function prying() {
    const { seen, host } = await forbiddenServer();
    const shop = await site(({ url }) => {
      if (url === "/redirect") return { status: 302, headers: { location: `http://${host}/` } };
      if (url === "/worker.js")
        return { body: `fetch("http://${host}/")`, headers: { "content-type": "text/javascript" } };
      return shell(url === "/leave" ? `location = "http://${host}/"` : everyWay(host));
    });
    return { seen, shop };
  }

  const GUARDED = { allowPrivate: false, isPublic: (address: string) => address === "127.0.0.1" };

  /** Unlike ours, it has a network: all of loopback. */
  async function plainBrowser(args: string[] = []) {
    const plain = await launchChromium([
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2",
      ...args,
    ]);
    onTestFinished(() => plain.close());
    return plain;
  }

  it("reach no server that the guard forbids, which a plain browser's do", async () => {
    const { seen, shop } = await prying();
    const page = await render(shop.url, {}, GUARDED);
    expect([page.titles(), page.notices]).toEqual([names(9), [expect.stringContaining("127.0.0.2 is a private")]]);
    await expect(render(`${shop.url}/leave`, {}, GUARDED)).rejects.toMatchObject({ code: "private-address" });
    expect(seen).toEqual({ connections: 0, datagrams: 0 });

    await (await (await plainBrowser()).newPage()).goto(shop.url);
    await expect.poll(() => seen.connections > 0 && seen.datagrams > 0, { timeout: 20_000 }).toBe(true);
  });

  it("are guarded in a remote browser too", async () => {
    const [{ seen, shop }, spare] = await Promise.all([prying(), startOrigin(() => undefined)]);
    await spare.stop();
    await plainBrowser([`--remote-debugging-port=${spare.port}`]);
    const renderer = new SharedBrowser(spare.url);
    onTestFinished(() => renderer.close());
    expect((await render(shop.url, {}, { ...GUARDED, renderer })).titles()).toEqual(names(9));
    expect(seen).toEqual({ connections: 0, datagrams: 0 });
  });
});
