import { randomUUID } from "node:crypto";
import { closeSync, fsync, mkdirSync, openSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { open, readdir, readFile, rmdir, stat, unlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { promisify } from "node:util";

type Body = Uint8Array | string | AsyncIterable<Uint8Array | string>;

const MOVE_TRIES = 10;
/** Handing a call to another thread costs more than reading or writing so little. Flushing always goes there. */
const SMALL_BYTES = 256 * 1024;

const flush = promisify(fsync);

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

export function isDiskFull(error: unknown): boolean {
  // LevelDB, which format 1 used, has the cause only in its message.
  return (
    hasCode(error, "ENOSPC", "EDQUOT", "SQLITE_FULL") ||
    (error instanceof Error && /no space left/i.test(error.message))
  );
}

/** Undefined in place of the error for a path that does not exist. */
export async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "ENAMETOOLONG")) return undefined;
    throw error;
  }
}

/** Undefined for a path that does not exist. */
export function readWhole(path: string): Promise<Buffer | undefined> {
  const read = async (): Promise<Buffer> => (statSync(path).size <= SMALL_BYTES ? readFileSync(path) : readFile(path));
  return unlessMissing(read());
}

/** From the byte `start` on. Undefined for a path that does not exist. */
export function readFrom(path: string, start: number): Promise<Readable | undefined> {
  const read = async (): Promise<Readable> =>
    statSync(path).size <= SMALL_BYTES
      ? Readable.from([readFileSync(path).subarray(start)], { objectMode: false })
      : (await open(path)).createReadStream({ start });
  return unlessMissing(read());
}

export async function removeFile(path: string): Promise<void> {
  await unlessMissing(unlink(path));
}

/** Writes in `scratch` and renames, so that neither a reader nor a crash or power cut ever leaves half a file. */
export async function writeWhole(path: string, body: Body, scratch: string): Promise<void> {
  const temporary = join(scratch, randomUUID());
  try {
    await writeFlushed(temporary, body);
    moveIntoPlace(temporary, path);
  } catch (error) {
    await removeFile(temporary);
    throw error;
  }
  // A new name is on the disk only once its folder is. Windows and some network file systems cannot flush one.
  await withFile(dirname(path), "r", flush).catch(() => undefined);
}

function writeFlushed(path: string, body: Body): Promise<void> {
  const isSmall = (typeof body === "string" || body instanceof Uint8Array) && body.length <= SMALL_BYTES;
  if (!isSmall) return writeFile(path, body, { flush: true });
  return withFile(path, "w", (file) => {
    writeFileSync(file, body);
    return flush(file);
  });
}

async function withFile(path: string, mode: "r" | "w", use: (file: number) => Promise<void>): Promise<void> {
  const file = openSync(path, mode);
  try {
    await use(file);
  } finally {
    closeSync(file);
  }
}

/** `removeEmptyFolders` may take the folder away between the two steps. */
function moveIntoPlace(file: string, path: string, triesLeft = MOVE_TRIES): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    renameSync(file, path);
  } catch (error) {
    if (!hasCode(error, "ENOENT") || triesLeft <= 1) throw error;
    moveIntoPlace(file, path, triesLeft - 1);
  }
}

/** Removes a folder below `root` if it is empty, and then each parent that this leaves empty. */
export async function removeEmptyFolders(folder: string, root: string): Promise<void> {
  try {
    for (let at = folder; at.length > root.length; at = dirname(at)) await rmdir(at);
  } catch {
    // It holds something, or another caller came first.
  }
}

/** The files below a folder, as paths with forward slashes after `prefix`. Links to folders are not followed. */
export async function filesBelow(folder: string, prefix = ""): Promise<string[]> {
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
  const files: string[][] = [];
  for (const entry of entries) {
    const path = prefix + entry.name;
    files.push(entry.isDirectory() ? await filesBelow(join(folder, entry.name), `${path}/`) : [path]);
  }
  return files.flat();
}

export async function removeOlderThan(folder: string, time: number): Promise<void> {
  for (const file of await filesBelow(folder)) {
    const path = join(folder, file);
    if (((await unlessMissing(stat(path)))?.mtimeMs ?? time) < time) await removeFile(path);
  }
}
