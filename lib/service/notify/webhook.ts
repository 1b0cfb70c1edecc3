// One attempt to deliver a message. The address and the key are revealed here, and go no further.

import { Webhook } from "standardwebhooks";
import { TpgridError } from "../../engine/errors.ts";
import { FetchError, type FetchErrorCode } from "../../fetch/errors.ts";
import type { Answer } from "../../fetch/transport.ts";
import { retryAfterMs } from "../../fetch/turns.ts";
import type { Attempt, Endpoint } from "../../store/notifications.ts";
import type { Services } from "../ports.ts";
import { proxyFor } from "../sites/proxy.ts";
import { reveal } from "../sites/references.ts";

export interface Outcome extends Omit<Attempt, "at"> {
  /** No later attempt would fare better. */
  final?: boolean;
  retryAfterMs?: number;
}

type Sender = Pick<Services, "post" | "secrets" | "config" | "now">;

const TIMEOUT_MS = 15_000;
const GONE = 410;
/** Slack names the fault in a word such as `channel_not_found`. Any other body might repeat the address. */
const SLACK_ERROR = /^[a-z_]{3,40}$/;

/** In place of the errors' own messages, which quote the address. */
const FAILURES: Partial<Record<FetchErrorCode, Outcome>> = {
  "bad-url": { error: "The address is not an http or https URL, or holds a user name.", final: true },
  "private-address": {
    error: "The address is not a public one. To send there, use --allow-private (allowPrivate on a stack).",
    final: true,
  },
  "unknown-host": { error: "The address names a host that does not exist." },
  network: { error: "The connection was refused or broke off." },
  proxy: { error: "The proxy refused the request." },
  tls: { error: "No trusted connection could be made." },
  timeout: { error: `The receiver did not answer within ${TIMEOUT_MS / 1000} s.` },
};

export async function sendWebhook(sender: Sender, endpoint: Endpoint, id: string, json: string): Promise<Outcome> {
  const { post, secrets, config } = sender;
  try {
    const url = await reveal(secrets, endpoint.url);
    const headers = await webhookHeaders(sender, endpoint, id, json);
    const options = { ...(await proxyFor(sender)), allowPrivate: config.allowPrivate, timeoutMs: TIMEOUT_MS };
    const answer = await post({ url, headers, json }, options);
    return outcomeOf(answer, endpoint, sender.now());
  } catch (error) {
    if (error instanceof FetchError) return FAILURES[error.code] ?? { error: "The answer could not be read." };
    if (error instanceof TpgridError) return { error: error.message };
    throw error;
  }
}

/** As Standard Webhooks has them: every attempt keeps the id, and is signed with its own time. */
async function webhookHeaders(
  { secrets, now }: Sender,
  { secret }: Endpoint,
  id: string,
  json: string,
): Promise<Record<string, string>> {
  const at = now();
  const headers = { "webhook-id": id, "webhook-timestamp": String(Math.floor(at.getTime() / 1000)) };
  if (!secret) return headers;
  return { ...headers, "webhook-signature": signer(secret, await reveal(secrets, secret)).sign(id, at, json) };
}

function signer(reference: string, key: string): Webhook {
  try {
    return new Webhook(key);
  } catch {
    throw new TpgridError("bad-secret", `The signing key in ${reference} must be whsec_ followed by Base64.`);
  }
}

function outcomeOf({ status, headers, body }: Answer, { format }: Endpoint, now: Date): Outcome {
  if (status >= 200 && status < 300) return { status };
  const word = format === "slack" ? SLACK_ERROR.exec(Buffer.from(body).toString())?.[0] : undefined;
  const remark = status >= 300 && status < 400 ? "a redirect, which is not followed" : word;
  return {
    status,
    error: `The receiver answered with HTTP ${status}${remark ? ` (${remark})` : ""}.`,
    final: status === GONE,
    retryAfterMs: retryAfterMs(headers, now.getTime()),
  };
}
