import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { readBody } from "../api/bodies.ts";
import { problem, problemFor } from "../api/problems.ts";
import type { ApiClient } from "../client/index.ts";
import { TpgridError } from "../engine/errors.ts";
import { LIMITS } from "../engine/limits.ts";
import { NotFoundError } from "../service/errors.ts";
import type { UploadTarget } from "../service/ports.ts";
import { consoleFiles } from "./console-files.ts";
import { loopbackGuard } from "./guard.ts";

const RELAY_PATH = "/local/relay";
const PASSED_ON =
  /^(content-(type|disposition|security-policy)|cache-control|location|retry-after|referrer-policy|x-content-type-options|x-dns-prefetch-control|access-control-allow-origin)$/;

/** The console's files, and the API of a deployed stack behind the user's signature. */
export function consoleProxy(api: ApiClient): Hono {
  const uploads = new Map<string, UploadTarget>();
  return new Hono()
    .use(loopbackGuard, consoleFiles())
    .post("/v1/sites/:site/uploads", async (c) => {
      const answer = await forward(api, c.req.raw);
      if (!answer.ok) return answer;
      // The console may talk to this origin alone, so its upload to the bucket passes through here.
      const [target, id] = [(await answer.json()) as UploadTarget, randomUUID()];
      uploads.set(id, target);
      return c.json({ ...target, url: `${new URL(c.req.url).origin}${RELAY_PATH}/${id}`, headers: {} }, 201);
    })
    .put(`${RELAY_PATH}/:id`, async (c) => {
      const target = uploads.get(c.req.param("id"));
      if (!target) throw new NotFoundError("This upload address has been used.");
      uploads.delete(c.req.param("id"));
      const body = (await readBody(c.req.raw, LIMITS.pageBytes)) as BodyInit;
      const { ok, status } = await fetch(target.url, { method: "PUT", headers: target.headers, body });
      return ok ? c.body(null, 200) : problem(502, "upload-refused", `The inbox answered with HTTP ${status}.`);
    })
    .all("/v1/*", (c) => forward(api, c.req.raw))
    .get("/openapi.json", (c) => forward(api, c.req.raw))
    .onError((error) => {
      const isUpstream =
        error instanceof TpgridError && ["unreachable", "no-credentials", "no-region"].includes(error.code);
      return (isUpstream ? undefined : problemFor(error)) ?? problem(502, "unreachable", error.message);
    });
}

async function forward(api: ApiClient, request: Request): Promise<Response> {
  const { pathname, search } = new URL(request.url);
  const body = await readBody(request, LIMITS.pageBytes);
  // A restored page's links depend on whether a browser's tab asks for it.
  const accept = request.headers.get("accept") ?? "*/*";
  const contentType = request.headers.get("content-type") ?? "application/octet-stream";
  const content = body.length > 0 && { body, headers: { accept, "content-type": contentType } };
  const answer = await api.fetch(pathname + search, {
    method: request.method,
    redirect: "manual",
    headers: { accept },
    ...content,
  });
  const location = answer.headers.get("location");
  if (answer.status !== 303 || !location || !URL.canParse(location)) return passOn(answer);
  // A large answer lies in the bucket, without the headers that keep archived content inert.
  const large = passOn(await fetch(location));
  large.headers.set("content-security-policy", "sandbox allow-downloads; default-src 'none'");
  return large;
}

function passOn({ body, status, headers }: Response): Response {
  return new Response(body, { status, headers: [...headers].filter(([name]) => PASSED_ON.test(name)) });
}
