import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface Reply {
  status?: number;
  headers?: Record<string, string | string[]>;
  body?: string | Uint8Array;
}

/** Returning nothing leaves the response to the handler. */
export type Handler = (
  request: IncomingMessage,
  response: ServerResponse,
) => Reply | undefined | Promise<Reply | undefined>;

/** A web server on loopback that notes every request. With no `robots`, it has no robots.txt. */
export async function startOrigin(handler: Handler, robots: Reply = { status: 404 }) {
  const origin = {
    handler,
    robots,
    url: "",
    port: 0,
    connections: 0,
    /** All but those for robots.txt. */
    requests: [] as { path: string; headers: IncomingHttpHeaders; at: number }[],
    robotsRequests: 0,
    paths: () => origin.requests.map(({ path }) => path),
    async stop() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  const server = createServer(async (request, response) => {
    const { url: path = "", headers } = request;
    const isRobots = path.endsWith("/robots.txt");
    if (isRobots) origin.robotsRequests++;
    else origin.requests.push({ path, headers, at: Date.now() });
    const reply = isRobots ? origin.robots : await origin.handler(request, response);
    if (reply)
      response.writeHead(reply.status ?? 200, { "content-type": "text/html", ...reply.headers }).end(reply.body);
  });
  server.on("connection", () => origin.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  origin.port = (server.address() as AddressInfo).port;
  origin.url = `http://127.0.0.1:${origin.port}`;
  return origin;
}
