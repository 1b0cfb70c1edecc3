import { createHmac, randomBytes } from "node:crypto";
import { isSameSecret } from "../service/same-secret.ts";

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
