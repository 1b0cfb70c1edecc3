// Where lists start: the request for a start URL and for its numbered pages, and the start URLs in a sitemap.
import { FORM_TYPE } from "../engine/dom/index.ts";
import { TpgridError } from "../engine/errors.ts";
import type { HttpRequest } from "../fetch/index.ts";
import { matchesPattern } from "./scope.ts";

export const PAGE_PLACEHOLDER = "{page}";
export const MAX_START_URLS = 10_000;
/** The limit of the sitemap protocol. */
export const SITEMAP_BYTES = 50 * 1024 * 1024;

type FormValue = string | number | boolean;

/** How start URLs are asked for. `{page}` may stand in any value. */
export interface RequestSettings {
  /** POST when absent. A GET sends its form as the query. */
  method?: "GET" | "POST";
  form?: Record<string, FormValue | FormValue[]>;
  json?: unknown;
}

export interface StartSettings {
  request?: RequestSettings;
  firstPage?: number;
  /** Set where a browser reads the pages, whose scripts may keep their place in the fragment. */
  render?: boolean | object;
}

/** Whether a list's pages are numbered by a placeholder, in its address or its body. */
export function isTemplate(url: string, { request }: StartSettings): boolean {
  return JSON.stringify([url, request]).includes(PAGE_PLACEHOLDER);
}

/** The request for a list's page, counted from 1. */
export function pageRequest(
  template: string,
  { request, firstPage = 1, render }: StartSettings,
  page = 1,
): HttpRequest {
  const number = firstPage + page - 1;
  const fill = (text: FormValue): string => String(text).replaceAll(PAGE_PLACEHOLDER, String(number));
  const address = new URL(fill(template));
  if (!render) address.hash = "";
  const url = address.href;
  if (!request) return { url };
  const { method = "POST", form = {}, json } = request;
  if (json !== undefined) {
    const filled = (_: string, value: unknown): unknown =>
      value === PAGE_PLACEHOLDER ? number : typeof value === "string" ? fill(value) : value;
    return { url, method: "POST", body: { type: "application/json", text: JSON.stringify(json, filled) } };
  }
  const pairs = Object.entries(form).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, fill(value)]),
  );
  const text = new URLSearchParams(pairs).toString();
  if (method === "POST") return { url, method, body: { type: FORM_TYPE, text } };
  address.search = [address.search, text].filter(Boolean).join("&");
  return { url: address.href };
}

/**
 * The pages of a sitemap that match a pattern, and the sitemaps that it lists.
 * @throws TpgridError where it is none
 */
export async function sitemapStarts(
  { url, body }: { url: string; body: Uint8Array },
  match = "*",
): Promise<Record<"pages" | "sitemaps", string[]>> {
  // A command that reads no sitemap loads no XML parser.
  const { readSitemap } = await import("./sitemap.ts");
  const { links, isWhole } = readSitemap(body, url);
  // Damage, or an error page in its place, must not pass for a site that has lost its pages.
  if (!isWhole) throw new TpgridError("bad-sitemap", `${url} is not a sitemap, or is cut off.`);
  const urlsOf = (wanted: string): string[] => [
    ...new Set(links.flatMap((link) => (link.role === wanted ? link.url : []))),
  ];
  return { pages: urlsOf("page").filter((page) => matchesPattern(match, new URL(page))), sitemaps: urlsOf("sitemap") };
}

export function tooManyStarts(): TpgridError {
  const limit = MAX_START_URLS.toLocaleString("en");
  return new TpgridError(
    "too-large",
    `There are more than ${limit} start URLs. Take fewer, as with a sitemap's match.`,
  );
}
