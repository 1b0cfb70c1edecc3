import { randomBytes } from "node:crypto";
import type { Dataset } from "../../store/datasets.ts";
import type { Site } from "../../store/sites.ts";
import { isSameSecret } from "../same-secret.ts";

export function newFeedToken(): string {
  return randomBytes(24).toString("base64url");
}

export function feedPath({ name, feedToken }: Site): string | undefined {
  return feedToken && `/feeds/${encodeURIComponent(name)}/${feedToken}/feed.atom`;
}

export function datasetFeedPath({ name, table }: Dataset): string | undefined {
  return table?.feedToken && `/feeds/datasets/${encodeURIComponent(name)}/${table.feedToken}/feed.atom`;
}

export function isFeedToken({ feedToken }: { feedToken?: string }, token: string): boolean {
  return feedToken !== undefined && isSameSecret(token, feedToken);
}
