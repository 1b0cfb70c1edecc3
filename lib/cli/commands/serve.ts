import { type Command, InvalidArgumentError, Option } from "commander";
import { bareHostname, isLoopbackName } from "../../fetch/address.ts";
import { streamLog } from "../../local/log.ts";
import { startSystem } from "../../local/system.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";
import { interrupted, portNumber } from "../listening.ts";
import { LESS_INLINING, setV8Flag } from "../v8-flags.ts";

interface Options {
  host: string;
  port: number;
  data: string;
  allowPrivate?: boolean;
  proxy?: string;
  browser?: string;
  secret?: string[];
  secrets: boolean;
}

interface Access {
  token: string | undefined;
  secrets: string[] | undefined;
}

const DEFAULT_PORT = 8470;
const SOUND_TOKEN_LENGTH = 20;
const MAKE_TOKEN = "`openssl rand -hex 32` makes one";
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
    .option("--host <address>", "where to listen; beyond loopback it needs TPGRID_TOKEN", bareHostname, "127.0.0.1")
    .option("--port <number>", "0 takes any free one", portNumber, DEFAULT_PORT)
    .option("--data <folder>", "where everything is kept", "tpgrid-data")
    .option("--allow-private", "let sites be on loopback and private addresses")
    .option("--proxy <url>", "fetch through this HTTP proxy")
    .option("--browser <path|url>", "the Chromium or Chrome for sites with render, or a remote one")
    .option("--secret <name>", "let {env:NAME} read only this variable; may end in * and be repeated", secretNames)
    .addOption(new Option("--no-secrets", "let {env:NAME} read no variable").conflicts("secret"))
    .action((options: Options) => serve(options, io));
}

async function serve(options: Options, io: Io): Promise<void> {
  const access = accessOf(options, io);
  for (const flag of [LESS_INLINING, FEWER_COLLECTIONS]) setV8Flag(flag);
  const system = await startSystem({ ...options, ...access, log: streamLog(io.streams.stderr) });
  const stopping = interrupted();
  io.note(`tpgrid is at ${system.url}`);
  io.note(`Drop pages into ${system.inbox}, in a folder for each site. Ctrl-C stops.`);
  await stopping;
  await system.stop();
}

/** Whoever can use the server can have a secret sent anywhere, so a shared one must say who, and which. */
function accessOf({ host, secret, secrets: hasSecrets }: Options, io: Io): Access {
  const token = process.env.TPGRID_TOKEN?.trim() || undefined;
  const secrets = hasSecrets ? secret : [];
  if (token && !/^[!-~]+$/.test(token)) throw new UsageError("TPGRID_TOKEN must be ASCII, with no space in it.");
  if (token && token.length < SOUND_TOKEN_LENGTH)
    io.note(`tpgrid: TPGRID_TOKEN is short enough to guess; ${MAKE_TOKEN}.`);
  if (isLoopbackName(host)) return { token, secrets };
  const needs = [
    ...(token ? [] : [`a token in TPGRID_TOKEN (${MAKE_TOKEN})`]),
    ...(secrets ? [] : ["the secrets that sites may use (--secret NAME, or --no-secrets)"]),
  ];
  if (needs.length > 0) throw new UsageError(`Others can reach ${host}, so serve needs ${needs.join(" and ")}.`);
  return { token, secrets };
}
