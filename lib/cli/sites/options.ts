import { type Command, Option } from "commander";
import type { SiteSettings } from "../../store/sites.ts";
import { encodingLabel, positiveInteger, repeated, wholeNumber } from "../arguments.ts";
import type { Io } from "../io.ts";
import { type LinkOptions, linkSettings, withSiteLinkOptions } from "../links/options.ts";
import { withLocaleOptions } from "../locale-options.ts";
import { withLearnOptions } from "../options.ts";
import {
  type AccessOptions,
  accessSettings,
  type BrowserOptions,
  renderSetting,
  withAccessOptions,
  withBrowserOptions,
} from "../pages/fetching.ts";
import { loadSchema, schemaOption } from "../schemas.ts";
import { loadWrapper } from "../wrappers.ts";
import { endpointsFrom, type NotifyOptions, withNotifyOptions } from "./notifications.ts";

export interface SettingOptions
  extends AccessOptions,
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
  schema?: string;
  wrapper?: string;
  jitter?: number;
  delay?: number;
}

export function withSettingOptions(command: Command): Command {
  withLearnOptions(
    withBrowserOptions(
      withAccessOptions(withLocaleOptions(command.optionsGroup("Settings:")), "{env:NAME} or {ssm:NAME}"),
    )
      .option("--url <url>", "a start URL, in which {page} stands for the page number; may be repeated", repeated)
      .option("--first-page <n>", "the first number for {page}", wholeNumber)
      .option("--max-pages <n>", "the most pages that a run reads from each start URL", positiveInteger)
      .option("--schedule <expression>", '"every 6 hours", "0 8 * * 1-5", rate(...) or cron(...)')
      .option("--time-zone <name>", "for cron, such as Europe/Berlin")
      .option("--jitter <minutes>", "start each scheduled run up to this much later", wholeNumber)
      .addOption(schemaOption())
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
  const { firstPage, maxPages, schedule, timeZone, key, ignore, secretFeed, repair, collection, want, within } =
    options;
  const { appendOnly, dataset, locale, currency, dateOrder } = options;
  const url = [...urls, ...(options.url ?? [])];
  const settings: SiteSettings = {
    ...{ firstPage, maxPages, schedule, timeZone, ignore, secretFeed, repair, collection, want, within },
    ...{ appendOnly, dataset, locale, currency, dateOrder },
    url: url.length > 1 ? url : url[0],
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
    ...linkSettings(options),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

const SETTING_OF_OPTION = new Map([
  ["jitter", "jitterMinutes"],
  ["delay", "delayMs"],
  ["header", "headers"],
]);

/** A setting's name, from that or from its option's. */
export function settingNamed(name: string): string {
  return SETTING_OF_OPTION.get(name) ?? name.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
}
