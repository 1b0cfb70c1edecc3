import { createReadStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Capture, headerOf } from "../archive/capture.ts";
import type { Page } from "../engine/dom/index.ts";
import { bytesKey } from "../store/archive-crawls.ts";
import { MANIFEST, OBJECTS, STORE } from "./archive-check.ts";
import { unlessMissing } from "./files.ts";

/** A page as it was received. `path` is the file with its bytes. */
export interface ArchivedPage extends Omit<Page, "html"> {
  url: string;
  path: string;
}

/** The pages of the latest crawl in an archive's folder, or in the one whose `site` folder this is. Undefined for any other. */
export async function archivedPages(given: string): Promise<ArchivedPage[] | undefined> {
  const path = resolve(given);
  const folder = [path, dirname(path)].find((each) => [each, join(each, "site")].includes(path) && isArchive(each));
  if (!folder) return undefined;
  const { site, captures } = await readCopy(folder);
  const pageOf = (capture: Capture): ArchivedPage => {
    const { url, fetchedAt, encoding, sha256 } = capture;
    const named = capture.headers.map(([name]) => name.toLowerCase());
    const headers = Object.fromEntries(named.map((name) => [name, headerOf(capture, name) ?? ""]));
    return { url, fetchedAt, encoding, headers, path: join(folder, OBJECTS, bytesKey(site, sha256)) };
  };
  return captures.filter(({ page }) => page).map(pageOf);
}

const isArchive = (folder: string): boolean =>
  [MANIFEST, `${STORE}/format`].every((name) => existsSync(join(folder, name)));

/** Opening a store locks it and may upgrade it. A copy of its table leaves the archive as it is, even on a read-only disk. */
async function readCopy(folder: string): Promise<{ site: string; captures: Capture[] }> {
  const { LocalArchive } = await import("./archive.ts");
  const copy = await mkdtemp(join(tmpdir(), "tpgrid-archive-"));
  try {
    const store = join(folder, STORE);
    const oldTable = (await unlessMissing(readdir(join(store, "table")))) ?? [];
    const files = (await readdir(store)).filter((name) => /^(?:format|table\.sqlite(?:-wal)?)$/.test(name));
    await mkdir(join(copy, STORE, "table"), { recursive: true });
    for (const name of [...files, ...oldTable.map((name) => `table/${name}`)]) {
      // Not `cp`, which would keep a file read-only.
      await writeFile(join(copy, STORE, name), createReadStream(join(store, name)));
    }
    const archive = await LocalArchive.open(copy);
    return await archive.latestCaptures().finally(() => archive.close());
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
