import { type Command, Option } from "commander";
import type { SiteSettings } from "../../store/sites.ts";
import { encodingLabel, positiveInteger, repeated, wholeNumber } from "../arguments.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";
import { type LinkOptions, linkSettings, withSiteLinkOptions } from "../links/options.ts";
import { withLocaleOptions } from "../locale-options.ts";
import { itemOption, nextOption, withLearnOptions } from "../options.ts";
import {
  type AccessOptions,
  accessSettings,
  type BrowserOptions,
  renderSetting,
  withAccessOptions,
  withBrowserOptions,
} from "../pages/fetching.ts";
import { type RequestOptions, startSettings, withRequestOptions } from "../pages/requests.ts";
import type { StartOptions } from "../pages/starts.ts";
import { loadSchema, schemaOption } from "../schemas.ts";
import { loadWrapper } from "../wrappers.ts";
import { endpointsFrom, type NotifyOptions, withNotifyOptions } from "./notifications.ts";

export interface SettingOptions
  extends AccessOptions,
    RequestOptions,
    StartOptions,
    BrowserOptions,
    LinkOptions,
    NotifyOptions,
    Omit<
      SiteSettings,
      | "follow"
      | "download"
      | "login"
      | "render"
      | "url"
      | "schema"
      | "wrapper"
      | "headers"
      | "notify"
      | "jitterMinutes"
      | "delayMs"
    > {
  url?: string[];
  linksFrom?: string;
  schema?: string;
  wrapper?: string;
  jitter?: number;
  delay?: number;
}

export function withSettingOptions(command: Command): Command {
  withLearnOptions(
    withBrowserOptions(
      withAccessOptions(
        withLocaleOptions(withRequestOptions(command.optionsGroup("Settings:"))),
        "{env:NAME} or {ssm:NAME}",
      ),
    )
      .option("--url <url>", "a start URL, in which {page} stands for the page number; may be repeated", repeated)
      .option("--sitemap", "the URL is a sitemap, whose pages are the start URLs")
      .option("--match <pattern>", "only a sitemap's addresses that match; * stands for anything")
      .option("--links-from <site>", "start at the links in another site's records")
      .option("--links-in <column>", "the column of those links; url by default")
      .option("--skip-failing", "let a start URL that fails keep its last records, and go on")
      .addOption(nextOption())
      .option("--max-pages <n>", "the most pages that a run reads from each start URL", positiveInteger)
      .option("--schedule <expression>", '"every 6 hours", "0 8 * * 1-5", rate(...) or cron(...)')
      .option("--time-zone <name>", "for cron, such as Europe/Berlin")
      .option("--jitter <minutes>", "start each scheduled run up to this much later", wholeNumber)
      .addOption(schemaOption())
      .addOption(itemOption())
      .option("-w, --wrapper <file>", "start from this reviewed wrapper, in place of learning one")
      .option("--key <column>", "the column that identifies a record; may be repeated", repeated)
      .option("--append-only", "keep the records that leave the list, and call none removed")
      .option("--dataset <name>", "the table that it fills with other sites")
      .option("--ignore <column>", "a column whose changes do not count; may be repeated", repeated)
      .option("--proxy <url>", "this site's HTTP proxy, with its password as a reference")
      .option("--delay <ms>", "between two requests to the host", wholeNumber)
      .option("--encoding <name>", "what the pages are written in, whatever they declare", encodingLabel)
      .option("--secret-feed", "serve the Atom feed at a secret address too")
      .addOption(
        new Option("--repair <mode>", "whether a confident repair waits for approval").choices(["auto", "review"]),
      ),
  );
  withNotifyOptions(command);
  return withSiteLinkOptions(command);
}

/** Only what was given, so that the result serves as a patch too. */
export function settingsFrom(options: SettingOptions, io: Io, urls: string[] = []): SiteSettings {
  const { firstPage, maxPages, schedule, timeZone, key, ignore, secretFeed, repair, item, collection, want, within } =
    options;
  const { appendOnly, dataset, locale, currency, dateOrder } = options;
  const url = [...urls, ...(options.url ?? [])];
  const settings: SiteSettings = {
    ...{ firstPage, maxPages, schedule, timeZone, ignore, secretFeed, repair, item, collection, want, within },
    ...{ appendOnly, dataset, locale, currency, dateOrder },
    ...startsFrom(url, options),
    request: startSettings(options).request,
    next: options.next,
    skipFailing: options.skipFailing,
    schema: options.schema === undefined ? undefined : loadSchema(options.schema),
    wrapper: options.wrapper === undefined ? undefined : loadWrapper(options.wrapper, io),
    key: key?.length === 1 ? key[0] : key,
    notify: endpointsFrom(options),
    jitterMinutes: options.jitter,
    delayMs: options.delay,
    encoding: options.encoding,
    proxy: options.proxy,
    render: renderSetting(options),
    ...accessSettings(options),
    ...linkSettings(options, io),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

function startsFrom(urls: string[], { sitemap, match, linksFrom, linksIn }: SettingOptions): SiteSettings {
  const [first] = urls;
  if (match !== undefined && !sitemap) throw new UsageError("--match needs --sitemap.");
  if (linksIn !== undefined && !linksFrom) throw new UsageError("--links-in needs --links-from SITE.");
  if (sitemap) {
    if (!first || urls.length > 1 || linksFrom) throw new UsageError("--sitemap needs one URL, and no --links-from.");
    return { urlsFrom: { sitemap: first, match } };
  }
  const urlsFrom = linksFrom ? { site: linksFrom, column: linksIn ?? "url" } : undefined;
  return { url: urls.length > 1 ? urls : first, urlsFrom };
}

const SETTING_OF_OPTION = new Map([
  ["form", "request"],
  ["json-body", "request"],
  ["sitemap", "urlsFrom"],
  ["links-from", "urlsFrom"],
  ["jitter", "jitterMinutes"],
  ["delay", "delayMs"],
  ["header", "headers"],
]);

/** A setting's name, from that or from its option's. */
export function settingNamed(name: string): string {
  return SETTING_OF_OPTION.get(name) ?? name.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
}
