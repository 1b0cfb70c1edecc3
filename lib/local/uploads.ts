import { join } from "node:path";
import type { UploadJob, UploadRef } from "../service/messages.ts";
import type { Inbox, InboxFile, Queues, UploadTarget } from "../service/ports.ts";
import type { DataFolder } from "./data-folder.ts";
import { readWhole, removeFile, writeWhole } from "./files.ts";

export const UPLOAD_PATH = "/local/upload";

/** Flushing a file costs more than anything else in a small upload, so such a one travels in its job's own. */
const LARGEST_ENCLOSED = 256 * 1024;

interface StagedRef extends UploadRef {
  enclosed?: Omit<InboxFile, "bytes"> & { base64: string };
}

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
    const job: UploadJob & StagedRef = { kind: "upload", ...upload, sequence: "" };
    if (bytes && bytes.length <= LARGEST_ENCLOSED) {
      job.enclosed = { ...facts, base64: Buffer.from(bytes).toString("base64") };
    } else {
      if (bytes) await writeWhole(this.#path(upload, "page"), bytes, this.#folder.scratch);
      await writeWhole(this.#path(upload, "json"), JSON.stringify(facts), this.#folder.scratch);
    }
    await this.#queues.send("ingest", [job]);
  }

  async read(upload: StagedRef, maxBytes: number): Promise<InboxFile | undefined> {
    if (upload.enclosed) {
      const { base64, ...file } = upload.enclosed;
      return file.size > maxBytes ? file : { ...file, bytes: Buffer.from(base64, "base64") };
    }
    const facts = await readWhole(this.#path(upload, "json"));
    if (facts === undefined) return undefined;
    const file = JSON.parse(facts.toString()) as InboxFile;
    if (file.size > maxBytes) return file;
    const bytes = await readWhole(this.#path(upload, "page"));
    return bytes && { ...file, bytes };
  }

  async discard(upload: StagedRef): Promise<void> {
    if (upload.enclosed) return;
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
