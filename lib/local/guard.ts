import type { HonoRequest, MiddlewareHandler } from "hono";
import { problem } from "../api/problems.ts";

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i;
/** A sandboxed page has no origin, yet must load its archived images, styles and fonts. */
const REPLAY_PREFIX = "/v1/replay/";

/**
 * Keeps web pages from driving a server that trusts whoever reaches it. A foreign `Host` means DNS rebinding, and a
 * foreign `Origin` or `Sec-Fetch-Site` a request that another site made.
 */
export const loopbackGuard: MiddlewareHandler = async ({ req }, next) => {
  const host = req.header("host") ?? "";
  if (!LOOPBACK_HOST.test(host)) return problem(403, "forbidden", "Host: only localhost and 127.0.0.1 are served.");
  const origin = req.header("origin");
  if (reads(req) && req.path.startsWith(REPLAY_PREFIX) && (origin === undefined || origin === "null")) return next();
  if (isFromElsewhere(req, `http://${host}`)) {
    return problem(403, "forbidden", "Origin: requests from other sites are refused.");
  }
  return next();
};

/** Whether another site's page made the request, other than by a link that a person followed. */
export function isFromElsewhere(req: HonoRequest, ownOrigin: string): boolean {
  const followsLink = reads(req) && req.header("sec-fetch-dest") === "document";
  const isCrossSite = /^(cross|same)-site$/.test(req.header("sec-fetch-site") ?? "") && !followsLink;
  return isCrossSite || (req.header("origin") ?? ownOrigin) !== ownOrigin;
}

const reads = ({ method }: HonoRequest): boolean => method === "GET" || method === "HEAD";
