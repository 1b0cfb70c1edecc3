import type { TransportOptions } from "../transport.ts";
import type { Rendering, RenderSettings } from "../types.ts";

/** Runs pages' scripts: in a browser on this computer or another, or in a function of its own. */
export interface Renderer {
  /** @throws FetchError */
  render(job: RenderJob): Promise<Rendered>;
}

/** Plain data, so that another process can take it. It holds secrets. */
export interface RenderJob {
  /** The answer that the browser starts from. */
  document: { url: string; base64: string; encoding: string; headers: [name: string, value: string][] };
  settings: RenderSettings;
  /** Whether to wait for a list, and to look for more of it. */
  isList: boolean;
  /** The time that it may take. */
  budgetMs: number;
  /** Between two loads of more records. */
  delayMs: number;
  transport: TransportOptions;
  /** The site's own, and where they may go. */
  headers?: { origins: string[]; values: Record<string, string> };
  cookies: BrowserCookie[];
  /** Where given, no other origin gets cookies or sets them. */
  cookieOrigins?: string[];
  /** The robots.txt files that are known already, by origin. */
  robots: Record<string, string>;
}

export interface Rendered extends Pick<RenderJob, "cookies" | "robots"> {
  url: string;
  /** Of the last page that scripts led to. */
  status: number;
  html: string;
  rendering: Rendering;
}

export interface BrowserCookie {
  name: string;
  value: string;
  /** With a leading dot where subdomains get it too. */
  domain: string;
  path: string;
  /** In seconds since 1970; -1 for one that lasts as long as the browser. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite: "Strict" | "Lax" | "None";
}

/** For one page. docs/limits.md lists them. */
export const RENDER_LIMITS = {
  budgetMs: 60_000,
  /** A page that does not answer for this long has hung. */
  hangMs: 10_000,
  waitForMs: 20_000,
  requests: 2000,
  bytes: 200 * 1024 * 1024,
  /** Pages that scripts and redirects lead to, one after the other. */
  navigations: 10,
  heapMb: 1024,
} as const;
