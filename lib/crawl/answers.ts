// What the answer to a record's link means.
import type { TpgridError } from "../engine/errors.ts";
import type { FetchError, Fetched } from "../fetch/index.ts";

/** Statuses with which a site turns this client away, as opposed to having a fault. */
export const BLOCKING_STATUSES = new Set([401, 403, 429, 451]);
export const GONE_STATUSES = new Set([404, 410]);
const FATAL_CODES = new Set(["login-failed", "no-browser", "bad-header"]);

/** Why an answer shows its item to be gone, if so. Many shops send a withdrawn item's visitors to the front page. */
export function goneReason(asked: string, { status, url }: Fetched, listUrl?: string): string | undefined {
  if (GONE_STATUSES.has(status)) return `${asked} answered with HTTP ${status}.`;
  const isFrontPage = (address: string): boolean => address === new URL("/", address).href;
  const isTurnedAway = url === listUrl || (isFrontPage(url) && !isFrontPage(asked));
  return isTurnedAway ? `${asked} redirects to ${url}.` : undefined;
}

export function isRefusal({ response }: FetchError): boolean {
  return BLOCKING_STATUSES.has(response?.status ?? 0);
}

/** Whether the fault lies in the settings, so that no other link would fare better. */
export function stopsEveryFetch({ code }: TpgridError): boolean {
  return FATAL_CODES.has(code);
}
