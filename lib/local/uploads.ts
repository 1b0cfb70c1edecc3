import { join } from "node:path";
import type { UploadRef } from "../service/messages.ts";
import type { Inbox, InboxFile, Queues, UploadTarget } from "../service/ports.ts";
import type { DataFolder } from "./data-folder.ts";
import { readWhole, removeFile, writeWhole } from "./files.ts";

export const UPLOAD_PATH = "/local/upload";

/** Stands in for the versioned bucket: a copy of each upload waits here until ingest has kept it. */
export class StagedUploads implements Inbox {
  readonly #folder: DataFolder;
  readonly #queues: Queues;
  readonly #address: (path: string) => string;

  constructor(folder: DataFolder, queues: Queues, address: (path: string) => string) {
    this.#folder = folder;
    this.#queues = queues;
    this.#address = address;
  }

  /** Once this resolves, the upload survives a crash. */
  async accept(upload: UploadRef, { bytes, ...facts }: InboxFile): Promise<void> {
    if (bytes) await writeWhole(this.#path(upload, "page"), bytes, this.#folder.scratch);
    await writeWhole(this.#path(upload, "json"), JSON.stringify(facts), this.#folder.scratch);
    await this.#queues.send("ingest", [{ kind: "upload", ...upload, sequence: "" }]);
  }

  async read(upload: UploadRef, maxBytes: number): Promise<InboxFile | undefined> {
    const facts = await readWhole(this.#path(upload, "json"));
    if (facts === undefined) return undefined;
    const file = JSON.parse(facts.toString()) as InboxFile;
    if (file.size > maxBytes) return file;
    const bytes = await readWhole(this.#path(upload, "page"));
    return bytes && { ...file, bytes };
  }

  async discard(upload: UploadRef): Promise<void> {
    await removeFile(this.#path(upload, "json"));
    await removeFile(this.#path(upload, "page"));
  }

  async uploadTarget(key: string, metadata: Record<string, string>): Promise<UploadTarget> {
    return { url: this.#address(`${UPLOAD_PATH}?${new URLSearchParams({ key, ...metadata })}`), headers: {} };
  }

  #path({ version }: UploadRef, extension: string): string {
    return join(this.#folder.uploads, `${version}.${extension}`);
  }
}
