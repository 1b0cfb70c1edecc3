// The subcommands that `sites` and `datasets` share.
import { type Command, Option } from "commander";
import type { Change } from "../../api/types.ts";
import { mergeTypes } from "../../format/column-types.ts";
import { FLAT_PROVENANCE, LINK_PROVENANCE } from "../../format/flat.ts";
import { CHANGE_TYPES } from "../../service/changes/diff.ts";
import { positiveInteger } from "../arguments.ts";
import type { Io } from "../io.ts";
import { formatOption } from "../options.ts";
import { apiAddress, apiOption } from "../sites/api-option.ts";
import {
  chooseFormat,
  RECORD_FORMAT_DEFAULT,
  RECORD_FORMATS,
  type RecordFormat,
  recordWriter,
} from "../views/records.ts";
import { DataApi } from "./api.ts";
import { briefTable, wideTable } from "./change-tables.ts";

interface Options {
  format?: RecordFormat;
  typed?: boolean;
  limit?: number;
}

interface Wish extends Options {
  api: DataApi;
  io: Io;
  format: RecordFormat;
}

/** What a terminal is shown unasked. */
const SHOWN = 100;
const PAGE = 1000;

export function addDataCommands(parent: Command, kind: "site" | "dataset", io: Io): void {
  const command = (usage: string, description: string): Command =>
    parent
      .command(usage)
      .description(description)
      .addOption(apiOption())
      .addOption(formatOption(RECORD_FORMATS, RECORD_FORMAT_DEFAULT))
      .option("--typed", "parse numbers, money and dates, as Parquet always does")
      .option("-n, --limit <n>", `only the first so many; by default all, but ${SHOWN} in a table`, positiveInteger);
  const wishOf = (called: Command): Wish => {
    const [name = ""] = called.args;
    const options = called.opts<Options>();
    const format = chooseFormat(options.format, io);
    const { typed = format === "parquet", limit = format === "table" ? SHOWN : undefined } = options;
    const api = new DataApi(apiAddress(called), kind === "site" ? { site: name } : { dataset: name });
    return { api, io, format, typed, limit };
  };

  const records = command("records <name>", `Print a ${kind}'s records.`).action((_, { source }, called) =>
    printRecords(wishOf(called), source),
  );
  if (kind === "site")
    records.addOption(new Option("--source <source>", "for a site that has both").choices(["run", "uploads"]));
  command("changes <name>", `Print the records that a ${kind} has added, changed and removed, newest first.`)
    .addOption(new Option("--type <type>", "only these").choices(CHANGE_TYPES))
    .option("--run <id>", "only those of this run")
    .option("--after <id>", "only those of later runs")
    .action((_, { type, run, after }, called) => {
      const wish = wishOf(called);
      return printChanges(wish, wish.api.changes({ type, run, after, typed: wish.typed }));
    });
  command(
    "history <name> <key>",
    "Print one record's changes. Give its key's value, or a JSON object of columns and values.",
  ).action((_, key: string, __, called) => {
    const wish = wishOf(called);
    return printChanges(wish, historyOf(wish, key));
  });
}

export async function printRecords({ api, io, format, typed, limit }: Wish, source?: string): Promise<void> {
  if (limit === undefined) {
    const file = await api.file({ format, typed, source }, () => io.note("The server is writing the file."));
    for await (const bytes of file) await io.print(bytes);
    // A file has no room for them.
    if (typed) io.warn(api.name, (await api.records({ typed, source, limit: PAGE })).warnings);
    return;
  }
  const pages = [];
  let cursor: string | undefined;
  for (let left = limit; left > 0 && (pages.length === 0 || cursor); ) {
    const page = await api.records({ typed, source, cursor, limit: Math.min(left, PAGE) });
    pages.push(page);
    left -= page.records.length;
    ({ cursor } = page);
  }
  const own = [...new Set(pages.flatMap(({ columns }) => columns))];
  const records = pages.flatMap((page) => page.records);
  const has = (field: string): boolean => records.some((record) => field in record);
  const site = ["_site"].filter(has);
  const links = LINK_PROVENANCE.some(has) ? LINK_PROVENANCE : [];
  const columns =
    format === "table"
      ? [...site, ...own, ...["_detail_state"].filter(has)]
      : [...own, ...site, ...FLAT_PROVENANCE, ...links];
  const writer = await recordWriter(format, io);
  await writer.write(columns, records, mergeTypes(pages.map(({ types }) => types)));
  await writer.end();
  io.warn(api.name, pages.find(({ warnings }) => warnings)?.warnings);
  if (cursor && format === "table" && limit === SHOWN)
    io.note(`These are the first ${SHOWN}. Give --limit or --format for more.`);
}

async function* historyOf({ api, typed }: Wish, key: string): AsyncGenerator<Change> {
  let cursor: string | undefined;
  do {
    const page = await api.history({ key, typed, cursor });
    yield* page.changes;
    ({ cursor } = page);
  } while (cursor);
}

async function printChanges({ api, io, format, typed, limit }: Wish, all: AsyncIterable<Change>): Promise<void> {
  const writer = await recordWriter(format, io);
  const isNested = format === "json" || format === "jsonl";
  const changes: Change[] = [];
  let count = 0;
  for await (const change of all) {
    if (changes.push(change) === PAGE && isNested) await writer.write([], changes.splice(0));
    if (++count === limit) break;
  }
  if (isNested) await writer.write([], changes);
  else if (format !== "table") {
    const { columns, types = {} } = await api.records({ typed, limit: 1 });
    const table = wideTable(changes, columns, types);
    await writer.write(table.columns, table.records, table.types);
  } else if (count > 0) {
    const { columns, records } = briefTable(changes);
    await writer.write(columns, records);
  }
  await writer.end();
  if (format === "table" && count === 0) io.note("There are no changes. A site's first run only sets the baseline.");
  if (format === "table" && count === SHOWN && limit === SHOWN)
    io.note(`These are the latest ${limit}. Give --limit or --format for more.`);
}
