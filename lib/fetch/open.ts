import { RenderingFetcher } from "./browser/rendering-fetcher.ts";
import { Cookies } from "./cookies.ts";
import { HttpFetcher } from "./http-fetcher.ts";
import { LoginFetcher } from "./login/login-fetcher.ts";
import type { Fetcher, FetcherOptions } from "./port.ts";

/** Plain HTTP, and around it a browser and a login where the options ask for one. */
export async function assembleFetcher(options: FetcherOptions): Promise<Fetcher> {
  const { login, render, now = () => new Date() } = options;
  const origins = login && [login.url, ...login.starts, ...(login.origins ?? [])].map((url) => new URL(url).origin);
  const session = (await login?.store?.get()) ?? {};
  const cookies = new Cookies(login ? session.cookies : options.cookies, origins);
  const http = new HttpFetcher(options, cookies);
  const pages = render ? new RenderingFetcher(options, render, http, cookies) : http;
  return login && origins ? new LoginFetcher(login, { pages, cookies, origins, session, now }) : pages;
}
