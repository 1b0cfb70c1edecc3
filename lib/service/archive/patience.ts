// How patient a crawl is with a request that failed.
import type { Entry } from "../../crawl/frontier.ts";
import { siteHost } from "../../crawl/scope.ts";
import { TpgridError } from "../../engine/errors.ts";
import { FetchError, type Fetcher } from "../../fetch/index.ts";
import type { Progress } from "../../store/archive-crawls.ts";
import { ALL_PAUSES, type Patience, type Pause, pauseAfter } from "../jobs/retry.ts";

const AT_HOME: Patience = { pauses: 2, longestMs: Infinity };
/** No other host is worth holding the whole crawl up for long. */
const ELSEWHERE: Patience = { pauses: 1, longestMs: 60_000 };
const IN_AN_OUTAGE: Patience = { pauses: ALL_PAUSES, longestMs: Infinity };

const OUTAGE_CODES = new Set(["network", "timeout", "unknown-host", "proxy", "tls", "robots-unreachable"]);
const TOO_MANY_REQUESTS = 429;

/**
 * The pause before another try, or undefined if the crawl should go on without the address for now.
 * @throws TpgridError when the whole site stays down, which stops the crawl in its place.
 */
export async function pauseFor(
  error: FetchError,
  entry: Entry,
  { pauses, home, landing }: Progress,
  fetcher: Fetcher,
): Promise<Pause | undefined> {
  const atHome = siteHost(new URL(entry.url)) === siteHost(new URL(home));
  const isThrottled = error.response?.status === TOO_MANY_REQUESTS;
  const usual = atHome ? (isThrottled ? IN_AN_OUTAGE : AT_HOME) : ELSEWHERE;
  // A postponed address has had its pauses.
  const pause = pauseAfter(error, pauses, entry.failedAt === undefined ? usual : { ...usual, pauses: 0 });
  if (pause || !atHome || entry.isStart || !suggestsOutage(error)) return pause;
  // A gateway may still serve robots.txt while the application behind it is down.
  const witness = error.code === "http-status" ? landing : new URL("/robots.txt", home).href;
  if (!witness || !(await isDown(fetcher, witness))) return undefined;
  const longer = pauseAfter({ ...error, code: error.code, passing: true }, pauses, IN_AN_OUTAGE);
  if (!longer) throw new TpgridError("site-down", `The site stopped answering. ${error.message}`);
  return longer;
}

function suggestsOutage({ code, passing }: FetchError): boolean {
  return OUTAGE_CODES.has(code) || (code === "http-status" && passing);
}

/** Tells one broken address from a site that is down, which must not cost the crawl all its waiting addresses. */
async function isDown(fetcher: Fetcher, witness: string): Promise<boolean> {
  try {
    await fetcher.fetch(witness);
    return false;
  } catch (error) {
    if (error instanceof FetchError) return suggestsOutage(error);
    throw error;
  }
}
