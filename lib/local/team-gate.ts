// Who may use a server that has a token. docs/team.md has the reasons.
import { AsyncLocalStorage } from "node:async_hooks";
import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { problem } from "../api/problems.ts";
import { isSameSecret } from "../service/same-secret.ts";
import { stableId } from "../store/keys.ts";
import { getSnapshot } from "../store/snapshots.ts";
import type { Table } from "../store/table.ts";
import { consoleFiles } from "./console-files.ts";
import { isFromElsewhere } from "./guard.ts";
import { Passes } from "./passes.ts";

type Answer = (request: Request) => Response | Promise<Response>;

const SESSION_PATH = "/local/session";
const SECONDS = { session: 14 * 86_400, replay: 12 * 3600, transfer: 900 };
const REPLAY = /^\/v1\/replay\/([^/]+\/[^/]+)\/[^/]+$/;
const RESTORED = /^\/v1\/snapshots\/(\w{1,64})\/restored$/;
const PASSED = /^\/pass\/([^/]+)(\/.*)$/;

export class TeamGate {
  readonly #token: string;
  readonly #passes = new Passes(() => new Date());
  readonly #origin = new AsyncLocalStorage<string>();

  constructor(token: string) {
    this.#token = token;
  }

  /** An address for one transfer that needs no token, at whichever name the present caller knows the server by. */
  presign(path: string): string {
    return `${this.#origin.getStore() ?? ""}/pass/${this.#passes.issue(path, SECONDS.transfer)}${path}`;
  }

  /** Lets through to `answer` only what has the token, the console's session or a pass. */
  guard(answer: Answer, table: Table): Hono {
    return new Hono()
      .use(consoleFiles())
      .use((c, next) => this.#origin.run(originOf(c), next))
      .on(["GET", "PUT"], "/pass/*", async (c) => {
        const { pathname, search, origin } = new URL(c.req.url);
        const [, pass, path = ""] = PASSED.exec(pathname) ?? [];
        const scope = (await archiveScope(table, path)) ?? path + search;
        if (!this.#passes.opens(pass, scope)) return refusal("This address has expired. Ask for it again.");
        const response = await answer(new Request(origin + path + search, c.req.raw));
        if (!RESTORED.test(path)) return response;
        // A replayed page's links are relative and keep the pass by themselves, but a restored one's are not.
        const crawl = `/v1/replay/${scope}/`;
        return new Response((await response.text()).replaceAll(crawl, `/pass/${pass}${crawl}`), response);
      })
      .get("/feeds/*", async (c) => {
        const feed = await answer(c.req.raw);
        return feed.status < 400 ? feed : refusal("There is no feed at this address.");
      })
      .use(async (c, next) => this.#refuse(c) ?? next())
      .post(SESSION_PATH, (c) => {
        const cookie = { httpOnly: true, sameSite: "Strict", secure: originOf(c).startsWith("https:") } as const;
        setCookie(c, cookieName(c), this.#passes.issue("session", SECONDS.session), {
          ...cookie,
          maxAge: SECONDS.session,
        });
        return c.body(null, 204);
      })
      .delete(SESSION_PATH, (c) => {
        deleteCookie(c, cookieName(c));
        return c.body(null, 204);
      })
      .all("*", async (c) => {
        const { pathname, search } = new URL(c.req.url);
        // A sandboxed page is a stranger here: it is sent no cookie, so its pictures and links need a pass.
        const scope = bearerOf(c) ? undefined : await archiveScope(table, pathname);
        if (!scope) return answer(c.req.raw);
        return c.redirect(`/pass/${this.#passes.issue(scope, SECONDS.replay)}${pathname}${search}`);
      });
  }

  #refuse(c: Context): Response | undefined {
    const given = bearerOf(c);
    if (given !== undefined) return isSameSecret(given, this.#token) ? undefined : refusal("The token is wrong.");
    // Only the token makes a session, so that one cannot prolong itself.
    const isSignIn = c.req.method === "POST" && c.req.path === SESSION_PATH;
    if (isSignIn || !this.#passes.opens(getCookie(c, cookieName(c)), "session")) {
      return refusal("This server needs its token: set TPGRID_TOKEN, or send it as Authorization: Bearer.");
    }
    return isFromElsewhere(c.req, originOf(c))
      ? problem(403, "forbidden", "Origin: requests from other sites are refused.")
      : undefined;
  }
}

/** What a pass for this piece of archived content opens: its whole crawl, and nothing else. */
async function archiveScope(table: Table, path: string): Promise<string | undefined> {
  const [, id] = RESTORED.exec(path) ?? [];
  const snapshot = id === undefined ? undefined : await getSnapshot(table, id);
  if (snapshot?.origin.kind === "crawl") return `${encodeURIComponent(snapshot.site)}/${snapshot.origin.crawl}`;
  return REPLAY.exec(path)?.[1];
}

const bearerOf = ({ req }: Context): string | undefined =>
  /^Bearer +(.+)/i.exec(req.header("authorization") ?? "")?.[1];

/** A proxy that ends TLS says so. */
function originOf({ req }: Context): string {
  return `${req.header("x-forwarded-proto") === "https" ? "https" : "http"}://${new URL(req.url).host}`;
}

/** Cookies know nothing of ports, and two servers may share a host. */
const cookieName = (c: Context): string => `tpgrid-${stableId(originOf(c)).slice(0, 8)}`;

function refusal(detail: string): Response {
  const answer = problem(401, "unauthorized", detail);
  answer.headers.set("www-authenticate", 'Bearer realm="tpgrid"');
  return answer;
}
