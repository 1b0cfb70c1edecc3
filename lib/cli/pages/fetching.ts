// How a command reaches its pages: what a site's settings say, said once.
import { type Command, InvalidArgumentError } from "commander";
import type { RequestSettings } from "../../crawl/start.ts";
import type { FetcherOptions, RenderSettings } from "../../fetch/index.ts";
import { environmentSecrets } from "../../local/secrets.ts";
import { headerProblem, revealHeaders } from "../../service/sites/headers.ts";
import { revealProxy } from "../../service/sites/proxy.ts";
import { revealForm } from "../../service/sites/references.ts";
import { requestProblem, revealRequest } from "../../service/sites/request-secrets.ts";
import { absoluteUrl, positiveInteger, repeated } from "../arguments.ts";
import { UsageError } from "../errors.ts";

export interface AccessOptions {
  header?: string[];
  login?: string;
  loginField?: string[];
  loginOrigin?: string[];
}

export interface BrowserOptions extends RenderSettings {
  render?: boolean;
}

export interface FetchingOptions extends AccessOptions {
  allowPrivate?: boolean;
  delay?: number;
  proxy?: string;
}

function webUrl(text: string): string {
  if (!/^https?:/i.test(absoluteUrl(text))) throw new InvalidArgumentError("Give an http or https address.");
  return text;
}

/** Adds the options of `AccessOptions`. Commander would quote a value that a parser refuses, so these have none. */
export function withAccessOptions(command: Command, references = "{env:NAME}"): Command {
  return command
    .option("--header <header>", `"Name: value", with any secret as ${references}; may be repeated`, repeated)
    .option("--login <url>", "sign in first, with the form on this page", webUrl)
    .option("--login-field <name=value>", `what to type into it, with the password as ${references}`, repeated)
    .option("--login-origin <url>", "another origin that shares the session", (text, earlier?: string[]) =>
      repeated(webUrl(text), earlier),
    );
}

/** Adds the options of `BrowserOptions`. */
export function withBrowserOptions(command: Command): Command {
  return command
    .option("--render", "read pages with a browser, which runs their scripts and scrolls to the list's end")
    .option("--wait-for <css>", "render, and wait until this is there")
    .option("--scroll <n>", "render, and load more records at most this often", positiveInteger)
    .option("--no-scroll", "render, but do not scroll")
    .option(
      "--click <css>",
      'render, and click this for more records; "auto" finds a "Load more"',
      (css) => css === "auto" || css,
    );
}

/** The `render` setting that `BrowserOptions` stand for. */
export function renderSetting({
  render,
  waitFor,
  scroll,
  click,
}: BrowserOptions): RenderSettings | boolean | undefined {
  return [waitFor, scroll, click].some((given) => given !== undefined) ? { waitFor, scroll, click } : render;
}

/** The settings that `AccessOptions` stand for. */
export function accessSettings({ header, login, loginField, loginOrigin }: AccessOptions) {
  if (!login !== !loginField || (loginOrigin && !login)) {
    throw new UsageError("A login needs --login URL, and --login-field NAME=VALUE for each field of its form.");
  }
  const headers = header?.map((text) => split(text, ":", '--header takes "Name: value".'));
  const fields = loginField?.map((text) => split(text, "=", "--login-field takes NAME=VALUE.")) ?? [];
  return {
    headers: headers && Object.fromEntries(headers.map(([name, value]) => [name, value.trim()])),
    login: login ? { url: login, form: Object.fromEntries(fields), origins: loginOrigin } : undefined,
  };
}

function split(text: string, separator: string, usage: string): [string, string] {
  const at = text.indexOf(separator);
  if (at < 1) throw new UsageError(usage);
  return [text.slice(0, at).trim(), text.slice(at + 1)];
}

/** @param starts The addresses that the user gave. Headers, secrets and the session go to their origins alone. */
export async function fetcherOptions(
  options: FetchingOptions,
  starts: string[],
  request?: RequestSettings,
): Promise<FetcherOptions> {
  const { headers = {}, login } = accessSettings(options);
  for (const [name, value] of Object.entries(headers)) {
    const problem = headerProblem(name, value, { isStored: false });
    if (problem) throw new UsageError(`--header: ${JSON.stringify(name)} ${problem}.`);
  }
  const problem = request && requestProblem(request, { isStored: false });
  if (problem) throw new UsageError(`The request's ${problem}.`);
  const secrets = environmentSecrets();
  const origins = starts.map((url) => new URL(url).origin);
  return {
    allowPrivate: options.allowPrivate,
    delayMs: options.delay,
    proxy: options.proxy && (await revealProxy(secrets, options.proxy)),
    headers: { origins, values: await revealHeaders(secrets, headers) },
    bodySecrets: { origins, values: await revealRequest(secrets, request) },
    login: login && { ...login, starts, form: await revealForm(secrets, login.form) },
  };
}
