import * as z from "zod";
import { decode } from "../engine/dom/index.ts";
import { LIMITS } from "../engine/limits.ts";
import { InvalidFieldError } from "../service/errors.ts";
import { checked, type Operation } from "../service/operations/operation.ts";
import { readBody } from "./bodies.ts";
import type { ApiContext, Translation } from "./router.ts";

/** Fields that a query cannot hold. */
const ONLY_IN_JSON = ["html", "headers", "wrapper", "categoryWords", "edits", "styles", "others"];

/**
 * For an operation on a page: the body is the page itself, or JSON with the page in `html` and any other fields.
 * @param lenient Lets the body or its page be absent, and passes over JSON fields that are not known.
 */
export function pageRequest<Input extends z.ZodObject>(
  { input }: Operation<Input>,
  { lenient = false } = {},
): Translation<z.output<Input>, unknown> {
  const json = lenient
    ? z.object({ ...input.shape, html: z.string().optional() })
    : z.strictObject({ ...input.shape, html: z.string() });
  const page = { schema: { type: "string", format: "binary" } } as const;
  return {
    hidden: ONLY_IN_JSON,
    rawBody: { required: !lenient, content: { "text/html": page, "application/json": { schema: json } } },
    read: async (c) => (lenient && !c.req.raw.body ? {} : await readPage(c, json)) as Partial<z.output<Input>>,
  };
}

async function readPage({ req }: ApiContext, json: z.ZodObject): Promise<object> {
  const bytes = await readBody(req.raw, LIMITS.pageBytes);
  const contentType = req.header("content-type") ?? "";
  if (/^application\/json(?![\w-])/i.test(contentType)) {
    const body = parseJson(bytes);
    if (!isAnswer(body, json)) return checked(json, body);
  }
  return { html: bytes, headers: /html|xml|multipart/i.test(contentType) ? { "content-type": contentType } : {} };
}

/** Whether JSON is the page itself: it holds a list or an object, and none of the operation's fields. */
function isAnswer(body: unknown, { shape }: z.ZodObject): boolean {
  if (typeof body !== "object" || body === null || Object.keys(body).some((key) => Object.hasOwn(shape, key)))
    return false;
  return Object.values(body).some((value) => typeof value === "object" && value !== null);
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decode(bytes).text);
  } catch {
    throw new InvalidFieldError("body", "is not JSON. Send a page as text/html");
  }
}
