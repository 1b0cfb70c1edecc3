import { isUtf8 } from "node:buffer";
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from "aws-lambda";
import { problem } from "../api/problems.ts";
import { TRUE_TYPE_HEADER } from "../client/request-bytes.ts";
import type { Objects } from "../service/ports.ts";
import { PREFIX, sha256 } from "../store/keys.ts";
import { PUBLIC_PATH } from "./environment.ts";

type Answer = APIGatewayProxyStructuredResultV2;

interface App {
  fetch(request: Request): Response | Promise<Response>;
}

/** Lambda's limit is 6 MiB, and counts the answer as JSON. */
const MAX_ANSWER_BYTES = 6_000_000;

/** Serves a web app behind an HTTP API, with payload format 2.0. */
export function apiHandler(app: App, objects: Objects): (event: APIGatewayProxyEventV2) => Promise<Answer> {
  return async (event) => {
    const request = toRequest(event);
    const response = refusal(event, request) ?? (await app.fetch(request));
    const body = Buffer.from(await response.arrayBuffer());
    const answer = body.length <= MAX_ANSWER_BYTES ? toAnswer(response, body) : undefined;
    if (answer && Buffer.byteLength(JSON.stringify(answer)) <= MAX_ANSWER_BYTES) return answer;
    const substitute = request.method === "GET" ? await redirectTo(objects, request, response, body) : tooLarge();
    return toAnswer(substitute, Buffer.from(await substitute.arrayBuffer()));
  };
}

function toRequest(event: APIGatewayProxyEventV2): Request {
  const { domainName, http } = event.requestContext;
  // An HTTP API decodes even `rawPath`, so what would now read as syntax is escaped again.
  const path = event.rawPath.replace(/%(?![\da-f]{2})|[?#\\\s]/gi, encodeURIComponent);
  const query = event.rawQueryString ? `?${event.rawQueryString}` : "";
  const trueType = event.headers?.[TRUE_TYPE_HEADER];
  const headers = Object.entries({ ...event.headers, ...(trueType && { "content-type": trueType }) }).map(
    ([name, value = ""]): [string, string] => {
      return [name, value.replace(/[^\t -~]+/g, encodeURI)];
    },
  );
  const hasBody = event.body && http.method !== "GET" && http.method !== "HEAD";
  const body = hasBody ? Buffer.from(event.body ?? "", event.isBase64Encoded ? "base64" : "utf8") : undefined;
  return new Request(`https://${domainName}${path}${query}`, { method: http.method, headers, body });
}

function refusal(event: APIGatewayProxyEventV2, request: Request): Response | undefined {
  if (escapesPublicRoute(event, request)) return problem(403, "forbidden", "This path needs a signed request.");
  if (!isGarbled(event)) return undefined;
  const detail =
    "API Gateway reads a body of this type as UTF-8, which it is not. Send it as application/octet-stream.";
  return problem(415, "not-utf-8", detail);
}

/** Each byte that the gateway replaced has made the body longer than the one that was sent. */
function isGarbled({ body = "", isBase64Encoded, headers }: APIGatewayProxyEventV2): boolean {
  return !isBase64Encoded && body.includes("\ufffd") && Buffer.byteLength(body) !== Number(headers?.["content-length"]);
}

/** The gateway picks the route, and so the authorizer, before a URL parser resolves dot segments. */
function escapesPublicRoute({ routeKey }: APIGatewayProxyEventV2, request: Request): boolean {
  return routeKey?.includes(PUBLIC_PATH) && !new URL(request.url).pathname.startsWith(PUBLIC_PATH);
}

/** The bytes decide, not the content type: a page kept in a legacy charset is "text/html" too. */
function toAnswer({ status, headers }: Response, body: Buffer): Answer {
  const isBase64Encoded = !isUtf8(body);
  return {
    statusCode: status,
    headers: Object.fromEntries(headers),
    body: body.toString(isBase64Encoded ? "base64" : "utf8"),
    isBase64Encoded,
  };
}

async function redirectTo(objects: Objects, request: Request, { headers }: Response, body: Buffer): Promise<Response> {
  const key = `${PREFIX.exports}answers/${sha256(body)}`;
  const contentType = headers.get("content-type") ?? "application/octet-stream";
  await objects.put(key, body, { contentType });
  const location = await objects.downloadUrl(key, {
    filename: new URL(request.url).pathname.split("/").at(-1) || "answer",
    contentType,
    contentEncoding: headers.get("content-encoding") ?? undefined,
  });
  return new Response(null, { status: 303, headers: { location, "cache-control": "no-store" } });
}

function tooLarge(): Response {
  return problem(
    413,
    "too-large",
    "The answer is over Lambda's 6 MB. Upload the page to a site, and download its records.",
  );
}
