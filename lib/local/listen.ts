import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { TpgridError } from "../engine/errors.ts";
import { hasCode } from "./files.ts";

export interface Listening {
  url: string;
  close(): Promise<void>;
}

/** Port 0 takes any free one. */
export async function listen(
  answer: (request: Request) => Response | Promise<Response>,
  port: number,
  host = "127.0.0.1",
): Promise<Listening> {
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    if (hasCode(error, "EADDRNOTAVAIL", "ENOTFOUND", "EAI_AGAIN", "EAFNOSUPPORT")) {
      throw new TpgridError("bad-host", `${host} is not an address of this computer. 0.0.0.0 stands for all of them.`);
    }
    if (!hasCode(error, "EADDRINUSE", "EACCES")) throw error;
    const cause = hasCode(error, "EACCES") ? "needs more rights" : "is taken";
    throw new TpgridError("port-unavailable", `Port ${port} ${cause}. Choose another with --port.`);
  }
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
