// The fetcher's jar lends its cookies to the browser, and takes over what the page did to them.
import { isDeepStrictEqual } from "node:util";
import { Cookie, type CookieJar } from "tough-cookie";
import type { BrowserCookie } from "./port.ts";

const SAME_SITE: Record<string, BrowserCookie["sameSite"]> = { strict: "Strict", none: "None" };

export async function lendCookies(jar: CookieJar): Promise<BrowserCookie[]> {
  const cookies = (await jar.store.getAllCookies()).filter((cookie) => cookie.TTL() > 0);
  return cookies.map((cookie) => ({
    name: cookie.key,
    value: cookie.value,
    domain: `${cookie.hostOnly ? "" : "."}${cookie.domain}`,
    path: cookie.path ?? "/",
    expires: Number.isFinite(cookie.TTL()) ? Math.ceil((Date.now() + cookie.TTL()) / 1000) : -1,
    httpOnly: cookie.httpOnly,
    secure: cookie.secure,
    sameSite: ((cookie.sameSite !== "none" || cookie.secure) && SAME_SITE[cookie.sameSite ?? ""]) || "Lax",
  }));
}

/** Only the differences, as other fetches may have used the jar meanwhile. */
export async function takeBackCookies(jar: CookieJar, lent: BrowserCookie[], held: BrowserCookie[]): Promise<void> {
  const keyOf = ({ domain, path, name }: BrowserCookie): string => `${domain} ${path} ${name}`;
  const [before, after] = [new Map(lent.map((it) => [keyOf(it), it])), new Set(held.map(keyOf))];
  const hostOf = ({ domain }: BrowserCookie): string => domain.replace(/^\./, "");
  for (const gone of lent.filter((cookie) => !after.has(keyOf(cookie)))) {
    await jar.store.removeCookie(hostOf(gone), gone.path, gone.name);
  }
  for (const cookie of held.filter((it) => !isDeepStrictEqual(before.get(keyOf(it)), it))) {
    const { name: key, domain, expires, sameSite, ...same } = cookie;
    const place = { domain: hostOf(cookie), hostOnly: !domain.startsWith(".") };
    const end = expires < 0 ? "Infinity" : new Date(expires * 1000);
    await jar.store.putCookie(new Cookie({ ...same, ...place, key, expires: end, sameSite: sameSite.toLowerCase() }));
  }
}
