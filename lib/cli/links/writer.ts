import { checkLinkColumn } from "../../crawl/join.ts";
import { TpgridError } from "../../engine/errors.ts";
import type { ExtractOptions } from "../../engine/records/index.ts";
import { type ColumnTypes, mergeTypes } from "../../format/column-types.ts";
import type { Io } from "../io.ts";
import { type Inputs, isWebAddress } from "../pages/inputs.ts";
import type { RecordWriter } from "../views/records.ts";
import type { Batch } from "./batch.ts";
import { DetailJoin } from "./details.ts";
import { FileJoin } from "./files.ts";
import { type ExtractLinkOptions, linkSettings } from "./options.ts";

export interface LinkWriterOptions extends ExtractLinkOptions {
  /** The address of saved list pages. */
  url?: string;
  encoding?: string;
}

/** Records are printed so many at a time, so that a long job shows its results and holds few of them. */
const BATCH = 100;

/** Takes the list's records, and at their end hands them on with their details and files. */
export class LinkWriter implements RecordWriter {
  readonly #output: RecordWriter;
  readonly #column: string | undefined;
  readonly #details: DetailJoin | undefined;
  readonly #files: FileJoin | undefined;
  readonly #url: string | undefined;
  #list: Batch | undefined;

  constructor(output: RecordWriter, options: LinkWriterOptions, extract: ExtractOptions, inputs: Inputs, io: Io) {
    const { follow, download } = linkSettings(options, io);
    const { url, encoding, downloadDir = "files" } = options;
    this.#output = output;
    this.#url = url;
    this.#column = follow?.column;
    this.#details = follow && new DetailJoin({ ...follow, extract, encoding }, inputs, io);
    this.#files = download ? new FileJoin(download, downloadDir, inputs, io) : undefined;
  }

  async write(columns: string[], records: object[], types: ColumnTypes = {}, page = ""): Promise<void> {
    const pageUrl = isWebAddress(page) ? page : this.#url;
    if (!this.#list) {
      const linked = this.#column === undefined ? this.#files?.columns : [this.#column];
      for (const column of linked ?? []) checkLinks(column, columns, records, pageUrl);
      this.#files?.makeFolder();
      this.#list = { columns, records: [], types, pages: [] };
    }
    this.#list.types = mergeTypes([this.#list.types, types]);
    for (const record of records) {
      this.#list.records.push(record);
      this.#list.pages.push(pageUrl);
    }
  }

  async end(): Promise<void> {
    if (this.#list) await this.#writeJoined(this.#list);
    await this.#output.end();
  }

  async #writeJoined(list: Batch): Promise<void> {
    const [details, files] = [this.#details, this.#files];
    await details?.prepare(list);
    if (details && files) {
      // The names can be checked as soon as the detail pages' are known.
      const { columns } = await details.join({ ...list, records: [], pages: [] });
      for (const column of files.columns) checkLinkColumn(column, columns, []);
    }
    files?.expect(list);
    for (let start = 0; start === 0 || start < list.records.length; start += BATCH) {
      const [records, pages] = [list.records.slice(start, start + BATCH), list.pages.slice(start, start + BATCH)];
      let batch: Batch = { ...list, records, pages };
      batch = (await details?.join(batch)) ?? batch;
      batch = (await files?.join(batch)) ?? batch;
      const isProvenance = (column: string): number => Number(column.startsWith("_"));
      const columns = batch.columns.toSorted((a, b) => isProvenance(a) - isProvenance(b));
      const ordered = batch.records.map((record) =>
        Object.fromEntries(columns.map((column) => [column, Reflect.get(record, column) ?? null])),
      );
      await this.#output.write(columns, ordered, batch.types);
    }
    details?.report();
    files?.report();
  }
}

function checkLinks(column: string, columns: string[], records: object[], pageUrl: string | undefined): void {
  try {
    checkLinkColumn(column, columns, records);
  } catch (error) {
    if (!(error instanceof TpgridError) || pageUrl || !columns.includes(column)) throw error;
    throw new TpgridError(error.code, `${error.message} For a saved page, give its address with --url.`);
  }
}
