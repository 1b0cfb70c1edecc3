import { TpgridError } from "../engine/errors.ts";
import type { Exchange, Fetched, Redirect } from "./types.ts";

export type FetchErrorCode =
  | "bad-url"
  | "bad-header"
  | "private-address"
  | "unknown-host"
  | "network"
  | "proxy"
  | "tls"
  | "timeout"
  | "too-large"
  | "bad-encoding"
  | "http-status"
  | "robots-disallowed"
  | "robots-unreachable"
  | "too-many-redirects"
  | "redirect-vetoed"
  | "host-busy"
  | "login-failed"
  | "login-wall"
  | "no-browser"
  | "render-failed";

interface FetchErrorDetails extends ErrorOptions {
  passing?: boolean;
  retryAfterMs?: number;
  response?: Exchange;
}

export class FetchError extends TpgridError {
  declare readonly code: FetchErrorCode;
  /** Whether a later try may succeed. */
  readonly passing: boolean;
  /** How long the host wants to be left alone, where that is known. */
  readonly retryAfterMs: number | undefined;
  /** The answer, for `http-status`. */
  readonly response: Exchange | undefined;
  /** The redirects received before the failure, a vetoed one included. */
  redirects: Redirect[] = [];

  constructor(code: FetchErrorCode, message: string, details: FetchErrorDetails = {}) {
    super(code, message, details);
    this.name = "FetchError";
    this.passing = details.passing ?? false;
    this.retryAfterMs = details.retryAfterMs;
    this.response = details.response;
  }
}

const PASSING_STATUSES = new Set([408, 425, 429]);
const FINAL_SERVER_STATUSES = new Set([501, 505, 511]);

export function isPassingStatus(status: number): boolean {
  return PASSING_STATUSES.has(status) || (status >= 500 && status < 600 && !FINAL_SERVER_STATUSES.has(status));
}

export function statusError(response: Exchange, retryAfterMs?: number): FetchError {
  const { url, status } = response;
  const wait = retryAfterMs ? ` and asked for a pause of ${Math.ceil(retryAfterMs / 1000)} s` : "";
  return new FetchError("http-status", `${url} answered with HTTP ${status}${wait}.`, {
    passing: isPassingStatus(status),
    retryAfterMs,
    response,
  });
}

/** @throws FetchError unless the answer is a 2xx. */
export function expectOk(fetched: Fetched): Fetched {
  if (fetched.status < 200 || fetched.status > 299) throw statusError(fetched);
  return fetched;
}

interface Thrown extends Partial<Error> {
  code?: unknown;
  /** The name that could not be resolved, which may be the proxy's. */
  hostname?: string;
}

/** undici tells of a refused tunnel, and of a 407, only in its messages. */
const PROXY_STATUS = /^Proxy [\w ]+\((\d{3})\)/;

/**
 * Names the cause of whatever the resolver, the socket or the HTTP parser threw.
 * @param proxyHost Without the user name and password.
 */
export function transportError(error: unknown, url: URL, proxyHost?: string): FetchError {
  if (error instanceof FetchError) return error;
  const { code: rawCode, name = "Error", hostname = url.hostname, message = "" } = error as Thrown;
  const status = Number(PROXY_STATUS.exec(message)?.[1]);
  if (status) {
    const refusal = `The proxy ${proxyHost} answered with HTTP ${status} when asked for ${url.host}.`;
    return new FetchError("proxy", refusal, { passing: isPassingStatus(status), cause: error });
  }
  const peer = proxyHost ? `${url.host} through the proxy ${proxyHost}` : url.host;
  const code = typeof rawCode === "string" ? rawCode : name;
  if (/TIMEOUT|TIMEDOUT/i.test(code)) {
    return new FetchError("timeout", `${url.href} did not answer in time.`, { passing: true, cause: error });
  }
  if (code === "ENOTFOUND" || code === "ENODATA") {
    return new FetchError("unknown-host", `There is no host named ${hostname}.`, { cause: error });
  }
  if (/CERT|^ERR_SSL|^ERR_TLS|^UNABLE_TO_|_PRX_TLS/.test(code)) {
    return new FetchError("tls", `No trusted connection to ${peer} could be made (${code}).`, { cause: error });
  }
  const what = code === "ECONNREFUSED" ? "was refused" : "failed";
  return new FetchError("network", `The connection to ${peer} ${what} (${code}).`, { passing: true, cause: error });
}
