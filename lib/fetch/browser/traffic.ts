import { getDomain } from "tldts";
import { isPassingStatus } from "../errors.ts";
import type { Answer } from "../transport.ts";
import type { PageRequest } from "./gateway.ts";

/** A script's request, and the JSON that it got. */
export interface DataExchange {
  request: PageRequest;
  json: string;
}

export interface Failure {
  message: string;
  /** Whether it may go away. */
  passing: boolean;
}

const KEPT_JSON_LENGTH = 20_000_000;
const MAX_NOTICES = 3;
const DENYING_STATUSES = new Set([401, 403]);

/** What stays the same from one page of an answer to the next. */
export function endpointOf({ method, url }: Pick<PageRequest, "method" | "url">): string {
  const { origin, pathname } = new URL(url);
  return `${method} ${origin}${pathname.replace(/\d+/g, "0")}`;
}

const siteOf = (url: string): string => getDomain(url, { allowPrivateDomains: true }) ?? new URL(url).hostname;
/** A query may hold a token. */
export const withoutQuery = (text: string): string => text.replace(/\?\S*[^\s.]/g, "");

/** What a page's scripts asked for and what came of it, to tell a list that has ended from one that broke off. */
export class Traffic {
  readonly data: DataExchange[] = [];
  /** Set once the page has loaded, when its requests are for more records. */
  isExploring = false;
  unauthorized = false;
  /** When the site was last asked for data, by `performance.now()`. */
  lastAskedAt = Number.NEGATIVE_INFINITY;
  readonly #page: string;
  readonly #answered = new Set<string>();
  /** The endpoints of `data`. */
  readonly #gaveData = new Set<string>();
  readonly #refusals = new Set<string>();
  /** By endpoint: those that have not been made good. */
  readonly #failures = new Map<string, string>();
  #keptLength = 0;

  constructor(page: string) {
    this.#page = page;
  }

  /** Why records may be missing. */
  get failure(): string | undefined {
    return [...this.#failures.values()].at(-1);
  }

  get notices(): string[] {
    return [...this.#refusals].slice(0, MAX_NOTICES).map((reason) => `A request of the page's was refused. ${reason}`);
  }

  answered(request: PageRequest, { status, headers, body }: Answer): void {
    if (request.method === "OPTIONS") return;
    if (this.#mayBringRecords(request)) this.lastAskedAt = performance.now();
    if (status === 401 && new URL(request.url).origin === new URL(this.#page).origin) this.unauthorized = true;
    const passing = isPassingStatus(status);
    // A 400 or a 404 is how many lists end.
    if (passing || DENYING_STATUSES.has(status)) {
      this.failed(request, { message: `${request.url} answered with HTTP ${status}.`, passing });
    } else if (status < 300) {
      this.#answered.add(endpointOf(request));
      this.#failures.delete(endpointOf(request));
      if (/json/i.test(headers["content-type"] ?? "") && this.#keptLength < KEPT_JSON_LENGTH) {
        this.#keptLength += body.length;
        this.#gaveData.add(endpointOf(request));
        this.data.push({ request, json: new TextDecoder().decode(body) });
      }
    }
  }

  /** While it loads, a page asks for much that a robot or a guest is denied, such as its basket. */
  failed(request: Pick<PageRequest, "method" | "url">, { message, passing }: Failure): void {
    if (!(passing || this.isExploring) || !this.#mayBringRecords(request)) return;
    this.#failures.set(endpointOf(request), withoutQuery(message));
  }

  refused(reason: string): void {
    this.#refusals.add(withoutQuery(reason));
  }

  /** As opposed to reporting on the visitor, which is posted, or sent to another site, and gets no JSON back. */
  #mayBringRecords(request: Pick<PageRequest, "method" | "url">): boolean {
    const endpoint = endpointOf(request);
    const isRead = request.method === "GET" || this.#answered.has(endpoint);
    return this.#gaveData.has(endpoint) || (isRead && siteOf(request.url) === siteOf(this.#page));
  }
}
