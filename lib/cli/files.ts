import { readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { decode, detectEncoding } from "../engine/dom/index.ts";
import { TpgridError } from "../engine/errors.ts";
import { describeError } from "./errors.ts";
import { repeatedKeys } from "./repeated-keys.ts";

/** @throws TpgridError where the file is not JSON, or gives a key twice. */
export function readJsonFile(path: string): unknown {
  const { content, repeated } = readJsonWithRepeats(path);
  if (repeated[0]) throw new TpgridError("bad-file", `${path} gives ${repeated[0].join(".")} twice.`);
  return content;
}

/** Reads text however an editor or a shell saved it: with a BOM, in UTF-16 or in a legacy encoding. */
export function readTextFile(path: string, kind = "text"): string {
  if (statSync(path).isDirectory()) throw new TpgridError("bad-file", `${path} is a folder, not a ${kind} file.`);
  const bytes = readFileSync(path);
  const { text, isValid } = decode(bytes, detectEncoding(bytes));
  if (!isValid) throw new TpgridError("bad-file", `${path} is in no encoding that can be read. Save it as UTF-8.`);
  if (text.trim() === "") throw new TpgridError("bad-file", `${path} is empty.`);
  return text;
}

export function readJsonWithRepeats(path: string): { content: unknown; repeated: (string | number)[][] } {
  const text = readTextFile(path, "JSON");
  try {
    return { content: JSON.parse(text), repeated: repeatedKeys(text) };
  } catch (cause) {
    const reason = /^\s*</.test(text) ? "it looks like a page" : withLineNumber(describeError(cause), text);
    throw new TpgridError("bad-file", `${path} is not JSON: ${reason}.`, { cause });
  }
}

/** Node 20 gives only an offset, which no editor shows. */
function withLineNumber(message: string, text: string): string {
  return message.replace(/at position (\d+).*/, (_, at) => `on line ${text.slice(0, Number(at)).split("\n").length}`);
}

/** A failure half way, such as a full disk, leaves the old file as it was. */
export function replaceFile(path: string, text: string): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) {
    writeFileSync(path, text);
    return;
  }
  const target = existing ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode: existing?.mode });
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw Object.assign(error as Error, { path });
  }
}
