import { setTimeout as sleep } from "node:timers/promises";
import manifest from "../../package.json" with { type: "json" };
import { LIMITS } from "../engine/limits.ts";
import { isLoopbackName } from "./address.ts";
import { ACCEPT_ENCODING } from "./body.ts";
import { withSecrets } from "./body-secrets.ts";
import { Cookies } from "./cookies.ts";
import { FetchError, isPassingStatus, statusError } from "./errors.ts";
import type { Fetcher, FetcherOptions } from "./port.ts";
import { PRODUCT_TOKEN, type Robots, readRobots, robotsText } from "./robots.ts";
import { isRedirect, Transport } from "./transport.ts";
import { bookTurn, type HostTurns, holdHost, memoryTurns, retryAfterMs } from "./turns.ts";
import {
  type Exchange,
  type Fetched,
  type FetchOptions,
  type HttpRequest,
  REPEATING_STATUSES,
  type Redirect,
  requestOf,
} from "./types.ts";
import { fetchableUrl, redirectTarget } from "./urls.ts";
import { conditions } from "./validators.ts";

export const USER_AGENT = `${PRODUCT_TOKEN}/${manifest.version} (automated list reader; obeys robots.txt)`;

const FETCH_DEFAULTS = {
  delayMs: 1000,
  /** One's own computer needs less courtesy. */
  loopbackDelayMs: 100,
  retries: 2,
  firstBackoffMs: 500,
  maxWaitMs: 60_000,
  maxRedirects: 10,
  /** The most that `Retry-After` or `Crawl-delay` can close a host for. */
  maxHoldMs: 86_400_000,
} as const;

type OwnHop = Omit<HttpRequest, "url"> & { url: URL };

const ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8";

/** Fetches over plain HTTP, and runs no scripts. */
export class HttpFetcher implements Fetcher {
  readonly #options: FetcherOptions;
  readonly #transport: Transport;
  readonly #turns: HostTurns;
  readonly #cookies: Cookies;
  readonly #robots = new Map<string, Promise<Robots>>();

  constructor(options: FetcherOptions = {}, cookies = new Cookies(options.cookies)) {
    this.#options = options;
    this.#transport = new Transport(options);
    this.#turns = options.turns ?? memoryTurns();
    this.#cookies = cookies;
  }

