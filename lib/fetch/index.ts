export type { Rendered, Renderer, RenderJob } from "./browser/port.ts";
export { SharedBrowser } from "./browser/shared.ts";
export { expectOk, FetchError, type FetchErrorCode } from "./errors.ts";
export { type Fetcher, type FetcherOptions, type OpenFetcher, openFetcher, renderOptions } from "./port.ts";
export type { RobotsCache } from "./robots.ts";
export { CLOCK_SKEW_MS, type HostTurn, type HostTurns } from "./turns.ts";
export type {
  Exchange,
  Fetched,
  FetchOptions,
  HttpRequest,
  LoginSettings,
  Redirect,
  Rendering,
  RenderSettings,
  Session,
  SessionStore,
  Validators,
} from "./types.ts";
export { requestOf } from "./types.ts";
export { fetchableUrl } from "./urls.ts";
export { validatorsOf } from "./validators.ts";
