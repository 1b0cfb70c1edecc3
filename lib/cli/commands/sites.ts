import type { Command } from "commander";
import { ApiError } from "../../client/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import { toJson } from "../../format/jsonl.ts";
import { toTable } from "../../format/table.ts";
import { repeated } from "../arguments.ts";
import { DataApi } from "../data/api.ts";
import { addDataCommands } from "../data/commands.ts";
import { type EditOptions, editsOf, withEditOptions } from "../edits.ts";
import { UsageError } from "../errors.ts";
import { replaceFile } from "../files.ts";
import type { Io } from "../io.ts";
import { SitesApi } from "../sites/api.ts";
import { apiAddress, commandGroup } from "../sites/api-option.ts";
import { type ApplyOptions, applySites, sitesFile } from "../sites/apply.ts";
import { printAthenaTable } from "../sites/athena.ts";
import { followRun } from "../sites/follow.ts";
import { registerNotifications } from "../sites/notifications.ts";
import { type SettingOptions, settingNamed, settingsFrom, withSettingOptions } from "../sites/options.ts";
import { runLine, siteReport, sitesTable } from "../sites/views.ts";
import { safeLines } from "../views/words.ts";

const PREVIEW_RECORDS = 10;
const RECENT_RUNS = 5;

interface Context {
  api: SitesApi;
  io: Io;
}

export function register(program: Command, io: Io): void {
  const { group, command } = commandGroup(
    program,
    "sites",
    "Manage the sites of a running server or a deployed stack.",
  );
  /** Commander calls an action with its arguments, then its options, then the command. */
  const action =
    <Args extends unknown[]>(act: (context: Context, ...args: Args) => Promise<void>) =>
    (...args: unknown[]): Promise<void> =>
      act({ api: new SitesApi(apiAddress(args.at(-1) as Command)), io }, ...(args as Args));

  withSettingOptions(
    command("add <name> [urls...]", "Add a site, run it once and show its first records.")
      .option("--no-preview", "only add it")
      .option("--replace", "replace the settings of a site that has this name"),
  ).action(action(add));
  withSettingOptions(
    command("set <name>", "Change some of a site's settings.").option(
      "--unset <setting>",
      "take one away; may be repeated",
      repeated,
    ),
  ).action(action(set));
  withEditOptions(
    command("columns <name>", "Change a site's columns and rules, as `tpgrid columns` does a wrapper's.").option(
      "--details",
      "those of its detail pages",
    ),
  ).action(action(columns));
  command("list", "List the sites, with their health and their last and next runs.")
    .option("--json", "as JSON")
    .action(action(list));
  command("show <name>", "Show a site's settings, health and latest runs.")
    .option("--json", "as JSON")
    .action(action(show));
  addDataCommands(group, "site", io);
  command("run <name>", "Run a site now, and wait for the result.")
    .option("--no-wait", "print the run's id and return")
    .option("--json", "print the run as JSON")
    .action(action(run));
  registerNotifications(group, io);
  command("pause <name>", "Stop a site's schedules.").action(
    action((context, name: string) => pause(context, name, true)),
  );
  command("resume <name>", "Start a paused site's schedules again.").action(
    action((context, name: string) => pause(context, name, false)),
  );
  command("remove <name>", "Remove a site. Its data is kept.")
    .option("--purge", "delete its data too")
    .action(action(remove));
  command("apply <file>", "Add and change sites to match a JSON file, such as `export` writes.")
    .option("--prune", "also remove the sites that the file does not name; their data is kept")
    .option("--no-run", "do not run the sites that are added")
    .option("--dry-run", "only say what would be done")
    .action(action(({ api }, file: string, options: ApplyOptions) => applySites(api, file, options, io)));
  command("export", "Write every site's settings as JSON.")
    .option("-o, --output <file>", "in place of standard output")
    .action(action(exportAll));
  command("athena <name>", "Print the Athena table definition for a site's records.")
    .option("--bucket <name>", "the stack's data bucket")
    .action(action(athena));
}

const printJson = (io: Io, value: unknown): Promise<void> => io.print(`${toJson(value, 2)}\n`);

