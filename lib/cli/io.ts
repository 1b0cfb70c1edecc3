import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { terminalLine } from "../format/terminal.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, drift: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** The part of `process` that commands use, so that tests can run them in their own process. */
export interface Streams {
  readonly stdin: Readable & { isTTY?: boolean };
  readonly stdout: Writable & { isTTY?: boolean; columns?: number };
  readonly stderr: Writable;
}

/** What a command reads from and reports to. */
export class Io {
  readonly streams: Streams;
  /** For a command that goes on after trouble; one that cannot go on throws. */
  exitCode: ExitCode = EXIT.done;

  constructor(streams: Streams) {
    this.streams = streams;
  }

  /** The terminal's width, or undefined when results go to a file or a pipe. */
  get terminalWidth(): number | undefined {
    const { isTTY, columns } = this.streams.stdout;
    return isTTY ? columns || 80 : undefined;
  }

  /** Writes results as they are, waiting for a slow reader. */
  async print(text: string | Uint8Array): Promise<void> {
    const { stdout } = this.streams;
    if (!stdout.write(text)) await once(stdout, "drain");
  }

  /** Writes one line of progress or warning to standard error. */
  note(message: string): void {
    this.streams.stderr.write(`${terminalLine(message)}\n`);
  }

  warn(subject: string, warnings: readonly string[] = []): void {
    for (const warning of warnings) this.note(`tpgrid: ${subject}: ${warning}`);
  }

  /** Reports a failure that the command outlives. Drift keeps its own exit code, which scripts look for. */
  fail(message: string): void {
    this.note(`tpgrid: ${message}`);
    if (this.exitCode !== EXIT.drift) this.exitCode = EXIT.failed;
  }
}
