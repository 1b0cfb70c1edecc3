import { Hono } from "hono";
import type { Log, Services } from "../service/ports.ts";
import { problem, problemFor } from "./problems.ts";
import { normalized } from "./requests.ts";
import { router } from "./router.ts";
import { ARCHIVE_ROUTES } from "./routes/archive.ts";
import { DATA_ROUTES } from "./routes/data.ts";
import { NOTIFICATION_ROUTES } from "./routes/notifications.ts";
import { PAGE_ROUTES } from "./routes/pages.ts";
import { SITE_ROUTES } from "./routes/sites.ts";
import { WRAPPER_ROUTES } from "./routes/wrappers.ts";

const ROUTES = [
  ...PAGE_ROUTES,
  ...SITE_ROUTES,
  ...DATA_ROUTES,
  ...NOTIFICATION_ROUTES,
  ...WRAPPER_ROUTES,
  ...ARCHIVE_ROUTES,
];

const DESCRIPTION = {
  openapi: "3.1.0",
  info: {
    title: "tpgrid",
    version: "1",
    description: "Errors are RFC 9457 problems, and lists are paged by `cursor`.",
  },
};

/** The HTTP API, the same on Lambda and under `serve`. */
export function createApi(services: Services): Hono {
  const onError = (error: Error): Response => answerError(error, services.log);
  const api = router();
  api.use(async (c, next) => {
    c.set("services", services);
    await next();
    // Answers hold text from pages, so a browser must never guess that one is HTML.
    c.header("x-content-type-options", "nosniff");
  });
  for (const addTo of ROUTES) addTo(api);
  api.doc31("/openapi.json", DESCRIPTION);
  api.notFound((c) =>
    problem(404, "not-found", `No route answers ${c.req.method} here. /openapi.json lists them all.`),
  );
  api.onError(onError);
  return new Hono().all("*", async (c) => api.fetch(await normalized(c.req.raw), c.env)).onError(onError);
}

export function answerError(error: Error, log: Log): Response {
  const known = problemFor(error);
  if (known) return known;
  log.error("A request failed", { error });
  return problem(500, "internal", "Something went wrong on the server. Its log has the cause.");
}
