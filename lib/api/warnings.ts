import { isObject } from "../engine/json.ts";

const MOST_NAMED = 5;
const LONGEST_NAME = 40;

/**
 * A misspelt parameter would silently give another answer than the one asked for, and refusing it would break programs
 * that add their own. So every answer gets a header, and a JSON object that is not a file gets `warnings` too.
 */
export async function warnOfUnknown(given: string[], known: string[], response: Response): Promise<Response> {
  const unknown = given.filter((name) => !known.includes(name)).slice(0, MOST_NAMED);
  if (unknown.length === 0) return response;
  const names = unknown.map((name) => encodeURIComponent(name).slice(0, LONGEST_NAME)).join(", ");
  const warning = `Unknown query parameters were ignored: ${names}. This route takes ${known.join(", ") || "none"}.`;
  const { status } = response;
  const headers = new Headers(response.headers);
  headers.set("tpgrid-warning", warning);
  const isData = headers.get("content-type")?.startsWith("application/json") && !isFile(headers);
  if (!isData) return new Response(response.body, { status, headers });
  const data: unknown = await response.json();
  const earlier = isObject(data) && Array.isArray(data.warnings) ? data.warnings : [];
  return Response.json(isObject(data) ? { ...data, warnings: [...earlier, warning] } : data, { status, headers });
}

const isFile = (headers: Headers): boolean =>
  headers.has("content-disposition") || headers.has("content-security-policy");
