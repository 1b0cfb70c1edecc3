import { type Command, Option } from "commander";
import { type ExtractOptions, isItemWrapper, readSchema } from "../../engine/records/index.ts";
import { positiveInteger, repeated } from "../arguments.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";
import { type ExtractLinkOptions, followsLinks, withExtractLinkOptions } from "../links/options.ts";
import { withLocaleOptions } from "../locale-options.ts";
import {
  formatOption,
  itemOption,
  jobsOption,
  type LearnArguments,
  learnOptions,
  nextOption,
  PAGES_HELP,
  withInputOptions,
  withLearnOptions,
} from "../options.ts";
import { ExtractionRun, ITEM_SAMPLES } from "../pages/extraction.ts";
import { type InputOptions, Inputs, isWebAddress } from "../pages/inputs.ts";
import { startSettings } from "../pages/requests.ts";
import type { Source } from "../pages/source.ts";
import { type StartOptions, startsOf, withStartOptions } from "../pages/starts.ts";
import { schemaOption, withKey } from "../schemas.ts";
import {
  chooseFormat,
  RECORD_FORMAT_DEFAULT,
  RECORD_FORMATS,
  type RecordFormat,
  type RecordWriter,
  recordWriter,
} from "../views/records.ts";
import { loadWrapper } from "../wrappers.ts";

interface Options extends InputOptions, StartOptions, LearnArguments, ExtractOptions, ExtractLinkOptions {
  wrapper?: string;
  format?: RecordFormat;
  pages?: number;
  next?: string;
  pageColumn?: boolean;
  combine?: boolean;
  key?: string[];
  jobs?: number;
}

export function register(program: Command, io: Io): void {
  const command = program
    .command("extract")
    .description("Print the records of list pages, or with --item of detail pages. Without a wrapper, it learns one.")
    .argument("<page...>", PAGES_HELP)
    .addOption(
      new Option("-w, --wrapper <file>", "use this wrapper, and exit 3 on drift").conflicts([
        "schema",
        "collection",
        "want",
        "within",
      ]),
    )
    .addOption(schemaOption())
    .addOption(itemOption().conflicts(["pages", "next"]))
    .addOption(formatOption(RECORD_FORMATS, RECORD_FORMAT_DEFAULT))
    .option("--typed", "parse numbers, money and dates, as Parquet always does")
    .addOption(new Option("--decimal-mark <mark>", "how --typed reads 1.234").choices([".", ","]))
    .option("--tree", "nest records under their headings")
    .option("--pages <n>", "follow each URL's further pages, up to this many", positiveInteger)
    .addOption(nextOption())
    .option("--page-column", "add a _page column with each record's file or URL")
    .addOption(
      new Option("--combine", "take each argument as a site of its own, and print one table with _site").conflicts([
        "wrapper",
        "tree",
      ]),
    )
    .addOption(
      new Option("--key <column>", "with --combine, leave out records that repeat it; may be repeated").argParser(
        repeated,
      ),
    )
    .addOption(jobsOption())
    .action((args: string[], options: Options) => extractAll(args, options, io));
  withExtractLinkOptions(withInputOptions(withLearnOptions(withLocaleOptions(withStartOptions(command)))));
}

async function extractAll(args: string[], options: Options, io: Io): Promise<void> {
  if (options.pages !== undefined && !args.some(isWebAddress) && !options.linksIn)
    throw new UsageError("--pages needs a URL to start from.");
  if (options.combine && !options.schema)
    throw new UsageError("--combine needs the columns that the sites share, as in --schema job.");
  if (options.key && !options.combine) throw new UsageError("--key needs --combine.");
  const format = chooseFormat(options.format, io);
  const { typed = format === "parquet", tree, locale, currency, dateOrder, decimalMark } = options;
  const settings = {
    wrapper: options.wrapper === undefined ? undefined : loadWrapper(options.wrapper, io),
    learn: learnOptions(options),
    extract: { typed, tree, locale, currency, dateOrder, decimalMark },
    isForPerson: format === "table",
    withPageColumn: options.pageColumn ?? false,
    jobs: options.jobs,
  };
  const isItem = settings.wrapper ? isItemWrapper(settings.wrapper) : options.item;
  if (options.item && !isItem)
    throw new UsageError("--item needs a wrapper for detail pages, and this one is for a list.");
  const output = await recordWriter(format, io);
  const links = followsLinks(options) ? await import("../links/writer.ts") : undefined;
  const readSite = async (starts: string[], inputs: Inputs, into: RecordWriter): Promise<void> => {
    const writer = links ? new links.LinkWriter(into, options, settings.extract, inputs, io) : into;
    const run = new ExtractionRun(settings, writer, io);
    await (isItem ? readItems(starts, inputs, run) : readLists(starts, inputs, run, options));
    await writer.end();
  };
  await Inputs.use({ ...options, item: isItem }, io, async (inputs) => {
    const starts = await startsOf(args, options, inputs);
    const { schema } = settings.learn;
    if (!options.combine || !schema) return readSite(starts, inputs, output);
    const { Combiner } = await import("../data/combine.ts");
    const combiner = new Combiner((options.key ? withKey(schema, options.key) : readSchema(schema)).key);
    for (const start of starts) await readSite([start], inputs, combiner.writerFor(start));
    await combiner.writeTo(output);
  });
}

async function readLists(starts: string[], inputs: Inputs, run: ExtractionRun, options: Options): Promise<void> {
  // Files are gathered so that threads can share them, and URLs are fetched in their turn.
  const files: Source[][] = [];
  for (const argument of starts) {
    if (isWebAddress(argument)) {
      await run.addAll(files.splice(0).flat());
      await run.follow(
        argument,
        { ...startSettings(options), maxPages: options.pages ?? 1, next: options.next },
        inputs,
      );
    } else files.push(await inputs.expand(argument));
  }
  await run.addAll(files.flat());
}

/** URLs are fetched a few at a time, so that the first of them are the samples and the rest need not be held in memory. */
async function readItems(starts: string[], inputs: Inputs, run: ExtractionRun): Promise<void> {
  const waiting: Source[][] = [];
  for (const argument of starts) {
    waiting.push(await inputs.expand(argument));
    if (isWebAddress(argument) && waiting.length >= ITEM_SAMPLES) await run.addItems(waiting.splice(0).flat());
  }
  await run.addItems(waiting.flat());
}