  fetch(request: HttpRequest | string, options: FetchOptions = {}): Promise<Fetched> {
    return this.#follow(requestOf(request), options, async (hop) => {
      const robots = await this.robots(hop.href);
      if (!robots.allows(hop.href)) {
        throw new FetchError("robots-disallowed", `The site's robots.txt does not allow fetching ${hop.href}.`);
      }
      return this.gapAfter(hop);
    });
  }

  /** How long a host is left alone after a request. */
  async gapAfter(url: URL): Promise<number> {
    const { delayMs } = await this.robots(url.href);
    return Math.min(Math.max(this.#delayMs(url), delayMs), FETCH_DEFAULTS.maxHoldMs);
  }

  async robots(url: string): Promise<Robots> {
    const { origin } = fetchableUrl(url);
    const robots = this.#robots.get(origin) ?? this.#loadRobots(origin);
    this.#robots.set(origin, robots);
    return robots.catch((error) => {
      this.#robots.delete(origin);
      throw error;
    });
  }

  cookies(): string {
    return this.#cookies.save();
  }

  close(): Promise<void> {
    return this.#transport.close();
  }

  /** `admit` may refuse a hop, and gives the gap to leave after it. */
  async #follow(start: HttpRequest, options: FetchOptions, admit: (hop: URL) => Promise<number>): Promise<Fetched> {
    const redirects: Redirect[] = [];
    try {
      let url = fetchableUrl(start.url);
      let { method, body } = start;
      while (redirects.length <= FETCH_DEFAULTS.maxRedirects) {
        const gapMs = await admit(url);
        const busy = await this.#awaitTurn(url, gapMs);
        // A fetch that was put off starts again at its first hop, so it would never get past this one.
        const hadTurn = options.followsOn || redirects.some((hop) => new URL(hop.url).host === url.host);
        if (busy && !hadTurn) throw busy;
        const exchange = await this.#tryUntilAnswered({ url, method, body }, options, gapMs);
        if (!isRedirect(exchange)) return { ...exchange, redirects };
        url = redirectTarget(exchange.headers.location ?? "", exchange.url);
        if (!REPEATING_STATUSES.has(exchange.status)) [method, body] = [undefined, undefined];
        const redirect = { ...exchange, location: url.href };
        redirects.push(redirect);
        if ((await options.allowRedirect?.(redirect)) === false) {
          throw new FetchError("redirect-vetoed", `${exchange.url} redirects to ${url.href}, which is not followed.`);
        }
      }
      throw new FetchError(
        "too-many-redirects",
        `${start.url} redirects more than ${FETCH_DEFAULTS.maxRedirects} times.`,
      );
    } catch (error) {
      if (error instanceof FetchError) error.redirects = redirects;
      throw error;
    }
  }

  /** The first try has had its turn. */
  async #tryUntilAnswered(hop: OwnHop, options: FetchOptions, gapMs: number): Promise<Exchange> {
    const { retries = FETCH_DEFAULTS.retries, maxWaitMs = FETCH_DEFAULTS.maxWaitMs, onRetry } = this.#options;
    for (let tried = 0; ; tried++) {
      try {
        return await this.#exchange(hop, options);
      } catch (error) {
        if (!(error instanceof FetchError && error.passing) || tried >= retries) throw error;
        const backoffMs = FETCH_DEFAULTS.firstBackoffMs * 2 ** tried * (1 + Math.random() / 2);
        const waitMs = Math.max(error.retryAfterMs ?? 0, backoffMs);
        if (waitMs > maxWaitMs) throw error;
        onRetry?.(error, waitMs);
        await sleep(waitMs);
        const busy = await this.#awaitTurn(hop.url, gapMs);
        // Callers wait for a busy host without end, so the failure must stay one that they count.
        if (busy) throw new FetchError(error.code, error.message, { ...error, retryAfterMs: busy.retryAfterMs });
      }
    }
  }

  /** Waits for the host's next turn, or gives the error that says why that is too far off. */
  async #awaitTurn({ host }: URL, gapMs: number): Promise<FetchError | undefined> {
    const { maxWaitMs = FETCH_DEFAULTS.maxWaitMs } = this.#options;
    const now = (): number => this.#now().getTime();
    const { waitMs, booked } = await bookTurn(this.#turns, host, { now, maxWaitMs, gapMs });
    if (!booked) {
      const message = `${host} may not be asked again for ${Math.ceil(waitMs / 1000)} s.`;
      return new FetchError("host-busy", message, { passing: true, retryAfterMs: waitMs });
    }
    if (waitMs > 0) await sleep(waitMs);
    return undefined;
  }

  async #exchange(hop: OwnHop, options: FetchOptions): Promise<Exchange> {
    const { url, body } = hop;
    const requestHeaders = {
      "user-agent": USER_AGENT,
      accept: options.accept ?? ACCEPT,
      "accept-encoding": ACCEPT_ENCODING,
      ...(body ? { "content-type": body.type } : conditions(url, options.validators)),
      ...(body && options.referrer && { referer: options.referrer, origin: new URL(options.referrer).origin }),
    };
    const jar = (options.asGuest ? new Cookies() : this.#cookies).jarFor(url);
    const sent = { ...requestHeaders, ...this.#privateHeaders(url, jar.getCookieStringSync(url.href)) };
    const { bodySecrets } = this.#options;
    const revealed = body && bodySecrets ? { ...hop, body: withSecrets(body, url, bodySecrets) } : hop;
    const answer = await this.#transport.send(revealed, sent, options.maxBytes ?? LIMITS.pageBytes);
    for (const [name, value] of answer.rawHeaders) {
      if (name.toLowerCase() === "set-cookie") jar.setCookieSync(value, url.href, { ignoreError: true });
    }
    const now = this.#now();
    const exchange = { ...answer, url: url.href, requestHeaders, fetchedAt: now.toISOString() };
    if (!isPassingStatus(answer.status)) return exchange;
    const askedMs = retryAfterMs(answer.headers, now.getTime());
    const pauseMs = askedMs && Math.min(askedMs, FETCH_DEFAULTS.maxHoldMs);
    if (pauseMs) await holdHost(this.#turns, url.host, now.getTime(), pauseMs);
    throw statusError(exchange, pauseMs);
  }

  #privateHeaders(url: URL, cookies: string): Record<string, string> {
    const { headers } = this.#options;
    const own = headers?.origins.includes(url.origin) ? Object.entries(headers.values) : [];
    const values = Object.fromEntries(own.map(([name, value]) => [name.toLowerCase(), value]));
    const cookie = [values.cookie, cookies].filter(Boolean).join("; ");
    return cookie ? { ...values, cookie } : values;
  }

  async #loadRobots(origin: string): Promise<Robots> {
    const cached = await this.#options.robotsCache?.get(origin);
    const text = cached ?? (await this.#fetchRobots(origin));
    if (cached === undefined) await this.#options.robotsCache?.put(origin, text);
    return readRobots(origin, text);
  }

  /** As RFC 9309 has it: a robots.txt that is not there allows everything, and one that is out of reach nothing. */
  async #fetchRobots(origin: string): Promise<string> {
    // A lone command goes straight on to its first page; fetchers that share their turns may be many.
    const gapMs = async (hop: URL): Promise<number> => (this.#options.turns ? this.#delayMs(hop) : 0);
    try {
      const { status, body } = await this.#follow(
        { url: `${origin}/robots.txt` },
        { accept: "text/plain,*/*;q=0.8" },
        gapMs,
      );
      if (status < 500) return status < 300 ? robotsText(body) : "";
      throw robotsUnreachable(origin, status);
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      if (error.code === "too-many-redirects" || error.code === "bad-url") return "";
      throw error.response ? robotsUnreachable(origin, error.response.status, error.retryAfterMs) : error;
    }
  }

  #delayMs({ hostname }: URL): number {
    return (
      this.#options.delayMs ?? (isLoopbackName(hostname) ? FETCH_DEFAULTS.loopbackDelayMs : FETCH_DEFAULTS.delayMs)
    );
  }

  #now(): Date {
    return this.#options.now?.() ?? new Date();
  }
}

function robotsUnreachable(origin: string, status: number, retryAfterMs?: number): FetchError {
  const message = `${origin}/robots.txt answered with HTTP ${status}, so nothing may be fetched there for now.`;
  return new FetchError("robots-unreachable", message, { passing: true, retryAfterMs });
}
