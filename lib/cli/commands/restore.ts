import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { BadXtmError, fromXtmChunks, xtmText } from "../../engine/xtm/index.ts";
import { terminalLine } from "../../format/terminal.ts";
import { replaceFile } from "../files.ts";
import type { Io } from "../io.ts";

export function register(program: Command, io: Io): void {
  program
    .command("restore")
    .description("Rebuild a page's HTML from its topic map.")
    .argument("<file>", "an XTM file, gzipped or not, or - for standard input")
    .option("-o, --output <file>", "write the page here instead of printing it")
    .action(async (file: string, { output }: { output?: string }) => {
      const html = await restore(file, io);
      if (output) replaceFile(output, selfDeclaring(html));
      else await io.print(io.terminalWidth ? `${html.replace(/[^\n\t]+/g, terminalLine)}\n` : selfDeclaring(html));
    });
}

async function restore(file: string, io: Io): Promise<string> {
  if (file !== "-" && (await stat(file)).isDirectory()) throw new BadXtmError(`${file} is a folder, not an XTM file.`);
  const bytes = file === "-" ? await buffer(io.streams.stdin) : await readFile(file);
  try {
    return fromXtmChunks(xtmText(bytes));
  } catch (error) {
    if (!(error instanceof BadXtmError)) throw error;
    throw new BadXtmError(`${file === "-" ? "standard input" : file}: ${error.message}`, { cause: error });
  }
}

/** The page is written in UTF-8 whatever it once was. Unless it says so itself, a byte order mark must. */
function selfDeclaring(html: string): string {
  const declared = /<meta\s[^<>]*charset="?([\w-]+)/i.exec(html.slice(0, 1024))?.[1];
  return /^utf-?8$/i.test(declared ?? "") || !/[\u0080-\uffff]/.test(html) ? html : `\ufeff${html}`;
}
