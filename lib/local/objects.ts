import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { InvalidFieldError } from "../service/errors.ts";
import type { DownloadOptions, ObjectInfo, Objects } from "../service/ports.ts";
import { filesBelow, readFrom, readWhole, removeEmptyFolders, removeFile, unlessMissing, writeWhole } from "./files.ts";

export const DOWNLOAD_PATH = "/local/download";

/** The data bucket as a folder: a key is a path. */
export class FolderObjects implements Objects {
  readonly #folder: string;
  readonly #scratch: string;
  readonly #address: (path: string) => string;

  constructor(folder: string, scratch: string, address: (path: string) => string) {
    this.#folder = folder;
    this.#scratch = scratch;
    this.#address = address;
  }

  async put(key: string, body: Uint8Array | string): Promise<void> {
    await writeWhole(this.#path(key), body, this.#scratch);
  }

  async putStream(key: string, body: AsyncIterable<Uint8Array | string>): Promise<number> {
    await writeWhole(this.#path(key), body, this.#scratch);
    return (await stat(this.#path(key))).size;
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    return readWhole(this.#path(key));
  }

  async stream(key: string, start = 0): Promise<Readable | undefined> {
    return readFrom(this.#path(key), start);
  }

  async size(key: string): Promise<number | undefined> {
    const found = await unlessMissing(stat(this.#path(key)));
    return found?.isFile() ? found.size : undefined;
  }

  async *list(prefix: string): AsyncGenerator<ObjectInfo> {
    const parent = prefix.slice(0, prefix.lastIndexOf("/") + 1);
    const keys = await filesBelow(parent ? this.#path(parent.slice(0, -1)) : this.#folder, parent);
    for (const key of keys.filter((candidate) => candidate.startsWith(prefix)).sort()) {
      const size = await this.size(key);
      if (size !== undefined) yield { key, size };
    }
  }

  async delete(keys: string[]): Promise<void> {
    for (const key of keys) await removeFile(this.#path(key));
    const folders = new Set(keys.map((key) => dirname(this.#path(key))));
    for (const folder of folders) await removeEmptyFolders(folder, this.#folder);
  }

  async downloadUrl(key: string, { filename, contentType, contentEncoding }: DownloadOptions): Promise<string> {
    const query = new URLSearchParams({ key, filename, contentType, ...(contentEncoding && { contentEncoding }) });
    return this.#address(`${DOWNLOAD_PATH}?${query}`);
  }

  #path(key: string): string {
    const segments = key.split("/");
    if (segments.some((segment) => /^\.{0,2}$|[\\\0]/.test(segment))) {
      throw new InvalidFieldError("key", "must be a path inside the data folder");
    }
    return join(this.#folder, ...segments);
  }
}
