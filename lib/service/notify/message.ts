import type { Announcement } from "../../store/announcements.ts";
import type { Endpoint, Notification } from "../../store/notifications.ts";
import { totalOf } from "../changes/compare.ts";
import type { Selection } from "./selection.ts";
import { slackMessage } from "./slack.ts";

/** What a notification tells, in whichever format. */
export interface Message extends Omit<Announcement, "type"> {
  type: Notification["type"];
  selection?: Selection;
}

export function testMessage(site: string, id: string, now: Date): Message {
  const summary = `This is a test of the notifications of ${site}.`;
  return { id, type: "test", site, at: now.toISOString(), summary, detail: {} };
}

export function bodyOf(message: Message, { format }: Endpoint): string {
  return JSON.stringify(format === "slack" ? slackMessage(message) : webhookPayload(message));
}

/** In the shape that Standard Webhooks recommends. */
function webhookPayload({ type, at, site, summary, detail, selection }: Message): object {
  const changes = selection && {
    changes: selection.changes,
    more: totalOf(selection.counts) - selection.changes.length,
  };
  return { type, timestamp: at, data: { site, summary, ...detail, ...changes } };
}
