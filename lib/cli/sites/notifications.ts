import { setTimeout as sleep } from "node:timers/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Notification } from "../../api/types.ts";
import { toJson } from "../../format/jsonl.ts";
import { toTable } from "../../format/table.ts";
import { ANNOUNCEMENT_TYPES } from "../../store/announcements.ts";
import { type Endpoint, NOTIFICATION_FORMATS } from "../../store/notifications.ts";
import { names, positiveInteger, repeated } from "../arguments.ts";
import { UsageError } from "../errors.ts";
import { EXIT, type Io } from "../io.ts";
import { safeLines } from "../views/words.ts";
import { SitesApi } from "./api.ts";
import { apiAddress, apiOption } from "./api-option.ts";

export interface NotifyOptions {
  notify?: string[];
  notifyOn?: Endpoint["on"];
  notifyFormat?: Endpoint["format"];
  notifyWhere?: string;
  notifySecret?: string;
}

interface LogOptions {
  test?: boolean;
  retry?: string;
  limit: number;
  json?: boolean;
}

/** Longer than one attempt takes. */
const WAIT = { firstMs: 100, slowestMs: 2000, polls: 36 };

export function withNotifyOptions(command: Command): Command {
  return command
    .optionsGroup("Notifications:")
    .option("--notify <url>", "post here, which may be a secret as {env:NAME}; may be repeated", repeated)
    .option("--notify-on <events>", `some of ${ANNOUNCEMENT_TYPES.join(",")}; all by default`, events)
    .addOption(new Option("--notify-format <format>", "json by default").choices(NOTIFICATION_FORMATS))
    .option("--notify-where <condition>", 'which changes count, such as "price < before.price"')
    .option("--notify-secret <reference>", "the signing key, as {env:NAME} or {ssm:NAME}")
    .optionsGroup("Options:");
}

function events(text: string): Endpoint["on"] {
  return names(text).map((name) => {
    const type = ANNOUNCEMENT_TYPES.find((known) => known === name);
    if (!type) throw new InvalidArgumentError(`Choose among ${ANNOUNCEMENT_TYPES.join(", ")}.`);
    return type;
  });
}

export function endpointsFrom(options: NotifyOptions): Endpoint[] | undefined {
  const { notify, notifyOn: on, notifyFormat: format, notifyWhere: where, notifySecret: secret } = options;
  if (!notify && (on ?? format ?? where ?? secret) !== undefined) {
    throw new UsageError("Give --notify with the address too: the setting is replaced whole.");
  }
  return notify?.map((url) => ({ url, on, format, where, secret }));
}

export function registerNotifications(sites: Command, io: Io): void {
  sites
    .command("notifications <name>")
    .description("Show a site's delivery log, send a test, or try a notification again.")
    .addOption(apiOption())
    .addOption(new Option("--test", "send a test to each address, and wait for the outcome").conflicts("retry"))
    .option("--retry <id>", "try this one again now, and wait for the outcome")
    .option("--limit <n>", "how many to show", positiveInteger, 20)
    .option("--json", "as JSON")
    .action(async (name: string, options: LogOptions, command: Command) => {
      const api = new SitesApi(apiAddress(command));
      if (options.test || options.retry) return send(api, name, options, io);
      const log = await api.notifications(name, options.limit);
      if (options.json) await io.print(`${toJson(log, 2)}\n`);
      else if (log.length === 0) io.note(`${name} has sent no notifications. --test sends one.`);
      else await io.print(logTable(log, io.terminalWidth));
    });
}

async function send(api: SitesApi, name: string, { retry, json }: LogOptions, io: Io): Promise<void> {
  const begun = retry ? [await api.retryNotification(name, retry)] : await api.testNotifications(name);
  const ended = await Promise.all(begun.map((notification) => attempted(api, name, notification)));
  if (ended.some(({ state }) => state !== "delivered")) io.exitCode = EXIT.failed;
  await io.print(json ? `${toJson(ended, 2)}\n` : safeLines(ended.map((each) => `${each.to}: ${outcomeOf(each)}`)));
}

/** Waits for the next attempt's outcome. */
async function attempted(api: SitesApi, name: string, begun: Notification): Promise<Notification> {
  let latest = begun;
  const isWaiting = (): boolean => latest.state === "pending" && latest.attempts.length === begun.attempts.length;
  for (let poll = 0; poll < WAIT.polls && isWaiting(); poll++) {
    await sleep(Math.min(WAIT.firstMs * 1.5 ** poll, WAIT.slowestMs));
    latest = await api.notification(name, begun.id);
  }
  return latest;
}

function outcomeOf({ attempts }: Notification): string {
  const last = attempts.at(-1);
  return last ? (last.error ?? `Delivered (HTTP ${last.status}).`) : "It waits in the queue.";
}

function logTable(log: Notification[], width: number | undefined): string {
  const rows = log.map((notification) => {
    const { id, type, to, state, attempts, nextAttemptAt } = notification;
    const next = nextAttemptAt && `${nextAttemptAt.slice(0, 19)}Z`;
    return { id, type, to, state, attempts: attempts.length, next, outcome: outcomeOf(notification) };
  });
  return toTable(Object.keys(rows[0] ?? {}), rows, width);
}
