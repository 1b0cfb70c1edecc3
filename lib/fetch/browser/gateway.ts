import type { WebSocket } from "undici";
import { LIMITS } from "../../engine/limits.ts";
import { ACCEPT_ENCODING } from "../body.ts";
import { FetchError } from "../errors.ts";
import { HttpFetcher, USER_AGENT } from "../http-fetcher.ts";
import { type Answer, Transport } from "../transport.ts";
import { fetchableUrl } from "../urls.ts";
import { RENDER_LIMITS, type RenderJob } from "./port.ts";

/** As many as a browser opens. */
const CONNECTIONS_PER_HOST = 6;

export interface PageRequest {
  url: string;
  method: string;
  /** Names in lower case. */
  headers: Record<string, string>;
  body?: Uint8Array;
}

/** The browser's only way out: each of a page's requests passes the guard, robots.txt, the proxy and the caps. */
export class Gateway {
  readonly robots: Map<string, string>;
  /** Of the page that is shown, which scripts may change. */
  pageOrigin: string;
  readonly #job: RenderJob;
  readonly #transport: Transport;
  readonly #rules: HttpFetcher;
  #requests = 0;
  #bytes = 0;

  constructor(job: RenderJob) {
    const robots = new Map(Object.entries(job.robots));
    this.robots = robots;
    this.pageOrigin = new URL(job.document.url).origin;
    this.#job = job;
    this.#transport = new Transport({ ...job.transport, connections: CONNECTIONS_PER_HOST });
    this.#rules = new HttpFetcher({
      ...job.transport,
      retries: 0,
      robotsCache: { get: async (origin) => robots.get(origin), put: async (...file) => void robots.set(...file) },
    });
  }

  /** Follows no redirect: the browser does that, with another request. @throws FetchError */
  async send({ url: address, method, headers, body }: PageRequest): Promise<Answer> {
    const url = await this.#admit(address);
    const hop = { url, method, body: body && { text: body } };
    const sent = { ...this.#headersFor(url, headers), "accept-encoding": ACCEPT_ENCODING };
    const answer = await this.#transport.send(hop, sent, LIMITS.pageBytes);
    this.spend(answer.body.length);
    if (this.#sharesCookies(url)) return answer;
    return { ...answer, rawHeaders: answer.rawHeaders.filter(([name]) => name.toLowerCase() !== "set-cookie") };
  }

  /** @param address With http or https for its scheme. */
  async openSocket(address: string, headers: PageRequest["headers"], protocols: string[]): Promise<WebSocket> {
    const url = await this.#admit(address);
    return this.#transport.openSocket(url, this.#headersFor(url, { ...headers, origin: this.pageOrigin }), protocols);
  }

  /** @throws FetchError once the page has had its share. */
  spend(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes <= RENDER_LIMITS.bytes) return;
    throw new FetchError("too-large", `The page has loaded more than ${RENDER_LIMITS.bytes / 2 ** 20} MB.`);
  }

  async close(): Promise<void> {
    await Promise.all([this.#transport.close(), this.#rules.close()]);
  }

  async #admit(address: string): Promise<URL> {
    this.spend(0);
    if (++this.#requests > RENDER_LIMITS.requests) {
      throw new FetchError("too-large", `The page has made more than ${RENDER_LIMITS.requests} requests.`);
    }
    const url = fetchableUrl(address);
    if ((await this.#rules.robots(url.href)).allows(url.href)) return url;
    throw new FetchError(
      "robots-disallowed",
      `The site's robots.txt does not allow fetching ${url.origin}${url.pathname}.`,
    );
  }

  #headersFor(url: URL, { cookie, ...given }: PageRequest["headers"]): PageRequest["headers"] {
    const { origins = [], values = {} } = this.#job.headers ?? {};
    // A page of another origin must not act in the site's name.
    const isOwn = origins.includes(url.origin) && origins.includes(this.pageOrigin);
    const own = Object.fromEntries(isOwn ? Object.entries(values).map(([name, it]) => [name.toLowerCase(), it]) : []);
    const cookies = [own.cookie, this.#sharesCookies(url) && cookie].filter(Boolean).join("; ");
    return { ...given, "user-agent": USER_AGENT, ...own, ...(cookies && { cookie: cookies }) };
  }

  #sharesCookies({ origin }: URL): boolean {
    return this.#job.cookieOrigins?.includes(origin) ?? true;
  }
}
