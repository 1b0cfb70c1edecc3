import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { isIP, type LookupFunction } from "node:net";
import { Agent, buildConnector, type Dispatcher, ProxyAgent, WebSocket } from "undici";
import { TpgridError } from "../engine/errors.ts";
import { bareHostname, isPublicAddress } from "./address.ts";
import { decompress, readCapped } from "./body.ts";
import { connectToAny } from "./connect.ts";
import { FetchError, transportError } from "./errors.ts";
import type { Exchange, Resolver } from "./types.ts";

export interface TransportOptions {
  /** Lets requests reach loopback, private and other non-public addresses. */
  allowPrivate?: boolean;
  /** An http or https proxy's URL. */
  proxy?: string;
  /** The proxy was chosen by a site, so its address must be as public as the site's. */
  guardsProxy?: boolean;
  /** For one request, from connecting to the body's last byte. */
  timeoutMs?: number;
  /** The most to one origin at a time. */
  connections?: number;
  resolve?: Resolver;
  /** Replaces the test of which addresses are public. */
  isPublic?(address: string): boolean;
}

/** One request of a chain of redirects. */
export interface Hop {
  url: URL;
  /** GET when absent. */
  method?: string;
  body?: { type?: string; text: string | Uint8Array };
}

export type Answer = Pick<Exchange, "status" | "statusText" | "rawHeaders" | "headers" | "body">;

const DEFAULT_TIMEOUT_MS = 30_000;
const CONNECT_TIMEOUT_MS = 10_000;
const MAX_HEADER_BYTES = 64 * 1024;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

export function isRedirect({ status, headers }: Pick<Answer, "status" | "headers">): boolean {
  return REDIRECT_STATUSES.has(status) && headers.location !== undefined;
}

/** Sends single requests, to permitted addresses only, within the caps on time and size. */
export class Transport {
  readonly #options: TransportOptions;
  readonly #timeoutMs: number;
  readonly #dispatcher: Dispatcher;

  constructor(options: TransportOptions) {
    this.#options = options;
    this.#timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.#dispatcher = options.proxy ? this.#proxyAgent(options.proxy) : this.#guardedAgent();
  }

  async send(hop: Hop, headers: Record<string, string>, maxBytes: number): Promise<Answer> {
    const { proxy } = this.#options;
    const deadline = new AbortController();
    // undici heeds the signal only once it is connected, which a resolver or a proxy can put off for minutes.
    const late = once(deadline.signal, "abort").then(() => Promise.reject(deadline.signal.reason));
    const timer = setTimeout(() => deadline.abort(new DOMException("Out of time", "TimeoutError")), this.#timeoutMs);
    try {
      return await Promise.race([this.#request(hop, headers, maxBytes, deadline.signal), late]);
    } catch (error) {
      throw transportError(error, hop.url, proxy && new URL(proxy).host);
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param url With http or https for its scheme. */
  async openSocket(url: URL, headers: Record<string, string>, protocols: string[]): Promise<WebSocket> {
    await this.#checkProxied(url);
    return new WebSocket(url, { dispatcher: this.#dispatcher, headers, protocols });
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  async #request(hop: Hop, headers: Record<string, string>, maxBytes: number, signal: AbortSignal): Promise<Answer> {
    const { url, method = "GET", body } = hop;
    await this.#checkProxied(url);
    const response = await this.#dispatcher.request({
      method,
      body: body?.text,
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { ...headers },
      responseHeaders: "raw",
      signal,
    });
    return readAnswer(response, url, maxBytes);
  }

  /** A proxy makes the connection itself, so all that can be checked is what the name means here. */
  async #checkProxied({ hostname }: URL): Promise<void> {
    const { proxy, allowPrivate, guardsProxy } = this.#options;
    if (!proxy || allowPrivate) return;
    await this.#permittedAddresses(hostname);
    if (guardsProxy) await this.#permittedAddresses(new URL(proxy).hostname);
  }

  #proxyAgent(uri: string): ProxyAgent {
    checkProxy(uri);
    const lookup: LookupFunction = (hostname, _options, done) => {
      this.#permittedAddresses(hostname).then(
        (addresses) =>
          done(
            null,
            addresses.map((address) => ({ address, family: isIP(address) })),
          ),
        (error) => done(error, []),
      );
    };
    const proxyTls = this.#options.guardsProxy ? { lookup, autoSelectFamily: true } : undefined;
    return new ProxyAgent({
      uri,
      connections: this.#options.connections,
      proxyTls,
      proxyTunnel: false,
      maxHeaderSize: MAX_HEADER_BYTES,
    });
  }

  /** The socket gets the very addresses that were checked, so a name cannot change its meaning in between. */
  #guardedAgent(): Agent {
    const connect = buildConnector({ timeout: Math.min(CONNECT_TIMEOUT_MS, this.#timeoutMs) });
    return new Agent({
      connections: this.#options.connections,
      maxHeaderSize: MAX_HEADER_BYTES,
      connect: (target, done) => {
        this.#permittedAddresses(target.hostname)
          .then((addresses) => connectToAny(connect, target, addresses))
          .then(
            (socket) => done(null, socket),
            (error) => done(error, null),
          );
      },
    });
  }

  async #permittedAddresses(hostname: string): Promise<string[]> {
    const { allowPrivate, resolve = systemResolver, isPublic = isPublicAddress } = this.#options;
    const bare = bareHostname(hostname);
    const addresses = isIP(bare) ? [bare] : await resolve(bare);
    if (addresses.length === 0) throw new FetchError("unknown-host", `There is no host named ${bare}.`);
    if (allowPrivate || addresses.every((address) => isPublic(address))) return addresses;
    throw new FetchError(
      "private-address",
      `${bare} is a private or other non-public address. To fetch from it, use --allow-private (allowPrivate on a stack).`,
    );
  }
}

export function checkProxy(proxy: string): void {
  if (!URL.canParse(proxy) || !/^https?:$/.test(new URL(proxy).protocol)) {
    throw new TpgridError("bad-proxy", "The proxy must be an http or https URL.");
  }
}

async function readAnswer(response: Dispatcher.ResponseData, url: URL, maxBytes: number): Promise<Answer> {
  const rawHeaders = pairs(response.headers as unknown as string[]);
  const head = { status: response.statusCode, statusText: response.statusText, rawHeaders, headers: join(rawHeaders) };
  if (isRedirect(head) || head.status === 304) {
    await response.body.dump();
    return { ...head, body: new Uint8Array() };
  }
  const received = await readCapped(response.body, url, maxBytes);
  return { ...head, body: await decompress(received, head.headers["content-encoding"], url, maxBytes) };
}

function pairs(flat: string[]): Exchange["rawHeaders"] {
  return flat.flatMap((name, at): Exchange["rawHeaders"] => (at % 2 === 0 ? [[name, flat[at + 1] ?? ""]] : []));
}

function join(rawHeaders: Exchange["rawHeaders"]): Record<string, string> {
  const joined = new Map<string, string>();
  for (const [rawName, value] of rawHeaders) {
    const name = rawName.toLowerCase();
    const earlier = joined.get(name);
    joined.set(name, earlier === undefined || earlier === value ? value : `${earlier}, ${value}`);
  }
  return Object.fromEntries(joined);
}
