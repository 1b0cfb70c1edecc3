import { accessSync, constants, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileName, linkedFile } from "../../archive/linked-file.ts";
import { type DownloadSettings, downloadPlan } from "../../crawl/follow-settings.ts";
import { fileCell, linksOf } from "../../crawl/join.ts";
import type { Fetched } from "../../fetch/index.ts";
import { kindOf } from "../../format/column-types.ts";
import { fileNames } from "../../format/joined-names.ts";
import type { Io } from "../io.ts";
import type { Inputs } from "../pages/inputs.ts";
import type { Batch } from "./batch.ts";
import { Visitor } from "./visitor.ts";

interface Saved {
  path: string;
  sha256: string;
}

/** Saves the files that records link to in one folder, each under its checksum. */
export class FileJoin {
  readonly columns: string[];
  readonly #folder: string;
  readonly #visitor: Visitor<Saved>;
  /** By checksum. */
  readonly #saved = new Map<string, Saved>();
  #bytes = 0;

  constructor(settings: DownloadSettings, folder: string, inputs: Inputs, io: Io) {
    const { columns, maxFiles, maxFileBytes, maxBytes } = downloadPlan(settings);
    const spent = (requests: number): string | undefined => {
      if (requests >= maxFiles) return `--max-files is ${maxFiles}.`;
      return this.#bytes >= maxBytes ? "--max-download-mb is reached." : undefined;
    };
    const fetching = { expects: "file", accept: "*/*", maxBytes: maxFileBytes } as const;
    this.columns = columns;
    this.#folder = folder;
    this.#visitor = new Visitor({ subject: "Files", spent, fetching }, inputs, io);
  }

  /** Before anything is fetched for them. */
  makeFolder(): void {
    mkdirSync(this.#folder, { recursive: true });
    accessSync(this.#folder, constants.W_OK);
  }

  expect({ records, pages }: Batch): void {
    const links = records.flatMap((record, at) => this.columns.flatMap((column) => linksOf(record, column, pages[at])));
    this.#visitor.expect(links.filter((link) => link !== undefined));
  }

  async join(batch: Batch): Promise<Batch> {
    let joined = batch;
    for (const column of this.columns) joined = await this.#joinColumn(joined, column);
    return { ...joined, columns: [...joined.columns, "_file_error"] };
  }

  report(): void {
    this.#visitor.report();
  }

  async #joinColumn(batch: Batch, column: string): Promise<Batch> {
    const names = fileNames(column, batch.columns);
    const links = batch.records.map((record, at) => linksOf(record, column, batch.pages[at]));
    const wanted = links.flat().filter((link) => link !== undefined);
    await this.#visitor.visit(wanted, ({ url }, answer) => ({ state: "ok", value: this.#save(url, answer) }));
    const records = batch.records.map((record, at) => {
      const outcomes = (links[at] ?? []).map((link) => this.#visitor.outcomeOf(link));
      const cell = (field: keyof Saved) =>
        fileCell(
          Reflect.get(record, column),
          outcomes.map((outcome) => outcome?.value?.[field]),
        );
      const [reason = null] = outcomes.flatMap((outcome) => (outcome && outcome.state !== "ok" ? outcome.reason : []));
      const _file_error: unknown = Reflect.get(record, "_file_error") ?? reason;
      return { ...record, [names.file]: cell("path"), [names.sha256]: cell("sha256"), _file_error };
    });
    const kind = kindOf(batch.types, column)?.list && ({ type: "text", list: true } as const);
    const types = kind ? { ...batch.types, [names.file]: kind, [names.sha256]: kind } : batch.types;
    return { ...batch, columns: [...batch.columns, names.file, names.sha256], records, types };
  }

  #save(url: string, answer: Fetched): Saved {
    const file = linkedFile(url, answer);
    this.#bytes += file.size;
    const known = this.#saved.get(file.sha256);
    if (known) return known;
    const saved = { path: join(this.#folder, fileName(file)), sha256: file.sha256 };
    // Renaming leaves no half file under a checksum's name, and replaces a symbolic link where writing would follow it.
    const draft = `${saved.path}.${process.pid}.tmp`;
    try {
      writeFileSync(draft, answer.body, { flag: "wx" });
      renameSync(draft, saved.path);
    } finally {
      rmSync(draft, { force: true });
    }
    this.#saved.set(file.sha256, saved);
    return saved;
  }
}
