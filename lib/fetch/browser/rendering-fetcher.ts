import type { Cookies } from "../cookies.ts";
import { FetchError } from "../errors.ts";
import { pageOf } from "../html.ts";
import type { HttpFetcher } from "../http-fetcher.ts";
import type { Fetcher, FetcherOptions, RenderOptions } from "../port.ts";
import type { Robots } from "../robots.ts";
import { type Fetched, type FetchOptions, type HttpRequest, type RenderSettings, requestOf } from "../types.ts";
import { lendCookies, takeBackCookies } from "./cookies.ts";
import { RENDER_LIMITS, type RenderJob } from "./port.ts";

/** It overrules whatever encoding the page declares, or a setting says that its server wrote it in. */
const BYTE_ORDER_MARK = "\ufeff";

/** Fetches a page like any other, with its turn, retries and redirects, and then has a browser run its scripts. */
export class RenderingFetcher implements Fetcher {
  readonly #options: FetcherOptions;
  readonly #render: RenderOptions;
  readonly #http: HttpFetcher;
  readonly #cookies: Cookies;
  #robots: RenderJob["robots"] = {};

  constructor(options: FetcherOptions, render: RenderOptions, http: HttpFetcher, cookies: Cookies) {
    this.#options = options;
    this.#render = render;
    this.#http = http;
    this.#cookies = cookies;
  }

  async fetch(request: HttpRequest | string, options: FetchOptions = {}): Promise<Fetched> {
    const { expects = this.#render.expects ?? "list" } = options;
    if (expects === "file") return this.#http.fetch(request, options);
    // That an app's shell has not changed says nothing of its records.
    const fetched = await this.#http.fetch(request, { ...options, validators: undefined });
    const document = documentOf(fetched, requestOf(request).url, this.#render.encoding);
    if (!document) return fetched;
    const jar = this.#cookies.jarFor(new URL(fetched.url));
    const job = await this.#jobFor(
      document,
      expects === "list",
      options.expects === "page" ? {} : this.#render.settings,
    );
    const { url, status, html, rendering, cookies, robots } = await this.#render.renderer.render(job);
    await takeBackCookies(jar, job.cookies, cookies);
    this.#robots = { ...this.#robots, ...robots };
    // A list keeps the records that it got, but what an item lacks would pass for an empty value.
    if (options.expects === "page" && rendering.cut)
      throw new FetchError("render-failed", `${url}: ${rendering.cut}.`, { passing: true });
    const headers = { "content-type": "text/html; charset=utf-8" };
    const body = Buffer.from(BYTE_ORDER_MARK + html);
    return { ...fetched, url, status, headers, rawHeaders: Object.entries(headers), body, rendering };
  }

  robots(url: string): Promise<Robots> {
    return this.#http.robots(url);
  }

  cookies(): string {
    return this.#http.cookies();
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  async #jobFor(document: RenderJob["document"], isList: boolean, settings: RenderSettings): Promise<RenderJob> {
    const { allowPrivate, proxy, guardsProxy, timeoutMs, resolve, isPublic, headers } = this.#options;
    const { budgetMs = RENDER_LIMITS.budgetMs } = this.#render;
    const url = new URL(document.url);
    return {
      document,
      settings,
      isList,
      budgetMs,
      delayMs: await this.#http.gapAfter(url),
      transport: { allowPrivate, proxy, guardsProxy, timeoutMs, resolve, isPublic },
      headers,
      cookies: await lendCookies(this.#cookies.jarFor(url)),
      cookieOrigins: this.#cookies.originsWith(url),
      robots: { ...this.#robots, [url.origin]: (await this.robots(url.href)).text },
    };
  }
}

/** Undefined for what has no scripts to run: an error, a file, JSON or a feed. */
function documentOf(fetched: Fetched, asked: string, encoding?: string): RenderJob["document"] | undefined {
  const page = fetched.status < 300 ? pageOf(fetched, encoding) : undefined;
  if (!page || page.data) return undefined;
  return {
    // An app may keep its place in the fragment, which no server is sent.
    url: fetched.url + new URL(asked).hash,
    base64: Buffer.from(fetched.body).toString("base64"),
    encoding: page.encoding,
    headers: fetched.rawHeaders,
  };
}
