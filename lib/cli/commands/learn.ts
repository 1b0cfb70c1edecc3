import type { Command } from "commander";
import type { ParsedPage } from "../../engine/dom/index.ts";
import { extract, learn } from "../../engine/records/index.ts";
import type { Io } from "../io.ts";
import {
  itemOption,
  type LearnArguments,
  learnOptions,
  PAGES_HELP,
  withInputOptions,
  withLearnOptions,
} from "../options.ts";
import { type InputOptions, Inputs } from "../pages/inputs.ts";
import type { Source } from "../pages/source.ts";
import { attempt } from "../pages/tasks.ts";
import { schemaOption } from "../schemas.ts";
import { counted, notFound } from "../views/words.ts";
import { columnNames, saveWrapper } from "../wrappers.ts";

interface Options extends InputOptions, LearnArguments {
  output?: string;
}

/** All samples are in memory at once, and more than this teach nothing new. */
const MOST_SAMPLES = 20;

export function register(program: Command, io: Io): void {
  const command = program
    .command("learn")
    .description("Learn a wrapper from sample pages of one list, or with --item from detail pages of one template.")
    .argument("<page...>", PAGES_HELP)
    .addOption(schemaOption())
    .addOption(itemOption())
    .option("-o, --output <file>", "write the wrapper here instead of printing it")
    .action(async (args: string[], options: Options) => {
      const settings = learnOptions(options);
      const samples = openSamples(await Inputs.use(options, io, (inputs) => inputs.all(args)), io);
      if (samples.length === 0) return;
      const wrapper = learn(samples, settings);
      await saveWrapper(wrapper, options.output, io);
      io.note(
        `Learned ${counted(wrapper.columns.length, "column")} from ${counted(samples.length, "page")}: ${columnNames(wrapper)}`,
      );
      const missing = settings.schema && samples.map((page) => extract(wrapper, page).missing ?? []);
      const nowhere = missing?.[0]?.filter((name) => missing.every((names) => names.includes(name))) ?? [];
      if (nowhere.length > 0) io.note(`tpgrid: ${notFound(nowhere)}`);
    });
  withInputOptions(withLearnOptions(command));
}

function openSamples(sources: Source[], io: Io): ParsedPage[] {
  const samples: ParsedPage[] = [];
  for (const source of sources) {
    if (samples.length === MOST_SAMPLES) {
      io.note(`Taking the first ${MOST_SAMPLES} of ${sources.length} pages as samples.`);
      break;
    }
    const outcome = attempt(source, (page) => page);
    if ("failure" in outcome) io.fail(outcome.failure);
    else {
      io.warn(source.name, outcome.warnings);
      samples.push(outcome.result);
    }
  }
  return samples;
}
