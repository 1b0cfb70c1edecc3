import { randomUUID } from "node:crypto";
import {
  changeNotification,
  deleteNotificationBody,
  getNotification,
  getNotificationBody,
  type Notification,
  type NotificationRef,
} from "../../store/notifications.ts";
import { changeSite, getSite, type Site } from "../../store/sites.ts";
import { ConflictError, NotFoundError } from "../errors.ts";
import type { Delivery } from "../messages.ts";
import type { Services } from "../ports.ts";
import { endpointId } from "../sites/endpoints.ts";
import { type Outcome, sendWebhook } from "./webhook.ts";

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
/** Between attempts: a day in all. */
const PAUSES_MS = [5 * SECOND, 30 * SECOND, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE, 2 * HOUR, 6 * HOUR, 15 * HOUR];
const LONGEST_PAUSE_MS = Math.max(...PAUSES_MS);
/** Longer than an attempt. If its worker dies, the next one goes on after this. */
const CLAIM_MS = MINUTE;
/** The most that a queue delays a job, so a longer pause takes several. */
const MAX_DELAY_SECONDS = 900;
/** A receiver's restart rings no alarm, and an outage does so long before the last attempt. */
const ALARMING_ATTEMPTS = 5;
const KEPT_ATTEMPTS = 20;

const TAKEN_AWAY: Outcome = { error: "The site's notify setting no longer has this address.", final: true };

/** Makes an attempt if one is due, and sends the job for the next. Of two jobs at once, only one makes it. */
export async function deliver(services: Services, ref: NotificationRef, { idle }: Delivery): Promise<void> {
  const { table } = services;
  const [claim, now] = [randomUUID(), services.now()];
  let notification = await changeNotification(table, ref, (current) =>
    waitOf(current, now) === 0 ? { ...current, claim, nextAttemptAt: later(now, CLAIM_MS) } : undefined,
  );
  if (notification?.claim === claim) {
    const attempt = attemptOf(services, notification);
    const outcome = await (idle?.(attempt) ?? attempt);
    const at = services.now();
    notification = await changeNotification(table, ref, (current) =>
      current.claim === claim ? afterAttempt(current, outcome, at) : undefined,
    );
    if (notification) await report(services, notification, outcome);
  }
  if (notification?.state === "delivered") await deleteNotificationBody(table, ref);
  if (notification) await queueAttempt(services, notification);
}

export async function queueAttempt({ queues, now }: Services, notification: Notification): Promise<void> {
  const waitMs = waitOf(notification, now());
  if (waitMs === undefined) return;
  const { site, id } = notification;
  const delaySeconds = Math.min(Math.ceil(waitMs / SECOND), MAX_DELAY_SECONDS);
  await queues.send("notify", [{ kind: "deliver", site, id }], { delaySeconds });
}

export async function loadNotification({ table }: Services, ref: NotificationRef): Promise<Notification> {
  const notification = await getNotification(table, ref);
  if (!notification) throw new NotFoundError(`"${ref.site}" has no notification ${ref.id}.`);
  return notification;
}

/** Has one that is not delivered tried at once, with its id and its body. */
export async function retryNow(services: Services, ref: NotificationRef): Promise<Notification> {
  const { table } = services;
  const known = await loadNotification(services, ref);
  if (known.state === "delivered") throw new ConflictError(`Notification ${ref.id} has been delivered.`);
  if (!(await getNotificationBody(table, ref)))
    throw new ConflictError(`Notification ${ref.id} has no message to send.`);
  const nextAttemptAt = services.now().toISOString();
  const notification = await changeNotification(table, ref, (current) => {
    if (current.state === "failed") return { ...current, state: "pending", once: true, nextAttemptAt };
    return current.state === "pending" && !current.claim ? { ...current, nextAttemptAt } : undefined;
  });
  await queueAttempt(services, notification ?? known);
  return notification ?? known;
}

/** Undefined when no attempt is to come. A time beyond any pause was noted while the clock was ahead. */
function waitOf({ state, nextAttemptAt = "" }: Notification, now: Date): number | undefined {
  if (state !== "pending") return undefined;
  const waitMs = Date.parse(nextAttemptAt) - now.getTime();
  return waitMs > 0 && waitMs <= LONGEST_PAUSE_MS + MINUTE ? waitMs : 0;
}

const later = (time: Date, ms: number): string => new Date(time.getTime() + ms).toISOString();

/** The endpoint is looked up each time, so a corrected key helps the messages that wait. */
async function attemptOf(services: Services, notification: Notification): Promise<Outcome> {
  const { table } = services;
  const [site, body] = await Promise.all([getSite(table, notification.site), getNotificationBody(table, notification)]);
  const endpoint = site?.settings.notify?.find((each) => endpointId(each) === notification.endpoint);
  return endpoint && body ? sendWebhook(services, endpoint, notification.id, body) : TAKEN_AWAY;
}

function afterAttempt(
  before: Notification,
  { status, error, final, retryAfterMs = 0 }: Outcome,
  at: Date,
): Notification {
  const attempts = [...before.attempts, { at: at.toISOString(), status, error }].slice(-KEPT_ATTEMPTS);
  const noted = { ...before, attempts, claim: undefined, nextAttemptAt: undefined };
  if (!error) return { ...noted, state: "delivered" };
  const pauseMs = final || before.once ? undefined : PAUSES_MS[before.attempts.length];
  if (pauseMs === undefined) return { ...noted, state: "failed" };
  return { ...noted, nextAttemptAt: later(at, Math.min(Math.max(pauseMs, retryAfterMs), LONGEST_PAUSE_MS)) };
}

/** A test that fails rings no alarm, as a person is looking at it. */
export async function report(services: Services, notification: Notification, outcome: Outcome): Promise<void> {
  const { table, log, metrics } = services;
  const { site, id, type, endpoint, to, state, attempts, once, nextAttemptAt } = notification;
  const { error } = outcome;
  const fields = { site, notification: id, type, to, attempt: attempts.length };
  if (error) log.warn("Notification not delivered", { ...fields, cause: error, nextAttemptAt });
  else log.info("Notification delivered", fields);
  const isAlarming = !once && outcome !== TAKEN_AWAY && (state === "failed" || attempts.length >= ALARMING_ATTEMPTS);
  if (error && !isAlarming) return;
  metrics.count(error ? "NotificationsFailing" : "NotificationsDelivered");
  await changeSite(table, site, (current) => withDelivery(current, endpoint, error));
}

/** Also forgets the endpoints that the site no longer has. */
function withDelivery(site: Site, endpoint: string, error: string | undefined): Site | undefined {
  if (site.undelivered?.[endpoint] === error) return undefined;
  const causes = (site.settings.notify ?? []).map(endpointId).flatMap((id) => {
    const cause = id === endpoint ? error : site.undelivered?.[id];
    return cause ? [[id, cause]] : [];
  });
  return { ...site, undelivered: Object.fromEntries(causes) };
}
