import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { START_FILE } from "../../archive/restored-site.ts";
import { CRAWL_DEFAULTS, type CrawlSettings, CrawlSettingsSchema } from "../../crawl/settings.ts";
import { TpgridError } from "../../engine/errors.ts";
import { DUBLIN_CORE_ELEMENTS, type DublinCore } from "../../engine/xtm/index.ts";
import { terminalLine } from "../../format/terminal.ts";
import { LocalArchive } from "../../local/archive.ts";
import { checkArchive } from "../../local/archive-check.ts";
import { MAP_FOLDER, PACKAGE, SITE_FOLDER, SKIPPED, warcPath } from "../../local/archive-folder.ts";
import { SITE_MAP } from "../../service/archive/contents.ts";
import type { Step } from "../../service/archive/crawler.ts";
import type { Crawl } from "../../store/archive-crawls.ts";
import { encodingLabel, positiveInteger, repeated, wholeNumber } from "../arguments.ts";
import { UsageError } from "../errors.ts";
import { EXIT, type Io } from "../io.ts";
import { type FetchingOptions, fetcherOptions, withAccessOptions } from "../pages/fetching.ts";
import { counted } from "../views/words.ts";

interface Options extends Omit<CrawlSettings, "url">, FetchingOptions {
  output?: string;
  check?: string;
  export?: string;
  crawl?: string;
  meta?: DublinCore;
  delay?: number;
  encoding?: string;
  retry?: boolean;
  quiet?: boolean;
}

const RESUME_OR_EXPORT = " The same command resumes the crawl, and --export writes what it has.";
const BYTE_UNITS = ["", "k", "m", "g", "t"];

export function register(program: Command, io: Io): void {
  const { maxDepth, maxPages, maxBytes, maxSeconds } = CRAWL_DEFAULTS;
  const command = program
    .command("archive")
    .description(
      "Crawl a site into topic maps, WARC and a folder to browse. Run it again to resume, or to add a crawl.",
    )
    .argument("[url]", "the start page")
    .option("-o, --output <folder>", "the archive")
    .optionsGroup("Scope:")
    .addOption(
      new Option("--scope <scope>", "the start page's host (default), or only its folder").choices(["host", "prefix"]),
    )
    .option("--include <pattern>", "follow only links that match, such as '/docs/*'; repeatable", repeated)
    .option("--exclude <pattern>", "fetch nothing that matches, such as '*.zip$'; repeatable", repeated)
    .option("--no-sitemaps", "do not read the site's sitemaps")
    .optionsGroup("Budgets:")
    .option("--max-depth <n>", `links away from the start page (default ${maxDepth})`, wholeNumber)
    .option("--max-pages <n>", `(default ${maxPages})`, positiveInteger)
    .option("--max-bytes <size>", `such as 200MB (default ${size(maxBytes)})`, byteCount)
    .option("--max-seconds <n>", `(default ${maxSeconds})`, positiveInteger)
    .optionsGroup("Fetching:")
    .option("--delay <ms>", "between two requests to one host", wholeNumber)
    .option("--encoding <name>", "what the pages are written in, whatever they declare", encodingLabel)
    .option("--retry", "add no crawl, but try again what the last one skipped for a passing reason")
    .option("--allow-private", "let URLs lead to loopback and private addresses")
    .option("--proxy <url>", "fetch through this HTTP proxy");
  withAccessOptions(command)
    .optionsGroup("Options:")
    .option("--meta <element=value>", "describe the crawl in Dublin Core; repeatable", statement)
    .option("-q, --quiet", "print no line for each address")
    .addOption(new Option("--check <folder>", "verify an archive's checksums").conflicts(["output", "export"]))
    .addOption(new Option("--export <folder>", "write an archive's files again from its store").conflicts("output"))
    .option("--crawl <id>", "with --export: show this crawl instead of the latest")
    .action((url: string | undefined, options: Options) => {
      if (options.crawl && !options.export) throw new UsageError("--crawl goes with --export.");
      if (!url && options.check) return check(options.check, io);
      if (!url && options.export) return exportAgain(options.export, options, io);
      if (url && options.output) return archive(url, options.output, options, io);
      throw new UsageError("Give a URL and -o FOLDER, or else --check FOLDER or --export FOLDER.");
    });
}

async function archive(url: string, folder: string, options: Options, io: Io): Promise<void> {
  const settings = settingsOf(url, options);
  const access = await fetcherOptions(options, [settings.url]);
  const archive = await LocalArchive.create(folder);
  // Every step is on disk before it counts, so there is nothing to save.
  const interrupt = (): void => {
    io.note("Interrupted. The same command resumes the crawl.");
    process.exit(EXIT.failed);
  };
  process.once("SIGINT", interrupt);
  try {
    const start = await (options.retry ? archive.beginRetry() : archive.begin(settings));
    if (start.progress.step > 0)
      io.note(`Resuming the crawl ${start.id} after ${counted(start.progress.pages, "page")}.`);
    if (options.meta) await archive.describe(start, options.meta);
    const crawl = await archive.run(start, {
      fetching: { ...access, delayMs: options.delay },
      encoding: options.encoding,
      onStep: (step, latest) => progress(step, latest, options, io),
    });
    if (crawl.state !== "done") {
      const advice = crawl.progress.pages > 0 ? RESUME_OR_EXPORT : "";
      throw new TpgridError("crawl-failed", `${crawl.error}${advice}`);
    }
    reportMended(await archive.writeFiles(crawl, { afresh: options.retry }), io);
    await report(crawl, folder, io);
  } finally {
    process.off("SIGINT", interrupt);
    await archive.close();
  }
}

