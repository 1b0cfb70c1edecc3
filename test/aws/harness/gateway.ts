import type { LambdaInstance } from "./lambda.ts";
import type { Template } from "./template.ts";

/** The gateway goes by the label alone, and never looks at the bytes. */
const TEXT_TYPE = /^(?:text\/|application\/(?:json|xml|javascript)\b)/i;
const PAYLOAD_BYTES = 6 * 2 ** 20;

/** The HTTP API's part: picks one of the template's routes, asks for a signature where that does, and invokes. */
export async function throughGateway(template: Template, lambda: LambdaInstance, request: Request): Promise<Response> {
  const url = new URL(request.url);
  const routes = template.all("AWS::ApiGatewayV2::Route").map(({ properties }) => properties);
  const [route] = routes
    .filter(({ RouteKey }) => {
      const [method, path] = RouteKey.split(" ");
      return [request.method, "ANY"].includes(method) && url.pathname.startsWith(path.replace("{proxy+}", ""));
    })
    .sort((a, b) => b.RouteKey.length - a.RouteKey.length);
  if (route.AuthorizationType === "AWS_IAM" && !request.headers.get("authorization")?.startsWith("AWS4-HMAC-SHA256")) {
    return Response.json({ message: "Forbidden" }, { status: 403 });
  }
  const body = Buffer.from(await request.arrayBuffer());
  const isBase64Encoded = body.length > 0 && !TEXT_TYPE.test(request.headers.get("content-type") ?? "");
  const event = {
    version: "2.0",
    routeKey: route.RouteKey,
    // As on AWS, where the name is a misnomer.
    rawPath: decodeURIComponent(url.pathname),
    rawQueryString: url.search.slice(1),
    headers: { ...Object.fromEntries(request.headers), "content-length": String(body.length) },
    requestContext: { domainName: url.host, http: { method: request.method } },
    body: body.length > 0 ? body.toString(isBase64Encoded ? "base64" : "utf8") : undefined,
    isBase64Encoded,
  };
  if (Buffer.byteLength(JSON.stringify(event)) > PAYLOAD_BYTES)
    return Response.json({ message: "Request Entity Too Large" }, { status: 413 });
  const { result, error } = await lambda.invoke(event);
  if (error) return Response.json({ message: "Internal Server Error", error }, { status: 500 });
  const answer = result.body ? Buffer.from(result.body, result.isBase64Encoded ? "base64" : "utf8") : null;
  return new Response(answer, { status: result.statusCode, headers: result.headers });
}
