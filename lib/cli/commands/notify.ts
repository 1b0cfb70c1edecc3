import { randomUUID } from "node:crypto";
import { type Command, Option } from "commander";
import { TpgridError } from "../../engine/errors.ts";
import { postJson } from "../../fetch/post.ts";
import { environmentSecrets } from "../../local/secrets.ts";
import { bodyOf, testMessage } from "../../service/notify/message.ts";
import { sendWebhook } from "../../service/notify/webhook.ts";
import { EndpointSchema, endpointLabel } from "../../service/sites/endpoints.ts";
import { type Endpoint, NOTIFICATION_FORMATS } from "../../store/notifications.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";
import { safeLines } from "../views/words.ts";

interface Options extends Pick<Endpoint, "format" | "secret"> {
  allowPrivate?: boolean;
  proxy?: string;
}

export function register(program: Command, io: Io): void {
  program
    .command("notify")
    .description("Send a test notification to a webhook or to Slack, with no server.")
    .argument("<url>", "where to post; it may be a secret, as {env:NAME}")
    .addOption(new Option("-f, --format <format>", "json by default").choices(NOTIFICATION_FORMATS))
    .option("--secret <reference>", "the signing key, as {env:NAME}")
    .option("--allow-private", "let the address be a loopback or private one")
    .option("--proxy <url>", "send through this HTTP proxy")
    .action((url: string, options: Options) => sendTest(url, options, io));
}

async function sendTest(url: string, { format, secret, allowPrivate = false, proxy }: Options, io: Io): Promise<void> {
  const { data: endpoint, error: refusal } = EndpointSchema.safeParse({ url, format, secret });
  if (!endpoint)
    throw new UsageError(
      refusal.issues
        .map(({ path, message }) => `${path[0] === "url" ? "The address" : "The key"} ${message}.`)
        .join(" "),
    );
  const now = (): Date => new Date();
  const sender = { post: postJson, secrets: environmentSecrets(), config: { allowPrivate, proxy }, now };
  const message = testMessage("example", randomUUID(), now());
  const { status, error } = await sendWebhook(sender, endpoint, message.id, bodyOf(message, endpoint));
  if (error) throw new TpgridError("not-delivered", error);
  await io.print(safeLines([`${endpointLabel(endpoint)}: Delivered (HTTP ${status}).`]));
}
