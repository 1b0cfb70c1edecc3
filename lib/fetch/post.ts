import manifest from "../../package.json" with { type: "json" };
import type { Answer, TransportOptions } from "./transport.ts";
import { fetchableUrl } from "./urls.ts";

export interface JsonPost {
  url: string;
  headers: Record<string, string>;
  json: string;
}

/**
 * Sends one message to a receiver that asked for it, so it reads no robots.txt and follows no redirect. It passes the
 * same address guard as a fetch.
 * @throws FetchError, whose message may quote the address.
 */
export type PostJson = (request: JsonPost, options: TransportOptions) => Promise<Answer>;

const MAX_ANSWER_BYTES = 4 * 1024 * 1024;

export const postJson: PostJson = async ({ url, headers, json }, options) => {
  const body = { type: "application/json", text: json };
  const hop = { url: fetchableUrl(url), method: "POST", body } as const;
  const transport = new (await import("./transport.ts")).Transport(options);
  try {
    const own = { "user-agent": `tpgrid/${manifest.version}`, "content-type": body.type };
    return await transport.send(hop, { ...own, ...headers }, MAX_ANSWER_BYTES);
  } finally {
    await transport.close();
  }
};
