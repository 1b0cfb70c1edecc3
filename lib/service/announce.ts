import { type Announcement, putAnnouncement } from "../store/announcements.ts";
import { changeSite, getSite, type Site } from "../store/sites.ts";
import { expiryAfter } from "../store/table.ts";
import type { Services } from "./ports.ts";
import { subscribers } from "./sites/endpoints.ts";

/**
 * Sends what waits in a site's outbox. To announce something, add it to `outbox` in the `changeSite` that makes it
 * true and then call this; after a crash in between, the next caller sends it.
 */
export async function flushOutbox(services: Services, site: Site | undefined): Promise<void> {
  if (!site || site.outbox.length === 0) return;
  const { table, announcer, config } = services;
  for (const announcement of site.outbox) {
    await putAnnouncement(table, announcement, { expiresAt: expiryAfter(services.now(), config.runDays) });
    await queueNotifications(services, site, announcement);
  }
  for (const announcement of site.outbox) await announcer.publish(announcement);
  // Last, since these jobs send again whatever they still find in the outbox.
  if (site.outbox.some(({ type }) => type === "repair")) await releaseHeld(services, site.name);
  const sent = new Set(site.outbox.map(({ id }) => id));
  await changeSite(table, site.name, (current) => ({
    ...current,
    outbox: current.outbox.filter(({ id }) => !sent.has(id)),
  }));
}

/** All else is left to their own queue, so that no receiver holds up a run. */
async function queueNotifications({ table, queues }: Services, site: Site, announcement: Announcement): Promise<void> {
  const named = announcement.site === site.name ? site : await getSite(table, announcement.site);
  if (!named || subscribers(named.settings, announcement).length === 0) return;
  await queues.send("notify", [{ kind: "dispatch", announcement }]);
}

/** Done through the outbox, so that no crash can leave a repaired site's pages held. */
async function releaseHeld({ queues }: Services, site: string): Promise<void> {
  await queues.send("ingest", [{ kind: "release-held", site }]);
  await queues.send("verify", [{ kind: "wrapper-approved", site }]);
}
