import { EventBridgeClient, PutEventsCommand } from "@aws-sdk/client-eventbridge";
import { PublishCommand, SNSClient } from "@aws-sdk/client-sns";
import type { Announcer } from "../service/ports.ts";
import type { Announcement } from "../store/announcements.ts";
import { CLIENT_OPTIONS, lazy } from "./clients.ts";
import { EVENT_SOURCE, required, VARIABLE } from "./environment.ts";

const MESSAGE_VERSION = 1;
const MAX_SUBJECT_LENGTH = 99;

/** What subscribers and event rules receive. */
export interface AnnouncementMessage extends Announcement {
  version: number;
  deployment: string;
}

/** Everything goes to EventBridge. People read the topic, so changed records and further failed runs in a row stay off it. */
export class AwsAnnouncer implements Announcer {
  readonly #events = lazy(() => new EventBridgeClient(CLIENT_OPTIONS));
  readonly #topics = lazy(() => new SNSClient(CLIENT_OPTIONS));

  async publish({ summary, ...rest }: Announcement): Promise<void> {
    const message = { summary, ...rest, version: MESSAGE_VERSION, deployment: required(VARIABLE.deployment) };
    await this.#putEvent(message);
    const isRoutine = message.type === "changes" || (message.type === "failed" && message.detail.failures !== 1);
    if (!isRoutine) await this.#notify(message);
  }

  async #putEvent(message: AnnouncementMessage): Promise<void> {
    const entry = { Source: EVENT_SOURCE, DetailType: message.type, Detail: JSON.stringify(message) };
    const { FailedEntryCount, Entries } = await this.#events().send(new PutEventsCommand({ Entries: [entry] }));
    if (FailedEntryCount)
      throw new Error(`EventBridge refused announcement ${message.id}: ${Entries?.[0]?.ErrorCode}.`);
  }

  async #notify(message: AnnouncementMessage): Promise<void> {
    const request = new PublishCommand({
      TopicArn: required(VARIABLE.topic),
      Subject: `tpgrid ${message.type}: ${message.site}`.replace(/[^ -~]/gu, "?").slice(0, MAX_SUBJECT_LENGTH),
      Message: JSON.stringify(message, null, 2),
      MessageAttributes: {
        type: { DataType: "String", StringValue: message.type },
        site: { DataType: "String", StringValue: message.site },
      },
    });
    await this.#topics().send(request);
  }
}