async function add(
  { api, io }: Context,
  name: string,
  urls: string[],
  options: SettingOptions & { preview: boolean; replace?: boolean },
): Promise<void> {
  if (/^https?:\/\//i.test(name)) throw new UsageError("Name the site first: tpgrid sites add NAME URL.");
  const settings = settingsFrom(options, io, urls);
  const { status } = await (options.replace
    ? api.put(name, settings)
    : api.add(name, settings).catch(adviseOnConflict));
  io.note(
    `Added ${name}. ${status.nextRunAt ? `Its next scheduled run is at ${status.nextRunAt}.` : "It has no schedule."}`,
  );
  if (!options.preview || !(settings.url ?? settings.urlsFrom)) return;
  const first = await followRun(api, await api.startRun(name), io);
  io.note(runLine(first));
  if (first.state === "failed") return io.note("The site stays: `sites set` changes it, and `sites run` tries again.");
  const { records } = await api.firstRecords(name, PREVIEW_RECORDS);
  const { displayOrder, notices } = (await api.get(name)).status;
  await io.print(toTable(displayOrder, records, io.terminalWidth));
  for (const notice of notices) io.note(notice);
}

function adviseOnConflict(error: unknown): never {
  if (!(error instanceof ApiError && error.status === 409)) throw error;
  throw new TpgridError("conflict", `${error.message} Change it with \`sites set\`, or give --replace.`);
}

async function set({ api, io }: Context, name: string, options: SettingOptions & { unset?: string[] }): Promise<void> {
  const patch = {
    ...Object.fromEntries((options.unset ?? []).map((setting) => [settingNamed(setting), null])),
    ...settingsFrom(options, io),
  };
  if (Object.keys(patch).length === 0) throw new UsageError("Give a setting to change; --help lists them.");
  await io.print(siteReport(await api.patch(name, patch), [], api.url, io.terminalWidth));
}

async function columns(
  { api, io }: Context,
  name: string,
  options: EditOptions & { details?: boolean },
): Promise<void> {
  const { details } = options;
  const edits = editsOf(options);
  if (edits) io.note(`Wrapper version ${(await api.editColumns(name, edits, details)).current} of ${name} is in use.`);
  const { status } = await api.get(name);
  const shown = details ? status.details : status;
  if (!shown) throw new UsageError(`${name} follows no detail pages. Set it to with --follow.`);
  await io.print(safeLines(shown.columns));
}

async function list({ api, io }: Context, { json }: { json?: boolean }): Promise<void> {
  const sites = await api.list();
  if (json) await printJson(io, sites);
  else if (sites.length === 0) io.note("There are no sites yet. Add one with: tpgrid sites add NAME URL");
  else await io.print(sitesTable(sites, io.terminalWidth));
}

async function show({ api, io }: Context, name: string, { json }: { json?: boolean }): Promise<void> {
  const site = await api.get(name);
  if (json) await printJson(io, site);
  else await io.print(siteReport(site, await api.latestRuns(name, RECENT_RUNS), api.url, io.terminalWidth));
}

async function run(
  { api, io }: Context,
  name: string,
  { wait, json }: { wait: boolean; json?: boolean },
): Promise<void> {
  const started = await api.startRun(name);
  const latest = wait ? await followRun(api, started, io) : started;
  if (json) await printJson(io, latest);
  else if (latest.state === "failed") io.note(`tpgrid: ${runLine(latest)}`);
  else
    await io.print(
      safeLines(wait ? [runLine(latest), ...new Set([...latest.reasons, ...(latest.notices ?? [])])] : [latest.id]),
    );
}

async function pause({ api, io }: Context, name: string, paused: boolean): Promise<void> {
  await api.patch(name, { paused: paused || null });
  io.note(`${paused ? "Paused" : "Resumed"} ${name}.`);
}

async function remove({ api, io }: Context, name: string, { purge }: { purge?: boolean }): Promise<void> {
  await api.remove(name, purge);
  io.note(`Removed ${name}. ${purge ? "Its data is being deleted." : "Its data is kept; --purge deletes it."}`);
}

async function exportAll({ api, io }: Context, { output = "-" }: { output?: string }): Promise<void> {
  const file = sitesFile(await api.list());
  if (output === "-") await printJson(io, file);
  else replaceFile(output, `${toJson(file, 2)}\n`);
}

async function athena({ api, io }: Context, name: string, { bucket }: { bucket?: string }): Promise<void> {
  const { name: site, status, follow, download } = await api.get(name);
  const { types } = await new DataApi(api.url, { site }).records({ typed: true, limit: 1 });
  const source = { bucket, types, firstDay: await api.firstRecordDay(name), hasLinks: Boolean(follow ?? download) };
  await printAthenaTable({ site }, status.columns, source, io);
}
