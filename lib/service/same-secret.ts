import { hash, timingSafeEqual } from "node:crypto";

/** In a time that does not tell how much of it was right. */
export function isSameSecret(given: string, secret: string): boolean {
  return timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", secret, "buffer"));
}
