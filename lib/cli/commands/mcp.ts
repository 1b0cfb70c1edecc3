import { finished } from "node:stream/promises";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Command } from "commander";
import { ApiClient } from "../../client/index.ts";
import { LIMITS } from "../../engine/limits.ts";
import { mcpServer } from "../../mcp/server.ts";
import { absoluteUrl } from "../arguments.ts";
import { Io } from "../io.ts";
import { type InputOptions, withPage } from "../pages/inputs.ts";
import { apiAddress, apiOption } from "../sites/api-option.ts";

type Options = Pick<InputOptions, "allowPrivate" | "proxy">;

/** An agent never sees standard error. */
class Listener extends Io {
  readonly warnings: string[] = [];

  override warn(_subject: string, warnings: readonly string[] = []): void {
    this.warnings.push(...warnings);
  }
}

export function register(program: Command, io: Io): void {
  program
    .command("mcp")
    .description("Serve an agent over standard input and output, by the Model Context Protocol.")
    .addOption(apiOption())
    .option("--allow-private", "let URLs lead to loopback and private addresses")
    .option("--proxy <url>", "fetch through this HTTP proxy", absoluteUrl)
    .action(async (options: Options, command: Command) => {
      const server = mcpServer({
        api: new ApiClient(apiAddress(command)),
        fetchPage: (url, asked) => {
          const heard = new Listener(io.streams);
          return withPage(url, { ...options, ...asked }, heard, (page) => ({ ...page, warnings: heard.warnings }));
        },
      });
      const { stdin, stdout } = io.streams;
      await server.connect(new StdioServerTransport(stdin, stdout, { maxBufferSize: 2 * LIMITS.pageBytes }));
      await finished(stdin);
    });
}
