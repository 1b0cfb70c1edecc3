import { randomUUID } from "node:crypto";
import { type FileHandle, mkdir, open, readdir, rename, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

const MOVE_TRIES = 10;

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

/** Writes in `scratch` and renames, so that neither a reader nor a crash ever meets half a file. */
export async function writeWhole(
  path: string,
  body: Uint8Array | string | AsyncIterable<Uint8Array | string>,
  scratch: string,
): Promise<void> {
  const temporary = join(scratch, randomUUID());
  try {
    await writeFile(temporary, body, { flush: true });
    await moveIntoPlace(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** `removeEmptyFolders` may take the folder away between the two steps. */
async function moveIntoPlace(file: string, path: string, triesLeft = MOVE_TRIES): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await rename(file, path);
    await flushFolder(dirname(path));
  } catch (error) {
    if (!hasCode(error, "ENOENT") || triesLeft <= 1) throw error;
    await moveIntoPlace(file, path, triesLeft - 1);
  }
}

/** A new name outlasts a power cut only once its folder is on the disk too. */
async function flushFolder(path: string): Promise<void> {
  let folder: FileHandle | undefined;
  try {
    folder = await open(path);
    await folder.sync();
  } catch {
    // Windows and some network file systems cannot flush a folder.
  } finally {
    await folder?.close();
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
    if (((await unlessMissing(stat(path)))?.mtimeMs ?? time) < time) await rm(path, { force: true });
  }
}
