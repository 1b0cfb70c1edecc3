import { type Command, Option } from "commander";

const LOCAL_API = "http://127.0.0.1:8470";

export function apiOption(): Option {
  return new Option("--api <url>", `a server's or a stack's address; by default TPGRID_API, else ${LOCAL_API}`);
}

/** `--api` may stand before a subcommand or after it. */
export function apiAddress(command: Command): string {
  return command.optsWithGlobals<{ api?: string }>().api ?? (process.env.TPGRID_API || LOCAL_API);
}
