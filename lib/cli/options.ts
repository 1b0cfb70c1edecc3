import { type Command, Option } from "commander";
import type { LearnOptions } from "../engine/records/index.ts";
import { absoluteUrl, encodingLabel, isoTime, positiveInteger, wholeNumber } from "./arguments.ts";
import { withAccessOptions, withBrowserOptions } from "./pages/fetching.ts";
import { withRequestOptions } from "./pages/requests.ts";
import { loadSchema } from "./schemas.ts";

export const PAGE_HELP = "a file, a URL, or - for standard input";
export const PAGES_HELP = "files, folders, URLs, or - for standard input";

/** Adds the options of `InputOptions` that every command with a page takes. */
export function withInputOptions(command: Command): Command {
  command
    .optionsGroup("Input:")
    .option("--url <url>", "the address of pages read from files or standard input", absoluteUrl)
    .option("--encoding <name>", "what pages are written in, whatever they declare", encodingLabel)
    .option("--fetched-at <time>", 'when those pages were fetched, so that "yesterday" is a date', isoTime)
    .option("--allow-private", "let URLs lead to loopback and private addresses")
    .option("--delay <ms>", "between two requests to one host", wholeNumber)
    .option("--proxy <url>", "fetch through this HTTP proxy")
    .hook("preAction", () => void command.setOptionValue("given", command.args));
  return withBrowserOptions(withAccessOptions(withRequestOptions(command)))
    .option("--browser <path|url>", "the Chromium or Chrome to render with, or a remote one")
    .optionsGroup("Options:");
}

/** Adds the options of `LearnOptions`. */
export function withLearnOptions(command: Command): Command {
  return command
    .optionsGroup("Choosing a collection:")
    .option("--collection <rank>", "the one with this rank in `tpgrid collections`", positiveInteger)
    .option("--want <text>", "the one with a record that shows this text")
    .option("--within <css>", "the one at or inside this CSS selector; in JSON, at this path")
    .optionsGroup("Options:");
}

export function itemOption(): Option {
  return new Option("--item", "take each page as one record, as a product's own page is").conflicts([
    "collection",
    "want",
    "within",
  ]);
}

/** `LearnOptions` as they are typed. */
export interface LearnArguments extends Omit<LearnOptions, "schema"> {
  schema?: string;
}

export function learnOptions({ item, collection, want, within, schema }: LearnArguments): LearnOptions {
  return { item, collection, want, within, schema: schema === undefined ? undefined : loadSchema(schema) };
}

export function formatOption(formats: readonly string[], defaultHelp: string): Option {
  return new Option("-f, --format <format>", `by default ${defaultHelp}`).choices(formats);
}

export function jobsOption(): Option {
  return new Option("-j, --jobs <n>", "threads for many files; by default one for each core").argParser(
    positiveInteger,
  );
}

export function nextOption(): Option {
  return new Option(
    "--next <where>",
    "where a page names the next: a CSS selector, or in JSON a path or PARAMETER=PATH",
  );
}
