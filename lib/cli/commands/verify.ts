import type { Command } from "commander";
import { formatGridDiff, type Status, type Verdict, verify } from "../../engine/drift/index.ts";
import { EXIT, type ExitCode, type Io } from "../io.ts";
import { PAGE_HELP, withInputOptions } from "../options.ts";
import { type InputOptions, withPage } from "../pages/inputs.ts";
import { printReport, type ReportOptions, reportFormatOption } from "../views/report.ts";
import { safeLines } from "../views/words.ts";
import { loadWrapper } from "../wrappers.ts";

const EXIT_CODES: Record<Status, ExitCode> = {
  unchanged: EXIT.done,
  cosmetic: EXIT.done,
  empty: EXIT.done,
  blocked: EXIT.failed,
  drifted: EXIT.drift,
};

export function register(program: Command, io: Io): void {
  const command = program
    .command("verify")
    .description("Check that a wrapper still fits a page. Exits 3 on drift, and 1 on a blocked page.")
    .argument("<wrapper>", "a wrapper file")
    .argument("<page>", PAGE_HELP)
    .addOption(reportFormatOption())
    .action(async (path: string, argument: string, options: InputOptions & ReportOptions) => {
      const wrapper = loadWrapper(path, io);
      const verdict = await withPage(argument, options, io, (page) => verify(wrapper, page));
      await printReport(verdict, () => describe(verdict), options, io);
      io.exitCode = EXIT_CODES[verdict.status];
    });
  withInputOptions(command);
}

function describe({ status, reasons, notices, columns, diff }: Verdict): string {
  const width = Math.max(0, ...columns.map(({ name }) => name.length));
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", title, ...lines.map((line) => `  ${line}`)] : [];
  const health = columns.map(
    ({ name, health, matters }) => `${name.padEnd(width)}  ${health}${matters ? "" : " (minor)"}`,
  );
  return safeLines([
    status,
    ...reasons.filter((reason) => !notices.includes(reason)).map((reason) => `  ${reason}`),
    ...section("Notices:", notices),
    ...section("Columns:", status === "unchanged" ? [] : health),
    ...(status === "unchanged" ? [] : ["", ...formatGridDiff(diff)]),
  ]);
}
