import { z } from "@hono/zod-openapi";
import type { HonoRequest } from "hono";
import type { Page } from "../engine/dom/page.ts";
import { LIMITS } from "../engine/limits.ts";
import { InvalidFieldError } from "../service/errors.ts";
import { readBody } from "./bodies.ts";
import { InvalidRequestError } from "./problems.ts";
import { HttpUrl, Instant } from "./router.ts";

/** What may be said about a page in the query, or beside `html` in a JSON body. */
export const PageFacts = z.object({ url: HttpUrl.optional(), fetchedAt: Instant.optional() });

export const JsonPage = PageFacts.extend({ html: z.string(), headers: z.record(z.string(), z.string()).optional() });

/** Describes a body that is the page itself, or JSON around it. `readPageRequest` does the checking. */
export function pageBody(json: z.ZodType) {
  const schema = z.toJSONSchema(json, { target: "openapi-3.0", io: "input", unrepresentable: "any" }) as object;
  return {
    required: true,
    content: { "text/html": { schema: { type: "string" as const, format: "binary" } }, "application/json": { schema } },
  };
}

/** The page, and the JSON body's other fields if it came as JSON. */
export async function readPageRequest<Body extends z.infer<typeof JsonPage>>(
  request: HonoRequest,
  facts: z.infer<typeof PageFacts>,
  schema: z.ZodType<Body>,
): Promise<{ page: Page; options: Partial<Body> }> {
  const bytes = await readBody(request.raw, LIMITS.pageBytes);
  const { url, fetchedAt } = facts;
  const contentType = request.header("content-type") ?? "";
  if (!/^application\/json/i.test(contentType)) {
    const headers: Record<string, string> = /html|multipart/i.test(contentType) ? { "content-type": contentType } : {};
    return { page: { html: bytes, url, fetchedAt, headers }, options: {} };
  }
  const checked = schema.safeParse(parseJson(bytes));
  if (!checked.success) throw new InvalidRequestError(checked.error, "json");
  const body = checked.data;
  const page = { html: body.html, url: body.url ?? url, fetchedAt: body.fetchedAt ?? fetchedAt, headers: body.headers };
  return { page, options: body };
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new InvalidFieldError("body", "is not JSON. Send a page as text/html");
  }
}
