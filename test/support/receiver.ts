import { text } from "node:stream/consumers";
import { type Reply, startOrigin } from "./origin.ts";

export const SIGNING_KEY = `whsec_${Buffer.from("a key that only the tests know").toString("base64")}`;

/** A webhook's receiver on loopback. It gives the `replies` in turn, and then 204. */
export async function startReceiver(replies: Reply[] = []) {
  const received: { path: string; headers: Record<string, string>; body: string }[] = [];
  const origin = await startOrigin(async (request) => {
    received.push({ path: request.url, headers: request.headers as Record<string, string>, body: await text(request) });
    return replies.shift() ?? { status: 204 };
  });
  return { ...origin, origin, replies, received, messages: () => received.map(({ body }) => JSON.parse(body)) };
}
