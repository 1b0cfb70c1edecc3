import { CookieJar } from "tough-cookie";

const emptyJar = (): CookieJar => new CookieJar(null, { looseMode: true });

/** A fetcher's cookies. A browser would share them between a host's ports and schemes, which a login's must not be. */
export class Cookies {
  readonly #own: CookieJar;
  readonly #others = emptyJar();
  readonly #origins: string[] | undefined;

  /**
   * @param saved What `save` gave.
   * @param origins Where given, every other origin gets a jar apart, which is not saved.
   */
  constructor(saved?: string, origins?: string[]) {
    this.#own = saved ? CookieJar.fromJSON(saved) : emptyJar();
    this.#origins = origins;
  }

  jarFor({ origin }: URL): CookieJar {
    return !this.#origins || this.#origins.includes(origin) ? this.#own : this.#others;
  }

  /** The origins that share this one's jar, where it is a login's. */
  originsWith({ origin }: URL): string[] | undefined {
    return this.#origins?.includes(origin) ? this.#origins : undefined;
  }

  save(): string {
    return JSON.stringify(this.#own);
  }

  clear(): void {
    this.#own.removeAllCookiesSync();
  }
}
