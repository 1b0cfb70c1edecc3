import type { FetchErrorCode } from "../fetch/index.ts";

/** docs/archive.md explains each. A failed fetch gives its error's code. */
export type SkipReason =
  | "not-http"
  | "url-too-long"
  | "excluded"
  | "out-of-scope"
  | "not-included"
  | "repeating-path"
  | "chain-too-long"
  | "sitemap-limit"
  | `${"depth" | Budget}-budget`
  | FetchErrorCode;

export type Budget = "pages" | "bytes" | "time";

export interface Skip {
  url: string;
  reason: SkipReason;
  detail?: string;
  /** A later try may succeed. */
  passing?: boolean;
  /** The page that led here. */
  via?: string;
}
