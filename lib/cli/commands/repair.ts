import { existsSync, realpathSync } from "node:fs";
import type { Command } from "commander";
import { type Repair, repair } from "../../engine/drift/index.ts";
import { assignments } from "../arguments.ts";
import { EXIT, type Io } from "../io.ts";
import { PAGE_HELP, withInputOptions } from "../options.ts";
import { type InputOptions, withPage } from "../pages/inputs.ts";
import { loadWrapper, saveWrapper } from "../wrappers.ts";

interface Options extends InputOptions {
  output?: string;
  map?: Record<string, string>;
  force?: boolean;
}

export function register(program: Command, io: Io): void {
  const command = program
    .command("repair")
    .description("Fit a wrapper to a changed page, keeping its columns. Exits 3 if the result needs a look.")
    .argument("<wrapper>", "a wrapper file")
    .argument("<page>", PAGE_HELP)
    .option("-o, --output <file>", "write the repaired wrapper here instead of printing it")
    .option(
      "--map <column=field>",
      "say which new field fills a column; COLUMN= leaves it empty; may be repeated",
      assignments,
    )
    .option("--force", "overwrite the original wrapper even with a repair that is not confident")
    .action((path: string, argument: string, options: Options) => repairFile(path, argument, options, io));
  withInputOptions(command);
}

async function repairFile(path: string, argument: string, options: Options, io: Io): Promise<void> {
  const { output, map, force } = options;
  const old = loadWrapper(path, io);
  const mapping = map && Object.fromEntries(Object.entries(map).map(([column, field]) => [column, field || null]));
  const result = await withPage(argument, options, io, (page) => repair(old, page, { mapping }));
  if (!result.wrapper) return io.fail(`No repair was found. ${result.reasons.join(" ")}`);
  for (const line of describe(result)) io.note(line);
  if (!result.confident) io.exitCode = EXIT.drift;
  const replacesOriginal = output !== undefined && existsSync(output) && realpathSync(output) === realpathSync(path);
  if (replacesOriginal && !result.confident && !force)
    io.note(`${path} is left as it was. Write to another file, or add --force.`);
  else await saveWrapper(result.wrapper, output, io);
}

function describe({ confident, kept, added, lost, reasons, notices, fields }: Repair): string[] {
  const changes = [
    ...Object.entries({ Kept: kept, Added: added, Lost: lost })
      .filter(([, columns]) => columns.length > 0)
      .map(([change, columns]) => `  ${change}: ${columns.join(", ")}`),
    ...notices.map((notice) => `  ${notice}`),
  ];
  if (confident) return ["The repair is confident.", ...changes];
  return [
    "The repair is not confident. Check it before you rely on it.",
    ...changes,
    ...reasons.map((reason) => `  ${reason}`),
    "The new page's fields, for --map COLUMN=FIELD:",
    ...fields.map(
      ({ id, column, samples }) => `  ${id} → ${column ?? "(dropped)"}: ${samples.slice(0, 2).join(" | ")}`,
    ),
  ];
}
