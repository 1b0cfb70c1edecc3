import type { Command } from "commander";
import { editWrapper, extract } from "../../engine/records/index.ts";
import { type EditOptions, editsOf, withEditOptions } from "../edits.ts";
import type { Io } from "../io.ts";
import { PAGE_HELP, withInputOptions } from "../options.ts";
import { type InputOptions, withPage } from "../pages/inputs.ts";
import { describeColumns } from "../views/columns.ts";
import { printReport, type ReportOptions, reportFormatOption } from "../views/report.ts";
import { notFound } from "../views/words.ts";
import { loadWrapper, saveWrapper } from "../wrappers.ts";

interface Options extends EditOptions, InputOptions, ReportOptions {
  output?: string;
}

export function register(program: Command, io: Io): void {
  const command = program
    .command("columns")
    .description("List a wrapper's columns, after changing them in its file.")
    .argument("<wrapper>", "a wrapper file")
    .argument("[page]", `a page of the list, to find examples in and to try the result on: ${PAGE_HELP}`)
    .option("-o, --output <file>", "write the edited wrapper here, or - to print it, and leave the original")
    .addOption(reportFormatOption())
    .action((path: string, argument: string | undefined, options: Options) => editFile(path, argument, options, io));
  withInputOptions(withEditOptions(command));
}

async function editFile(path: string, argument: string | undefined, options: Options, io: Io): Promise<void> {
  const { output } = options;
  const edits = editsOf(options);
  const old = loadWrapper(path, io);
  const page = argument === undefined ? undefined : await withPage(argument, options, io, (parsed) => parsed);
  const wrapper = editWrapper(old, edits ?? {}, page);
  const trial = page && extract(wrapper, page);
  if (trial?.missing) io.warn(argument ?? "", [notFound(trial.missing)]);
  if (edits || output) await saveWrapper(wrapper, output ?? path, io);
  if (output === "-") return;
  await printReport(wrapper.columns, () => describeColumns(wrapper, trial?.records, io.terminalWidth), options, io);
}