function settingsOf(url: string, options: Options): CrawlSettings & { url: string } {
  const { scope, include, exclude, maxDepth, maxPages, maxBytes, maxSeconds } = options;
  // Commander reports a negatable option as true when it was not given.
  const sitemaps = options.sitemaps ? undefined : false;
  const settings = { url, scope, include, exclude, maxDepth, maxPages, maxBytes, maxSeconds, sitemaps };
  const [issue] = CrawlSettingsSchema.safeParse(settings).error?.issues ?? [];
  if (!issue) return settings;
  const name = String(issue.path[0]).replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  throw new UsageError(`${name === "url" ? url : `--${name}`}: ${issue.message}.`);
}

function progress({ url, skip, pause }: Step, crawl: Crawl, { quiet }: Options, io: Io): void {
  if (pause) io.note(`Waiting ${Math.ceil(pause.waitMs / 1000)} s. ${pause.cause}`);
  if (quiet || !url) return;
  const { pages, bytes, pending, depth } = crawl.progress;
  const outcome = skip ? ` (skipped: ${skip.reason})` : "";
  io.note(`${counted(pages, "page")}, ${size(bytes)}, ${pending} waiting, depth ${depth}: ${url}${outcome}`);
}

function reportMended(paths: string[], io: Io): void {
  for (const path of paths) io.note(`Mended ${path}`);
}

async function report(crawl: Crawl, folder: string, io: Io): Promise<void> {
  const { pages, resources, bytes, newBytes, skipped, retryable, stoppedBy } = crawl.progress;
  const reasons = Object.entries(crawl.skippedBy ?? {}).map(([reason, count]) => `${count} ${reason}`);
  io.note(
    `Archived ${counted(pages, "page")} and ${counted(resources, "resource")}: ${size(bytes)}, ${size(newBytes)} new.`,
  );
  if (stoppedBy) io.note(`The ${stoppedBy} budget ran out, so the archive is not the whole site.`);
  if (skipped > 0 && reasons.length > 0) io.note(`Skipped ${reasons.sort().join(", ")}: see ${join(folder, SKIPPED)}`);
  if (retryable) io.note(`${retryable} of them failed for a passing reason. Add --retry to try those again.`);
  const paths = [`${SITE_FOLDER}/${START_FILE}`, `${MAP_FOLDER}/${SITE_MAP}`, warcPath(crawl), PACKAGE];
  await io.print(paths.map((path) => `${terminalLine(join(folder, path))}\n`).join(""));
}

async function exportAgain(folder: string, options: Options, io: Io): Promise<void> {
  const archive = await LocalArchive.open(folder);
  try {
    const crawls = await archive.crawls();
    const crawl = options.crawl ? crawls.find(({ id }) => id === options.crawl) : crawls.at(-1);
    const known = crawls.map(({ id }) => id).join(", ") || "none";
    if (!crawl) throw new TpgridError("not-found", `${folder} has no such crawl. Its crawls: ${known}.`);
    if (options.meta) await archive.describe(crawl, options.meta);
    reportMended(await archive.writeFiles(crawl, { afresh: true }), io);
    await report(crawl, folder, io);
  } finally {
    await archive.close();
  }
}

async function check(folder: string, io: Io): Promise<void> {
  const { files, faults } = await checkArchive(folder);
  for (const fault of faults) await io.print(`${terminalLine(fault)}\n`);
  if (faults.length > 0)
    throw new TpgridError("damaged", `${counted(faults.length, "fault")} in ${folder}. --export mends what it can.`);
  await io.print(`All ${counted(files, "file")} match their checksums.\n`);
}

function byteCount(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?([kmgt]?)i?b?$/.exec(text.toLowerCase()) ?? [];
  if (!count) throw new InvalidArgumentError("Give a size such as 500000, 200MB or 1.5GB.");
  return Math.floor(Number(count) * 1024 ** BYTE_UNITS.indexOf(unit));
}

function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), BYTE_UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${BYTE_UNITS[power]?.toUpperCase()}B`;
}

function statement(text: string, earlier: DublinCore = {}): DublinCore {
  const [, name, value] = /^(\w+)=(.+)$/s.exec(text) ?? [];
  const element = DUBLIN_CORE_ELEMENTS.find((candidate) => candidate === name);
  if (!element || !value)
    throw new InvalidArgumentError(`Give ELEMENT=VALUE, with one of: ${DUBLIN_CORE_ELEMENTS.join(", ")}.`);
  return { ...earlier, [element]: [earlier[element] ?? [], value].flat() };
}
