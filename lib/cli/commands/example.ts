import type { Command } from "commander";
import { exampleShop } from "../../example/shop.ts";
import { listen } from "../../local/listen.ts";
import type { Io } from "../io.ts";
import { interrupted, portNumber } from "../listening.ts";

const DEFAULT_PORT = 8480;

export function register(program: Command, io: Io): void {
  program
    .command("example")
    .description("Serve the tutorial's example shop on this computer.")
    .option("--port <number>", "the loopback port; 0 takes any free one", portNumber, DEFAULT_PORT)
    .action(async ({ port }: { port: number }) => {
      const server = await listen(exampleShop((body) => io.note(`Webhook: ${body}`)).fetch, port);
      const stopping = interrupted();
      io.note(`The example shop is at ${server.url}. Ctrl-C stops.`);
      await stopping;
      await server.close();
    });
}
