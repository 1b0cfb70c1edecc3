import { type Command, Option } from "commander";
import { ApiClient } from "../../client/index.ts";
import { CATEGORIES } from "../../engine/category/index.ts";
import { downloadFile } from "../data/download.ts";
import type { Io } from "../io.ts";
import { apiAddress, apiOption } from "../sites/api-option.ts";

interface Options {
  site?: string;
  category?: string;
  from?: string;
  to?: string;
  title?: string;
}

export function register(program: Command, io: Io): void {
  program
    .command("pages")
    .description(
      "Print a server's or a stack's analysed pages as JSON Lines, with address, dates, category and Markdown.",
    )
    .option("--site <name>", "only this site's")
    .addOption(new Option("--category <name>", "only those of this category").choices(CATEGORIES))
    .option("--from <day>", "the first day of publication, such as 2026-01-31")
    .option("--to <day>", "the last day of publication")
    .option("--title <words>", "words that the title must all have")
    .addOption(apiOption())
    .action(async ({ site = "", category = "", from = "", to = "", title: q = "" }: Options, command: Command) => {
      const search = `/v1/pages?${new URLSearchParams({ site, category, from, to, q })}`;
      const onWait = (): void => io.note("The server is writing the file.");
      const file = await downloadFile(new ApiClient(apiAddress(command)), `${search}&format=jsonl`, search, onWait);
      for await (const chunk of file) await io.print(chunk);
    });
}
