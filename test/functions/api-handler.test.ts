import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { Hono } from "hono";
import { describe, expect, it, vi } from "vitest";
import { apiHandler } from "../../lib/aws/api-handler.ts";
import { headersForBytes } from "../../lib/client/request-bytes.ts";
import type { Objects } from "../../lib/service/ports.ts";

const LATIN1 = Buffer.from("<p>café</p>", "latin1");
const app = new Hono()
  .get("/sites/:site", (c) => c.json({ site: c.req.param("site"), q: c.req.query("q") }))
  .post("/echo", async (c) => c.body(await c.req.arrayBuffer(), 200, { "content-type": "text/html" }))
  .post("/type", (c) => c.text(c.req.header("content-type") ?? ""))
  .all("/quotes/:count", (c) => c.text('"'.repeat(Number(c.req.param("count")))))
  .get("/feeds/:secret", (c) => c.text("feed"));

const objects = { put: vi.fn(), downloadUrl: async (key: string) => `https://bucket.example/${key}` };

function call(method: string, rawPath: string, rest: Partial<APIGatewayProxyEventV2> = {}) {
  const requestContext = { domainName: "api.example", http: { method } };
  const event = { routeKey: "ANY /{proxy+}", rawPath, requestContext, ...rest } as APIGatewayProxyEventV2;
  return apiHandler(app, objects as unknown as Objects)(event);
}

describe("the API's handler", () => {
  it.each(["café shop", "100%", "c# jobs", "日本語"])(
    "reads the site %s from a path that the gateway decoded",
    async (site) => {
      const { body = "" } = await call("GET", `/sites/${site}`, { rawQueryString: "q=a%26b" });
      expect(JSON.parse(body)).toEqual({ site, q: "a&b" });
    },
  );

  it("carries bytes that are not UTF-8 both ways, whatever their content type", async () => {
    const body = LATIN1.toString("base64");
    expect(await call("POST", "/echo", { body, isBase64Encoded: true })).toMatchObject({ body, isBase64Encoded: true });
  });

  it("gives a body that was sent as bytes its true type back", async () => {
    const headers = headersForBytes({ "Content-Type": "text/html; charset=koi8-r" }, LATIN1);
    expect(headers["content-type"]).toBe("application/octet-stream");
    const sent = { headers, body: LATIN1.toString("base64"), isBase64Encoded: true };
    expect((await call("POST", "/type", sent)).body).toBe("text/html; charset=koi8-r");
  });

  it("refuses a body that the gateway has garbled, but not a page's own replacement character", async () => {
    const asText = (bytes: Buffer) => ({ body: bytes.toString(), headers: { "content-length": `${bytes.length}` } });
    expect((await call("POST", "/echo", asText(LATIN1))).statusCode).toBe(415);
    expect((await call("POST", "/echo", asText(Buffer.from("<p>\ufffd")))).statusCode).toBe(200);
  });

  it("takes a header that is not ASCII", async () => {
    expect((await call("GET", "/sites/a", { headers: { referer: "https://例え.jp/" } })).statusCode).toBe(200);
  });

  it("redirects to S3 when an answer outgrows 6 MB as Lambda counts it", async () => {
    expect((await call("GET", "/quotes/2900000")).statusCode).toBe(200);
    const { statusCode, headers } = await call("GET", "/quotes/3100000");
    const [key, stored] = objects.put.mock.lastCall ?? [];
    expect([statusCode, headers?.location, stored.length]).toEqual([303, `https://bucket.example/${key}`, 3_100_000]);
    expect(key).toMatch(/^exports\//);
  });

  it("stores nothing for a POST, and says what to do", async () => {
    objects.put.mockClear();
    expect(await call("POST", "/quotes/7000000")).toMatchObject({
      statusCode: 413,
      body: expect.stringContaining("6 MB"),
    });
    expect(objects.put).not.toHaveBeenCalled();
  });

  it.each(["/feeds/../sites/a", "/feeds/%2e%2E/sites/a"])("keeps the unsigned route from reaching %s", async (path) => {
    const routeKey = "GET /feeds/{proxy+}";
    expect((await call("GET", "/feeds/secret", { routeKey })).body).toBe("feed");
    expect((await call("GET", path, { routeKey })).statusCode).toBe(403);
  });
});
