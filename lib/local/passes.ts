import { createHmac, hash, randomBytes, timingSafeEqual } from "node:crypto";

/** Signed, expiring permissions for one thing each. They say nothing of the token, and end with the process. */
export class Passes {
  readonly #key = randomBytes(32);
  readonly #now: () => Date;

  constructor(now: () => Date) {
    this.#now = now;
  }

  issue(scope: string, seconds: number): string {
    return this.#signed(scope, Math.ceil(this.#now().getTime() / 1000) + seconds);
  }

  opens(pass: string | undefined, scope: string): boolean {
    const expiry = Number.parseInt(pass ?? "", 10);
    return expiry * 1000 > this.#now().getTime() && isSameSecret(pass ?? "", this.#signed(scope, expiry));
  }

  #signed(scope: string, expiry: number): string {
    return `${expiry}.${createHmac("sha256", this.#key).update(`${expiry} ${scope}`).digest("base64url")}`;
  }
}

/** In a time that does not tell how much of it was right. */
export function isSameSecret(given: string, secret: string): boolean {
  return timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", secret, "buffer"));
}
