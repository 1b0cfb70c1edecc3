import type { Command } from "commander";
import type { ParsedPage } from "../../engine/dom/index.ts";
import { NoCollectionError } from "../../engine/errors.ts";
import { type Collection, displayOrder, findCollections } from "../../engine/records/index.ts";
import { toTable } from "../../format/table.ts";
import type { Io } from "../io.ts";
import { PAGE_HELP, withInputOptions } from "../options.ts";
import { type InputOptions, withPage } from "../pages/inputs.ts";
import { describeCollection } from "../views/grid.ts";
import { printReport, type ReportOptions, reportFormatOption } from "../views/report.ts";
import { safeLines } from "../views/words.ts";

export function register(program: Command, io: Io): void {
  const command = program
    .command("collections")
    .description("List a page's collections, best first. Pick one with `--collection RANK`.")
    .argument("<page>", PAGE_HELP)
    .addOption(reportFormatOption())
    .action(async (argument: string, options: InputOptions & ReportOptions) => {
      const collections = await withPage(argument, options, io, collectionsOf);
      const asText = (): string => collections.map((collection) => describe(collection, io.terminalWidth)).join("\n");
      const report = collections.map(({ wrapper: _, ...collection }) => collection);
      await printReport(report, asText, options, io);
    });
  withInputOptions(command);
}

function collectionsOf(page: ParsedPage): Collection[] {
  const collections = findCollections(page);
  if (collections.length === 0) throw new NoCollectionError("The page shows nothing that repeats.");
  return collections;
}

function describe(collection: Collection, width: number | undefined): string {
  const { count, wrapper, sample } = collection;
  return safeLines([describeCollection(collection, count)]) + toTable(displayOrder(wrapper), sample, width);
}
