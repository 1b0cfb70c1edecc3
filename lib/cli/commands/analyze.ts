import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import type { CategoryWords } from "../../engine/category/index.ts";
import { checkCategoryWords } from "../../engine/category/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import { toJson } from "../../format/jsonl.ts";
import { readJsonFile } from "../files.ts";
import type { Io } from "../io.ts";
import { formatOption, jobsOption, PAGES_HELP, withInputOptions } from "../options.ts";
import { type Analyzed, type AnalyzeTask, analyzePage } from "../pages/analyze-task.ts";
import { type InputOptions, Inputs } from "../pages/inputs.ts";
import { describeFailure } from "../pages/source.ts";
import { attempt } from "../pages/tasks.ts";
import { analysisAsMarkdown } from "../views/analysis.ts";
import { type RecordWriter, recordWriter } from "../views/records.ts";

const FORMATS = ["json", "jsonl", "markdown"] as const;

interface Options extends InputOptions {
  format?: (typeof FORMATS)[number];
  categoryWords?: string;
  jobs?: number;
}

type AnalysisWriter = { write(analysis: Analyzed): Promise<void> } & Partial<Pick<RecordWriter, "end">>;

export function register(program: Command, io: Io): void {
  const command = program
    .command("analyze")
    .description("Find the title, main text, comments, dates and category of pages.")
    .argument("<page...>", PAGES_HELP)
    .addOption(formatOption(FORMATS, "json"))
    .option("--category-words <file>", 'more words for each category, as JSON: {"news": ["gazette"]}')
    .addOption(jobsOption())
    .action((args: string[], options: Options) => analyzeAll(args, options, io));
  withInputOptions(command);
}

async function analyzeAll(args: string[], options: Options, io: Io): Promise<void> {
  const categoryWords = options.categoryWords === undefined ? undefined : loadCategoryWords(options.categoryWords);
  const task: AnalyzeTask = { kind: "analyze", categoryWords };
  const sources = await Inputs.use({ ...options, item: true }, io, (inputs) => inputs.all(args));
  const outcomes =
    sources.length > 1
      ? (await import("../pages/analyses.ts")).analyzeTogether(sources, task, options.jobs)
      : sources.map((source) => attempt(source, (page, name) => analyzePage(task, page, name)));
  // A folder gives an array even when it holds one page, so that scripts can rely on the shape.
  const isList = args.length > 1 || args.some((path) => existsSync(path) && statSync(path).isDirectory());
  const writer = await analysisWriter(options.format ?? "json", isList, io);
  for await (const outcome of outcomes) {
    if ("failure" in outcome) io.fail(outcome.failure);
    else {
      io.warn(outcome.name, outcome.warnings);
      await writer.write(outcome.result);
    }
  }
  await writer.end?.();
}

async function analysisWriter(
  format: NonNullable<Options["format"]>,
  isList: boolean,
  io: Io,
): Promise<AnalysisWriter> {
  if (format === "markdown") {
    let written = 0;
    return { write: (analysis) => io.print((written++ > 0 ? "\n---\n\n" : "") + analysisAsMarkdown(analysis)) };
  }
  if (format === "json" && !isList) return { write: (analysis) => io.print(`${toJson(analysis, 2)}\n`) };
  const { write, end } = await recordWriter(format, io);
  return { write: (analysis) => write([], [analysis]), end };
}

function loadCategoryWords(path: string): CategoryWords {
  const words = readJsonFile(path);
  try {
    return checkCategoryWords(words);
  } catch (cause) {
    throw new TpgridError("bad-file", describeFailure(path, cause), { cause });
  }
}
