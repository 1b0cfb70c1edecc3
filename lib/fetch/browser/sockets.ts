import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page, WebSocketRoute } from "playwright-core";
import { FetchError } from "../errors.ts";
import type { Activity } from "./activity.ts";
import type { Gateway } from "./gateway.ts";
import type { Traffic } from "./traffic.ts";

/** What a page says into a socket may get no answer, so it is waited for only briefly. */
const REPLY_MS = 2000;

/** Carries a page's WebSockets through the gateway. */
export function relaySockets(page: Page, gateway: Gateway, activity: Activity, traffic: Traffic): Promise<unknown> {
  async function relay(route: WebSocketRoute): Promise<void> {
    const url = route.url().replace(/^ws/, "http");
    const cookie = (await page.context().cookies(url)).map(({ name, value }) => `${name}=${value}`).join("; ");
    const socket = await gateway.openSocket(url, { cookie }, route.protocols());
    const awaitReply = (): void =>
      activity.expect(Promise.race([once(socket, "message"), sleep(REPLY_MS, 0, { ref: false })]));
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", ({ data }: { data: string | ArrayBuffer }) => {
      const message = typeof data === "string" ? data : Buffer.from(data);
      try {
        gateway.spend(message.length);
        route.send(message);
      } catch {
        socket.close();
      }
    });
    socket.addEventListener("close", () => hangUp(route));
    route.onClose(() => socket.close());
    route.onMessage((message) => {
      socket.send(message);
      awaitReply();
    });
    page.once("close", () => socket.close());
    await once(socket, "open");
    awaitReply();
  }

  return page.routeWebSocket(/^wss?:/, (route) => {
    const relayed = relay(route).catch((error: unknown) => {
      if (error instanceof FetchError && !error.passing) traffic.refused(error.message);
      hangUp(route);
    });
    activity.expect(relayed);
    return relayed;
  });
}

function hangUp(route: WebSocketRoute): void {
  route.close().catch(() => undefined);
}
