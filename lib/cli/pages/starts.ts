// A command's start URLs that it is not given one by one: what a site's `urlsFrom` says.
import type { Command } from "commander";
import { MAX_START_URLS, SITEMAP_BYTES, sitemapStarts, tooManyStarts } from "../../crawl/start.ts";
import { TpgridError } from "../../engine/errors.ts";
import { learnAndExtract } from "../../engine/records/index.ts";
import { expectOk } from "../../fetch/index.ts";
import { UsageError } from "../errors.ts";
import { type Inputs, isWebAddress } from "./inputs.ts";
import { openSource } from "./source.ts";

export interface StartOptions {
  sitemap?: boolean;
  match?: string;
  linksIn?: string;
}

export function withStartOptions(command: Command): Command {
  return command
    .option("--sitemap", "the URLs are sitemaps: read the pages that they list")
    .option("--match <pattern>", "only a sitemap's addresses that match; * stands for anything")
    .option("--links-in <column>", "the pages are lists of links: read the pages that this column leads to");
}

/** The pages to read: the arguments, or those that they list. */
export async function startsOf(
  args: string[],
  { sitemap, match, linksIn }: StartOptions,
  inputs: Inputs,
): Promise<string[]> {
  if (match !== undefined && !sitemap) throw new UsageError("--match needs --sitemap.");
  if (sitemap && linksIn !== undefined) throw new UsageError("Give --sitemap or --links-in, not both.");
  if (sitemap && !args.every(isWebAddress)) throw new UsageError("--sitemap needs the URL of a sitemap.");
  if (!sitemap && linksIn === undefined) return args;
  const urls = await (linksIn === undefined ? sitemapPages(args, match, inputs) : linksOf(args, linksIn, inputs));
  if (urls.size === 0) throw new TpgridError("no-url", `${args[0]} gives no address${match ? " that matches" : ""}.`);
  return [...urls];
}

async function sitemapPages(urls: string[], match: string | undefined, inputs: Inputs): Promise<Set<string>> {
  const [sitemaps, pages] = [new Set(urls), new Set<string>()];
  const fetcher = await inputs.open();
  for (const url of sitemaps) {
    const found = await sitemapStarts(
      expectOk(await fetcher.fetch(url, { expects: "file", maxBytes: SITEMAP_BYTES })),
      match,
    );
    for (const inner of found.sitemaps) sitemaps.add(inner);
    for (const page of found.pages) pages.add(page);
    if (pages.size + sitemaps.size > MAX_START_URLS) throw tooManyStarts();
  }
  return pages;
}

async function linksOf(args: string[], column: string, inputs: Inputs): Promise<Set<string>> {
  const links = (await inputs.all(args)).flatMap((source) => {
    const { columns, records } = learnAndExtract(openSource(source)).extraction;
    if (columns.includes(column)) return records.flatMap((record): unknown => record[column]);
    throw new UsageError(`${source.name} has no column ${JSON.stringify(column)}. It has ${columns.join(", ")}.`);
  });
  return new Set(links.filter((link): link is string => typeof link === "string" && isWebAddress(link)));
}
