import type { Command } from "commander";
import { type Selectors, toSelectors } from "../../engine/records/index.ts";
import { toTable } from "../../format/table.ts";
import type { Io } from "../io.ts";
import { printReport, type ReportOptions, reportFormatOption } from "../views/report.ts";
import { safeLines } from "../views/words.ts";
import { loadWrapper } from "../wrappers.ts";

export function register(program: Command, io: Io): void {
  program
    .command("selectors")
    .description("Export a wrapper as CSS selectors, where they can express it.")
    .argument("<wrapper>", "a wrapper file")
    .addOption(reportFormatOption())
    .action((path: string, options: ReportOptions) => {
      const selectors = toSelectors(loadWrapper(path, io));
      return printReport(selectors, () => describe(selectors), options, io);
    });
}

/** Selectors are for copying, so none is cut to fit the terminal. */
function describe({ record, columns }: Selectors): string {
  const rows = columns.map(({ name, selector, attribute, list, note }) => ({
    column: name,
    selector,
    read: selector === null ? null : `${attribute ?? "text"}${list ? " of every match" : ""}`,
    note,
  }));
  const heading = safeLines([`Records: ${record ?? "no selector can express them"}`, ""]);
  return heading + toTable(["column", "selector", "read", "note"], rows);
}
