/** What is sent. It is plain data, so that a job can store it. */
export interface HttpRequest {
  url: string;
  /** GET when absent. */
  method?: "GET" | "POST";
  /** `type` is its media type. */
  body?: { type: string; text: string };
}

/** An address alone stands for a GET. */
export function requestOf(request: HttpRequest | string): HttpRequest {
  return typeof request === "string" ? { url: request } : request;
}

/** One request and its answer. */
export interface Exchange {
  url: string;
  /** What was sent, without cookies and without the caller's own headers, which may be secret. */
  requestHeaders: Record<string, string>;
  status: number;
  statusText: string;
  /** As received: in order, with repeats, and describing the body before decompression. */
  rawHeaders: [name: string, value: string][];
  /** Names in lower case, repeats joined with commas. */
  headers: Record<string, string>;
  /** Decompressed. Empty for a redirect and for a 304. */
  body: Uint8Array;
  fetchedAt: string;
}

export interface Redirect extends Exchange {
  /** Absolute. */
  location: string;
}

/** The last answer of a fetch, and the redirects that led to it. */
export interface Fetched extends Exchange {
  redirects: Redirect[];
  /** Present where the body is what a browser made of the answer. */
  rendering?: Rendering;
}

/** What an earlier answer said about its version. */
export interface Validators {
  /** The address that gave that answer: no other hop is asked conditionally. */
  url: string;
  etag?: string;
  lastModified?: string;
}

export interface FetchOptions {
  /** Makes the request conditional, so that the answer may be a 304. */
  validators?: Validators;
  /** Asked before each redirect is followed; false ends the fetch with `redirect-vetoed`. */
  allowRedirect?(redirect: Redirect): boolean | Promise<boolean>;
  accept?: string;
  /** After decompression. */
  maxBytes?: number;
  /** For a browser: a list (the default) is waited for and scrolled, a page only loaded, and a file left alone. */
  expects?: "list" | "page" | "file";
  /** It continues a fetch that had its turn, as a redirect does, so a busy host does not put it off. */
  followsOn?: boolean;
  /** Sends none of the fetcher's cookies, and keeps none. */
  asGuest?: boolean;
  /** The page whose form is being sent. */
  referrer?: string;
}

/** Gives the IP addresses of a host name. */
export type Resolver = (hostname: string) => Promise<string[]>;

export interface LoginSettings {
  /** The page with the form. */
  url: string;
  /** What a person would type, by the fields' names. */
  form: Record<string, string>;
  /** Origins that share the session, besides the form's and the start URLs'. */
  origins?: string[];
}

/** What is remembered of a login. */
export interface Session {
  /** Present while signed in. */
  cookies?: string;
  signedInAt?: string;
  /** A digest of credentials after whose use the site still invited to sign in, as some always do. */
  stillInvited?: string;
  /** `credentials` is a digest of those that the site did not take. */
  refused?: { credentials: string; reason: string };
}

export interface SessionStore {
  get(): Promise<Session | undefined>;
  put(session: Session): Promise<void>;
}

export interface RenderSettings {
  /** A CSS selector. */
  waitFor?: string;
  /** True when absent. A number is the most times that more records are loaded. */
  scroll?: boolean | number;
  /** A CSS selector, or true for a button that offers more. */
  click?: string | boolean;
}

/** A request that gives a page's records with no browser, as a site's settings would state it. */
export interface SourceOffer {
  url: string;
  request?: { method: "POST"; form?: Record<string, string | string[]>; json?: unknown };
}

/** What a browser noticed on a page. */
export interface Rendering {
  /** Why the page may have more records than it shows. */
  cut?: string;
  notices: string[];
  source?: SourceOffer;
  /** Where the page's own origin answered one of its scripts with HTTP 401: whether it has its content even so. */
  access?: "limited" | "denied";
}

/** The redirects after which a POST is sent again. Browsers follow any other with a GET. */
export const REPEATING_STATUSES = new Set([307, 308]);
