import { terminalLine } from "../../format/terminal.ts";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Lines that hold text from a page, ready to print. */
export function safeLines(lines: string[]): string {
  return lines.map((line) => `${terminalLine(line)}\n`).join("");
}

export function notFound(columns: readonly string[]): string {
  return `Not found, and left null: ${columns.join(", ")}.`;
}
