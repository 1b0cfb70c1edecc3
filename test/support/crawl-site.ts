import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { WARCParser } from "warcio";

export interface Reply {
  body?: string | Uint8Array;
  type?: string;
  status?: number;
  headers?: Record<string, string>;
  gzip?: boolean;
}

export type Pages = (path: string, request: IncomingMessage, response: ServerResponse) => Reply | string | undefined;

/** A site on loopback that remembers what it was asked and what it gave. A string is a page of HTML. */
export async function serveSite(pages: Pages | Record<string, Reply | string>, port = 0) {
  const requests: string[] = [];
  const served = new Map<string, Buffer>();
  const server = createServer((request, response) => {
    const path = request.url ?? "/";
    requests.push(path);
    const found = typeof pages === "function" ? pages(path, request, response) : pages[path];
    if (response.destroyed) return;
    const reply: Reply = typeof found === "string" ? { body: found } : (found ?? { status: 404, body: "Nothing here" });
    const { status = 200, type = "text/html; charset=utf-8", headers, gzip } = reply;
    const body = Buffer.from(reply.body ?? "");
    if (status === 200 && path !== "/robots.txt") served.set(url + path, body);
    response.writeHead(status, { "content-type": type, ...(gzip && { "content-encoding": "gzip" }), ...headers });
    response.end(gzip ? gzipSync(body) : body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stop = async (): Promise<void> => {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  return { url, requests, served, stop };
}

export const redirect = (location: string, status = 301): Reply => ({ status, headers: { location } });
export const linksTo = (...paths: string[]): string => paths.map((path) => `<a href="${path}">${path}</a>`).join(" ");
export const picture = (colour: string): Reply => ({
  type: "image/svg+xml",
  body: `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle cx="20" cy="20" r="18" fill="${colour}"/></svg>`,
});

const GUIDE_PAGES = 200;
export const GUIDE_DEPTH = 6;
const FAN_OUT = 4;

const GUIDE_FILES: Record<string, Reply | string> = {
  "/robots.txt": { type: "text/plain", body: "User-agent: *\nDisallow: /private/\nSitemap: /maps/index.xml\n" },
  "/maps/index.xml": {
    type: "application/xml",
    body: "<sitemapindex><sitemap><loc>/maps/1.xml.gz</loc></sitemap></sitemapindex>",
  },
  "/maps/1.xml.gz": { type: "application/gzip", body: gzipSync("<urlset><url><loc>/unlinked</loc></url></urlset>") },
  "/unlinked": "<title>Unlinked</title><p>Only the sitemap knows this page.",
  "/moved": redirect("/moved-again"),
  "/moved-again": redirect("/arrived", 302),
  "/arrived": {
    type: "text/html; charset=iso-8859-1",
    body: Buffer.from("<title>Arriv\xe9e</title><p>d\xe9j\xe0 vu", "latin1"),
  },
  "/frames":
    '<title>Frames</title><frameset cols="30%,70%"><frame src="/frames/menu"><frame src="/frames/gone"></frameset>',
  "/frames/menu": `<link rel="stylesheet" href="/style.css"><p>Menu</p>${linksTo("/birds/1")}`,
  "/style.css": { type: "text/css", gzip: true, body: '@import "css/more.css"; h1 { background: url(/leaf.svg) }' },
  "/css/more.css": {
    type: "text/css",
    body: "@font-face { font-family: F; src: url(../f.woff2) } body { color: navy }",
  },
  "/f.woff2": { type: "font/woff2", body: Uint8Array.from({ length: 512 }, (_, index) => index) },
  "/app.js": { type: "text/javascript", body: "document.title += '';" },
  "/leaf.svg": picture("green"),
  "/bird.svg": picture("brown"),
  "/bird-large.svg": picture("tan"),
};

const birdPath = (number: number): string => (number === 0 ? "/" : `/birds/${number}`);

function birdPage(number: number): Reply {
  const children = Array.from({ length: FAN_OUT }, (_, index) => number * FAN_OUT + index + 1);
  const extras = number === 0 ? ["/moved", "/frames", "/calendar?month=0", "/private/notes", "/missing"] : ["/"];
  const body = `<!DOCTYPE html><html lang="en"><head><title>Bird ${number}</title><link rel="stylesheet" href="/style.css">
<script src="/app.js"></script></head><body><nav>${linksTo(...children.filter((n) => n < GUIDE_PAGES).map(birdPath), ...extras)}</nav>
<main><h1>Bird ${number}</h1><img src="/bird.svg" srcset="/bird.svg 1x, /bird-large.svg 2x" alt="">
<p>Bird ${number} nests in the reeds by the river, and leaves for the south when the nights grow cold.</p>
<a href="https://elsewhere.invalid/">Elsewhere</a></main></body></html>\r\n`;
  return { body, gzip: number % 2 === 1 };
}

/** A field guide: a tree of 200 pages, with a calendar that never ends, redirects, frames, sitemaps and robots.txt. */
export const fieldGuide: Pages = (path) => {
  const month = /^\/calendar\?month=(\d+)$/.exec(path)?.[1];
  if (month) return `<title>Month ${month}</title>${linksTo(`/calendar?month=${Number(month) + 1}`)}`;
  const bird = path === "/" ? "0" : /^\/birds\/(\d+)$/.exec(path)?.[1];
  return bird ? birdPage(Number(bird)) : GUIDE_FILES[path];
};

/** The pages that a breadth-first crawl of the guide to `GUIDE_DEPTH` asks for, in order. */
export function guideOrder(): string[] {
  const birds = (from: number, to: number): string[] => Array.from({ length: to - from }, (_, n) => birdPath(from + n));
  const month = (number: number): string => `/calendar?month=${number}`;
  return [
    ["/"],
    [
      ...birds(1, 5),
      "/moved",
      "/moved-again",
      "/arrived",
      "/frames",
      "/frames/menu",
      "/frames/gone",
      month(0),
      "/missing",
      "/unlinked",
    ],
    [...birds(5, 21), month(1)],
    [...birds(21, 85), month(2)],
    [...birds(85, GUIDE_PAGES), month(3)],
    [month(4)],
    [month(5)],
  ].flat();
}

export const pagesAmong = (requests: string[]): string[] => requests.filter((path) => !path.includes("."));

/** The records of a WARC file, as another implementation reads them. */
export async function readWarc(bytes: Uint8Array) {
  const records = [];
  for await (const record of new WARCParser([bytes])) {
    const { warcType: type, warcTargetURI: url, httpHeaders, warcHeaders } = record;
    const body = Buffer.from(await record.readFully(true));
    records.push({ type, url, body, version: warcHeaders.statusline, status: httpHeaders?.statusCode, record });
  }
  return records;
}

/** The bodies of a WARC file's successful responses, by URL. */
export async function warcBodies(bytes: Uint8Array): Promise<Map<string, Buffer>> {
  const responses = (await readWarc(bytes)).filter(({ type, status }) => type === "response" && status === 200);
  return new Map(responses.map(({ url, body }) => [url ?? "", body]));
}
