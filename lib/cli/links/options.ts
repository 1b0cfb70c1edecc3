import { type Command, InvalidArgumentError, Option } from "commander";
import { detailSchemaProblem, FOLLOW_LIMITS, FOLLOW_WHEN, type When } from "../../crawl/follow-settings.ts";
import { isItemWrapper } from "../../engine/records/index.ts";
import type { SiteSettings } from "../../store/sites.ts";
import { names, positiveInteger } from "../arguments.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";
import { loadSchema } from "../schemas.ts";
import { loadWrapper } from "../wrappers.ts";

export interface LinkOptions {
  follow?: string;
  followSchema?: string;
  followWrapper?: string;
  followWhen?: When;
  maxDetails?: number;
  download?: string[];
  downloadWhen?: When;
  maxFiles?: number;
  maxFileMb?: number;
  maxDownloadMb?: number;
}

export interface ExtractLinkOptions extends LinkOptions {
  downloadDir?: string;
}

const MB = 1_000_000;

function megabytes(text: string): number {
  if (!(Number(text) * MB >= 1 && Number.isFinite(Number(text)))) throw new InvalidArgumentError("Give a size in MB.");
  return Number(text);
}

function withLinkOptions(command: Command): Command {
  const { defaultRequests, defaultFileBytes, defaultBytes } = FOLLOW_LIMITS;
  return command
    .optionsGroup("Detail pages and files:")
    .option("--follow <column>", "join each record with the page that this column links to")
    .option("--follow-schema <columns>", "the columns to take from that page, written as for --schema")
    .addOption(
      new Option("--follow-wrapper <file>", "read it with this wrapper, from `learn --item`").conflicts("followSchema"),
    )
    .option("--max-details <n>", `the most detail pages to fetch (${defaultRequests})`, positiveInteger)
    .option("--download <column>", "keep the files that this column links to; may be repeated", names)
    .option("--max-files <n>", `the most files to fetch (${defaultRequests})`, positiveInteger)
    .option("--max-file-mb <size>", `the largest file (${defaultFileBytes / MB})`, megabytes)
    .option("--max-download-mb <size>", `begin no further file after so much (${defaultBytes / MB})`, megabytes);
}

export function withSiteLinkOptions(command: Command): Command {
  return withLinkOptions(command)
    .addOption(
      new Option("--follow-when <when>", "which pages a run fetches; new ones by default").choices(FOLLOW_WHEN),
    )
    .addOption(new Option("--download-when <when>", "and which files").choices(["new", "always"]))
    .optionsGroup("Options:");
}

export function withExtractLinkOptions(command: Command): Command {
  return withLinkOptions(command)
    .option("--download-dir <folder>", "where the files go (files)")
    .optionsGroup("Options:");
}

/** Whether `extract` has links to follow. @throws UsageError for an option that would do nothing. */
export function followsLinks(options: ExtractLinkOptions & { tree?: boolean }): boolean {
  const { follow, download, tree } = options;
  if (follow === undefined && (options.followSchema ?? options.followWrapper ?? options.maxDetails)) {
    throw new UsageError("Name the column that links to the detail pages with --follow.");
  }
  if (
    !download?.length &&
    (download ?? options.downloadDir ?? options.maxFiles ?? options.maxFileMb ?? options.maxDownloadMb)
  ) {
    throw new UsageError("Name the column that links to the files with --download.");
  }
  const follows = follow !== undefined || download !== undefined;
  if (follows && tree) throw new UsageError("--follow and --download work on flat records, not with --tree.");
  return follows;
}

/** Only what was given, so that the result serves as a patch too. The server says what a part alone lacks. */
export function linkSettings(options: LinkOptions, io: Io): Pick<SiteSettings, "follow" | "download"> {
  const bytes = (size: number | undefined): number | undefined => size && Math.round(size * MB);
  const schema = options.followSchema === undefined ? undefined : loadSchema(options.followSchema);
  const problem = schema && detailSchemaProblem(schema);
  if (problem) throw new UsageError(`--follow-schema ${problem}.`);
  const wrapper = options.followWrapper === undefined ? undefined : loadWrapper(options.followWrapper, io);
  if (wrapper && !isItemWrapper(wrapper)) {
    throw new UsageError(`${options.followWrapper} reads lists. \`tpgrid learn --item\` makes one for detail pages.`);
  }
  const follow = given({
    column: options.follow,
    schema,
    wrapper,
    when: options.followWhen,
    maxPages: options.maxDetails,
  });
  const { download: columns, downloadWhen: when, maxFiles, maxFileMb, maxDownloadMb } = options;
  const limits = given({ when, maxFiles, maxFileBytes: bytes(maxFileMb), maxBytes: bytes(maxDownloadMb) });
  const download = limits ? given({ columns, ...limits }) : columns;
  return { follow, download } as Pick<SiteSettings, "follow" | "download">;
}

function given(fields: object): object | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
