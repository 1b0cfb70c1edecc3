import type { Command } from "commander";
import type { Dataset } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { toJson } from "../../format/jsonl.ts";
import { toTable } from "../../format/table.ts";
import { repeated } from "../arguments.ts";
import { readAddresses } from "../data/addresses.ts";
import { DataApi, listDatasets } from "../data/api.ts";
import { addDataCommands, printRecords } from "../data/commands.ts";
import { addMembers, forEach, runMembers, withSchemaKey } from "../data/members.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";
import { SitesApi } from "../sites/api.ts";
import { apiAddress, commandGroup } from "../sites/api-option.ts";
import { printAthenaTable } from "../sites/athena.ts";
import { type SettingOptions, settingNamed, settingsFrom, withSettingOptions } from "../sites/options.ts";
import { sitesTable } from "../sites/views.ts";
import { counted, safeLines } from "../views/words.ts";

const PREVIEW_RECORDS = 10;
/** What only one site can mean. */
const NOT_SHARED = ["--url", "--wrapper", "--dataset"];

interface Context {
  name: string;
  sites: SitesApi;
  api: DataApi;
  io: Io;
}

export function register(program: Command, io: Io): void {
  const { group, command } = commandGroup(
    program,
    "datasets",
    "Fill one table from several sites, on a running server or a deployed stack.",
  );
  const action =
    <Args extends unknown[]>(act: (context: Context, ...args: Args) => Promise<void>) =>
    (name: string, ...args: unknown[]): Promise<void> => {
      const url = apiAddress(args.at(-1) as Command);
      if (/^https?:\/\//i.test(name)) throw new UsageError("Name the dataset first: tpgrid datasets add NAME URL...");
      return act({ name, sites: new SitesApi(url), api: new DataApi(url, { dataset: name }), io }, ...(args as Args));
    };

  withSharedOptions(
    command(
      "add <name> <urls...>",
      "Add a site for each URL, or for each line of a file of them, and run them.",
    ).option("--no-preview", "only add them"),
  ).action(action(add));
  withSharedOptions(
    command("set <name>", "Change some settings of all its sites.").option(
      "--unset <setting>",
      "take one away; may be repeated",
      repeated,
    ),
  ).action(action(set));
  command("list", "List the datasets.")
    .option("--json", "as JSON")
    .action(async ({ json }, called) => list(await listDatasets(apiAddress(called)), json, io));
  command("show <name>", "Show a dataset's sites, columns and notices.")
    .option("--json", "as JSON")
    .action(action(show));
  command("run <name>", "Run all its sites now, and wait for them.").action(
    action(async (context) => {
      await runMembers(context.sites, (await context.api.dataset()).sites, io);
      await summarise(context);
    }),
  );
  addDataCommands(group, "dataset", io);
  command("athena <name>", "Print the Athena table definition for a dataset.")
    .option("--bucket <name>", "the stack's data bucket")
    .action(action(athena));
}

function withSharedOptions(command: Command): Command {
  for (const option of withSettingOptions(command).options) {
    if (!NOT_SHARED.includes(option.long ?? "")) continue;
    option.hideHelp().argParser(() => {
      throw new UsageError(`${option.long} is for one site: use \`tpgrid sites\`.`);
    });
  }
  return command;
}

async function add(context: Context, args: string[], options: SettingOptions & { preview: boolean }): Promise<void> {
  const { name, sites, api, io } = context;
  const added = await addMembers(sites, name, readAddresses(args), settingsFrom(options, io), io);
  io.note(`Added ${counted(added.length, "site")} to ${name}.`);
  if (!options.preview || added.length === 0) return;
  await runMembers(sites, added, io);
  await printRecords({ api, io, format: "table", limit: PREVIEW_RECORDS });
  await summarise(context);
}

async function summarise({ name, api, io }: Context): Promise<void> {
  const { records, sites, key, duplicates, notices, updating } = await api.dataset();
  if (updating) return io.note(`${name} is being brought up to date.`);
  const rest = key ? `${counted(duplicates, "duplicate")} left out.` : "With no --key, duplicates stay.";
  io.note(`${name}: ${counted(records, "record")} from ${counted(sites.length, "site")}. ${rest}`);
  for (const notice of notices) io.note(notice);
}

async function set({ name, sites, api, io }: Context, options: SettingOptions & { unset?: string[] }): Promise<void> {
  const unset = Object.fromEntries((options.unset ?? []).map((setting) => [settingNamed(setting), null]));
  const given = settingsFrom(options, io);
  if (Object.keys({ ...unset, ...given }).length === 0)
    throw new UsageError("Give a setting to change; --help lists them.");
  const members = (await api.dataset()).sites.map((site) => ({ name: site }));
  const changed = await forEach(members, io, async (site) =>
    sites.patch(site.name, { ...unset, ...withSchemaKey(given, (await sites.get(site.name)).schema) }),
  );
  io.note(`Changed ${counted(changed.length, "site")} of ${name}.`);
}

async function list(datasets: Dataset[], json: boolean | undefined, io: Io): Promise<void> {
  if (json) return io.print(`${toJson(datasets, 2)}\n`);
  if (datasets.length === 0)
    return io.note("There are no datasets yet. Add one with: tpgrid datasets add NAME URL... --schema job");
  const rows = datasets.map(({ name, sites, ...facts }) => ({ ...facts, dataset: name, sites: sites.length }));
  await io.print(toTable(["dataset", "sites", "records", "duplicates", "key"], rows, io.terminalWidth));
}

async function show({ api, sites, io }: Context, { json }: { json?: boolean }): Promise<void> {
  const dataset = await api.dataset();
  if (json) return io.print(`${toJson(dataset, 2)}\n`);
  const { name, records, duplicates, columns, key, updatedAt, feedPath, notices } = dataset;
  const facts = {
    dataset: name,
    records,
    duplicates,
    columns,
    key,
    updated: updatedAt,
    feed: feedPath && sites.url + feedPath,
  };
  const lines = [...Object.entries(facts), ...notices.map((notice) => ["notice", notice] as const)];
  await io.print(
    safeLines(lines.flatMap(([label, value]) => (cellText(value) ? label.padEnd(12) + cellText(value) : []))),
  );
  await io.print(
    `\n${sitesTable(
      (await sites.list()).filter((site) => site.dataset === name),
      io.terminalWidth,
    )}`,
  );
}

async function athena({ sites, api, io }: Context, { bucket }: { bucket?: string }): Promise<void> {
  const { name, columns, types } = await api.dataset();
  const hasLinks = (await sites.list()).some((site) => site.dataset === name && (site.follow ?? site.download));
  await printAthenaTable({ dataset: name }, columns, { bucket, types, hasLinks }, io);
}
