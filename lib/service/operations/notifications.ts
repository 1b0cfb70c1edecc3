import * as z from "zod";
import { ANNOUNCEMENT_TYPES } from "../../store/announcements.ts";
import * as store from "../../store/notifications.ts";
import { loadNotification, retryNow } from "../notify/deliver.ts";
import { sendTests } from "../notify/dispatch.ts";
import { listedSite } from "../sites/manage.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Cursor, Id, paging, SiteName } from "./schemas/common.ts";

const Attempt = z.object({
  at: z.string(),
  status: z.number().optional().describe("The receiver's HTTP status, if it answered"),
  error: z.string().optional().describe("Absent if it was delivered"),
});

const Notification = z
  .object({
    id: z.string().describe("Sent as the webhook-id header"),
    type: z.enum([...ANNOUNCEMENT_TYPES, "test"]),
    at: z.string(),
    summary: z.string(),
    to: z.string().describe("The address's origin, or its reference to a secret"),
    format: z.enum(store.NOTIFICATION_FORMATS),
    state: z.enum(store.NOTIFICATION_STATES),
    attempts: z.array(Attempt),
    nextAttemptAt: z.string().optional(),
  })
  .meta({ id: "Notification" });

/** Parsing leaves out what only the worker needs. */
const shown = (notification: store.Notification): z.infer<typeof Notification> => Notification.parse(notification);

export const listNotifications = operation({
  id: "listNotifications",
  summary: "The delivery log: each notification with its attempts, newest first",
  input: { site: SiteName, ...paging(50, 200) },
  output: z.object({ notifications: z.array(Notification), cursor: Cursor }),
  async run(services, { site, ...page }) {
    await loadSite(services, site);
    const { items, cursor } = await store.listNotifications(services.table, site, page);
    return { notifications: items.map(shown), cursor };
  },
});

export const getNotification = operation({
  id: "getNotification",
  summary: "One notification with its attempts",
  input: { site: SiteName, id: Id },
  output: Notification,
  run: async (services, ref) => shown(await loadNotification(services, ref)),
});

export const testNotifications = operation({
  id: "testNotifications",
  summary: "Send a test to each address of the site's notify setting, with one attempt",
  input: { site: SiteName },
  output: z.object({ notifications: z.array(Notification) }),
  async run(services, { site }) {
    return { notifications: (await sendTests(services, await listedSite(services, site))).map(shown) };
  },
});

export const retryNotification = operation({
  id: "retryNotification",
  summary: "Try an undelivered notification again now",
  input: { site: SiteName, id: Id },
  output: Notification,
  run: async (services, ref) => shown(await retryNow(services, ref)),
});
