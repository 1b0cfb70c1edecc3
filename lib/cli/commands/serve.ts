import { type Command, InvalidArgumentError } from "commander";
import { streamLog } from "../../local/log.ts";
import { startSystem } from "../../local/system.ts";
import type { Io } from "../io.ts";
import { interrupted, portNumber } from "../listening.ts";
import { LESS_INLINING, setV8Flag } from "../v8-flags.ts";

interface Options {
  port: number;
  data: string;
  allowPrivate?: boolean;
  proxy?: string;
  secret?: string[];
}

const DEFAULT_PORT = 8470;
/** For the threads that parse: the tree of a small page then dies young, without ever being copied. */
const FEWER_COLLECTIONS = "--min-semi-space-size=16";

/** Takes `env:NAME` too, as the construct's `secrets` prop has its references. */
function secretNames(text: string, earlier: string[] = []): string[] {
  const name = text.replace(/^env:/, "");
  if (!/^[^\s*=,:{}]+\*?$/.test(name)) throw new InvalidArgumentError("Give a name, such as SHOP_TOKEN or SHOP_*.");
  return [...earlier, name];
}

export function register(program: Command, io: Io): void {
  program
    .command("serve")
    .description("Run the whole system on this computer: inbox, schedules, API and console.")
    .option("--port <number>", "the loopback port; 0 takes any free one", portNumber, DEFAULT_PORT)
    .option("--data <folder>", "where everything is kept", "tpgrid-data")
    .option("--allow-private", "let sites be on loopback and private addresses")
    .option("--proxy <url>", "fetch through this HTTP proxy")
    .option("--secret <name>", "let {env:NAME} read only this variable; may end in * and be repeated", secretNames)
    .action((options: Options) => serve(options, io));
}

async function serve(options: Options, io: Io): Promise<void> {
  for (const flag of [LESS_INLINING, FEWER_COLLECTIONS]) setV8Flag(flag);
  const system = await startSystem({ ...options, secrets: options.secret, log: streamLog(io.streams.stderr) });
  const stopping = interrupted();
  io.note(`tpgrid is at ${system.url}`);
  io.note(`Drop pages into ${system.inbox}, in a folder for each site. Ctrl-C stops.`);
  await stopping;
  await system.stop();
}
