import { randomBytes, timingSafeEqual } from "node:crypto";
import { sha256 } from "../../store/keys.ts";
import type { Site } from "../../store/sites.ts";

export function newFeedToken(): string {
  return randomBytes(24).toString("base64url");
}

export function feedPath({ name, feedToken }: Site): string | undefined {
  return feedToken && `/feeds/${encodeURIComponent(name)}/${feedToken}/feed.atom`;
}

export function isFeedToken({ feedToken }: Site, token: string): boolean {
  return feedToken !== undefined && timingSafeEqual(Buffer.from(sha256(feedToken)), Buffer.from(sha256(token)));
}
