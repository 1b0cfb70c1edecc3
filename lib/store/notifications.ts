import type { Announcement } from "./announcements.ts";
import type { Paged, PageRequest } from "./cursor.ts";
import { sitePartition } from "./keys.ts";
import type { Key, Table, WriteOptions } from "./table.ts";

export const NOTIFICATION_FORMATS = ["json", "slack"] as const;
export const NOTIFICATION_STATES = ["pending", "delivered", "failed"] as const;

/** An entry of a site's `notify` setting. */
export interface Endpoint {
  url: string;
  /** All when absent. */
  on?: Announcement["type"][];
  /** "json" when absent. */
  format?: (typeof NOTIFICATION_FORMATS)[number];
  where?: string;
  secret?: string;
}

export interface Attempt {
  at: string;
  /** The receiver's HTTP status, if it answered. */
  status?: number;
  /** Absent if it was delivered. */
  error?: string;
}

export interface NotificationRef {
  site: string;
  id: string;
}

/** One message for one endpoint: an entry of the delivery log. It holds nothing secret. */
export interface Notification extends NotificationRef, Pick<Announcement, "at" | "summary"> {
  type: Announcement["type"] | "test";
  /** Finds the endpoint among the site's settings. */
  endpoint: string;
  /** The endpoint, for a person. */
  to: string;
  format: NonNullable<Endpoint["format"]>;
  state: (typeof NOTIFICATION_STATES)[number];
  attempts: Attempt[];
  /** Whether a person waits for the outcome, so that a failure is not tried again. */
  once?: boolean;
  nextAttemptAt?: string;
  /** Names the attempt that is under way. */
  claim?: string;
}

const PREFIX = "notification#";
const notificationKey = ({ site, id }: NotificationRef): Key => ({ pk: sitePartition(site), sk: PREFIX + id });
/** Apart, so that neither listing the log nor noting an attempt pays for the body's size. */
const bodyKey = ({ site, id }: NotificationRef): Key => ({ pk: sitePartition(site), sk: `notification-body#${id}` });

/** The first call for an id decides, so every attempt sends the same bytes. */
export async function createNotification(
  table: Table,
  notification: Notification,
  body: string | undefined,
  options: WriteOptions,
): Promise<void> {
  if (body !== undefined) await table.create(bodyKey(notification), body, options);
  await table.create(notificationKey(notification), notification, options);
}

export function getNotification(table: Table, ref: NotificationRef): Promise<Notification | undefined> {
  return table.get(notificationKey(ref));
}

/** Edits one that exists; see `Table.change`. */
export function changeNotification(
  table: Table,
  ref: NotificationRef,
  edit: (notification: Notification) => Notification | undefined,
): Promise<Notification | undefined> {
  return table.change<Notification>(notificationKey(ref), (current) => current && edit(current));
}

/** Newest first. */
export async function listNotifications(table: Table, site: string, page: PageRequest): Promise<Paged<Notification>> {
  const found = await table.query<Notification>({ pk: sitePartition(site), prefix: PREFIX, descending: true, ...page });
  return { items: found.items.map((entry) => entry.value), cursor: found.cursor };
}

/** Kept until it is delivered. */
export function getNotificationBody(table: Table, ref: NotificationRef): Promise<string | undefined> {
  return table.get(bodyKey(ref));
}

export function deleteNotificationBody(table: Table, ref: NotificationRef): Promise<void> {
  return table.delete(bodyKey(ref));
}
