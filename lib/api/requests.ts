import { decode } from "../engine/dom/index.ts";
import { LIMITS } from "../engine/limits.ts";
import { InvalidFieldError } from "../service/errors.ts";
import { readBody } from "./bodies.ts";

/** Room for a page of the largest size inside JSON. */
const MAX_BODY_BYTES = 2 * LIMITS.pageBytes;

/**
 * Evens out how tools send the same request: blank query fields count as absent, and a JSON object counts as JSON
 * whatever its label, since `curl -d` calls it a form and Windows editors put a byte order mark before it.
 */
export async function normalized(request: Request): Promise<Request> {
  const url = new URL(request.url);
  for (const [name, value] of [...url.searchParams]) if (value === "") url.searchParams.delete(name);
  const { method } = request;
  const headers = new Headers(request.headers);
  if (method === "GET" || method === "HEAD") return new Request(url, { method, headers });
  const bytes = await readBody(request, MAX_BODY_BYTES);
  if (bytes.length === 0) {
    headers.delete("content-type");
    return new Request(url, { method, headers });
  }
  const startsAsObject = /^\s*\{\s*["}]/.test(decode(bytes.subarray(0, 64)).text);
  const isJson = startsAsObject && !/html/i.test(headers.get("content-type") ?? "");
  if (isJson) headers.set("content-type", "application/json");
  return new Request(url, { method, headers, body: isJson ? jsonText(bytes) : (bytes as Uint8Array<ArrayBuffer>) });
}

/** PowerShell redirects into UTF-16. A legacy encoding cannot be told from a few words, and would be stored garbled. */
function jsonText(bytes: Uint8Array): string {
  const { text, isValid } = decode(bytes);
  if (!isValid) throw new InvalidFieldError("body", "is not UTF-8. Save or send the JSON as UTF-8");
  return text;
}
