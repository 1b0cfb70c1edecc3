import type { Capture } from "../../archive/capture.ts";
import { mediaType } from "../../archive/media-type.ts";
import type { Entry } from "../../crawl/frontier.ts";
import type { Skip } from "../../crawl/skips.ts";
import { LIMITS } from "../../engine/limits.ts";
import { addressKey } from "../../engine/xtm/index.ts";
import { type Exchange, expectOk, FetchError, type Fetcher, type Redirect } from "../../fetch/index.ts";
import type { Crawl } from "../../store/archive-crawls.ts";
import { sha256 } from "../../store/keys.ts";
import type { Pause } from "../jobs/retry.ts";
import { pauseFor } from "./patience.ts";

export type Answer =
  | { kind: "answer"; capture: Capture; body: Uint8Array }
  | { kind: "skip"; skip: Skip }
  | { kind: "pause"; pause: Pause; cause: string };

const MAX_RESOURCE_BYTES = 4 * LIMITS.pageBytes;
const MAX_HEADER_LENGTH = 4096;
const MAX_HEADERS = 64;

/** Makes one request for an entry. A redirect is an answer like any other: its target becomes an entry of its own. */
export async function fetchEntry(fetcher: Fetcher, crawl: Crawl, entry: Entry): Promise<Answer> {
  const maxBytes = Math.min(MAX_RESOURCE_BYTES, crawl.plan.maxBytes - crawl.progress.bytes);
  const accept = entry.label === "requisite" ? "*/*" : undefined;
  let hops = 0;
  // A site that sets a cookie or a session id sends the visitor round to where it began, once.
  const allowRedirect = ({ location }: Redirect): boolean => hops++ === 0 && leadsBack(entry, location);
  try {
    return answer(entry, expectOk(await fetcher.fetch(entry, { maxBytes, accept, allowRedirect })));
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    const redirect = error.code === "redirect-vetoed" ? error.redirects.at(-1) : undefined;
    if (!redirect) {
      const pause = await pauseFor(error, entry, crawl.progress, fetcher);
      return pause ? { kind: "pause", pause, cause: error.message } : refusal(error, entry, crawl, maxBytes);
    }
    if (!leadsBack(entry, redirect.location)) return answer(entry, redirect, redirect.location);
    return skip(entry, "too-many-redirects", `${entry.url} redirects in a circle.`);
  }
}

function leadsBack({ key, trail = [] }: Entry, location: string): boolean {
  return [key, ...trail].includes(addressKey(location));
}

function answer(
  { key, label: role, depth, position, pageEncoding }: Entry,
  exchange: Exchange,
  location?: string,
): Answer {
  const { url, status, statusText, requestHeaders, fetchedAt, body } = exchange;
  const headers = exchange.rawHeaders
    .filter(([name, value]) => name.toLowerCase() !== "set-cookie" && name.length + value.length <= MAX_HEADER_LENGTH)
    .slice(0, MAX_HEADERS);
  const type = mediaType(exchange.headers["content-type"], url, body);
  const request = { key, url, role, depth, position, pageEncoding, fetchedAt, requestHeaders };
  const response = { status, statusText, headers, location, type, sha256: sha256(body), size: body.length };
  return { kind: "answer", capture: { ...request, ...response, isNew: false }, body };
}

function skip({ url, via }: Entry, reason: Skip["reason"], detail: string, passing?: true): Answer {
  return { kind: "skip", skip: { url, reason, detail, passing, via } };
}

/** One huge file early on is passed over. Once half the bytes are spent, whatever does not fit ends the crawl. */
function refusal({ code, message, passing }: FetchError, entry: Entry, { plan }: Crawl, maxBytes: number): Answer {
  if (code !== "too-large" || maxBytes === MAX_RESOURCE_BYTES) return skip(entry, code, message, passing || undefined);
  const detail = `${entry.url} is larger than the ${maxBytes} bytes that the budget has left.`;
  return skip(entry, maxBytes < plan.maxBytes / 2 ? "bytes-budget" : "too-large", detail);
}
