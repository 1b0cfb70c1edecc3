import type { Command } from "commander";
import { editWrapper, type WrapperEdits } from "../../engine/records/index.ts";
import { toTable } from "../../format/table.ts";
import { assignments, names } from "../arguments.ts";
import type { Io } from "../io.ts";
import { printReport, type ReportOptions, reportFormatOption } from "../views/report.ts";
import { loadWrapper, saveWrapper } from "../wrappers.ts";

interface Options extends WrapperEdits, ReportOptions {
  output?: string;
}

export function register(program: Command, io: Io): void {
  program
    .command("columns")
    .description("List a wrapper's columns, after renaming, dropping or reordering them in its file.")
    .argument("<wrapper>", "a wrapper file")
    .option("--rename <old=new>", "rename a column; may be repeated", assignments)
    .option("--drop <names>", "drop these columns, parted by commas", names)
    .option("--order <names>", "put these columns first, parted by commas", names)
    .option("-o, --output <file>", "write the edited wrapper here, or - to print it, and leave the original")
    .addOption(reportFormatOption())
    .action(async (path: string, options: Options) => {
      const { rename, drop, order, output } = options;
      const wrapper = editWrapper(loadWrapper(path), { rename, drop, order });
      if (rename || drop || order || output) await saveWrapper(wrapper, output ?? path, io);
      if (output === "-") return;
      await printReport(
        wrapper.columns,
        () => toTable(["name", "type", "fields"], wrapper.columns, io.terminalWidth),
        options,
        io,
      );
    });
}
