import { type Command, Option } from "commander";

const LOCAL_API = "http://127.0.0.1:8470";

export function apiOption(): Option {
  return new Option("--api <url>", `a server's or a stack's address; by default TPGRID_API, else ${LOCAL_API}`);
}

/** A command whose subcommands talk to a server, and the function that adds each of those. */
export function commandGroup(
  program: Command,
  name: string,
  summary: string,
): { group: Command; command(usage: string, description: string): Command } {
  const group = program.command(name).description(summary).addOption(apiOption());
  return {
    group,
    command: (usage, description) => group.command(usage).description(description).addOption(apiOption()),
  };
}

/** `--api` may stand before a subcommand or after it. */
export function apiAddress(command: Command): string {
  return command.optsWithGlobals<{ api?: string }>().api ?? (process.env.TPGRID_API || LOCAL_API);
}
