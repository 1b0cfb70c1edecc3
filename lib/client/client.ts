import { setTimeout as sleep } from "node:timers/promises";
import { TpgridError } from "../engine/errors.ts";
import { isLoopbackName } from "../fetch/address.ts";
import { headersForBytes } from "./request-bytes.ts";
import type { Credentials, Signer, UnsignedRequest } from "./sign.ts";

export interface ApiClientOptions {
  /** A team's server's. By default `TPGRID_TOKEN`, unless the address is API Gateway's or `sign` is set. */
  token?: string;
  /** By default, every request is signed but those to this computer and those with a token. */
  sign?: boolean;
  /** By default the one in the API's host name, else `AWS_REGION`. */
  region?: string;
  credentials?: Credentials;
}

export interface ApiRequest extends Partial<UnsignedRequest> {
  /** "manual" hands a redirect back instead of following it. */
  redirect?: "follow" | "manual";
  signal?: AbortSignal;
}

/** The API refused a request. */
export class ApiError extends TpgridError {
  readonly status: number;

  constructor(status: number, code: string, message: string) {
    super(code, message);
    this.name = "ApiError";
    this.status = status;
  }
}

const RETRY = { times: 5, firstMs: 250 };
const API_GATEWAY = /\.execute-api\.([\w-]+)\./;
const TIMEOUT_MS = 60_000;
const REDIRECT_STATUSES = new Set([302, 303, 307]);

/** Talks to `serve` plainly or with its token, and to a deployed stack with the user's AWS signature. */
export class ApiClient {
  /** Without a closing slash. */
  readonly url: string;
  readonly #options: ApiClientOptions;
  readonly #signs: boolean;
  readonly #token: string | undefined;
  #signer: Promise<Signer> | undefined;

  constructor(url: string, options: ApiClientOptions = {}) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new TpgridError("bad-url", `The API's address must be an http or https URL, not "${url}".`);
    }
    const { origin, pathname, hostname } = new URL(url);
    // People paste the address with the start of its routes.
    this.url = origin + pathname.replace(/(?:\/v1)?\/?$/, "");
    this.#options = options;
    const isStack = options.sign === true || API_GATEWAY.test(hostname);
    this.#token = options.token ?? (isStack ? undefined : process.env.TPGRID_TOKEN?.trim() || undefined);
    this.#signs = options.sign ?? (!isLoopbackName(hostname) && this.#token === undefined);
  }

  /** Resolves to the answer whatever its status. `path` starts with a slash and may have a query. */
  async fetch(
    path: string,
    { method = "GET", headers = {}, body, redirect, signal }: ApiRequest = {},
  ): Promise<Response> {
    const url = new URL(`${this.url}/${path.replace(/^\//, "")}`);
    // A plus sign means a space to some and itself to others, and a signature must mean one thing.
    url.search = url.searchParams.toString().replaceAll("+", "%20");
    const sent = this.#signs && body instanceof Uint8Array ? headersForBytes(headers, body) : headers;
    const signed = this.#signs ? await (await this.#loadSigner(url))(url, { method, headers: sent, body }) : headers;
    const response = await this.#send(url, {
      method,
      headers: { ...(this.#token && { authorization: `Bearer ${this.#token}` }), ...signed },
      body: body as BodyInit,
      redirect: "manual",
      signal,
    });
    const location = response.headers.get("location");
    if (redirect === "manual" || !location || !REDIRECT_STATUSES.has(response.status)) return response;
    await response.body?.cancel();
    // The address of a large answer carries its own signature, and must not be given ours.
    return this.#send(new URL(location, url), { signal });
  }

  /** Sends and receives JSON, and waits out throttling. @throws ApiError */
  async json<Answer>(method: string, path: string, value?: unknown): Promise<Answer> {
    const content =
      value === undefined ? {} : { body: JSON.stringify(value), headers: { "content-type": "application/json" } };
    for (let tried = 0; ; tried++) {
      const response = await this.fetch(path, { method, ...content, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const { ok, status } = response;
      const text = await response.text();
      if (ok) return (text ? (parseJson(text) ?? this.#notTheApi(status)) : undefined) as Answer;
      const mayRepeat = status === 429 || (status >= 500 && method !== "POST");
      if (!mayRepeat || tried === RETRY.times) throw this.#refusal(status, text);
      await sleep(RETRY.firstMs * 2 ** tried * (0.5 + Math.random()));
    }
  }

  /** Every item of a list that is paged by `cursor`, such as `all("/v1/sites", "sites")`. */
  async *all<Item>(path: string, field: string): AsyncGenerator<Item> {
    let query = "";
    do {
      const page = await this.json<Record<string, Item[]> & { cursor?: string }>("GET", path + query);
      yield* page[field] ?? [];
      query = page.cursor ? `${path.includes("?") ? "&" : "?"}cursor=${encodeURIComponent(page.cursor)}` : "";
    } while (query);
  }

  async #send(url: URL, init: RequestInit): Promise<Response> {
    try {
      return await fetch(url, init);
    } catch (error) {
      const { message, cause } = error as { message: string; cause?: { code?: string; message?: string } };
      const hint = isLoopbackName(url.hostname) ? " Is `tpgrid serve` running there?" : "";
      const why = cause?.code ?? cause?.message ?? message;
      throw new TpgridError("unreachable", `No answer from ${url.origin} (${why}).${hint}`, { cause: error });
    }
  }

  #loadSigner({ hostname }: URL): Promise<Signer> {
    const { AWS_REGION, AWS_DEFAULT_REGION } = process.env;
    const region = this.#options.region ?? API_GATEWAY.exec(hostname)?.[1] ?? AWS_REGION ?? AWS_DEFAULT_REGION;
    if (!region) {
      const advice = "set AWS_REGION, or TPGRID_TOKEN if it is a team's server";
      throw new TpgridError("no-region", `${hostname} does not show its AWS region: ${advice}.`);
    }
    this.#signer ??= import("./sign.ts").then(({ awsSigner }) => awsSigner(region, this.#options.credentials));
    return this.#signer;
  }

  /** tpgrid answers with a problem's `detail`, and API Gateway with a `message`. */
  #refusal(status: number, text: string): ApiError {
    const { code, detail, message } = (parseJson(text) ?? {}) as Record<string, string | undefined>;
    if (detail) return new ApiError(status, code ?? "api", detail);
    const hint = status === 403 && this.#signs ? " Your AWS credentials need execute-api:Invoke on this API." : "";
    return new ApiError(
      status,
      "api",
      `${this.url} answered with HTTP ${status}${message ? `: ${message}` : ""}.${hint}`,
    );
  }

  #notTheApi(status: number): never {
    throw new ApiError(status, "api", `${this.url} did not answer with JSON. Is that tpgrid's address?`);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
