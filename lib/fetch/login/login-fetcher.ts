import { scrypt } from "node:crypto";
import { promisify } from "node:util";
import type { Cookies } from "../cookies.ts";
import { expectOk, FetchError } from "../errors.ts";
import { pageOf } from "../html.ts";
import type { Fetcher, LoginOptions } from "../port.ts";
import type { Robots } from "../robots.ts";
import {
  type Fetched,
  type FetchOptions,
  type HttpRequest,
  REPEATING_STATUSES,
  type Redirect,
  requestOf,
  type Session,
} from "../types.ts";
import { loginRequest } from "./form.ts";
import { asksAgain, isLoginPage, readAlike, type Standing, standingOf } from "./wall.ts";

interface Parts {
  /** Fetches the pages, perhaps with a browser. */
  pages: Fetcher;
  cookies: Cookies;
  origins: string[];
  session: Session;
  now(): Date;
}

interface Try {
  standing: Standing;
  /** Absent where the caller would not follow the redirect to the login page. */
  answer?: Fetched;
}

/** What servers answer a wrong password with, where they do not show the form again. */
const REFUSING_STATUSES = new Set([400, 401, 403, 422, 423]);
/** For so long after a sign-in, a wall that it did not lift is not taken for the session's end. */
const TRUSTED_MS = 900_000;

const kindOf = ({ standing, answer }: Try): string => `${standing} ${answer?.status}`;

/** Signs in before the first page, and once more whenever a login wall comes back. */
export class LoginFetcher implements Fetcher {
  readonly #login: LoginOptions;
  readonly #pages: Fetcher;
  readonly #cookies: Cookies;
  readonly #origins: string[];
  #session: Session;
  #digest: Promise<Buffer> | undefined;
  /** The latest sign-in, which all the fetches that met the same wall wait for. */
  #signingIn: Promise<void> | undefined;
  /** Whether the site answered the latest sign-in with a cookie. */
  #gotCookie = false;
  /** The kinds of wall that a sign-in has not lifted. */
  readonly #lasting = new Set<string>();
  readonly #now: () => Date;

  constructor(login: LoginOptions, { pages, cookies, origins, session, now }: Parts) {
    this.#now = now;
    this.#login = login;
    this.#pages = pages;
    this.#cookies = cookies;
    this.#origins = origins;
    this.#session = session;
  }

