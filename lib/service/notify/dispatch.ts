// From an announcement to a notification for each endpoint that wants it.
import { randomUUID } from "node:crypto";
import type { Announcement } from "../../store/announcements.ts";
import { changeSetsOf } from "../../store/changes.ts";
import { stableId } from "../../store/keys.ts";
import { createNotification, type Endpoint, getNotification, type Notification } from "../../store/notifications.ts";
import { getSite, type Site } from "../../store/sites.ts";
import { expiryAfter } from "../../store/table.ts";
import { describeCounts, totalOf } from "../changes/compare.ts";
import { ConflictError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { endpointId, endpointLabel, subscribers } from "../sites/endpoints.ts";
import { queueAttempt, report } from "./deliver.ts";
import { bodyOf, type Message, testMessage } from "./message.ts";
import { conditionFault, selectChanges } from "./selection.ts";

/** Safe to repeat: a notification's id comes from its announcement and its endpoint. */
export async function dispatch(services: Services, announcement: Announcement): Promise<void> {
  const site = await getSite(services.table, announcement.site);
  if (!site) return;
  for (const endpoint of subscribers(site.settings, announcement)) {
    const known = await getNotification(services.table, notificationOf(announcement, endpoint));
    if (known) await queueAttempt(services, known);
    else if (announcement.type === "changes") await notifyOfChanges(services, site, endpoint, announcement);
    else await notify(services, endpoint, announcement);
  }
}

/** Sends each endpoint a message of the type "test", with those of the latest changes that meet its condition. */
export async function sendTests(services: Services, site: Site): Promise<Notification[]> {
  const { notify: endpoints = [] } = site.settings;
  if (endpoints.length === 0) throw new ConflictError(`"${site.name}" has no notify setting.`);
  const { value: latest } = await changeSetsOf(services.table, { site: site.name }).next();
  const tests = endpoints.map(async (endpoint) => {
    const message = testMessage(site.name, randomUUID(), services.now());
    const fault = conditionFault(site, endpoint.where);
    if (fault) return noteUnsent(services, endpoint, message, fault);
    const selection = latest && (await selectChanges(services, site, latest.run, endpoint.where));
    return notify(services, endpoint, { ...message, selection });
  });
  return Promise.all(tests);
}

async function notifyOfChanges(services: Services, site: Site, endpoint: Endpoint, news: Announcement): Promise<void> {
  const { where } = endpoint;
  const fault = conditionFault(site, where);
  // Such a condition would never hold, and nobody would learn why all has gone quiet.
  if (fault) return void (await noteUnsent(services, endpoint, news, fault));
  const selection = await selectChanges(services, site, String(news.detail.run), where);
  if (!where) return void (await notify(services, endpoint, { ...news, selection }));
  const { counts } = selection;
  if (totalOf(counts) === 0) return;
  const summary = `The records of ${site.name} changed where ${where}: ${describeCounts(counts)}.`;
  await notify(services, endpoint, { ...news, summary, detail: { ...news.detail, ...counts, where }, selection });
}

async function notify(services: Services, endpoint: Endpoint, message: Message): Promise<Notification> {
  const notification = notificationOf(message, endpoint);
  await store(services, notification, bodyOf(message, endpoint));
  await queueAttempt(services, notification);
  return notification;
}

async function noteUnsent(services: Services, endpoint: Endpoint, message: Message, error: string) {
  const attempts = [{ at: services.now().toISOString(), error }];
  const notification: Notification = { ...notificationOf(message, endpoint), state: "failed", attempts };
  await store(services, notification, undefined);
  await report(services, notification, { error });
  return notification;
}

function store({ table, now, config }: Services, notification: Notification, body: string | undefined): Promise<void> {
  return createNotification(table, notification, body, { expiresAt: expiryAfter(now(), config.runDays) });
}

function notificationOf({ id, type, site, at, summary }: Message, endpoint: Endpoint): Notification {
  const { format = "json", where = "" } = endpoint;
  return {
    // Sorts by time, and has no dot, which would blur the parts of what is signed.
    id: `${at.replace(/[-:.]/g, "")}-${stableId(id, endpointId(endpoint), type === "changes" ? where : "").slice(0, 16)}`,
    ...{ site, type, at, summary, format },
    endpoint: endpointId(endpoint),
    to: endpointLabel(endpoint),
    state: "pending",
    attempts: [],
    once: type === "test" || undefined,
  };
}
