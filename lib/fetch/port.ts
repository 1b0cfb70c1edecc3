import type { BodySecrets } from "./body-secrets.ts";
import type { Renderer } from "./browser/port.ts";
import type { FetchError } from "./errors.ts";
import type { Robots, RobotsCache } from "./robots.ts";
import type { TransportOptions } from "./transport.ts";
import type { HostTurns } from "./turns.ts";
import type { Fetched, FetchOptions, HttpRequest, LoginSettings, RenderSettings, SessionStore } from "./types.ts";

/** A polite client for one run, crawl or command. It keeps that job's cookies, and must be closed. */
export interface Fetcher {
  /**
   * Follows redirects and resolves to the last answer, which may be a 304 or a lasting refusal such as 404.
   * @param request An address alone stands for a GET.
   * @throws FetchError, also for a passing status (429, 503...) that outlasted the retries.
   */
  fetch(request: HttpRequest | string, options?: FetchOptions): Promise<Fetched>;
  /** The rules of a URL's origin. */
  robots(url: string): Promise<Robots>;
  cookies(): string;
  close(): Promise<void>;
}

export interface FetcherOptions extends TransportOptions {
  /** Between two requests to one host. A longer `Crawl-delay` in robots.txt wins. */
  delayMs?: number;
  /** Further tries after a passing error. */
  retries?: number;
  /** The longest wait for a host. Beyond it the fetch ends with a passing error that says when to come back. */
  maxWaitMs?: number;
  /** Sent to `origins` and nowhere else, and never part of a result or an error. */
  headers?: { origins: string[]; values: Record<string, string> };
  bodySecrets?: BodySecrets;
  /** What `cookies()` gave, to go on with an earlier fetcher's session. */
  cookies?: string;
  login?: LoginOptions;
  render?: RenderOptions;
  turns?: HostTurns;
  robotsCache?: RobotsCache;
  now?(): Date;
  /** Told of each pause before another try. */
  onRetry?(error: FetchError, waitMs: number): void;
}

export interface LoginOptions extends LoginSettings {
  /** The pages that the login is meant to open. */
  starts: string[];
  /** Keeps the session for later fetchers, in place of `cookies`. */
  store?: SessionStore;
}

export interface RenderOptions extends Pick<FetchOptions, "expects"> {
  renderer: Renderer;
  settings: RenderSettings;
  /** For one page. */
  budgetMs?: number;
  /** What the pages are written in, whatever they declare. */
  encoding?: string;
}

/** The option for a `render` setting. */
export function renderOptions(
  setting: boolean | RenderSettings | undefined,
  others: Omit<RenderOptions, "settings">,
): RenderOptions | undefined {
  return setting ? { ...others, settings: setting === true ? {} : setting } : undefined;
}

export type OpenFetcher = (options: FetcherOptions) => Promise<Fetcher>;

/** The HTTP client is loaded on first use, as that takes longer than extracting a small page. */
export const openFetcher: OpenFetcher = async (options) => (await import("./open.ts")).assembleFetcher(options);