  async fetch(given: HttpRequest | string, options: FetchOptions = {}): Promise<Fetched> {
    const request = requestOf(given);
    if (!this.#mayBeWalled(request.url)) return this.#pages.fetch(request, options);
    try {
      return await this.#fetchSignedIn(request, options);
    } finally {
      if (this.#session.cookies && this.#session.cookies !== this.#cookies.save()) await this.#keep({});
    }
  }

  robots(url: string): Promise<Robots> {
    return this.#pages.robots(url);
  }

  /** The session has a store of its own, and is copied into no run or archive. */
  cookies(): string {
    return "";
  }

  close(): Promise<void> {
    return this.#pages.close();
  }

  #mayBeWalled(url: string): boolean {
    const login = this.#login;
    // A crawl comes by the login page like any other.
    const isFormItself = isLoginPage(url, login) && !login.starts.some((start) => isLoginPage(start, login));
    return !isFormItself && this.#origins.includes(URL.parse(url)?.origin ?? "");
  }

  async #fetchSignedIn(request: HttpRequest, options: FetchOptions): Promise<Fetched> {
    const earlier = this.#signingIn;
    await earlier;
    const hasSession = Boolean(this.#session.cookies);
    if (hasSession) {
      const tried = await this.#try(request, options);
      if (tried.standing === "admitted" || (await this.#outlastsSignIn(tried))) return this.#accept(request, tried);
    }
    if (this.#signingIn === earlier) this.#signingIn = this.#signIn(hasSession).catch((error) => this.#failed(error));
    await this.#signingIn;
    const tried = await this.#try(request, { ...options, followsOn: true });
    // Prices for guests must not pass for a member's: an invitation is overlooked only where the login left a trace.
    const isOverlooked = tried.standing === "invited" && this.#gotCookie && !(await this.#isGuestsPage(request, tried));
    if (isOverlooked) await this.#keep({ stillInvited: await this.#credentials() });
    if (isOverlooked || tried.standing === "admitted") return this.#accept(request, tried);
    this.#lasting.add(kindOf(tried));
    // Any other page may simply be closed to this account.
    if (!this.#login.starts.includes(request.url)) return this.#accept(request, tried);
    throw await this.#refuse(`${request.url} still asks for a login afterwards`);
  }

  /** A site may answer a wrong password with a cookie too. Then a start page shows just what it shows without one. */
  async #isGuestsPage(request: HttpRequest, { answer }: Try): Promise<boolean> {
    const isProven = this.#session.stillInvited === (await this.#credentials());
    // A browser's page cannot be compared with a plain answer.
    if (isProven || !answer || answer.rendering || !this.#login.starts.includes(request.url)) return false;
    try {
      return readAlike(answer, await this.#pages.fetch(request, { expects: "file", followsOn: true, asGuest: true }));
    } catch (error) {
      if (error instanceof FetchError && !error.passing) return false;
      throw error;
    }
  }

  async #outlastsSignIn(tried: Try): Promise<boolean> {
    const { signedInAt = "", stillInvited } = this.#session;
    const isRecent = Math.abs(this.#now().getTime() - Date.parse(signedInAt)) < TRUSTED_MS;
    if (!isRecent) return false;
    if (this.#lasting.has(kindOf(tried))) return true;
    return tried.standing === "invited" && stillInvited === (await this.#credentials());
  }

  async #try(request: HttpRequest, options: FetchOptions): Promise<Try> {
    try {
      const answer = await this.#pages.fetch(request, options);
      return { answer, standing: standingOf(request.url, answer, this.#login) };
    } catch (error) {
      const vetoed = error instanceof FetchError && error.code === "redirect-vetoed" && error.redirects.at(-1);
      if (vetoed && isLoginPage(vetoed.location, this.#login)) return { standing: "walled" };
      throw error;
    }
  }

  /** A wall that calls itself a success must not pass for the page. */
  #accept({ url }: HttpRequest, { standing, answer }: Try): Fetched {
    if (answer && (standing !== "walled" || answer.status >= 400)) return answer;
    throw new FetchError("login-wall", `${url} asks for a login, although the site took ours.`);
  }

  /** @param followsOn A page has just had its turn. */
  async #signIn(followsOn: boolean): Promise<void> {
    const { url, form } = this.#login;
    const { refused } = this.#session;
    if (refused && refused.credentials === (await this.#credentials())) throw this.#refusal(refused.reason);
    this.#cookies.clear();
    this.#session = { ...this.#session, cookies: undefined };
    const page = expectOk(await this.#pages.fetch(url, { expects: "file", followsOn }));
    const request = loginRequest(pageOf(page), page.url, form);
    this.#checkRecipient(request.url);
    const allowRedirect = ({ status, location }: Redirect): boolean => {
      if (REPEATING_STATUSES.has(status)) this.#checkRecipient(location);
      return true;
    };
    const how = { expects: "file", followsOn: true, referrer: page.url, allowRedirect } as const;
    const answer = await this.#pages.fetch(request, how);
    if (asksAgain(answer, this.#login)) throw await this.#refuse("the site showed its form again");
    // Wherever the site sends us next may be missing or closed, which says nothing of the password.
    if (answer.redirects.length === 0) {
      if (REFUSING_STATUSES.has(answer.status))
        throw await this.#refuse(`the site answered with HTTP ${answer.status}`);
      expectOk(answer);
    }
    this.#gotCookie = [...answer.redirects, answer].some(({ headers }) => headers["set-cookie"]);
    await this.#keep({ refused: undefined, signedInAt: this.#now().toISOString() });
  }

  /** After a fault that says nothing of the password, the next fetch may sign in anew. */
  #failed(error: unknown): never {
    if (error instanceof FetchError && error.passing) this.#signingIn = undefined;
    throw error;
  }

  #checkRecipient(address: string): void {
    const origin = URL.parse(address)?.origin ?? "";
    if (this.#origins.includes(origin)) return;
    const message = `The form at ${this.#login.url} would send the password to ${origin}, which is not among the login's origins.`;
    throw new FetchError("login-failed", message);
  }

  async #refuse(reason: string): Promise<FetchError> {
    this.#session = { refused: { credentials: await this.#credentials(), reason } };
    await this.#login.store?.put(this.#session);
    return this.#refusal(reason);
  }

  #refusal(reason: string): FetchError {
    const { url, store } = this.#login;
    const outlook = store ? " So that the account is not locked, they are not tried again until they are changed." : "";
    return new FetchError(
      "login-failed",
      `The login at ${url} failed: ${reason}. Check the name and password.${outlook}`,
    );
  }

  async #keep(changes: Session): Promise<void> {
    this.#session = { ...this.#session, ...changes, cookies: this.#cookies.save() };
    await this.#login.store?.put(this.#session);
  }

  /** Tells one password from another, and is slow to work back from. */
  async #credentials(): Promise<string> {
    const { url, form } = this.#login;
    this.#digest ??= promisify<string, string, number, Buffer>(scrypt)(
      JSON.stringify(Object.entries(form).sort()),
      url,
      16,
    );
    return (await this.#digest).toString("hex");
  }
}
