import type { Command } from "commander";
import { explainGrid } from "../../engine/records/index.ts";
import type { Io } from "../io.ts";
import { type LearnArguments, learnOptions, PAGE_HELP, withInputOptions, withLearnOptions } from "../options.ts";
import { type InputOptions, withPage } from "../pages/inputs.ts";
import { describeGrid } from "../views/grid.ts";
import { printReport, type ReportOptions, reportFormatOption } from "../views/report.ts";

export function register(program: Command, io: Io): void {
  const command = program
    .command("grid")
    .description("Show a page's tpGrid, the block chosen from it, its holes and the runners-up.")
    .argument("<page>", PAGE_HELP)
    .addOption(reportFormatOption("text"))
    .action(async (argument: string, options: InputOptions & LearnArguments & ReportOptions) => {
      const grid = await withPage(argument, options, io, (page) => explainGrid(page, learnOptions(options)));
      await printReport(grid, () => describeGrid(grid, io.terminalWidth), { format: options.format ?? "text" }, io);
    });
  withInputOptions(withLearnOptions(command));
}
