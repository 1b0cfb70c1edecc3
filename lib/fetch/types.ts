/** What is sent. It is plain data, so that a job can store it. */
export interface HttpRequest {
  url: string;
  /** GET when absent. */
  method?: "GET" | "POST";
  /** `type` is its media type. */
  body?: { type: string; text: string };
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
}

/** Gives the IP addresses of a host name. */
export type Resolver = (hostname: string) => Promise<string[]>;
